"""The archive rung: every member's digest and type. Members are streamed, and never unpacked to disk."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Literal

from rungs import sniff
from rungs.archive.entry import Entry, UnreadableMemberError, as_stream
from rungs.facts import Archive, Member
from rungs.reading import Reading, Unread
from rungs.refusal import RefusalError
from rungs.request import Request

Format = Literal["zip", "tar", "7z", "gzip", "bzip2", "xz", "zstd"]

_SINGLE_FILE: dict[str | None, Format] = {sniff.GZIP: "gzip", sniff.BZIP2: "bzip2", sniff.XZ: "xz", sniff.ZSTD: "zstd"}


def read(request: Request) -> Reading:
    members: list[Member] = []
    unread: list[Unread] = []
    with _refusing_damage():
        container, entries = _open(request)
        for entry in _counted(entries, request):
            member = entry.member
            members.append(member)
            try:
                if member.kind == "file":
                    _measure(member, entry.chunks, request)
            except UnreadableMemberError as error:
                member.sha256, member.mimetype_sniffed, member.mimetype_source = None, None, "unreadable"
                unread.append(Unread(f"member {member.path}", str(error)))
    return Reading(Archive(container, members), unread=unread)


def open_members(request: Request) -> Iterator[tuple[str, IO[bytes]]]:
    """Each regular member's path, as the archive gives it and so not safe to write to, and its content.

    Read a stream before taking the next. Reading one that is damaged or locked raises RefusalError.
    """

    def guarded(chunks: Iterable[bytes]) -> Iterator[bytes]:
        with _refusing_damage():
            for chunk in chunks:
                request.heartbeat()
                yield chunk

    with _refusing_damage():
        for entry in _counted(_open(request)[1], request):
            if entry.member.kind == "file":
                yield entry.member.path, as_stream(guarded(entry.chunks))


def _open(request: Request) -> tuple[Format, Iterator[Entry]]:
    mimetype = sniff.magic(sniff.read_head(request.path))
    if mimetype == sniff.SEVEN_ZIP:
        from rungs.archive import seven_zip

        return "7z", seven_zip.walk(request)
    if mimetype == sniff.TAR or mimetype in _SINGLE_FILE:
        from rungs.archive import tar

        if tar.holds_tar(request):
            return "tar", tar.walk(request)
        return _SINGLE_FILE[mimetype], tar.walk_single(request)
    from rungs.archive import zipped

    return "zip", zipped.walk(request)


def _counted(entries: Iterator[Entry], request: Request) -> Iterator[Entry]:
    for count, entry in enumerate(entries, 1):
        request.limits.check("archive_members", count)
        request.heartbeat()
        yield entry


def _measure(member: Member, chunks: Iterable[bytes], request: Request) -> None:
    digest, head, size = hashlib.sha256(), b"", 0
    for chunk in chunks:
        digest.update(chunk)
        head += chunk[: sniff.HEAD_BYTES - len(head)]
        size += len(chunk)
        request.heartbeat()
    member.bytes, member.sha256, member.mimetype_sniffed = size, digest.hexdigest(), sniff.magic(head)
    member.mimetype_source = "magic-bytes" if member.mimetype_sniffed else "unrecognised"


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (RefusalError, MemoryError):
        raise
    except Exception as error:  # Each container and decompressor has errors of its own.
        # An office file cut short has lost the index that would say what it is, and so comes here as a plain zip.
        cause = f"it is a damaged or truncated archive or zipped document ({error})"
        raise RefusalError(f"{cause}; download or copy it again") from error
