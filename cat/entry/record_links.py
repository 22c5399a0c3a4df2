"""Which entries the tables of links/records.jsonld were read from, and that graph without some of its tables."""

from collections import defaultdict
from collections.abc import Container, Iterable
from pathlib import Path, PurePath

from msgspec import Struct

from cat.entry import identity
from cat.entry.entry import Entry, Json
from cat.entry.library import LINKS, Library
from cat.entry.slugs import unicode_slug
from cat.entry.withheld import Withheld
from cat.files import dump_json, load_json, write_atomically

GRAPH = "records"
ORIGINS = "tables.json"
RECORD_FILES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
NAMES = ("person", "thing")
"""The kinds of mention that name something, as against a key."""
_ENDS = ("SAME_AS", "SAME_THING_AS", "must_link", "cannot_link")
_CHOICE = ("linked_to", "confidence", "evidence")


class Origin(Struct):
    """The file that a table was last read from. It holds none of its values, and outlasts them."""

    file: str
    sha256: str = ""
    columns: list[str] = []
    records: int = 0
    entries: list[str] = []
    """Those that it was known to be the source of."""

    def is_of(self, entry: Entry) -> bool:
        """By its bytes or, since a copy may be edited or saved another way, by its name or its shape."""
        if entry.slug in self.entries or self.sha256 == entry.source.get("sha256"):
            return True
        source = PurePath(entry.source.get("file", ""))
        if not is_table(entry):
            return False
        sheets = entry.description.get("sheets", [])
        return self.is_named(entry.slug) or self.is_named(source.stem) or any(map(self._has_shape_of, sheets))

    def was_replaced_in(self, entry: Entry) -> bool:
        """Whether the entry has gone on to other bytes than the table's."""
        if entry.slug not in self.entries and entry.kind != "tabular" and not self.is_named(entry.slug):
            return False
        if document := identity.stored(entry):
            return self.sha256 in document.editions and self.sha256 != document.digest
        # It has no history, so which of the two came first is not known.
        source = entry.source
        return entry.slug in self.entries and self.file == source.get("file") and self.sha256 != source.get("sha256")

    def is_named(self, name: str) -> bool:
        return unicode_slug(PurePath(self.file).stem) == unicode_slug(name)

    def _has_shape_of(self, sheet: Json) -> bool:
        return sheet.get("rows") == self.records + 1 and set(sheet.get("headers") or ()) == set(self.columns)


def is_table(entry: Entry) -> bool:
    """It may have been read as text."""
    return entry.kind == "tabular" or PurePath(entry.source.get("file", "")).suffix.lower() in RECORD_FILES


def _path(library: Library) -> Path:
    return library.path / LINKS / ORIGINS


def origins(library: Library) -> dict[str, Origin]:
    """By table."""
    return load_json(path, dict[str, Origin]) if (path := _path(library)).exists() else {}


def note_origins(library: Library, read: dict[str, Origin]) -> None:
    """Hold the lock, and call this before the tables' values are written."""
    _path(library).parent.mkdir(exist_ok=True)
    write_atomically(_path(library), dump_json(dict(sorted((origins(library) | read).items()))))


def removed_tables(library: Library) -> set[str]:
    """Those of entries that are gone or referenced, whose values the library may not take in again."""

    def is_held(slug: str) -> bool:
        entry = library.find(slug)
        return entry is not None and entry.kind != "referenced"

    return {name for name, origin in origins(library).items() if not all(map(is_held, origin.entries))}


def barred_tables(library: Library, nodes: Iterable[Json] | None = None) -> dict[str, str]:
    """The tables whose values may be neither kept in git nor published, each with the reason.

    With `nodes`, only the tables that those come from.
    """
    if not (read := origins(library) if nodes is None else tables(library, nodes)):
        return {}
    withheld, entries, barred = Withheld(library), library.entries(), {}
    held = {entry.slug: entry for entry in entries}
    hidden = [entry for entry in entries if entry.kind == "referenced" or withheld.covers(entry)]
    for name, origin in read.items():
        if owners := {*origin.entries} - held.keys() or {entry.slug for entry in hidden if origin.is_of(entry)}:
            barred[name] = f"{min(owners)} may not be published"
        elif holds := withheld.holds_over(origin.sha256):
            barred[name] = f"{holds[0].entry} may not be published"
        # A table may have been linked before the library held it.
        elif slug := next((one.slug for one in entries if origin.was_replaced_in(one)), None):
            barred[name] = f"{slug} has changed; run `cat link:records` again"
    return barred


def withheld_tables(library: Library, read: dict[str, Origin] | None = None) -> set[str]:
    """Of those `read`, or else of all that have been linked."""
    if not (read := origins(library) if read is None else read):
        return set()
    withheld = Withheld(library)
    hidden = list(filter(withheld.covers, library.entries()))
    return {name for name, one in read.items() if withheld.holds_over(one.sha256) or any(map(one.is_of, hidden))}


def table_of(key: str) -> str:
    return key.partition("/")[0]


def _table(node: Json) -> str:
    return table_of(node.get("key") or node.get("anchor_key", ""))


def tables(library: Library, nodes: Iterable[Json]) -> dict[str, Origin]:
    """Those that the nodes come from. Where no origin was noted, a table's name still tells its file's."""
    noted = origins(library)
    return {name: noted.get(name) or Origin(name) for name in sorted(set(map(_table, nodes)) - {""})}


def without(nodes: list[Json], barred: Container[str]) -> list[Json]:
    """No value of the barred tables is left: a thing that they shared is described by its other members alone."""
    kept = [node for node in nodes if "key" in node and _table(node) not in barred]
    records = {node["@id"]: node for node in kept if node["@type"] == "Record"}
    mentions: defaultdict[str | None, list[Json]] = defaultdict(list)
    for node in kept:
        mentions[node.get("REFERS_TO")].append(node)
    for node in nodes:
        if node.get("@type") == "LinkedThing":
            members = [records[iri] for iri in node.get("HAS_RECORD", ()) if iri in records] + mentions[node["@id"]]
            kept += [described(node["@id"], members)] if members else []
    present = {node["@id"] for node in kept}
    kept += [node for node in nodes if node.get("MERGED_INTO") in present]
    return sorted((_pruned(node, present, barred) for node in kept), key=lambda node: node["@id"])


def described(iri: str, members: list[Json]) -> Json:
    """The thing that these records and mentions are. The first is its anchor."""
    anchor = members[0]
    label = anchor.get("label") or anchor["span"]
    spans = {node["span"] for node in members if "span" in node and node["kind"] in NAMES}
    optional = {
        "kind": anchor.get("kind"),
        "anchor_key": anchor["key"],
        "alias": sorted(spans - {label}),
        "HAS_RECORD": [node["@id"] for node in members if node["@type"] == "Record"],
    }
    thing = {"@id": iri, "@type": "LinkedThing", "label": label}
    return thing | {term: value for term, value in optional.items() if value}


def _pruned(node: Json, present: set[str], barred: Container[str]) -> Json:
    dropped = _CHOICE if table_of(node.get("linked_to", "")) in barred else ()
    left = {term: value for term, value in node.items() if term not in dropped}
    for term in filter(node.__contains__, _ENDS):
        if isinstance(ends := node[term], list):
            left[term] = [end for end in ends if end in present]
        if not left[term] or (isinstance(ends, str) and ends not in present):
            del left[term]
    return left
