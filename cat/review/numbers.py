"""A number means the draft that was last shown under it, whatever has happened to the queue since."""

import contextlib
import os
import time
from pathlib import Path

import msgspec
from msgspec import Struct

from cat.entry.entry import Entry
from cat.entry.library import CACHES, Library
from cat.errors import CatError, DamagedFileError
from cat.files import load_json, locked, write_atomically
from cat.review.queue import Waiting, waiting_in
from cat.workspace import Workspace

LISTING = "narratives-shown.json"


class _Shown(Struct, array_like=True):
    key: str
    library: bytes
    entry: bytes
    file: str


class _Listing(Struct):
    at: int = 0
    to_person: bool = False
    shown: list[_Shown] = []


def libraries(workspace: Workspace, named: Path | None) -> list[Library]:
    """Those that keep the listing."""
    return list({*workspace.libraries(), *workspace.libraries(named)})


def assign(libraries: list[Library], items: list[Waiting], to_person: bool) -> list[int]:
    """Number the items and remember it. An agent's listing leaves the numbers that a person has seen alone."""
    before = _last(libraries)
    shown = before.shown if before.to_person and not to_person else []
    listing = _Listing(time.time_ns(), to_person or bool(shown), shown)
    known = {one.key: number for number, one in enumerate(shown, 1)}
    numbers = []
    for item in items:
        if (key := item.key()) not in known:
            shown.append(_Shown(key, os.fsencode(item.library.path), os.fsencode(item.entry.path), item.file))
            known[key] = len(shown)
        numbers.append(known[key])
    # Every library gets the listing, so that it is found with or without --library.
    for library in libraries:
        _save(library, listing)
    return numbers


def _save(library: Library, listing: _Listing) -> None:
    """A library that cannot be written can still be listed, but must not keep numbers that meant other drafts."""
    try:
        path = library.cache(LISTING)
        with locked(path.parent):
            write_atomically(path, msgspec.json.encode(listing), durable=False)
    except OSError:
        with contextlib.suppress(OSError):
            (library.path / CACHES / LISTING).unlink()


def _last(libraries: list[Library]) -> _Listing:
    listings = [_Listing()]
    for library in libraries:
        with contextlib.suppress(OSError, DamagedFileError):
            listings.append(load_json(library.path / CACHES / LISTING, _Listing))
    return max(listings, key=lambda listing: listing.at)


def meant(workspace: Workspace, libraries: list[Library], numbers: list[int]) -> list[Waiting]:
    shown = _last(libraries).shown
    items = []
    for number in dict.fromkeys(numbers):
        if not 1 <= number <= len(shown):
            raise CatError(f"no draft has been shown under {number}; `cat narratives` lists them")
        one = shown[number - 1]
        library, entry = workspace.library(os.fsdecode(one.library)), Entry(Path(os.fsdecode(one.entry)))
        # A copied workspace brings the numbers of its original along.
        there = waiting_in(library, entry, one.file) if library in libraries else ()
        if (item := next((item for item in there if item.key() == one.key), None)) is None:
            raise CatError(f"the draft shown under {number} was decided or changed since; `cat narratives` lists anew")
        items.append(item)
    return items
