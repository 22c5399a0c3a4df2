"""Walk a 7z. py7zr reads the index; its extraction holds 128 MB at a time and stops at the first bad member."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import IO, Any

import py7zr
from py7zr.exceptions import PasswordRequired, UnsupportedCompressionMethodError
from py7zr.py7zr import ArchiveFile

from rungs import sniff
from rungs.archive.entry import CHUNK_BYTES, Entry, UnreadableMemberError, as_stream, kind_of_mode, utc_time, verified
from rungs.archive.expansion import check_expansion
from rungs.facts import Member
from rungs.refusal import RefusalError
from rungs.request import Request

_INPUT_BYTES = 2**16


class _Block:
    """Files packed as one stream, which can only be read in order."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._stream = as_stream(chunks)
        self._position = self._claimed = 0
        self._failure = "it is packed together with a damaged member"

    def claim(self, size: int) -> Iterator[bytes]:
        """The next file's content, whether or not the one before was read."""
        start, self._claimed = self._claimed, self._claimed + size
        return self._read(start, self._claimed)

    def _read(self, start: int, end: int) -> Iterator[bytes]:
        while self._position < end:
            skipping = self._position < start
            try:
                chunk = self._stream.read(min(CHUNK_BYTES, (start if skipping else end) - self._position))
            except UnreadableMemberError as error:
                self._failure, chunk = str(error), b""
            if not chunk:
                raise UnreadableMemberError(self._failure)
            self._position += len(chunk)
            if not skipping:
                yield chunk


def walk(request: Request) -> Iterator[Entry]:
    with request.path.open("rb") as file:
        try:
            archive = py7zr.SevenZipFile(file)
        except PasswordRequired as error:
            raise RefusalError(sniff.PASSWORD_PROTECTED) from error
        request.limits.check("archive_members", len(archive.files))
        check_expansion(request, sum(info.uncompressed for info in archive.files))
        extents = _extents(archive)

        @lru_cache(maxsize=1)  # Blocks come in order, and each holds a dictionary of up to many megabytes.
        def block(folder: Any) -> _Block:
            return _Block(_unpack(file, folder, extents[folder]))

        for info in archive.files:
            content = () if info.emptystream else block(info.folder).claim(info.uncompressed)
            yield Entry(_member(info), verified(content, info.uncompressed, info.crc32))


def _extents(archive: py7zr.SevenZipFile) -> dict[Any, range]:
    """Where in the file each block, which 7z calls a folder, lies."""
    streams: Any = archive.header.main_streams
    if streams is None:
        return {}
    starts = list(accumulate(streams.packinfo.packsizes, initial=archive.afterheader + streams.packinfo.packpos))
    extents, first = {}, 0
    for folder in streams.unpackinfo.folders:
        last = first + len(folder.packed_indices)
        extents[folder], first = range(starts[first], starts[last]), last
    return extents


def _unpack(file: IO[bytes], folder: Any, extent: range) -> Iterator[bytes]:
    try:
        decompressor = folder.get_decompressor(len(extent))
    except PasswordRequired as error:
        raise UnreadableMemberError("it is password-protected") from error
    except UnsupportedCompressionMethodError as error:
        raise UnreadableMemberError("its compression is not supported") from error
    folder.decompressor = None  # Or every block's dictionary would be kept to the end.
    file.seek(extent.start)
    left, drained = folder.get_unpack_size(), True
    while left:
        # py7zr reads more on every call, needed or not, which would pile the whole archive up in memory.
        decompressor.block_size = _INPUT_BYTES if drained else 1
        wanted, before = min(left, CHUNK_BYTES), file.tell()
        chunk = decompressor.decompress(file, wanted)
        if not chunk and file.tell() == before:
            return
        left, drained = left - len(chunk), len(chunk) < wanted
        yield chunk


def _member(info: ArchiveFile) -> Member:
    kind = "symlink" if info.is_symlink else "directory" if info.is_directory else kind_of_mode(info.st_fmt or 0)
    member = Member(info.filename, kind)
    if kind == "file":
        member.bytes = info.uncompressed
    if info.lastwritetime is not None:
        member.mtime = utc_time(info.lastwritetime.totimestamp())
    return member
