import io

from rich.console import Console

from gitm.report.live import Follower


def test_a_terminal_shows_the_goal_tree_the_action_the_inventory_and_the_game_time(scene):
    console = Console(file=io.StringIO(), force_terminal=True, color_system=None, width=120)
    follower, frames = Follower(console, "[bold]a stick"), []

    def listener(event):
        follower(event)
        if event.kind == "action":
            with console.capture() as frame:
                console.print(follower)
            frames.append(frame.get())

    scene.fill("oak_log", (1, 64, 0)).spawn()
    with follower.showing():
        assert scene.solve("stick", listener=listener).success
    for text in ("0:03 game time", "Action: craft(object=oak_planks", "Inventory: 1 oak_log", "└── 2. craft 4 stick"):
        assert text in frames[1]
    assert "[bold]a stick" in frames[1]
    assert "✓ gather 1 log" in console.file.getvalue()
