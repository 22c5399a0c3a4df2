"""Withhold and release documents, and keep withheld.json and the holds behind it in step with the entries."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from cat import journal
from cat.entry import identity, links, sources
from cat.entry.compact import dump_line
from cat.entry.copies import Copies
from cat.entry.editing import Changes, EditedEntry
from cat.entry.entry import Entry, Json
from cat.entry.identity import Identity, joined
from cat.entry.library import Library
from cat.entry.withheld import (
    LAST_ITEM,
    RESERVED,
    Hold,
    Withheld,
    hold_path,
    is_reserved,
    member_digests,
    parts_of,
    reserves_all_rights,
)
from cat.errors import CatError, DamagedFileError
from cat.files import dump_json, shown

_COMPARED = "compared"


def withhold(library: Library, entry: Entry, reason: str) -> list[str]:
    """Return the slugs of the entries that repeat it, which are withheld with it."""
    if not (reason := reason.strip()):
        raise CatError("an entry is withheld with a reason; give one")
    with library.lock():
        edit = _Edit(library)
        edit.hold(entry, reason)
        edit.commit()
        settle(library, entries := library.entries())
        withheld = Withheld(library)
        links.forget_barred(library, list(filter(withheld.covers, entries)))
    return list(withhold_copies(library))


def withhold_copies(library: Library, changed: Iterable[Entry] = ()) -> dict[str, str]:
    """Withhold what repeats a withheld document. Return each such entry's original, by slug. Do not hold the lock.

    A hold that is new on this machine, as after a merge, is compared with every entry; any other with those `changed`.
    """
    withheld = Withheld(library)
    compared = _compared(library)
    keys = {id(hold): key for key, hold in withheld.holds.items()}
    new = [hold for key, hold in withheld.holds.items() if key not in compared]
    old = [hold for key, hold in withheld.holds.items() if key in compared]
    found = _copies_among(library, changed, old, withheld) if old else []
    for path in (library.path, *library.others) if new else ():
        home = msgspec.structs.replace(library, path=path)
        found += _copies_among(home, home.entries(), new, withheld)
    if found:
        with library.lock():
            edit = _Edit(library)
            for entry, hold in found:
                edit.add_part(keys[id(hold)], entry)
            edit.commit()
            settle(library, entries := library.entries())
            links.forget_barred(library, list(filter(Withheld(library).covers, entries)))
    if compared.keys() != withheld.holds.keys():
        sources.remember(library, _COMPARED, dict.fromkeys(withheld.holds, True))
    return {entry.slug: hold.entry for entry, hold in found}


def _compared(library: Library) -> dict[str, bool]:
    """The keys of the holds that have been compared with every entry."""
    found: dict[str, bool] = sources.recall(library, _COMPARED, dict[str, bool])
    return found


def _copies_among(
    home: Library, entries: Iterable[Entry], holds: list[Hold], withheld: Withheld
) -> list[tuple[Entry, Hold]]:
    found = []
    with Copies(home, holds) as copies:
        for entry in entries:
            with contextlib.suppress(DamagedFileError):
                if not (withheld.covers(entry) or (document := identity.of(entry)).released):
                    found += [(entry, hold) for hold in copies.repeated_in(entry) if document.id not in hold.released]
    return found


def withhold_if_reserved(library: Library, entry: Entry) -> bool:
    """For a licence that has just been recorded. An earlier release does not outlast it."""
    if entry.kind == "referenced" or not reserves_all_rights(entry.json("licence.json", Json) or {}):
        return False
    listed = Withheld(library).listed(entry)
    withhold(library, entry, listed[0]["reason"] if listed else RESERVED)
    return True


def release(library: Library, entry: Entry) -> bool:
    """False if it was not withheld. Members and copies go with it, unless they are withheld in their own right."""
    with library.lock():
        settle(library)
        edit = _Edit(library)
        if was_withheld := edit.withheld.covers(entry):
            edit.release(entry)
            edit.commit()
    sources.remember(library, _COMPARED, {key: True for key in _compared(library) if key in edit.holds})
    return was_withheld


def settle(library: Library, entries: Iterable[Entry] = ()) -> None:
    """Give a hold to each entry that is listed, and list each of `entries` that a hold covers. Hold the lock."""
    edit = _Edit(library)
    for entry in {entry.folder: entry for entry in (*edit.withheld.named(), *entries)}.values():
        with contextlib.suppress(DamagedFileError):
            edit.settle(entry)
    edit.commit()


class _Edit:
    def __init__(self, library: Library) -> None:
        self.library, self.withheld = library, Withheld(library)
        self.holds, self.items = self.withheld.holds, self.withheld.content["paths"]
        self._holds_before = {key: dump_json(hold) for key, hold in self.holds.items()}
        self._items_before = dump_json(self.items)
        self._ours = {id(hold) for hold in self.holds.values()}
        self._parts: defaultdict[int, set[str]] = defaultdict(set)
        self._changes: Changes = {}

    def hold(self, entry: Entry, reason: str) -> None:
        document = identity.of(entry)
        self.holds.setdefault(document.id, Hold(reason, entry.slug)).reason = reason
        self._follow(entry, document)
        for item in self._own_items(entry) or [self._list(entry, reason)]:
            item["reason"] = reason

    def add_part(self, key: str, entry: Entry) -> None:
        if hold := self.holds.get(key):
            self._parts[id(hold)].update(identity.of(entry).editions, member_digests(entry))

    def settle(self, entry: Entry) -> None:
        listed, reserved = self.withheld.listed(entry), is_reserved(entry)
        if not (listed or reserved or self.withheld.every_hold):
            return
        document = identity.of(entry)
        holds = [hold for hold in self.withheld.holds_on(document) if id(hold) in self._ours or hold.editions]
        for hold in holds:
            if hold is not self.holds.get(document.id):
                self._parts[id(hold)].update(document.editions, member_digests(entry))
        # An item that only repeats a hold's reason is ours. Any other says that the entry is withheld in its own right.
        reasons = [item["reason"] for item in listed if item["reason"] not in {hold.reason for hold in holds}]
        reasons += [RESERVED] if reserved else []
        if reasons and document.id not in self.holds:
            self.holds[document.id] = Hold(reasons[0], entry.slug)
        if document.id in self.holds:
            self._follow(entry, document)
        if not listed and (why := reasons + [hold.reason for hold in holds]):
            self._list(entry, why[0])
        for item in self._own_items(entry):
            if not (self.library.path / item["path"].strip("/")).exists():
                item["path"] = f"{self.withheld.folder_of(entry)}/"

    def release(self, entry: Entry) -> None:
        document, listed = identity.of(entry), self.withheld.listed(entry)
        for item in listed:
            if entry.slug.casefold() not in parts_of(item["path"]):
                raise CatError(f"{shown(self.withheld.path)} withholds all of {item['path']}; take that item out")
        if lost := self.withheld.lost_groups(entry):
            raise CatError(f"{entry.slug} stays withheld: {lost[0]}")
        holds = [hold for hold in self.withheld.holds_on(document) if hold.editions or id(hold) in self._ours]
        if elsewhere := next((hold for hold in holds if id(hold) not in self._ours), None):
            raise CatError(f"{entry.slug} is withheld along with {elsewhere.entry} of another library; release that")
        ended = {key for key, hold in self.holds.items() if key == document.id or document.digest in hold.editions}
        dropped = listed + self._items_that_repeat([self.holds[key] for key in ended])
        for key in ended:
            del self.holds[key]
        # Or it would be withheld again, as a copy of another.
        with Copies(self.library, self.holds.values()) as copies:
            holds += copies.repeated_in(entry)
        for hold in holds:
            hold.released = joined(hold.released, [document.id])
            hold.parts = sorted({*hold.parts} - {*document.editions})
        gone = set(map(id, dropped))
        self.items[:] = [item for item in self.items if id(item) not in gone]
        if is_reserved(entry):
            identity.write(EditedEntry(entry, self._changes), msgspec.structs.replace(document, released=True))

    def _items_that_repeat(self, ended: list[Hold]) -> list[Json]:
        """Those that are there only because one of these holds covers their entry."""
        found = []
        for entry in self.withheld.named():
            document = identity.of(entry)
            reasons = {hold.reason for hold in self.withheld.holds_on(document) if hold in ended}
            if self.holds.get(document.id) in (None, *ended):
                found += [item for item in self._own_items(entry) if item["reason"] in reasons]
        return found

    def _own_items(self, entry: Entry) -> list[Json]:
        return [item for item in self.withheld.listed(entry) if parts_of(item["path"])[-1:] == parts_of(entry.slug)]

    def _list(self, entry: Entry, reason: str) -> Json:
        self.items.append(item := {"path": f"{self.withheld.folder_of(entry)}/", "reason": reason})
        return item

    def _follow(self, entry: Entry, document: Identity) -> None:
        hold = self.holds[document.id]
        if document.digest not in hold.editions:
            hold.parts = joined(hold.parts, member_digests(entry))
            with Copies(self.library, []) as copies:
                copies.describe(hold, entry)
        was_in, is_in = (folder.rpartition("/")[0] for folder in (hold.entry, self.withheld.folder_of(entry)))
        if was_in and was_in != is_in and not (self.library.path / was_in).exists():
            # The whole group was withheld, and has been renamed or emptied.
            for item in self.withheld.naming(was_in):
                item["path"] = f"{is_in or entry.slug}/"
        hold.entry, hold.path = self.withheld.folder_of(entry), document.path or hold.path
        hold.editions = joined(hold.editions, document.editions)

    def commit(self) -> None:
        for hold in self.holds.values():
            if found := self._parts.get(id(hold)):
                hold.parts = sorted(found.union(hold.parts).difference(hold.editions))
        for key in sorted(self._holds_before.keys() | self.holds.keys()):
            data = dump_json(self.holds[key]) if key in self.holds else None
            if data != self._holds_before.get(key):
                self._changes[hold_path(self.library, key)] = data
        if dump_json(self.items) != self._items_before:
            self.library.furnish_git()
            self._changes[self.withheld.path] = _dump_list(self.withheld.content)
        journal.commit(self.library.path, self._changes)


def _dump_list(content: Json) -> bytes:
    """Every item is a whole line that ends in a comma, so that git's union of two branches' lines is valid JSON."""
    head = [b"  %b: %b,\n" % (dump_line(key), dump_line(value)) for key, value in content.items() if key != "paths"]
    items = [b"    %b,\n" % item for item in dict.fromkeys(map(dump_line, content["paths"]))]
    return b'{\n%b  "paths": [\n%b    %b\n  ]\n}\n' % (b"".join(head), b"".join(items), dump_line(LAST_ITEM))
