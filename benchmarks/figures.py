"""Prints the headline figures of a folder that `benchmarks/headline` has filled.

python -m benchmarks.figures FOLDER
"""

import sys
from pathlib import Path

from gitm.evaluation.results.folder import ResultsFolder
from gitm.evaluation.results.summary import summarise
from gitm.records.results import Result, Summary, planner_label
from gitm.report.text import clock
from gitm.runtime.storage.file_names import RESULT, RUN


def figure(summary: Summary) -> str:
    if summary.robustness:
        rates = {name: one.success_of_all for name, one in summary.by_condition.items()}
        return ", ".join(f"{name} {one.rate:.0%}" for name, one in rates.items() if one)
    if diamond := summary.milestones.get("diamond"):
        within = (f"{one.rate:.0%} within {clock(float(limit))}" for limit, one in diamond.within.items())
        return f"{', '.join(within)}, of {summary.scored}; {summary.model_calls} model calls"
    if "minecollab" in summary.by_track:
        feasible = f"{summary.feasible_score or 0:.2f} over the {summary.feasible} feasible"
        return f"{summary.score_of_all or 0:.2f} over all {summary.counted}, {feasible}"
    of_all = f"{summary.score_of_all or 0:.1%} ({summary.successes} of all {summary.counted})"
    met = f"{summary.coverage} of {len(summary.tasks)} tasks met"
    scored = f"{summary.mean_score:.1%} of the {summary.scored} scored"
    return f"{of_all}, {scored}; {met}; kills by reflex: {summary.reflex_kills}"


def row(name: Path, run: Result | Summary, text: str) -> str:
    planner = planner_label(run.planner, run.assistance) + ("" if run.fighting_reflex else ", no fighting reflex")
    return f"| {name} | {run.world} | {run.preset} | {planner} | {text} |"


def main(folder: Path) -> None:
    print("| Run | World | Preset | Planner | Figure |\n|---|---|---|---|---|")
    for run in sorted(folder.glob(f"*/*/{RUN}")):
        if one := (results := ResultsFolder(run.parent)).result():
            if not (one.counted or results.ablation()):  # an earlier gitm stored no figures over all tasks
                one = summarise(results.run, results.episodes())
            print(row(run.parent.relative_to(folder), one, figure(one) + " (partial)" * (one.state == "partial")))
    for path in sorted(folder.glob(f"servers/*/{RESULT}")):
        end = Result.model_validate_json(path.read_bytes())
        text = f"{end.status} after {clock(end.game_seconds)}, deaths: {end.deaths}"
        print(row(path.parent.relative_to(folder), end, text))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
