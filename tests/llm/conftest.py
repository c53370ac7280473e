import pytest

from gitm.evaluation.judge import SCHEMA as JUDGE_SCHEMA
from gitm.llm.exchange import Question
from gitm.llm.model import Model
from gitm.memory.snapshot import Snapshot
from gitm.records.plans import Action, Reference
from gitm.records.settings import ModelSettings, Parts
from tests.in_process import gitm
from tests.scenes import Scene
from tests.teams import WALL, play


@pytest.fixture(scope="session")
def questions(resources, tmp_path_factory):
    """One question for each schema that gitm sends in a few short runs, assisted and not."""
    asked, ask, folder = {}, Model.ask, tmp_path_factory.mktemp("questions")
    idle = ModelSettings(model="baseline:idle")

    def noting(model, question, shape):
        asked[str(question.reply_schema)] = question
        return ask(model, question, shape)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Model, "ask", noting)
        short = "--model", idle.model, "--time-limit", 1, "--no-memory"
        for goal, assist in [("stick", "--no-assist"), ("stick", "--assist"), ("do a little dance", "--no-assist")]:
            gitm("solve", goal, assist, *short, status=1)
        (scene := Scene(resources)).spawn(oak_log=1)
        for goal in ("stick", "cobblestone"):  # for long enough that assistance narrows the schema
            scene.solve(goal, scene.world.tick / 20 + 8000, model=idle)
        play(resources, folder, WALL | {"timeout": 5}, model=idle)
        actions = Action(name="explore", args={"object": "log"}), Action(name="mine", args={"object": "log"})
        worked = Reference(goal="log", count=1, actions=actions, planner="rules", successes=5, game_seconds=9)
        resources.components(idle, Parts(), Snapshot()).summarise((worked,))
    return [*asked.values(), Question(about="judge", messages=(("user", "Task"),), reply_schema=JUDGE_SCHEMA)]
