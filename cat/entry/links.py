"""The links between a library's documents, as links/documents.jsonld holds them.

Every node quotes only the entry that its `entry` names, so leaving out an entry's nodes leaves out all its lines.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from cat.entry import identity, record_links, sealed_keys
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.likeness import words_of
from cat.entry.withheld import Withheld
from cat.errors import ConflictError, DamagedFileError
from cat.files import dump_graph, load_json, refuse_conflict, sha256, shown, write_atomically
from rungs.reading import Box

GRAPH = "documents"
EDITION_DIGITS = 12
QUEUE = "link-queue-{}.jsonl"
"""The cache of what waits for review, for each graph."""
Kind = Literal["code", "clause", "document", "item", "reference", "citation", "work"]
CITING: tuple[Kind, ...] = ("reference", "citation", "work")
"""An item of a reference list, a mark in the text that points to one, and a cited entry as a whole."""


class _Node(Struct, kw_only=True, omit_defaults=True, tag_field="@type", tag=True, gc=False):
    id: str = field(name="@id")


class _Quoting(_Node, kw_only=True):
    entry: str
    kind: Kind
    section: str | None = None
    """A section's id, or a sheet's name."""
    page: int | None = None
    line: int | None = None
    """Within the page or file; in a sheet, the row, counting the header as 1 and no empty ones."""
    box: Box | None = None
    line_text: str = ""
    edition: str = ""
    """Which text of the entry it was found in."""


class DocEntry(_Quoting, kw_only=True):
    """Something that a document defines."""

    identifier: str
    context: str = ""
    defined_in: str = field(name="DEFINED_IN")


class DocMention(_Quoting, kw_only=True):
    """Without a relation, it waits for review."""

    span: str
    mentioned_in: str = field(name="MENTIONED_IN")
    refers_to: str | None = field(name="REFERS_TO", default=None)
    same_item_as: str | None = field(name="SAME_ITEM_AS", default=None)
    cites: str | None = field(name="CITES", default=None)
    """The manifest of the entry that a reference, or a mark that points to it, names."""
    confidence: float | None = None
    basis: Literal["rules", "model", "person"] | None = None

    @property
    def target(self) -> str | None:
        return self.refers_to or self.same_item_as


class LinkRun(_Node, kw_only=True):
    """The settings that the graph was made with."""

    gate: float
    defines: list[str] = []
    refers: list[str] = []


Node = DocEntry | DocMention | LinkRun


class _Graph(Struct):
    context: msgspec.Raw = field(name="@context")
    nodes: list[Node] = field(name="@graph")


class _RecordGraph(Struct):
    context: msgspec.Raw = field(name="@context")
    nodes: list[Json] = field(name="@graph")


def _load(path: Path) -> _Graph:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Graph)
    except (msgspec.DecodeError, UnicodeError) as error:
        refuse_conflict(path.read_bytes(), shown(path))
        raise DamagedFileError(f"{shown(path)}: {error}; run `cat link:documents` to write it again") from None


def read(library: Library) -> list[Node]:
    return _load(path).nodes if (path := library.graph_path(GRAPH)).exists() else []


def pairs(library: Library, only: str | None = None) -> Iterator[tuple[DocMention, DocEntry]]:
    """Each linked mention, with the definition that it leads to, as long as neither entry has changed.

    With `only`, just the links from and to that entry.
    """
    nodes, entries = read(library), None
    if only:
        own = {node.id for node in nodes if isinstance(node, _Quoting) and node.entry == only}
        mentions = [node for node in nodes if isinstance(node, DocMention) and (node.id in own or node.target in own)]
        wanted = {end for node in mentions for end in (node.id, node.target)}
        nodes = [node for node in nodes if node.id in wanted]
        slugs = {node.entry for node in nodes if isinstance(node, _Quoting)}
        entries = [library.find(slug) or Entry(library.path / slug) for slug in slugs]
    gone = outdated(library, nodes, entries)
    nodes = [node for node in nodes if node.id not in gone]
    definitions = {node.id: node for node in nodes if isinstance(node, DocEntry)}
    for node in nodes:
        if isinstance(node, DocMention) and (definition := definitions.get(node.target or "")):
            yield node, definition


def edition_of(entry: Entry) -> str:
    record = entry.record
    return sha256(msgspec.json.encode([identity.of(entry).digest, record and record.sections]))[:EDITION_DIGITS]


def unquoted(node: DocEntry | DocMention) -> DocEntry | DocMention | None:
    """What may be kept in git of a withheld entry's node: its codes and its links, and none of its words."""
    if isinstance(node, DocEntry):
        name = node.entry if node.kind == "work" else node.identifier
        return None if node.kind == "reference" else replace(node, identifier=name, context="", line_text="")
    if node.kind in CITING:
        return replace(node, span="", line_text="") if node.cites else None
    return replace(node, line_text="")


def outdated(library: Library, nodes: list[Node] | None = None, entries: list[Entry] | None = None) -> set[str]:
    """The ids of the nodes that quote an entry as it no longer is, and of the mentions that lead to them.

    With `entries`, only those are looked at.
    """
    nodes = read(library) if nodes is None else nodes
    only = None if entries is None else {entry.slug for entry in entries}
    by_entry: defaultdict[str, list[_Quoting]] = defaultdict(list)
    for node in nodes:
        if isinstance(node, _Quoting) and (only is None or node.entry in only):
            by_entry[node.entry].append(node)
    gone: set[str] = set()
    for entry in (entries or library.entries()) if by_entry else ():
        with contextlib.suppress(DamagedFileError):
            if entry.slug in by_entry:
                gone.update(_outdated_in(entry, by_entry[entry.slug]))
                del by_entry[entry.slug]
    return _with_mentions(nodes, gone | {node.id for left in by_entry.values() for node in left})


def _outdated_in(entry: Entry, nodes: list[_Quoting]) -> list[str]:
    edition = edition_of(entry)
    gone = [node.id for node in nodes if node.edition not in (edition, "")]
    # The first release noted no edition, so those nodes are checked against the text itself.
    if unmarked := [node for node in nodes if not node.edition]:
        if len(identity.of(entry).editions) > 1:
            return gone + [node.id for node in unmarked]
        texts = {one.id: set(words_of(f"{one.heading} {entry.text(one)}")) for one in entry.sections}
        for node in unmarked if texts else ():
            words = texts.get(node.section or "")
            gone += [node.id] if words is None or not words.issuperset(words_of(node.line_text)) else []
    return gone


def _without_withheld(nodes: list[Node], entries: list[Entry], withheld: Withheld) -> list[Node]:
    """A table's codes are its cells, so nothing of one stays."""
    quoted = {node.entry for node in nodes if isinstance(node, _Quoting)}
    is_table = {one.slug: one.kind == "tabular" for one in entries if one.slug in quoted and withheld.covers(one)}
    gone = _with_mentions(nodes, {one.id for one in nodes if isinstance(one, _Quoting) and is_table.get(one.entry)})
    left = (node for node in nodes if node.id not in gone)
    kept = (one if isinstance(one, LinkRun) or one.entry not in is_table else unquoted(one) for one in left)
    return list(filter(None, kept))


def _with_mentions(nodes: list[Node], gone: set[str]) -> set[str]:
    return gone | {node.id for node in nodes if isinstance(node, DocMention) and node.target in gone}


def forget_barred(library: Library, entries: list[Entry]) -> None:
    """Take out of the graphs what earlier editions of `entries` said, and withheld entries' words. Hold the lock."""
    if (path := library.graph_path(GRAPH)).exists():
        with contextlib.suppress(DamagedFileError):
            graph = _load(path)
            stale = outdated(library, graph.nodes, entries)
            kept = _without_withheld([node for node in graph.nodes if node.id not in stale], entries, Withheld(library))
            if kept != graph.nodes:
                _rewrite(path, graph.context, kept)
                library.drop_cache(QUEUE.format(GRAPH))
    sealed_keys.seal_log(library)
    if (path := library.graph_path(record_links.GRAPH)).exists():
        with contextlib.suppress(DamagedFileError):
            records = load_json(path, _RecordGraph)
            if barred := record_links.barred_tables(library, records.nodes):
                _rewrite(path, records.context, record_links.without(records.nodes, barred))
                library.drop_cache(QUEUE.format(record_links.GRAPH))


def forget(library: Library, *entries: Entry) -> None:
    """Take out entries' lines and values, and the links to them. Hold the lock, and drop the library's caches too.

    An entry may be one that is about to be installed, whose source was linked before the library held it.
    """
    _forget_lines(library, {entry.slug for entry in entries})
    _forget_values(library, entries)


def _forget_values(library: Library, entries: Iterable[Entry]) -> None:
    path = library.graph_path(record_links.GRAPH)
    try:
        graph = load_json(path, _RecordGraph) if path.exists() else None
    except ConflictError:
        raise
    except DamagedFileError:
        path.unlink()
        graph = None
    # A large table may have no node in the graph yet.
    tables = record_links.origins(library) | record_links.tables(library, graph.nodes if graph else [])
    noted: dict[str, record_links.Origin] = {}
    for entry in entries if tables else ():
        held = library.find(entry.slug)
        for name, origin in tables.items():
            if origin.is_of(entry) or (origin.is_of(held) if held else origin.is_named(entry.slug)):
                noted[name] = replace(origin, entries=sorted({*noted.get(name, origin).entries, entry.slug}))
    if noted:
        # Noted, so that a run or a review which is under way cannot publish them again.
        record_links.note_origins(library, noted)
        if graph:
            _rewrite(path, graph.context, record_links.without(graph.nodes, noted))


def _forget_lines(library: Library, slugs: set[str]) -> None:
    if not (path := library.graph_path(GRAPH)).exists():
        return
    try:
        graph = _load(path)
    except ConflictError:
        raise
    except DamagedFileError:
        path.unlink()  # Its lines cannot be told apart, and the next run makes it again.
        return
    own = {node.id for node in graph.nodes if isinstance(node, _Quoting) and node.entry in slugs}
    if gone := _with_mentions(graph.nodes, own):
        _rewrite(path, graph.context, (node for node in graph.nodes if node.id not in gone))


def _rewrite(path: Path, context: msgspec.Raw, nodes: Iterable[object]) -> None:
    write_atomically(path, dump_graph(bytes(context), map(msgspec.json.encode, nodes)))
