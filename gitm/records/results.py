"""How an episode ended, with all that it takes to repeat it."""

from typing import Literal

from gitm.records.plans import Record

Status = Literal["success", "timeout", "infeasible", "gave_up", "died", "interrupted", "error"]


class Result(Record):
    format: Literal[1] = 1
    success: bool
    status: Status
    reason: str = ""
    task: str
    goal: dict[str, int]
    world: str
    seed: int
    preset: str
    time_limit: float
    starting_inventory: dict[str, int]
    planner: str
    memory: str  # the hash of the reference plans at the start
    gitm_version: str
    game_version: str
    game_seconds: float
    wall_seconds: float
    inventory: dict[str, int]
    milestones: dict[str, float]  # the game second at which each item was first held
    model_calls: int
    deaths: int


class Rate(Record):
    count: int
    rate: float
    low: float  # the 95% Wilson interval
    high: float


class Milestone(Record):
    within: dict[str, Rate]  # by game seconds; the last is the time limit
    median_seconds: float | None  # over all episodes; None when half or more never got there


class Tally(Record):
    episodes: int
    successes: int


class Summary(Record):
    format: Literal[1] = 1
    world: str
    preset: str
    planner: str
    episodes: int
    successes: int
    mean_score: float
    statuses: dict[str, int]
    game_seconds: float
    wall_seconds: float  # summed over episodes, and so the time of one core
    model_calls: int
    deaths: int
    tasks: dict[str, Tally]
    milestones: dict[str, Milestone]
