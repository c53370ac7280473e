"""What a page shows of one episode."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from gitm.evaluation.trace import Header, Trace
from gitm.llm.log import Exchange, read_log
from gitm.records.events import Event, Planned
from gitm.records.plans import Reference
from gitm.records.results import Graded, Result
from gitm.report.pages.memory import memory_data
from gitm.report.pages.page import Json, Page, packed
from gitm.report.replay.reel import Reeler
from gitm.report.replay.story import Narrator

SETTING = {"world", "preset", "difficulty", "planner", "condition"}
OUTCOME = {
    *("task", "success", "status", "ending", "reason", "built", "game_seconds", "deaths", "inventory", "milestones"),
    *("model_calls", "prompt_tokens", "completion_tokens", "tokens_estimated", "cost", "warnings"),
}


class Cutter:
    """Cuts an episode into parts for the page: one if it is over, and more while it is watched."""

    def __init__(self, header: Header) -> None:
        self._reeler, self._narrator = Reeler(header.palette), Narrator()

    def cut(self, events: Sequence[Event], log: Path | None) -> Json:
        exchanges: list[Exchange] = read_log(log)[1] if log and log.is_file() else []
        return self._reeler.take(events).as_json() | self._narrator.take(events, exchanges)


def replay(trace: Trace, log: Path | None) -> str:
    return packed(Cutter(trace.header).cut(trace.events, log))


def outcome(of: Result | Graded | Header) -> Json:
    """No path or address is among it, since the page is for sending. JavaScript would round a long seed."""
    task = {"task": str(of.task.get("id", ""))} if isinstance(of, Header) else {}
    return of.model_dump(include=SETTING | OUTCOME, exclude_none=True) | task | {"seed": str(of.seed)}


def episode_page(
    result: Result | Graded | None, trace: Trace | None, log: Path | None, plans: Iterable[Reference]
) -> Page:
    """Of a result, a trace or both. Of the remembered plans, it shows those for the episode's goals."""
    known = result or (trace and trace.header)
    assert known
    episode: Json = outcome(known) | ({"replay": 0} if trace else {})
    goals = {event.goal.target for event in trace.events if isinstance(event, Planned)} if trace else set()
    memory = memory_data("The remembered plans for this episode's goals", plans, goals)
    data = {"episode": episode, "memories": [memory] * bool(memory["goals"])}
    return Page(episode["task"], data, [replay(trace, log if known.planner != "rules" else None)] if trace else [])
