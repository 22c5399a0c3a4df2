"""Links as the nodes of links/documents.jsonld, and as proposals for review."""

from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator
from operator import attrgetter
from typing import Any

import msgspec

from cat.entry import context, links
from cat.entry.library import Library
from cat.entry.links import DocEntry, DocMention
from cat.link import store
from cat.link.documents import report
from cat.link.documents.marks import Spot
from cat.link.documents.resolving.link import Link
from cat.link.proposals import Proposal, Reason, Side

MOST_ROWS = 5000
"""Of a longer sheet, only the rows that links reach are listed, lest the graph outgrow the library."""


class Nodes:
    """Spells one entry's nodes at a time, in the order of their ids."""

    def __init__(self, library: Library, withheld: set[str], withheld_tables: set[str]) -> None:
        self._library, self._withheld, self._tables = library, withheld, withheld_tables

    def definitions(self, defined: Collection[Spot], reached: Container[str]) -> bytes:
        """A row of a sheet is quoted only if a link touches it."""
        return self._spelt(
            DocEntry(
                id=store.iri("definition", spot.name),
                identifier=spot.mark.text,
                context=spot.mark.context if quoted else "",
                defined_in=self._manifest(spot.slug),
                **_where(spot, quoted),
            )
            for spot in defined
            if (quoted := not spot.scan.tabular or spot.name in reached) or len(defined) <= MOST_ROWS
        )

    def mentions(self, found: list[Link]) -> bytes:
        outcomes: dict[tuple[Spot, str], Link] = {}
        for link in found:
            # A mark in the text leads both to its reference and to the entry that is cited.
            key = link.mention, link.definition.slug if link.mention.mark.kind in links.CITING else ""
            if link.state == "linked" or (link.state == "review" and key not in outcomes):
                outcomes[key] = link
        seen: Counter[str] = Counter()
        nodes = []
        for (spot, cited), link in outcomes.items():
            if link.definition.slug in self._tables:
                continue
            seen[link.name] += 1
            iri = store.iri("mention", f"{link.name}/{seen[link.name]}")
            node = DocMention(
                id=iri, span=link.spelling.text, mentioned_in=self._manifest(spot.slug), **_where(spot, True)
            )
            if link.state == "linked":
                setattr(node, link.relation.lower(), store.iri("definition", link.definition.name))
                node.confidence, node.basis = link.confidence, link.basis
                node.cites = self._manifest(cited) if cited not in ("", spot.slug) else None
            nodes.append(node)
        return self._spelt(nodes)

    def _manifest(self, slug: str) -> str:
        return ("" if self._library.instance else context.BASE) + context.manifest_id(self._library, slug)

    def _spelt(self, nodes: Iterable[DocEntry | DocMention]) -> bytes:
        kept = (
            links.unquoted(node) if node.entry in self._withheld else node
            for node in nodes
            if node.entry not in self._tables
        )
        return b",\n".join(map(msgspec.json.encode, sorted(filter(None, kept), key=attrgetter("id"))))


def _where(spot: Spot, quoted: bool) -> dict[str, Any]:
    place = spot.line.place
    return {
        "entry": spot.slug,
        "kind": spot.mark.kind,
        "section": place.section,
        "page": place.page,
        "line": place.line,
        "box": place.box,
        "line_text": spot.line.text if quoted else "",
        "edition": spot.scan.edition,
    }


def proposals(found: Iterable[Link], withheld: Container[str]) -> Iterator[Proposal]:
    """One for each document, span and definition, however many lines it stands on."""
    alike: defaultdict[tuple[str, str, str], list[Link]] = defaultdict(list)
    for link in found:
        alike[link.relation, link.name, link.definition.name].append(link)
    for first, *others in alike.values():
        left = _side(first.name, first.spelling.text, first.mention, first.mention.mark.about, withheld)
        right = _side(
            first.definition.name, first.definition.mark.text, first.definition, first.definition.mark.context, withheld
        )
        reasons = [Reason("evidence", first.reason)]
        reasons += [Reason("also on", f"{len(others):,} more of this document's lines")] if others else []
        yield Proposal(first.relation, left, right, first.confidence, reasons)


def _side(key: str, identifier: str, spot: Spot, about: str, withheld: Container[str]) -> Side:
    """The title goes into the decision log, so it quotes no more than the identifier."""
    place = spot.line.place
    where = f"page {place.page}" if place.page else f"line {place.line}" if place.line else place.section or ""
    details = {"document": spot.scan.title, "where": where}
    details |= {} if spot.slug in withheld else {"line": spot.line.text, "about": about}
    identifier = report.name(spot, identifier, withheld) or "(withheld)"
    return Side(key, f"{identifier} in {spot.slug}", {name: text for name, text in details.items() if text})
