"""The JSON-LD of a library that may be published, in documents that fetch nothing when they are loaded."""

from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import quote

import msgspec

from cat.browse.texts import one_at_a_time
from cat.entry import datasets, links, narrative, record_links
from cat.entry.context import BASE, self_contained
from cat.entry.entry import MANIFEST, Entry, Json
from cat.entry.library import LINKS, Library
from cat.entry.withheld import Withheld
from cat.errors import DamagedFileError
from cat.files import load_json, shown

NODE_FOLDERS = ("sections", "sheets", "blocks")
# A list of what may stay, not of what must go, so that a key which another tool adds is never published by mistake.
STRUCTURE = {
    *("@context", "@id", "@type", "$schema", "kind", "title", "label", "contains", "pageStart", "pageEnd"),
    *("derivedFrom", "sourceDocument", "provenance", "inSubgraph", "license", "licenceRecord", "source", "archive"),
    *("format", "n_sheets", "n_entries", "n_files", "n_directories", "uncompressed_bytes"),
}
LINK_ENDS = ("@id", "REFERS_TO", "SAME_ITEM_AS")
LINK_STRUCTURE = {
    *("@type", "entry", "kind", "section", "page", "line", "box", "confidence", "basis"),
    *("DEFINED_IN", "MENTIONED_IN", "CITES", *LINK_ENDS),
}


class Document(msgspec.Struct):
    graph: str
    """The IRI of the named graph that its statements go in."""
    origin: str
    content: Json


def documents(library: Library, withheld: Withheld, notes: list[str]) -> Iterator[Document]:
    held, hidden = set(), []
    for entry in one_at_a_time(library):
        covered = withheld.covers(entry)
        if not (nodes := list(_nodes(entry, covered))):
            notes.append(f"{shown(entry.path)} has no nodes; `cat library:jsonld` writes them")
        yield from _by_context(nodes, f"{BASE}library/{quote(entry.slug)}", shown(entry.path))
        held |= {entry.slug} if entry.kind != "referenced" else set()
        hidden += [entry] if covered or entry.kind == "referenced" else []
    for path in sorted((library.path / LINKS).glob("*.jsonld")):
        content = load_json(path, Json)
        nodes = content.get("@graph")
        if not isinstance(nodes, list) or not all(isinstance(node, dict) and "@id" in node for node in nodes):
            raise DamagedFileError(f"{shown(path)}: it has no @graph of nodes; restore it from git or delete it")
        if path.stem == record_links.GRAPH:
            nodes = _record_links(library, nodes, notes)
        else:
            outdated = links.outdated(library) if path.stem == links.GRAPH else set()
            nodes = [node for node in nodes if node["@id"] not in outdated]
            nodes = _document_links(nodes, held, {entry.slug for entry in hidden})
        yield Document(f"urn:cat:links:{quote(path.stem)}", shown(path), content | {"@graph": nodes})


def _nodes(entry: Entry, withheld: bool) -> Iterator[Json]:
    names = [MANIFEST, "tabular.jsonld", "contents.jsonld"]
    names += [f"{folder}/{name}" for folder in NODE_FOLDERS for name in entry.names(folder) if name.endswith(".jsonld")]
    for name in names:
        if (node := entry.json(name, Json)) is not None:
            # The manifest's `meta` is about the file, and a dataset's narrative is not its author's writing.
            also = {MANIFEST: "meta", "tabular.jsonld": "narrative"}.get(name)
            if name == "tabular.jsonld" and "narrative" in node:
                # One that was written from earlier data may quote a row that has since been deleted.
                written = narrative.written(node["narrative"])
                if len(current := [one for one in written if not datasets.is_stale(entry, one)]) < len(written):
                    node["narrative"] = narrative.slot_of(current)
            yield {key: value for key, value in node.items() if not withheld or key in STRUCTURE or key == also}


def _by_context(nodes: list[Json], graph: str, origin: str) -> Iterator[Document]:
    """Reading a context costs more than reading a node, so nodes that share one are loaded together."""
    groups: defaultdict[bytes, list[Json]] = defaultdict(list)
    for node in nodes:
        groups[msgspec.json.encode(node.pop("@context", []))].append(node)
    for context, group in groups.items():
        yield Document(graph, origin, self_contained({"@context": msgspec.json.decode(context), "@graph": group}))


def _document_links(nodes: list[Json], held: set[str], hidden: set[str]) -> list[Json]:
    """A withheld entry's links stay, without its words. Those of an entry that has gone do not."""
    kept = [node for node in nodes if "entry" not in node or node["entry"] in held]
    # A node's IRI spells out the identifier, which may be a table's cell.
    secret = (node["@id"] for node in kept if node.get("entry") in hidden)
    renamed = {iri: f"urn:cat:withheld:{number}" for number, iri in enumerate(secret, 1)}
    gone = {node["@id"] for node in nodes} - {node["@id"] for node in kept}
    return [
        {
            key: renamed.get(value, value) if key in LINK_ENDS else value
            for key, value in node.items()
            if key in LINK_STRUCTURE or node["@id"] not in renamed
        }
        for node in kept
        if gone.isdisjoint(map(node.get, LINK_ENDS))
    ]


def _record_links(library: Library, nodes: list[Json], notes: list[str]) -> list[Json]:
    """Without the tables of entries that are withheld, referenced, changed or gone."""
    barred = record_links.barred_tables(library, nodes)
    notes += [f"The linked records of `{name}` were left out, since {why}" for name, why in barred.items()]
    return record_links.without(nodes, barred) if barred else nodes
