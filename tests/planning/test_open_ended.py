"""The model sets its own goals, and scores a point for each new item."""

from gitm.agent.goal_sources.curriculum import GOAL_CALLS
from gitm.records.settings import ModelSettings, Parts
from tests.planning.players import RULES, Answers, episode_of, play

BY_HAND = {"method": "mine", "makes": 1, "materials": [], "tool": "none"}


def played(resources, choices, calls):
    """A model that chooses these items in turn, and knows only how to mine by hand."""
    choices = iter(choices)

    def reply(question):
        verb, *_, name = question.about.split()
        if verb == "choose":
            return {"item": next(choices, "")}
        mine = [{"name": action, "args": {"object": name}} for action in ("explore", "mine")]
        wait = [{"name": "wait", "args": {"seconds": len(answers.questions)}}]
        return BY_HAND if verb == "decompose" else {"action_list": wait if name == "diamond" else mine}

    model = ModelSettings(model="openai:m", max_calls=calls)
    settings, answers = RULES.model_copy(update={"model": model, "parts": Parts(assist=False)}), Answers(reply)
    result = play(episode_of(resources, "open-ended/hour", 1, settings, answers))
    return result, [one.messages[-1][1] for one in answers.questions if one.about == "choose a goal"]


def test_points_are_given_when_the_budget_runs_out_and_a_bad_choice_is_sent_back(resources):
    result, asked = played(resources, ["dirt", "dirt", "unobtainium", "log"], calls=8)
    assert (result.status, result.success, result.points) == ("unscored", False, len(result.milestones))
    assert result.points >= 2 and "--max-calls 8" in result.reason
    assert "Obtained so far: dirt" in asked[1] and "obtained already" in asked[2] and "unobtainium" in asked[3]


def test_a_goal_that_leads_nowhere_is_dropped_and_shown_as_failed(resources):
    result, asked = played(resources, ["diamond", "dirt"], calls=GOAL_CALLS + 5)
    assert "- diamond:" in asked[1] and "dirt" in result.milestones


def test_a_plan_runs_on_past_the_chosen_goal_and_may_use_it_up(resources):
    whole = [
        {"name": name, "args": {"object": it}}
        for name, it in (("explore", "log"), ("mine", "log"), ("craft", "planks"))
    ]
    replies = {"choose": {"item": "log"}, "decompose": BY_HAND, "plan": {"action_list": whole}}
    answers = Answers(lambda question: replies[question.about.split()[0]])
    settings = RULES.model_copy(update={"model": ModelSettings(model="openai:m"), "parts": Parts(assist=False)})
    result = play(episode_of(resources, "open-ended/hour", 1, settings, answers))
    assert (result.plans, any(item.endswith("planks") for item in result.inventory)) == ({"model": 1}, True)
