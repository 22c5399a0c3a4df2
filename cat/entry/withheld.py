"""What a library may hold but not publish.

Withholding belongs to the document. withheld.json lists entries by path, as other tools expect. Behind each is a
hold in .withheld/, which knows the document by its digests, and so covers its editions, its copies and its members,
and outlasts the entry. `cat.entry.holding` writes both.
"""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from msgspec import Struct, structs

from cat.entry import identity, schemas
from cat.entry.entry import Entry, Json
from cat.entry.identity import Identity
from cat.entry.library import HOLDS, WITHHELD, Library
from cat.entry.slugs import folded
from cat.errors import DamagedFileError
from cat.files import load_json, shown

LAST_ITEM = {"path": f"{HOLDS}/", "reason": "Not an entry. This line stays last, so that branches merge."}
RESERVED = "its licence reserves all rights"

_RESERVING = re.compile(
    r"rights[\W_]*reserved|proprietary|(?:^|-)(?:arr|unlicensed|copyright(?:ed)?)$|rechte[\W_]*vorbehalten"
    r"|droits[\W_]*r[eé]serv|(?:derechos|direitos)[\W_]*reservados|diritti[\W_]*riservati|rechten[\W_]*voorbehouden",
    re.I,
)


class Hold(Struct, omit_defaults=True):
    reason: str
    entry: str
    """Its folder in the library, when last seen."""
    path: str | None = None
    """Its source's."""
    editions: list[str] = []
    parts: list[str] = []
    """The digests of its members and of its edited copies."""
    sketch: str = ""
    """Checksums of some of its phrases or rows, in hexadecimal."""
    headers: list[str] = []
    """A checksum of each sheet's header. Only a table with one of them is compared row by row."""
    released: list[str] = []
    """The ids of members and copies that a person has released."""

    @property
    def phrases(self) -> list[int]:
        return [int(phrase, 16) for phrase in re.findall("[0-9a-f]+", self.sketch)]


class Withheld:
    """A list that cannot be read is an error, never an empty list: publishing would be the wrong guess."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.path = library.path / WITHHELD
        self.content: Json = {"$schema": "folio-withheld/v1", "paths": []}
        if self.path.exists() or self.path.is_symlink():
            self.content = load_json(self.path)
            if problem := schemas.problem("withheld", self.content):
                raise DamagedFileError(f"{shown(self.path)}: {problem}; correct it before anything is published")
        self.content["paths"] = [item for item in self.content["paths"] if item["path"] != LAST_ITEM["path"]]
        self.holds: dict[str, Hold] = {
            path.stem: load_json(path, Hold) for path in sorted((library.path / HOLDS).glob("[!.]*.json"))
        }
        """By the id of their document."""
        self._by_name: defaultdict[str, list[Json]] = defaultdict(list)
        self._whole: defaultdict[str, list[Json]] = defaultdict(list)
        for item in self.content["paths"]:
            for name in set((parts := parts_of(item["path"]))[:2]) or [""]:
                self._by_name[name].append(item)
            self._whole["/".join(parts)].append(item)

    def items(self, entry: Entry) -> list[Json]:
        """Why the entry is withheld, as items of withheld.json. It may be a staged entry."""
        if listed := self.listed(entry):
            return listed
        try:
            reasons = [hold.reason for hold in self.holds_on(identity.of(entry))] if self._by_digest else []
            reasons += [RESERVED] if not reasons and is_reserved(entry) else []
        except DamagedFileError:
            reasons = ["its identity cannot be read, so it may be a withheld document"]
        reasons += [] if reasons else self.lost_groups(entry)
        return [{"path": f"{entry.slug}/", "reason": reason} for reason in dict.fromkeys(reasons)]

    def lost_groups(self, entry: Entry) -> list[str]:
        """An item written by hand may name a group that was renamed before any command gave its entries holds."""
        if not self._whole or "/" not in self.folder_of(entry):
            return []
        step = "which is not there and may have been its group; correct that item"
        return [f"{WITHHELD} names {name}/, {step}" for name in self._names_of_nothing]

    @cached_property
    def _names_of_nothing(self) -> list[str]:
        known = {part for hold in self.holds.values() for part in parts_of(hold.entry)}
        known |= {part for entry in self.library.entries() for part in parts_of(self.folder_of(entry))}
        known |= {folded(path.name) for path in self.library.path.iterdir()}
        names = [name for name, items in self._whole.items() if any(item["path"].endswith("/") for item in items)]
        return [name for name in names if name and "/" not in name and name not in known]

    def covers(self, entry: Entry) -> bool:
        return bool(self.items(entry))

    def listed(self, entry: Entry) -> list[Json]:
        """The items that name the entry in any group, a folder above it, or a file in it."""
        if not self._by_name:
            return []
        above = self.naming(group) if (group := self.folder_of(entry).rpartition("/")[0]) else []
        return self._by_name.get(folded(entry.slug), []) + above + self._by_name.get("", [])

    def naming(self, folder: str) -> list[Json]:
        """The items whose whole path is this folder."""
        return self._whole.get(folded(folder), [])

    def folder_of(self, entry: Entry) -> str:
        """Within the library; for a staged entry, its slug."""
        inside = entry.folder.removeprefix(f"{self.library.path}/")
        return entry.slug if inside == entry.folder else inside

    def holds_on(self, document: Identity) -> list[Hold]:
        found = (hold for key in (document.id, *document.lineage) for hold in self._by_digest.get(key, ()))
        return list({id(hold): hold for hold in found if document.id not in hold.released}.values())

    def holds_over(self, digest: str) -> list[Hold]:
        """Those that cover these bytes, which need have no entry."""
        return self._by_digest.get(digest, [])

    def named(self) -> list[Entry]:
        """The entries that an item or a hold names."""
        folders = [*(item["path"].strip().strip("/") for item in self.content["paths"])]
        folders += [hold.entry for hold in self.holds.values()]
        direct = [Entry(self.library.path / folder) for folder in dict.fromkeys(folders)]
        if all(_is_entry_of(self.library, entry) for entry in direct):
            return direct
        slugs = {entry.slug for entry in direct}
        return [entry for entry in self.library.entries() if entry.slug in slugs or self.listed(entry)]

    @cached_property
    def every_hold(self) -> list[Hold]:
        """With those of the workspace's other libraries."""
        others = (Withheld(structs.replace(self.library, path=path)) for path in self.library.others)
        return [hold for withheld in (self, *others) for hold in withheld.holds.values()]

    @cached_property
    def _by_digest(self) -> dict[str, list[Hold]]:
        found: defaultdict[str, list[Hold]] = defaultdict(list)
        others = (Withheld(structs.replace(self.library, path=path)) for path in self.library.others)
        for withheld in (self, *others):
            for hold, keys in withheld._reach():
                for key in keys:
                    found[key].append(hold)
        return dict(found)

    def _reach(self) -> Iterator[tuple[Hold, list[str]]]:
        """A merge can bring an edition that its hold has not heard of, and an item written by hand has no hold yet."""
        for key, hold in self.holds.items():
            yield hold, [key, *hold.editions, *hold.parts]
        for entry in self.named():
            with contextlib.suppress(DamagedFileError):
                document = identity.of(entry)
                if own := self.holds.get(document.id):
                    yield own, document.editions
                elif items := self.listed(entry):
                    yield Hold(items[0]["reason"], entry.slug), document.editions + member_digests(entry)


def _is_entry_of(library: Library, entry: Entry) -> bool:
    return ".." not in entry.path.parts and entry.path.is_relative_to(library.path) and entry.marker is not None


def member_digests(entry: Entry) -> list[str]:
    members = entry.description.get("entries", []) if entry.kind == "archive" else []
    return [member["sha256"] for member in members if member.get("sha256") and member.get("bytes")]


def reserves_all_rights(licence: Json) -> bool:
    """A free licence may quote the words, so its basis counts only where the id is on no list."""
    name, basis = str(licence.get("id", "")), str(licence.get("basis", ""))
    return bool(_RESERVING.search(name) or (name.startswith("LicenseRef") and "all rights reserved" in basis.lower()))


def is_reserved(entry: Entry) -> bool:
    """Whether its licence withholds it. A referenced entry has no text to withhold."""
    licence = None
    with contextlib.suppress(DamagedFileError):
        if entry.has("licence.json"):
            licence = entry.json("licence.json", Json)
        elif not entry.has(".ingest.json"):
            manifest = entry.manifest
            licence = manifest.get("licenceRecord") or (manifest.get("meta") or {}).get("licence")
    reserved = isinstance(licence, dict) and reserves_all_rights(licence)
    return reserved and entry.kind != "referenced" and not identity.of(entry).released


def hold_path(library: Library, document_id: str) -> Path:
    return library.path / HOLDS / f"{document_id}.json"


def parts_of(path: str) -> tuple[str, ...]:
    return PurePosixPath(folded(path.strip().replace("\\", "/")).lstrip("/")).parts
