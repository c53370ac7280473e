"""An evaluation's page, terminal summary and figures, from folders of made-up episodes."""

import csv
import json
import shutil

import pytest
import yaml
from playwright.sync_api import expect
from rich.console import Console

from gitm.evaluation.results.folder import ResultsFolder
from gitm.evaluation.results.run import Run, RunTask
from gitm.evaluation.results.summary import summarise
from gitm.memory.snapshot import Snapshot, starter_plans
from gitm.records.results import GradedResult, JudgeVerdict
from gitm.records.settings import ModelSettings, Parts
from gitm.report.failure_causes import failure_cause
from gitm.report.summary_views import summary_view
from gitm.runtime.settings import Settings
from gitm.runtime.storage.trace import TRACE
from tests.evaluation.runs import cli
from tests.evaluation.test_stats import ABOUT, EPISODE
from tests.releases.test_stored_files import RELEASE

SUCCESS = {"success": True, "status": "success", "ending": "success"}
TIMEOUT = {"success": False, "status": "budget_exceeded", "ending": "timeout"}
UNSUPPORTED = {"success": False, "status": "unsupported", "reason": "Its inventory meets its goal at the start."}


def episode(outcome, task="dirt", seed=0, **fields):
    return GradedResult(**EPISODE | outcome | {"task": task, "seed": seed} | fields)


def results(path, episodes, listed=None, memory=None, **settings):
    run = Run(
        **ABOUT,
        suite="made up",
        fingerprint="a",
        settings=Settings(time_limit=60, **settings),
        seeds=tuple(dict.fromkeys(one.seed for one in episodes)),
        conditions=tuple(dict.fromkeys(one.condition for one in episodes)),
        tasks={one.task: listed or RunTask(digest="") for one in episodes},
        memory=memory or Snapshot(),
    )
    folder = ResultsFolder.start(path, run)
    for one in episodes:
        folder.keep(one)
    folder.conclude(summarise(folder.run, folder.episodes()))
    return path


def terminal(path):
    with (console := Console(width=200)).capture() as captured:
        console.print(summary_view(ResultsFolder(path).result()))
    return " ".join(captured.get().split())


def stats(*args):
    return yaml.safe_load(cli("stats", *args).stdout)


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


@pytest.fixture
def report(visit):
    def report(*args, width=1366):
        return visit(f"file://{json.loads(cli('view', *args, '--no-open', '--json').stdout)['page']}", width)

    return report


def test_an_unscored_item_is_no_failure_in_the_terminal_the_chart_or_the_causes(report, tmp_path):
    episodes = [episode(UNSUPPORTED, "iron_ingot"), episode(SUCCESS, "iron_nugget")]
    told = terminal(run := results(tmp_path / "run", episodes, RunTask(digest="", paper=95)))
    assert "iron_ingot not scored - 95% iron_nugget 1 of 1 100%" in told and "No route" not in told
    assert "1 of 1, and 1 not scored. Mean success: 100.0%" in told
    chart = card(page := report(run), "2 items, beside the paper's")
    expect(chart).to_contain_text("1 of 1 obtained, with a mean success of 100%; 1 not scored")
    expect(chart.locator(".legend span")).to_have_text(["This run", "The paper", "Not scored"])
    expect(chart.locator("tbody tr").first).to_have_text("iron ingotnot scored95%")
    expect(card(page, "Failures by cause")).to_contain_text("None.")
    expect(card(page, "Not scored")).to_contain_text("Its inventory meets its goal at the start")


def test_a_run_that_scored_nothing_gives_no_rate_over_the_scored(report, tmp_path):
    run = results(tmp_path / "run", [episode(UNSUPPORTED)], RunTask(digest="", paper=95))
    assert "No item was scored." in terminal(run) and "Over the" not in terminal(run)
    expect(card(report(run), "run")).to_contain_text("Nothing was scored")


def test_deaths_are_counted_by_cause_and_episode_and_come_first_in_a_failures_cause(report, tmp_path):
    episodes = [
        episode(TIMEOUT, seed=0, deaths=3, death_causes={"cave_spider": 2, "lava": 1}),
        episode(SUCCESS, seed=1, deaths=1),  # as gitm 0.7 stored it
        episode(TIMEOUT, seed=2),
    ]
    figures = stats(run := results(tmp_path / "run", episodes), "--csv", tmp_path / "rows.csv")
    assert figures["death_causes"] == {"cave_spider": 2, "lava": 1, "unknown": 1}
    assert figures["deaths_by_episode"] == {"dirt-0": 3, "dirt-1": 1}
    rows = csv.DictReader((tmp_path / "rows.csv").read_text().splitlines())
    assert [row["deaths_by_cause"] for row in rows] == ["2 cave_spider, 1 lava", "1 unknown", ""]
    assert "Deaths: 4, in dirt-0, dirt-1. Causes: cave_spider (2), lava (1), unknown (1)." in terminal(run)
    expect(card(page := report(run), "run")).to_contain_text("Deaths4in 2 episodes")
    expect(card(page, "Failures by cause").locator("summary")).to_have_text(
        ["Died, then ran out of time1", "Ran out of time1"]
    )
    deaths = card(page, "Deaths by cause")
    expect(deaths.locator("summary")).to_have_text(["cave spider2", "lava1", "unknown1"])
    deaths.get_by_text("unknown").click()
    expect(deaths.get_by_role("listitem")).to_have_text("dirt, seed 11 death; it still succeeded")


@pytest.mark.parametrize(
    ("deaths", "kinds", "cause"),
    [
        (1, ["sheltered"], "Died, then ran out of time while hiding in a shelter"),
        (0, ["sheltered"], "Ran out of time while hiding in a shelter"),
        (0, ["sheltered", "reflex_end"], "Ran out of time while trying to"),
    ],
)
def test_hiding_at_the_end_is_not_filed_under_the_last_goal(tmp_path, deaths, kinds, cause):
    shutil.copy(RELEASE / "eval/episodes/diamond-0-combined.trace.jsonl", trace := tmp_path / TRACE)
    events = [{"tick": 999, "reflex": "take shelter", "kind": "reflex"}, *({"tick": 999, "kind": k} for k in kinds)]
    with trace.open("a") as file:
        file.writelines(json.dumps(event, separators=(",", ":")) + "\n" for event in events)
    assert failure_cause(episode(TIMEOUT, deaths=deaths), trace).startswith(cause)


def test_a_refused_parameter_shows_in_the_result_the_terminal_the_page_and_a_comparison(report, tmp_path):
    verdict = JudgeVerdict(model="judge", success=True, reason="", refused_parameters=("temperature",))
    refused = episode(SUCCESS, refused_parameters=("response_format",), verdict=verdict)
    run = results(tmp_path / "run", [refused, episode(SUCCESS, seed=1)])
    other = results(tmp_path / "other", [episode(SUCCESS)])
    figures, comparison = stats(run), stats(run, "--against", other)
    of_the_model, of_the_judge = figures["warnings"]
    assert figures["refused_parameters"] == ["response_format"]
    assert "(response_format) in 1 of 2 episodes" in of_the_model and "(temperature)" in of_the_judge
    assert of_the_model in terminal(run)
    assert comparison["differences"] == [
        "refused parameters response_format (against none)",
        "the judge's refused parameters temperature (against none)",
    ]
    assert "response_format" in comparison["warnings"][0]
    expect(card(page := report(run, "--against", other), "run")).to_contain_text(of_the_model)
    expect(card(page, "Pair by pair").get_by_role("listitem")).to_have_text(comparison["differences"])


def test_runs_that_differ_in_memory_say_so_and_still_merge_and_resume(report, tmp_path):
    memory, model = Snapshot(plans=starter_plans()[:2]), ModelSettings(model="m")
    run = results(tmp_path / "run", [episode(SUCCESS)], memory=memory, model=model)
    other = results(tmp_path / "other", [episode(TIMEOUT)], model=model)
    (difference,) = stats(run, "--against", other)["differences"]
    assert difference.startswith("contents of memory 2 plans") and difference.endswith("(against none)")
    expect(card(report(run, "--against", other), "Pair by pair")).to_contain_text(f"Settings that differ:{difference}")
    later = results(tmp_path / "later", [episode(SUCCESS, seed=1)], model=model)
    assert stats(later, run)["warnings"] == ["The parts started from different memories."]
    assert "2 plans" in stats(later, run, "--against", other)["differences"][0]
    assert ResultsFolder(results(run, [episode(SUCCESS)], model=model)).run.memory == memory


def test_a_changed_task_a_changed_server_and_an_overriding_option_are_differences(tmp_path):
    run = results(tmp_path / "a", [episode(SUCCESS, difficulty="easy")], server="here", overriding=("time_limit",))
    other = results(
        tmp_path / "b", [episode(SUCCESS, difficulty="hard")], RunTask(digest="b"), server="here", break_built=True
    )
    assert stats(run, "--against", other)["differences"] == [
        "break_built False (against True)",
        "options that count above a task's own time_limit (against None)",
        "the definition of the tasks dirt",
        "difficulty easy (against hard)",
    ]


def test_the_page_has_robustness_the_feasible_score_and_a_replaced_goal(report, tmp_path):
    update = {"condition": "mission_update", "perturbations": ("the goal was replaced: obtain 1 ladder",)}
    flawed = {"status": "env_failure", "ending": "infeasible", "flaw": "no such item", "task": "ruby"}
    episodes = [episode(SUCCESS), episode(SUCCESS, **update), episode(TIMEOUT, **flawed)]
    page = report(results(tmp_path / "run", [*episodes, episode(TIMEOUT, **flawed | {"condition": "mission_update"})]))
    expect(card(page, "run")).to_contain_text("Feasible score1.000The mean over the 2 of 4")
    cells = card(page, "Success by condition").locator("tr").last.locator("td")
    expect(cells).to_contain_text(["mission update", "50% (9", "2", "100% (21"])
    expect(card(page, "Episodes").locator("tbody tr").nth(1)).to_contain_text("obtain 1 ladder")


@pytest.fixture
def many(tmp_path):
    episodes = [
        episode(TIMEOUT if seed % 2 else SUCCESS, seed=seed, condition=condition, game_seconds=seed, deaths=seed == 7)
        for seed in range(40)
        for condition in ("clean", "mission_update")
    ]
    return results(tmp_path / "run", episodes, memory=Snapshot(plans=starter_plans()))


def test_the_filter_finds_every_word_that_the_table_shows(report, many):
    rows = card(page := report(many), "Episodes").locator("tbody tr")
    page.get_by_label("Filter episodes").fill("Timeout clean")
    expect(card(page, "Episodes").get_by_role("status")).to_have_text("20 episodes")
    page.get_by_label("Filter episodes").fill("")
    for shown in rows.all_inner_texts():
        page.get_by_label("Filter episodes").fill(" ".join(shown.split()))
        assert shown in rows.all_inner_texts()


def test_reload_back_and_the_tabs_keep_the_filter_the_order_the_folds_and_the_scroll(report, many):
    rows = card(page := report(many, width=390), "Episodes").locator("tbody tr")
    card(page, "Failures by cause").get_by_text("Ran out of time", exact=True).click()
    page.get_by_label("Outcome", exact=True).select_option("failures")
    page.get_by_label("Filter episodes").fill("mission & ")
    page.get_by_label("Filter episodes").fill("mission_update")
    page.get_by_role("button", name="Seed").dblclick()
    card(page, "Episodes").get_by_role("button", name="Show more").click()
    assert [int(seed) for seed in rows.locator("td:nth-child(2)").all_inner_texts()] == list(range(39, 0, -2))
    rows.last.scroll_into_view_if_needed()
    text, scroll = page.locator("main").inner_text(), page.evaluate("scrollY")
    assert scroll > 500 and page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def assert_as_left():
        expect(page.get_by_label("Filter episodes")).to_have_value("mission_update")
        assert (page.locator("main").inner_text(), page.evaluate("scrollY")) == (text, scroll)

    page.reload()
    assert_as_left()
    for come_back in (page.go_back, page.get_by_role("link", name="← Evaluation").click):
        rows.last.get_by_role("link").click()
        expect(page.locator("header")).to_contain_text("Seed 1")
        page.reload()
        expect(page.locator("header")).to_contain_text("Seed 1")
        come_back()
        assert_as_left()


def test_the_memory_page_finds_a_plans_words_and_keeps_its_filter(report, many):
    (page := report(many)).get_by_role("link", name="Memory").click()
    page.get_by_label("Filter goals").fill("dig_down")
    found = page.get_by_role("region").all_inner_texts()
    assert found and all("dig_down" in text for text in found)
    page.reload()
    expect(page.get_by_label("Filter goals")).to_have_value("dig_down")
    assert page.get_by_role("region").all_inner_texts() == found
    page.get_by_role("link", name="Evaluation").click()
    expect(page.get_by_label("Filter episodes")).to_have_value("")
    page.go_back()
    expect(page.get_by_label("Filter goals")).to_have_value("dig_down")


def test_the_rate_over_all_tasks_comes_first_and_leaves_out_only_what_could_not_pass(report, tmp_path):
    unscored, lost = ({"success": False, "status": status} for status in ("unscored", "infrastructure_failure"))
    outcomes = [SUCCESS, TIMEOUT, UNSUPPORTED, unscored, lost, unscored | {"points": 7}]
    run = results(tmp_path / "run", [episode(outcome, seed=seed) for seed, outcome in enumerate(outcomes)])
    summary = ResultsFolder(run).result()
    for one in (summary, summary.by_scenario["dirt"]):
        assert (one.counted, one.success_of_all.rate, one.score_of_all, one.success.rate) == (4, 0.25, 0.25, 0.5)
    assert "rules. Success over all tasks: 25% (5-70), 1 of 4 episodes. Over the 2 scored: 50%" in terminal(run)
    tiles = card(report(run), "run").locator(".tile")
    expect(tiles.nth(0)).to_contain_text("Success25%Over all tasks")
    expect(tiles.nth(1)).to_contain_text("Of the scored50%")


def test_a_models_help_and_the_reflexes_kills_are_in_the_terminal_the_csv_the_page_and_a_comparison(report, tmp_path):
    counts = {"decompositions": 4, "first_try_decompositions": 3, "invalid_replies": 2, "reflex_kills": 1}
    runs = []
    for is_on in (True, False):
        chosen = {"model": ModelSettings(model="m"), "parts": Parts(assist=is_on, fighting_reflex=is_on)}
        played = episode(SUCCESS, assists={"plan": 5} if is_on else {}, **counts, **chosen)
        runs.append(results(tmp_path / f"run-{is_on}", [played], **chosen))
    helped, alone = runs
    told = "Decompositions right at the first try: 3 of 4. Invalid replies: 2. Assists: plan (5). Kills by reflex: 1."
    assert told in terminal(helped) and "(assisted)." in terminal(helped)
    assert "Assists: none." in terminal(alone) and "(unassisted), with no fighting reflex." in terminal(alone)
    compared = stats(helped, "--against", alone, "--csv", tmp_path / "rows.csv")
    assert compared["differences"] == ["assist True (against False)", "fighting_reflex True (against False)"]
    assert [label.split()[-1] for label in compared["runs"]] == ["(assisted)", "(unassisted)"]
    rows = csv.DictReader((tmp_path / "rows.csv").read_text().splitlines())
    columns = "assistance", "fighting_reflex", "assists", *counts
    assert [[row[name] for name in columns] for row in rows] == [
        ["assisted", "1", "5 plan", "4", "3", "2", "1"],
        ["unassisted", "0", "", "4", "3", "2", "1"],
    ]
    page = report(helped, "--against", alone)
    expect(card(page, helped.name)).to_contain_text(told)
    expect(card(page, alone.name)).to_contain_text("(unassisted)Fighting reflex off")
    expect(report(helped / "episodes/dirt-0.json").locator("header")).to_contain_text(f"(assisted){told}")
