"""Tasks in gitm's own format, played: the flat world, constraints beside a goal, order and setbacks."""

import json

import pytest

import gitm
from gitm.memory.snapshot import Snapshot
from gitm.records.errors import InputError
from gitm.runtime.episode import Episode, EpisodeSession
from gitm.runtime.world_checks import check_world
from gitm.runtime.world_factory import WorldFactory
from gitm.tasks.loading import load_tasks
from tests.evaluation.runs import cli
from tests.planning.players import RULES, do, scripted

FLAT = 'format = "gitm-tasks/1"\n[tasks.it]\nworld = "flat"\ndifficulty = "peaceful"\ntime_limit = 120\n'
NO_SHEEP = '{ check = "count", kind = "kill", name = "sheep", at_most = 0 }'
NO_BLOCK = '{ check = "placed", at_most = 0 }'
PLANKS = "inventory = { oak_planks = 16 }\n"


@pytest.fixture
def play(resources, write):
    def play(text, actions=None):
        (task,) = load_tasks(resources.facts, write("a.toml", FLAT + text)).tasks
        episode = Episode.create(resources, task, RULES.for_task(task), 0, Snapshot())
        with WorldFactory(episode.settings).enter(episode.resources, 0, task) as prepared:
            session = EpisodeSession(scripted(episode, actions) if actions else episode, prepared)
            assert not session.interface.state().underground
            play.referee = session.referee
            return session.play()

    return play


def test_the_rules_dig_for_stone_in_the_flat_world(play):
    result = play('goal = "stone pickaxe"\ncommands = "fill ~3 ~ ~ ~3 ~2 ~1 oak_log"')
    assert (result.success, result.world, result.warnings) == (True, "flat", ())


@pytest.mark.parametrize(
    ("goal", "constraint", "told"),
    [
        ("get 2 beef", f"[{NO_SHEEP}, {NO_BLOCK}]", ""),
        ("get 2 mutton", NO_SHEEP, "Failed the check on kill sheep: 1, where at most 0"),
        ("get 2 beef", '{ check = "count", kind = "kill", at_most = 0 }', "kill anything: 1"),
        ("a chest", NO_BLOCK, "place any block: 1"),  # the crafting table, which would be taken up again
        ("a stick", '{ check = "count", name = "planks", at_least = 16 }', "hold planks: 14, where at least 16"),
    ],
)
def test_a_goal_is_passed_only_with_its_constraints(play, goal, constraint, told):
    result = play(f'{PLANKS}goal = "{goal}"\nmobs = {{ cow = 4, sheep = 4 }}\nconstraints = {constraint}')
    assert result.success == (not told) and told in result.reason
    assert result.game_seconds < 60


@pytest.mark.parametrize(
    ("ordered", "first", "passes"), [(1, "stick", True), (1, "oak_button", False), (0, "oak_button", True)]
)
def test_an_ordered_task_is_lost_by_meeting_a_later_objective_first(play, ordered, first, passes):
    actions = [do("craft", item, 1) for item in dict.fromkeys((first, "stick", "oak_button"))]
    result = play(f'{PLANKS}goal = "a stick, then an oak button"\nordered = {json.dumps(bool(ordered))}', actions)
    assert result.success == passes
    assert passes or result.reason == 'Failed the order: "obtain 1 oak_button" was met before "obtain 1 stick".'


def test_a_setbacks_goal_counts_from_then_and_its_failed_command_is_reported(play):
    setback = 'description = "more", when = { stick = 1 }, commands = "weather rain", new_goal = "get 4 more sticks"'
    result = play(f'{PLANKS}goal = "a ladder"\nsetbacks = {{ {setback} }}')
    assert result.success and result.inventory["stick"] >= 8
    assert "has no weather" in play.referee.perturbations[0]


@pytest.mark.parametrize("given", [{"save": "saves/mine"}, {"server": "127.0.0.1"}, {"biome": "desert"}])
def test_a_flat_task_is_refused_in_another_world(facts, write, given):
    tasks = load_tasks(facts, write("a.toml", FLAT + 'goal = "dirt"')).tasks
    with pytest.raises(InputError, match=r"it is played in the flat world.* leave out --"):
        check_world(RULES.model_copy(update=given), tasks)  # which joins no server


def test_an_environment_is_flat_and_ends_when_a_constraint_is_broken(home, write):
    with gitm.make_env("it", tasks=write("a.toml", f'{FLAT}{PLANKS}goal = "a bow"\nconstraints = {NO_BLOCK}')) as env:
        assert tuple(env.reset(seed=0)[1]["state"]["position"]) == (0, 64, 0)
        _, reward, terminated, truncated, _ = env.step({"name": "use", "args": {"object": "oak_planks"}})
        assert (reward, terminated, truncated) == (0, True, False)


def test_a_copy_of_a_suite_is_shown_as_the_suite_is_and_is_never_written_over(home, tmp_path):
    cli("tasks", "copy", "planning", "--out", copy := tmp_path / "mine.toml")
    assert "Passed at least once" in cli("eval", copy, "--only", "tech-tree/stick", "--out", tmp_path / "run").stdout
    copy.write_text("edited")
    with pytest.raises(InputError, match="exists already"):
        cli("tasks", "copy", "planning", "--out", copy)
    assert copy.read_text() == "edited"


def test_the_papers_mean_is_not_given_for_tasks_that_it_lacks(home, write, tmp_path):
    file = write(
        "a.toml", f'{FLAT}{PLANKS}goal = "stick"\n[tasks.old]\nextends = "it"\ngoal = "stick"\npaper_success = 90'
    )
    shown = " ".join(cli("eval", file, "--out", tmp_path / "run").stdout.split())
    assert "90%" in shown and "Mean success: 100.0%." in shown


def test_a_list_of_goals_is_planned(home, write):
    planned = json.loads(cli("plan", write("goals.txt", "craft a ladder\nmine 1 sand"), "--json").stdout)["tasks"]
    assert [(task["id"], task["feasible"]) for task in planned] == [("craft_a_ladder", True), ("mine_1_sand", True)]
