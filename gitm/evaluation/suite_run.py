"""A suite on many seeds, from the folder to the summary."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gitm import paths
from gitm.evaluation import runner
from gitm.evaluation.episode import Settings
from gitm.evaluation.folder import ResultsFolder
from gitm.evaluation.summary import summarise
from gitm.records.results import Result, Summary
from gitm.tasks.task import Task


@dataclass(frozen=True)
class SuiteRun:
    tasks: Sequence[Task]
    seeds: Sequence[int]
    processes: int
    track: Callable[[Iterable[Result], int, str], Iterable[Result]]

    def play(self, settings: Settings, folder: ResultsFolder, title: str, replay: Path | None = None) -> Summary:
        held = folder.conditions.inventory
        tasks = [task.model_copy(update={"inventory": task.inventory | held}) for task in self.tasks]
        episodes = [(task, seed) for task in tasks for seed in self.seeds]
        played = runner.evaluate(episodes, settings, folder, self.processes, replay)
        summary = summarise(list(self.track(played, len(episodes), title)), tasks)
        paths.write_whole(folder.path / "summary.json", summary.model_dump_json(indent=1).encode())
        return summary
