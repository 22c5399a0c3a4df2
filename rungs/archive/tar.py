"""Walk a tar, compressed or not, in one pass; or the single file inside a compressed stream."""

import gzip
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Self

from rungs import sniff
from rungs.archive.compression import decompressed
from rungs.archive.entry import Entry, chunks_of, utc_time
from rungs.archive.expansion import check_expansion
from rungs.archive.names import name_encoding, set_name
from rungs.facts import Member
from rungs.request import Request


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged header for the end of the archive, and so would drop every later member."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except (tarfile.InvalidHeaderError, tarfile.TruncatedHeaderError) as error:  # type: ignore[attr-defined]
            raise tarfile.ReadError(str(error)) from error


@contextmanager
def _unpacked(request: Request) -> Iterator[IO[bytes]]:
    mimetype = sniff.magic(sniff.read_head(request.path))
    with request.path.open("rb") as file:
        yield file if mimetype in (sniff.TAR, None) else decompressed(file, str(mimetype))


def holds_tar(request: Request) -> bool:
    with _unpacked(request) as stream:
        return sniff.magic(stream.read(tarfile.BLOCKSIZE)) == sniff.TAR


def walk(request: Request) -> Iterator[Entry]:
    declared = 0
    with (
        _unpacked(request) as stream,
        tarfile.open(fileobj=stream, mode="r:", tarinfo=_StrictHeader, encoding="utf-8") as archive,
    ):
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            declared += info.size
            check_expansion(request, declared)
            content = archive.extractfile(info) if info.isreg() else None
            yield Entry(_member(info), chunks_of(content.read) if content else ())
        _read_to_checksum(request, stream)


def walk_single(request: Request) -> Iterator[Entry]:
    """The one member is named as gunzip would name it."""
    with _unpacked(request) as stream:
        yield Entry(Member(request.stem, "file"), _limited_chunks(request, stream))


def _limited_chunks(request: Request, stream: IO[bytes]) -> Iterator[bytes]:
    for chunk in chunks_of(stream.read):
        check_expansion(request, stream.tell())
        yield chunk


def _read_to_checksum(request: Request, stream: IO[bytes]) -> None:
    """A compressor's checksum comes last, and is all that vouches for a tar's members."""
    try:
        for _ in _limited_chunks(request, stream):
            request.heartbeat()
    except gzip.BadGzipFile as error:
        if "Not a gzipped file" not in str(error):  # That one means padding after a stream that was sound.
            raise


def _member(info: tarfile.TarInfo) -> Member:
    member = Member(info.name, "special", mtime=utc_time(info.mtime))
    if info.isreg():
        member.kind, member.bytes = "file", info.size
    elif info.isdir():
        member.kind = "directory"
    elif info.issym() or info.islnk():
        member.kind = "symlink"
    stored = info.name.encode("utf-8", "surrogateescape")
    if stored.decode("utf-8", "replace") != info.name:
        set_name(member, stored, name_encoding([stored]))
    return member
