"""The graph of links: JSON-LD files in `<library>/links/`, each with its context inline and one node on a line."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from cat.entry.library import LINKS, Library
from cat.files import dump_graph, load_json, refuse_conflict, shown, write_atomically

Node = dict[str, Any]

RELATIONS = (
    "CITES",
    "DEFINED_IN",
    "HAS_RECORD",
    "MENTIONED_IN",
    "MERGED_INTO",
    "REFERS_TO",
    "SAME_AS",
    "SAME_ITEM_AS",
    "SAME_THING_AS",
    "cannot_link",
    "must_link",
)
CONTEXT = {
    "@version": 1.1,
    "@vocab": "urn:cat:link:",
    "label": "http://www.w3.org/2000/01/rdf-schema#label",
    "box": {"@type": "@json"},
    **{relation: {"@type": "@id"} for relation in RELATIONS},
}


class _Graph(msgspec.Struct):
    nodes: list[Node] = msgspec.field(name="@graph")


def iri(kind: str, key: str) -> str:
    return f"urn:cat:{kind}:{quote(key)}"


def folder(library: Library) -> Path:
    return library.path / LINKS


def read(library: Library, name: str) -> list[Node]:
    path = library.graph_path(name)
    return load_json(path, _Graph).nodes if path.exists() else []


def write(library: Library, name: str, nodes: Iterable[object]) -> None:
    """Replace one file of the graph. Give the nodes in order of `@id`; with none the file goes. Hold the lock."""
    path = library.graph_path(name)
    encode = msgspec.json.Encoder().encode
    lines = list(map(encode, nodes))
    if not lines:
        path.unlink(missing_ok=True)
        return
    text = dump_graph(encode(CONTEXT), lines)
    if not (path.exists() and path.stat().st_size == len(text) and path.read_bytes() == text):
        refuse_conflict(path.read_bytes() if path.exists() else b"", shown(path))
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, text)
