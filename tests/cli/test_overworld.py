"""The Overworld suite, difficulties and biomes, from the command line."""

import json

import pytest

from tests.in_process import answer, gitm

pytestmark = pytest.mark.usefixtures("home")


def test_the_suite_prints_coverage_and_rates_beside_the_papers_and_counts_what_has_no_route(tmp_path):
    options = "--only", "Reeds, beef,gunpowder", "--seeds", "1", "--preset", "paper", "--difficulty", "Peaceful"
    told = " ".join(gitm("eval", "overworld", *options, "--out", tmp_path).stdout.split())
    assert "Preset: paper. Difficulty: peaceful. Planner: rules." in told
    assert "beef 1 of 1 100% 100% gunpowder 0 of 1 0% 95% reeds 1 of 1 100% 100%" in told
    assert "No route to gunpowder: gunpowder is dropped by the creeper" in told
    assert "Obtained at least once: 2 of 3. Mean success: 66.7%; the paper's is 98.3%." in told
    result = json.loads((tmp_path / "episodes" / "reeds-1.json").read_text())
    assert (result["goal"], result["time_limit"], result["difficulty"]) == ({"sugar_cane": 1}, 7200, "peaceful")
    assert [path.name for path in tmp_path.glob("episodes/*.trace.jsonl")] == ["gunpowder-1.trace.jsonl"]


def test_the_list_has_all_262_items():
    listing = answer("eval", "overworld", "--list")
    assert (len(listing), [row for row in listing if not row["supported"]]) == (262, [])


def test_a_biome_sets_the_spawn_and_the_trace_holds_the_mobs(tmp_path):
    result = answer("solve", "acacia log and beef", "--biome", " Savanna", "--preset", "paper", "--out", tmp_path)
    events = [json.loads(line) for line in (tmp_path / "trace.jsonl").read_text().splitlines()]
    first = next(event for event in events if event["kind"] == "feedback")
    assert (result["biome"], first["feedback"]["state"]["biome"]) == ("savanna", "savanna")
    assert (result["success"], result["difficulty"]) == (True, "normal")
    assert "cow" in {name for event in events if event["kind"] == "mobs" for _, name, _ in event["mobs"]}


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (("--biome", "jungel"), "Did you mean jungle"),
        (("--difficulty", "nightmare"), "peaceful"),
        (("--server", "localhost:1", "--difficulty", "hard"), "leave out --difficulty"),
    ],
)
def test_a_bad_biome_or_difficulty_is_named(options, told):
    assert told in gitm("solve", "log", *options, status=2).stderr
