"""Region files: 32 by 32 chunks, each a compressed NBT compound."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import nbtlib
import numpy as np
from numpy.typing import NDArray

from gitm.records.errors import InputError
from gitm.world.volume import Chunk

SECTOR = 4096
MAX_CHUNK_BYTES = 16 << 20
UNCOMPRESSED, LZ4, EXTERNAL = 3, 4, 128


class Region:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.read = lru_cache(maxsize=16)(self._read)

    @cached_property
    def _offsets(self) -> list[int]:
        with self.reading(None), self.path.open("rb") as file:
            header, size = file.read(2 * SECTOR), self.path.stat().st_size
            if not size:
                return [0] * 1024  # the game leaves empty files at the rim of a world
            if len(header) < 2 * SECTOR:
                raise ValueError("its header is cut short")
            offsets = [(entry >> 8) * SECTOR for entry in struct.unpack(">1024I", header[:SECTOR])]
            if max(offsets) >= size:
                raise ValueError("it is cut short, or is no region file")
            return offsets

    def chunks(self) -> list[Chunk]:
        return [(index % 32, index // 32) for index, offset in enumerate(self._offsets) if offset]

    @contextmanager
    def reading(self, chunk: Chunk | None) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{self.path} cannot be read: {error.strerror}.") from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, struct.error, zlib.error) as error:
            place = f" at chunk {chunk[0]}, {chunk[1]}" if chunk else ""
            raise InputError(f"{self.path} is damaged{place}: {error}. Restore it from a backup.") from error

    def _read(self, chunk: Chunk) -> Any:
        if not (offset := self._offsets[chunk[0] % 32 + chunk[1] % 32 * 32]):
            return None
        with self.reading(chunk), self.path.open("rb") as file:
            file.seek(offset)
            length, compression = struct.unpack(">IB", file.read(5))
            data = file.read(min(length - 1, MAX_CHUNK_BYTES))
            if compression & EXTERNAL:
                data = self.path.with_name(f"c.{chunk[0]}.{chunk[1]}.mcc").read_bytes()
            if compression & ~EXTERNAL == LZ4:
                raise InputError(
                    f"{self.path} is compressed with LZ4. Set region-file-compression=deflate in server.properties "
                    "and start the server once with --recreateRegionFiles."
                )
            if compression & ~EXTERNAL != UNCOMPRESSED:
                inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # takes both zlib and gzip
                data = inflater.decompress(data, MAX_CHUNK_BYTES)
                if not inflater.eof:
                    raise ValueError(f"the chunk is cut short, or is over {MAX_CHUNK_BYTES >> 20} MiB")
            return nbtlib.File.parse(_Exact(data))


class _Exact(io.BytesIO):
    """nbtlib takes a short read for zeros, and so would go on through a damaged list of billions."""

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if len(data) != size:
            raise ValueError("the chunk's data ends early")
        return data


def unpack(container: Any, count: int, least_bits: int) -> NDArray[np.uint64]:
    """The palette indices of a section, which are packed into longs without straddling two."""
    if len(container["palette"]) == 1:
        return np.zeros(count, dtype=np.uint64)
    bits = max(least_bits, (len(container["palette"]) - 1).bit_length())
    longs = np.asarray(container["data"], dtype=np.int64).view(np.uint64)
    shifts = np.arange(64 // bits, dtype=np.uint64) * np.uint64(bits)
    return (longs[:, None] >> shifts & np.uint64((1 << bits) - 1)).ravel()[:count]
