"""Copies of an archive's members and of attachments, to read each as a document. Their paths never touch the disk."""

import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from rungs import sniff
from rungs.document.characters import one_line
from rungs.refusal import RefusalError
from rungs.request import Request

NAME_BYTES = 240
EXPANDABLE = ("archive", "mail")
"""The rungs whose sources have members."""


def plain_path(member: str) -> PurePosixPath:
    """A member's path with nothing in it that could lead upwards or start from the root."""
    parts = (one_line(part) for part in member.replace("\\", "/").split("/"))
    return PurePosixPath(*([part for part in parts if part.strip(".")] or ["member"]))


def copies(request: Request, wanted: PurePosixPath | None = None) -> Iterator[tuple[str, Path]]:
    """Each readable member's path and a copy of it in the scratch folder; or only those on the way to `wanted`."""
    for number, (member, stream) in enumerate(_open_members(request)):
        if wanted is not None and not wanted.is_relative_to(plain_path(member)):
            continue
        name = plain_path(member).name.encode()[-NAME_BYTES:].decode(errors="ignore")
        copy = request.scratch / str(number) / name
        copy.parent.mkdir(parents=True)
        try:
            with copy.open("xb") as file:
                shutil.copyfileobj(stream, file)
        except RefusalError:
            # The archive's listing already records it as unreadable.
            copy.unlink()
        else:
            yield member, copy


def _open_members(request: Request) -> Iterator[tuple[str, IO[bytes]]]:
    head = sniff.read_head(request.path)
    if sniff.mail(head) or sniff.magic(head) == sniff.OLE:
        from rungs.mail.source import open_members
    else:
        from rungs.archive import open_members
    return open_members(request)


def copy_out(archive: Path, inner: PurePosixPath, scratch: Path) -> Path | None:
    """One member, through any archives inside the archive."""
    try:
        for member, copy in copies(Request(archive, scratch), inner):
            rest = inner.relative_to(plain_path(member))
            return copy_out(copy, rest, copy.with_name(".inner")) if rest.parts else copy
    except RefusalError:
        pass
    return None
