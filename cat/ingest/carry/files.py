"""Licences, title corrections, other sidecars and dot-files, and sections that somebody edited."""

import os
from functools import partial
from pathlib import Path

from cat.entry import authored, schemas
from cat.entry.authored import KEYWORDS, LICENCE, source_of
from cat.entry.entry import MANIFEST, Entry
from cat.entry.set_aside import SET_ASIDE, SUPERSEDED, Item, file_item
from cat.entry.title import CORRECTION
from cat.errors import DamagedFileError
from cat.files import dump_json, parse_json
from cat.gate.content import is_permitted
from cat.ingest.carry.move import DAMAGED, Move
from cat.wording import some

EDITED = "edited by hand, and a section holds only the source's text"
STRAY = "not part of an entry"
_SCHEMAS = {LICENCE: "licence", CORRECTION: "title-correction"}
_ABOUT_THE_SOURCE = {*_SCHEMAS, "README.md", "context.jsonld", "errata.json", "separation-proposal.json"}
"""Of the files that an entry may hold, those that are no extract or copy of the source."""


def carry_files(move: Move) -> None:
    for old in move.earlier:
        embedded = authored.embedded_records(old)
        for name in authored.added_files(old):
            if name != SET_ASIDE:
                _carry_file(move, old, name, outranked=name in embedded)
        for name, record in embedded.items():
            _place(move, name, dump_json(record), (old.path / MANIFEST) if old.has(MANIFEST) else old.path)
        for section in authored.edited_sections(old):
            move.displaced.append(file_item(section.path, old.read(section.path) or b"", EDITED, verbatim=True))
        move.load(old, partial(_carry_derived, move.entry))
        move.displaced += move.load(old, partial(_added_keys, move.entry)) or []
    _note_other_edition(move)


def _carry_file(move: Move, old: Entry, name: str, outranked: bool) -> None:
    path, top = old.path / name, name.partition("/")[0]
    if path.is_symlink():
        move.displaced.append(Item("file", name, STRAY, content={"link": str(path.readlink())}))
        return
    data = old.read(name) or b""
    hidden, source = top.startswith("."), source_of(old)
    permitted = hidden or move.load(old, partial(is_permitted, name=top))
    is_source = top == source.get("file")
    verbatim = is_source or bool(permitted and not hidden and top not in _ABOUT_THE_SOURCE)
    # A copy of the source is permitted only beside the entry that was read from it.
    outdated = is_source and source.get("sha256") != move.entry.source.get("sha256")
    if not permitted or outdated or top == "sections" or (verbatim and move.entry.kind == "referenced"):
        move.displaced.append(file_item(name, data, STRAY, verbatim))
    elif outranked:
        move.displaced.append(file_item(name, data, SUPERSEDED))
    else:
        _place(move, name, data, path)


def _place(move: Move, name: str, data: bytes, origin: Path) -> None:
    """Of two versions the later stays, since either the library's or the staged one may have been edited since."""
    entry, held = move.entry, move.entry.read(name)
    if held == data:
        return
    if not _is_valid(name, data):
        move.displaced.append(file_item(name, data, DAMAGED))
        return
    if held is not None:
        stays = _rank(entry, name, held, entry.file(name)) > _rank(entry, name, data, origin)
        if not _is_default(entry, name, loser := data if stays else held):
            move.displaced.append(file_item(name, loser, SUPERSEDED))
        if stays:
            return
    entry.file(name).parent.mkdir(parents=True, exist_ok=True)
    entry.write(name, data)
    status = origin.stat()
    os.utime(entry.file(name), ns=(status.st_atime_ns, status.st_mtime_ns))


def _rank(entry: Entry, name: str, data: bytes, origin: Path) -> tuple[bool, int]:
    return not _is_default(entry, name, data), origin.stat().st_mtime_ns


def _is_default(entry: Entry, name: str, data: bytes) -> bool:
    """Whether it is the licence that recording a referenced source writes by itself, which yields to a person's."""
    if name != LICENCE or entry.kind != "referenced" or not _is_valid(name, data):
        return False
    licence = parse_json(data, name)
    if licence["status"] == "unknown":
        return [search["result"] for search in licence["searched"]] == ["no licence is stated"]
    return bool(licence["basis"] == entry.description["withheld"]["why"])


def _is_valid(name: str, data: bytes) -> bool:
    try:
        return name not in _SCHEMAS or not schemas.problem(_SCHEMAS[name], parse_json(data, name))
    except DamagedFileError:
        return False


def _carry_derived(entry: Entry, old: Entry) -> None:
    """What another command derived and is still true."""
    if subgraph := old.manifest.get("inSubgraph"):
        entry.write_json(MANIFEST, entry.manifest | {"inSubgraph": subgraph}, durable=False)
    before, now = old.record, entry.record
    if before and now and now.sections and before.sections == now.sections and (keywords := old.read(KEYWORDS)):
        entry.write(KEYWORDS, keywords, durable=False)


def _added_keys(entry: Entry, old: Entry) -> list[Item]:
    """A dataset's or archive's record is open to any key, and structure.json to notes on duplicates."""
    is_open = old.kind in ("tabular", "archive") and old.marker == entry.marker
    added = {
        key: value
        for key, value in old.description.items()
        if (is_open or key.startswith("duplicate_")) and key not in entry.description and key != "@context"
    }
    return [Item("file", str(old.marker), "keys that reading the source does not give", content=added)] if added else []


def _note_other_edition(move: Move) -> None:
    old = move.earlier[0] if move.earlier else move.entry
    kept = [name for name in (LICENCE, CORRECTION) if old.has(name) and old.read(name) == move.entry.read(name)]
    if kept and source_of(old).get("sha256") != move.entry.source.get("sha256"):
        move.notes.append(f"{some(kept)}: kept from the earlier edition; check that it still holds")
