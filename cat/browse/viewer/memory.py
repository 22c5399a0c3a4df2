"""What the last build into a folder made, so that the next makes only what has changed.

It is one of the library's caches, not part of the site: it holds the times and inodes of files, and no body text.
"""

import contextlib
import os
from pathlib import Path

import msgspec

from cat.browse.viewer.entries import Built, Options
from cat.browse.viewer.index import Group
from cat.browse.viewer.publishing import Seen
from cat.entry.library import CACHES, Library
from cat.files import sha256
from rungs.atomic import replacing


class LastBuild(msgspec.Struct):
    made_by: str
    entries: dict[str, Built] = {}
    """By their names in the site."""
    groups: list[Group] = []
    seen: Seen = {}


def recall(library: Library | None, out: Path, options: Options) -> LastBuild:
    """Empty if there was none, or if it had other options or was made by other code."""
    code = sorted(Path(__file__).parent.parent.rglob("*.*"))
    versions = [path.stat().st_mtime_ns for path in code if path.suffix != ".pyc"]
    made_by = sha256(repr([options, versions]).encode())
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeError):
        stored = (library.path / CACHES / _name(out)).read_bytes() if library else b""
        if (last := msgspec.msgpack.decode(stored, type=LastBuild)).made_by == made_by:
            return last
    return LastBuild(made_by)


def remember(library: Library, out: Path, build: LastBuild) -> None:
    """In a read-only library nothing is kept; that costs only time."""
    with contextlib.suppress(OSError, UnicodeError), replacing(library.cache(_name(out))) as file:
        file.write(msgspec.msgpack.encode(build))


def _name(out: Path) -> str:
    return f"site-{sha256(os.fsencode(out.resolve()))[:12]}.msgpack"
