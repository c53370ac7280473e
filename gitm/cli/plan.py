from typing import Annotated

import typer

from gitm.cli import options

NoGather = Annotated[
    bool, typer.Option("--no-gather", help="Use only what is held; a crafting table, a furnace and fuel are granted.")
]


def plan(
    goal: options.Goal, inventory: options.Inventory = "", no_gather: NoGather = False, as_json: options.Json = False
) -> None:
    """Draw the tree of goals for something, without playing."""
    from gitm.agent.decomposer import Decomposer
    from gitm.agent.requests import read_goal, read_inventory
    from gitm.cli import output
    from gitm.knowledge.base import KnowledgeBase
    from gitm.knowledge.facts import load_facts
    from gitm.records.plans import State
    from gitm.report.text import plain
    from gitm.report.views import goal_tree

    facts, text = load_facts(), " ".join(goal)
    wants, state = read_goal(facts, text), State(inventory=read_inventory(facts, inventory))
    decomposer = Decomposer(facts, KnowledgeBase(facts, output.indexing).info)
    tree = decomposer.decompose(wants, state, gather=not no_gather)
    if as_json:
        steps = [step.model_dump(mode="json") for step in tree.steps]
        output.print_json({"feasible": tree.feasible, "reason": tree.reason, "steps": steps})
    elif tree.steps:
        output.stdout.print(goal_tree(text, tree.steps, tree.parents, info=True))
    else:
        output.stdout.print(plain(f"Not feasible: {tree.reason}" if tree.reason else "It is held already."))
    raise typer.Exit(0 if tree.feasible else 1)
