"""Reads orders from standard input, one a line, on a thread of its own."""

import codecs
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from gitm.cli import output

if TYPE_CHECKING:
    from gitm.runtime.playing import PlaySession

CHUNK = 65_536  # bytes
LONGEST_KEPT = 2000  # characters of a line, which is more than an order may have
READ_AHEAD = 100  # orders; an endless input is read no faster than it is carried out


def batches(read: Callable[[int], bytes | None]) -> Iterator[list[str]]:
    """Yield the lines that are not blank, together with those that arrived at the same time."""
    data, rest = read(CHUNK), ""
    decoder = codecs.getincrementaldecoder("utf-8-sig")()
    while True:
        *lines, rest = (rest + decoder.decode(data or b"", final=not data)).replace("\r", "\n").split("\n")
        rest = rest[:LONGEST_KEPT]
        cleaned = (line[:LONGEST_KEPT].replace("\ufeff", "").strip() for line in (lines if data else [*lines, rest]))
        if batch := [line for line in cleaned if line]:
            yield batch
        if not data:
            return
        data = read(CHUNK)


def read_orders(session: "PlaySession", is_unreadable: threading.Event, *, stay: bool) -> None:
    """Give the session every line of standard input. At its end the session finishes, unless it is to stay."""
    try:
        stream = sys.stdin.buffer
        # Unbuffered, since a thread that waits in a buffered read keeps Python from exiting.
        for batch in batches(getattr(stream, "raw", stream).read):
            orders = session.script(batch)
            if len(orders) > READ_AHEAD:
                orders[-READ_AHEAD].wait()
    except UnicodeDecodeError:
        output.tell("Standard input is not UTF-8 text, so no more orders are read from it. Save it as UTF-8.", "red")
        is_unreadable.set()
    except (OSError, ValueError, AttributeError):  # it is closed, as under nohup
        pass
    if not stay:
        session.finish()
