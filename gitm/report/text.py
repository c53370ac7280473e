"""Small pieces of text, for the terminal, the page and the video."""

from rich.text import Text

from gitm.game.names import counts
from gitm.records.events import Planned
from gitm.records.plans import Goal


def plain(text: str, style: str = "") -> Text:
    """Text from anywhere, with no markup read and no control character left to steer the terminal."""
    return Text("".join(char if char.isprintable() or char == "\n" else " " for char in text), style)


def one_line(text: str) -> str:
    return " ".join(plain(text).plain.split())


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def goal_line(goal: Goal) -> str:
    if goal.deed == "free":
        return goal.object
    parts = [f"{goal.deed or goal.method} {goal.count} {goal.target}"]
    if goal.material or (goal.method in ("hunt", "apply") and goal.source):
        parts.append(f"from {counts(goal.material) or goal.source[0]}")
    if goal.tool:
        parts.append(f"{'at' if goal.method in ('craft', 'smelt', 'enchant') else 'with'} {goal.tool}")
    if goal.fuel:
        parts.append(f"burning {counts(goal.fuel)}")
    return " ".join(parts) + " (unverified)" * goal.unverified


def maker_line(event: Planned) -> str:
    maker, origin = event.plan.made_by, event.reference_by
    return f"plan by {maker}" + (
        f", {'first made' if maker == 'memory' else 'reference'} by {origin}" if origin else ""
    )
