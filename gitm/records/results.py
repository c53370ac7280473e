"""How an episode ended, with all that it takes to repeat it."""

from typing import Literal

from gitm.records.plans import Record
from gitm.records.settings import ModelSettings, Parts
from gitm.records.usage import Usage

Status = Literal["success", "timeout", "infeasible", "gave_up", "died", "budget", "interrupted", "error"]


class Result(Usage):
    format: Literal[1] = 1
    success: bool
    status: Status
    reason: str = ""
    task: str
    goal: dict[str, int]
    world: str
    seed: int
    preset: str
    difficulty: str | None = None  # None in a result from a world without mobs or hunger
    biome: str | None = None  # that was asked for as the spawn
    time_limit: float
    starting_inventory: dict[str, int]
    planner: str
    model: ModelSettings | None = None
    parts: Parts = Parts()
    memory: str  # its hash at the start
    gitm_version: str
    game_version: str
    game_seconds: float
    wall_seconds: float
    inventory: dict[str, int]
    milestones: dict[str, float]  # the game second at which each item was first held
    plans: dict[str, int] = {}  # how many were made by the model, by memory and by rules
    plan_origins: dict[str, int] = {}  # who first made the plans that were reused, or shown as reference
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
    paper: float | None = None  # the paper's success, in per cent
    reason: str | None = None  # why there is no route, if every episode was refused


class Summary(Usage):
    format: Literal[1] = 1
    world: str
    preset: str
    difficulty: str | None = None
    planner: str
    episodes: int
    successes: int
    coverage: int | None = None  # the tasks that were met at least once
    mean_score: float
    statuses: dict[str, int]
    game_seconds: float
    wall_seconds: float  # summed over episodes, and so the time of one core
    plans: dict[str, int] = {}
    plan_origins: dict[str, int] = {}
    deaths: int
    tasks: dict[str, Tally]
    milestones: dict[str, Milestone]


class Practised(Record):
    episodes: int  # in this run
    successes: int  # of all the goal's plans in memory
    failures: int
    proven_by: str | None  # who made its proven plan, if it has one


class Learning(Usage):
    format: Literal[1] = 1
    status: Literal["done", "budget"]
    world: str
    preset: str
    planner: str
    goals: dict[str, Practised]


class AblationRow(Record):
    name: str
    ours: Summary
    paper: dict[str, float]  # per cent, for each milestone


class Ablation(Summary):
    """The totals are over all rows, without the learning."""

    rows: tuple[AblationRow, ...]
    learning: Learning
