from typing import Annotated

import typer

from gitm.cli import model_options, options
from gitm.cli.groups import grouped
from gitm.records.errors import BudgetError, NoAnswerError

NoGather = Annotated[
    bool, typer.Option("--no-gather", help="Use only what is held; a crafting table, a furnace and fuel are granted.")
]


@grouped
def plan(
    *,
    goal: Annotated[list[str], typer.Argument(metavar="GOAL", help=options.GOAL_HELP)],
    inventory: options.Inventory = "",
    no_gather: NoGather = False,
    difficulty: options.Difficulty = None,
    model: model_options.ModelOptions,
    no_knowledge: model_options.NoKnowledge = False,
    no_memory: model_options.NoMemory = False,
    as_json: options.Json = False,
) -> None:
    """Draw the tree of goals for something, without playing."""
    from gitm.agent.goal_tree import GoalTree
    from gitm.agent.requests import read_inventory
    from gitm.cli import output
    from gitm.evaluation.kit import load_kit, opening_memory
    from gitm.evaluation.recording import LOG, new_log_folder
    from gitm.llm.log import ExchangeLog
    from gitm.memory.store import Store
    from gitm.records.plans import State
    from gitm.report.text import plain
    from gitm.report.views import goal_tree

    settings, store, text = model.settings(), Store(), " ".join(goal)
    parts = model_options.Switches(no_knowledge=no_knowledge, no_memory=no_memory or not settings).parts(settings)
    kit = load_kit(progress=output.indexing)
    mind = kit.mind(settings, parts, opening_memory(store, parts), learns=True, store=store)
    state = State(inventory=read_inventory(kit.facts, inventory), peaceful=difficulty == "peaceful")
    if mind.model:
        mind.model.log = ExchangeLog(log := new_log_folder("plan") / LOG, {})
        output.tell(f"Decomposer: {mind.model.name}. Its exchanges go to {log}")
    try:
        tree = mind.decomposer.decompose(mind.understand(kit.facts, text), state, gather=not no_gather)
        status = "success" if tree.feasible else "infeasible"
    except (BudgetError, NoAnswerError) as error:
        tree, status = GoalTree(reason=str(error)), error.status
    finally:
        if mind.model:
            output.tell(f"{mind.usage.spending()}.")
    if as_json:
        steps = [step.model_dump(mode="json") for step in tree.steps]
        verdict = {"feasible": tree.feasible, "reason": tree.reason, "steps": steps, "decomposer": mind.planner.name}
        output.print_json(verdict | {"status": status} | mind.usage.model_dump())
    elif tree.steps:
        output.stdout.print(goal_tree(text, tree.steps, tree.parents, info=True))
    else:
        output.stdout.print(plain("Not feasible: " * (status == "infeasible") + (tree.reason or "It is held already.")))
    raise typer.Exit(0 if tree.feasible else 1)
