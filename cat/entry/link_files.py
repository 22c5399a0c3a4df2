"""Where a library's graphs of links are, and their layout: a node on a line, so that git shows what changed."""

from collections.abc import Iterable
from pathlib import Path

from cat.entry.library import LINKS, Library


def graph_path(library: Library, name: str) -> Path:
    return library.path / LINKS / f"{name}.jsonld"


def graph_text(context: bytes, nodes: Iterable[bytes]) -> bytes:
    """From the JSON of the context and of each node."""
    return b'{"@context":%b,\n"@graph":[\n%b\n]}\n' % (context, b",\n".join(nodes))
