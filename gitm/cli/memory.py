from typing import Annotated

import typer

from gitm.cli import options

app = typer.Typer(no_args_is_help=True, help="The plans that met goals.")


@app.command("list")
def list_goals(as_json: options.Json = False) -> None:
    """List the goals that have a remembered plan."""
    from itertools import groupby

    from rich.table import Table

    from gitm.cli import output
    from gitm.memory.store import Store
    from gitm.report.text import plain

    goals = {goal: list(plans) for goal, plans in groupby(Store().plans(), lambda plan: plan.goal)}
    rows = [
        {"goal": goal, "plans": len(plans), "successes": sum(p.successes for p in plans), "planner": plans[0].planner}
        for goal, plans in goals.items()
    ]
    if as_json:
        output.print_json(rows)
    elif rows:
        table = Table("Goal", "Plans", "Successes", "Reference plan by", box=None, pad_edge=False)
        for row in rows:
            table.add_row(*(plain(str(value)) for value in row.values()))
        output.stdout.print(table)
    else:
        print("Nothing is remembered yet. `gitm solve` stores the plans that work.")


@app.command()
def show(goal: Annotated[list[str], typer.Argument(help="A goal, as listed.")], as_json: options.Json = False) -> None:
    """Print a goal's plans, the reference plan first."""
    from gitm.agent.requests import read_goal
    from gitm.cli import output
    from gitm.knowledge.facts import load_facts
    from gitm.memory.store import Store
    from gitm.report.text import plain

    plans = [plan for want in read_goal(load_facts(), " ".join(goal)) for plan in Store().plans(want.name)]
    if as_json:
        output.print_json([plan.model_dump(mode="json") for plan in plans])
    else:
        for plan in plans:
            heading = (
                f"{plan.count} {plan.goal}, by {plan.planner}, in {plan.game_seconds:g} s; successes: {plan.successes}"
            )
            output.stdout.print(plain(heading, "bold") + plain("".join(f"\n  {action}" for action in plan.actions)))
    if not plans:
        output.tell("No plan for that is remembered. `gitm memory list` shows those that are.")
        raise typer.Exit(1)
