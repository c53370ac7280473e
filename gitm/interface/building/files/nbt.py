"""Parses Java Edition's NBT within limits of size and time."""

import io
import zlib
from typing import Any

import nbtlib

from gitm.interface.building.files.cells import BlockState, FormatError

LARGEST_PLAIN = 16_000_000  # bytes
MOST_READS = 2_000_000  # enough for a structure file of 48 blocks each way, the most that the game saves
END_TAG, LIST_LENGTH = b"\x00", 4  # only a list's header is read as one byte and then four
GZIP = b"\x1f\x8b"


def parse(content: bytes) -> Any:
    """Return the root tag of a file, which may be compressed with gzip."""
    if content.startswith(GZIP):
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
        content = inflater.decompress(content, LARGEST_PLAIN)
        if not inflater.eof:
            too_long = len(content) == LARGEST_PLAIN
            raise FormatError(f"it unpacks to more than {LARGEST_PLAIN:,} bytes" if too_long else "it is cut short")
    return nbtlib.File.parse(_Limited(content))


def block_state(tag: Any) -> BlockState:
    """Read a palette's entry that has a `Name` and may have `Properties`."""
    properties = {str(key): str(value) for key, value in tag.get("Properties", {}).items()}
    return BlockState(BlockState.parse(str(tag["Name"])).name, properties)


class _Limited(io.BytesIO):
    """A stream that raises after too many reads, and on a short one, which nbtlib would take for zeros.

    It also refuses a list of end tags. These take no bytes, so nbtlib would make billions of them without a read.
    """

    _reads, _last = 0, b""

    def read(self, size: int | None = -1, /) -> bytes:
        self._reads += 1
        if self._reads > MOST_READS:
            raise FormatError("it holds too many values")
        if len(data := super().read(size)) != size:
            raise FormatError("it is cut short, or of another format")
        if self._last == END_TAG and size == LIST_LENGTH and int.from_bytes(data, signed=True) > 0:
            raise FormatError("a list in it is damaged")
        self._last = data
        return data
