"""What each container's walk yields, and the streams of chunks that members are read as."""

import io
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import IO, Any, Literal

from msgspec import UNSET, Struct, UnsetType

from rungs.facts import Member
from rungs.refusal import RefusalError

CHUNK_BYTES = 2**20


class UnreadableMemberError(RefusalError):
    """One member cannot be read, though the others may be."""


class Entry(Struct):
    member: Member
    chunks: Iterable[bytes] = ()
    """A regular file's content, to be read before the walk goes on. Reading may raise UnreadableMemberError."""


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def as_stream(chunks: Iterable[bytes]) -> IO[bytes]:
    return io.BufferedReader(_ChunkStream(chunks))


def chunks_of(read: Callable[[int], bytes], size: int = CHUNK_BYTES) -> Iterator[bytes]:
    while chunk := read(size):
        yield chunk


def verified(chunks: Iterable[bytes], size: int, crc: int | None) -> Iterator[bytes]:
    """The chunks, as long as they are what the archive's index says they are."""
    seen = found = 0
    try:
        for chunk in chunks:
            seen, found = seen + len(chunk), zlib.crc32(chunk, found)
            if seen > size:
                break
            yield chunk
    except (RefusalError, MemoryError):
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        raise UnreadableMemberError(f"its data is damaged ({error})") from error
    if seen != size or crc not in (None, found):
        raise UnreadableMemberError("its data is damaged (it does not match its checksum)")


def kind_of_mode(mode: int) -> Literal["file", "directory", "symlink", "special"]:
    if stat.S_ISDIR(mode):
        return "directory"
    if stat.S_ISLNK(mode):
        return "symlink"
    return "special" if stat.S_ISCHR(mode) or stat.S_ISBLK(mode) or stat.S_ISSOCK(mode) else "file"


def utc_time(seconds: float) -> str | UnsetType:
    try:
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(seconds))
    except (OverflowError, ValueError):
        return UNSET
    return moment.isoformat().replace("+00:00", "Z")
