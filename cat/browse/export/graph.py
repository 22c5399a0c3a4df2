"""The libraries' nodes and links as RDF."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import IO, Any

import msgspec
from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, parse, serialize

from cat.browse.export.nodes import Document, documents
from cat.entry import context
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import DamagedFileError

FORMATS = {"turtle": RdfFormat.TURTLE, "nquads": RdfFormat.N_QUADS, "jsonld": RdfFormat.JSON_LD}


def prefixes() -> dict[str, str]:
    bundled = {name: iri for name, iri in context.terms().items() if isinstance(iri, str) and iri.endswith(("/", "#"))}
    return bundled | {
        "earlier": context.EARLIER_NAMESPACE,
        "link": "urn:cat:link:",
        "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
        "xsd": "http://www.w3.org/2001/XMLSchema#",
    }


def quads(libraries: Sequence[tuple[Library, Withheld]], notes: list[str]) -> Iterator[Quad]:
    """An entry at a time, each in a named graph, in an order that only the library's content decides."""
    numbers = count()
    for library, withheld in libraries:
        for document in documents(library, withheld, notes):
            yield from _statements(document, numbers)


def _statements(document: Document, numbers: Iterator[int]) -> list[Quad]:
    graph = NamedNode(document.graph)
    blanks: dict[BlankNode, BlankNode] = {}

    def renumbered(term: Any) -> Any:
        """The parser names blank nodes at random, and an export must be the same each time."""
        if not isinstance(term, BlankNode):
            return term
        return blanks.get(term) or blanks.setdefault(term, BlankNode(f"b{next(numbers)}"))

    try:
        # This parser has no loader, so a context named by a URL is an error and never a request.
        parsed = parse(msgspec.json.encode(document.content), RdfFormat.JSON_LD)
        return [Quad(renumbered(quad.subject), quad.predicate, renumbered(quad.object), graph) for quad in parsed]
    except SyntaxError as error:
        raise DamagedFileError(
            f"{document.origin}: it is not valid JSON-LD ({error.msg}); restore it from git"
        ) from None


def write(libraries: Sequence[tuple[Library, Withheld]], form: str, out: IO[bytes], notes: list[str]) -> None:
    statements = quads(libraries, notes)
    if form == "nquads":
        serialize(statements, out, FORMATS[form])
    else:
        serialize((quad.triple for quad in statements), out, FORMATS[form], prefixes=prefixes())
    if form == "jsonld":
        out.write(b"\n")
