"""What the tools answer, as JSON data. Whatever reads the world runs in the session's own thread."""

from typing import Any

from gitm.agent.owners.mined_ore import forget_mined_ore
from gitm.agent.owners.order import Order
from gitm.game import timing
from gitm.knowledge.base import KnowledgeBase
from gitm.knowledge.imports import open_imported
from gitm.records.plans import State
from gitm.records.settings import Parts
from gitm.runtime.outlining.outline import Outliner
from gitm.runtime.playing import PlaySession

Report = dict[str, Any]
LATEST_ORDERS = 10


def observation(session: PlaySession) -> Report:
    player, state, summary = session.interface.player, session.observe(), session.summary()
    forget_mined_ore(player)
    others = {name: at for name, at in state.places.items() if not name.endswith("_ore")}  # the state may be cached
    seen = ((name, player.sight.player(player.position, name)) for name in session.prepared.owners)
    return {
        **state.model_dump(mode="json", include={"position", "biome", "underground", "health", "food", "inventory"}),
        "tool_uses_left": state.uses,
        "seconds_until_night": round(timing.until_night(state.time_of_day)),
        "in_sight": {name: one.model_dump() for name, one in state.nearby.items()},
        "stations_near": state.stations,
        "threats": {name: one.model_dump() for name, one in state.threats.items()},
        "owners_in_sight": {name: at for name, at in seen if at},
        "remembered": player.places.nearest_of_each(player.position) | others,
        "chests": [
            {"at": at, "contents": dict(contents)} | ({} if base is player.base else {"dimension": base.dimension})
            for base in player.base.everywhere
            for at, contents in base.chests.items()
        ],
        **{key: summary[key] for key in ("dimension", "home", "places", "dimensions", "doing")},
    }


def status(session: PlaySession) -> Report:
    summary = session.summary()
    return summary | {"orders": summary["orders"][-LATEST_ORDERS:]}


def outcome(session: PlaySession, order: Order) -> Report:
    """Say how far an order has come. For an action, the reply is the Interface's feedback."""
    summary, report = session.summary(), order.as_json()
    if feedback := order.feedback:
        report |= {"reply": feedback.message, "change": dict(feedback.change), "reflexes": dict(feedback.reflexes)}
    shown = ("inventory", "position", "dimension", "health", "food", *(() if order.has_ended else ("doing",)))
    return report | {key: summary[key] for key in shown}


def steps_to(session: PlaySession, goal: str) -> Report:
    """List a goal's steps as `gitm plan` does by rules, from the present inventory, dimension and portals."""
    state = session.observe()
    outliner = Outliner(session.resources, None, Parts(memory=False), peaceful=state.peaceful)
    portals = {passage.portal for passage in session.resources.facts.passages.values()}
    start = State(
        dimension=state.dimension,
        deeds=state.deeds,
        places={name: at for name, at in state.places.items() if name in portals},
        empty_frames=state.empty_frames,
    )
    outline = outliner.goal(goal, dict(state.inventory), start=start)
    steps = [step.model_dump(mode="json", exclude_defaults=True, exclude={"citations"}) for step in outline.steps]
    counted = [{"count": goal.count} | step for goal, step in zip(outline.steps, steps, strict=True)]
    return {"feasible": outline.feasible, "reason": outline.reason, "steps": counted}


def search_results(session: PlaySession, query: str, top: int) -> Report:
    hits = KnowledgeBase(session.resources.knowledge, open_imported()).search(query, top)
    return {"results": [hit.model_dump(mode="json", include={"title", "section", "text", "source"}) for hit in hits]}
