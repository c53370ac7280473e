"""Spares the processes that gitm owns most of the garbage collector's time."""

import atexit
import gc


def collect_seldom() -> None:
    """Collect less often, and not at exit. Finished episodes leave no cycles, so a collection finds little."""
    gc.set_threshold(20_000)  # at the usual 700, collections take a seventh of a command's start
    atexit.register(gc.freeze)  # the interpreter's last collection takes most of a second
