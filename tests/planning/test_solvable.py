"""Every task of the planning suite can be won, and none by waiting."""

from dataclasses import replace

import pytest

from gitm.records.plans import Plan
from tests.planning.players import do, episode_of, informed, play, scripted, tasks
from tests.planning.solutions import SOLUTIONS

# Discovery has the worlds of Changed rules, as another test shows.
WITH_A_PASS_MARK = [id_ for id_, task in tasks().items() if task.scenario not in ("discovery", "open-ended")]


@pytest.mark.parametrize("id_", WITH_A_PASS_MARK)
def test_a_task_can_be_won_within_its_limits_once_its_setbacks_have_come(resources, id_):
    episode, task, events = episode_of(resources, id_, seed=1), tasks()[id_], []
    result = play(scripted(episode, SOLUTIONS[id_]) if id_ in SOLUTIONS else informed(episode), [events.append])
    assert result.success and not result.reason, result.reason
    assert sum(result.plans.values()) <= task.max_calls / 2
    assert [event.what for event in events if event.kind == "perturbed"] == [one.what for one in task.setbacks]


class Idle:
    name = "idle"

    def plan(self, query):
        return Plan(action_list=(do("wait", seconds=5),))


@pytest.mark.parametrize("id_", [id_ for id_ in tasks("planning-short") if id_ in WITH_A_PASS_MARK][::3])
def test_waiting_wins_nothing(resources, id_):
    episode = episode_of(resources, id_)
    episode.components = replace(episode.components, planner=Idle())
    assert not play(episode).success


def test_the_suite_has_seven_tracks_and_the_short_one_a_small_budget_from_each():
    whole, short = tasks(), tasks("planning-short")
    assert len({task.scenario for task in whole.values()}) == len({task.scenario for task in short.values()}) == 7
    assert all(task.time_limit and task.max_calls for task in whole.values())
    assert sum(task.max_calls for task in short.values()) <= 250
    assert all(task.model_copy(update={"max_calls": whole[id_].max_calls}) == whole[id_] for id_, task in short.items())
