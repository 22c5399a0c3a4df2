"""Links as the nodes of links/documents.jsonld, and as proposals for review."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from cat.entry import context
from cat.entry.library import Library
from cat.entry.links import DocEntry, DocMention
from cat.link import store
from cat.link.documents.marks import Spot
from cat.link.documents.resolving.link import Link
from cat.link.proposals import Proposal, Reason, Side

MOST_ROWS = 5000
"""Of a longer sheet, only the rows that links reach are listed, lest the graph outgrow the library."""


def nodes(
    library: Library, definitions: Collection[Spot], links: list[Link], withheld: set[str]
) -> Iterator[DocEntry | DocMention]:
    """Nothing of a withheld entry is quoted, nor any row of a sheet that no link touches."""
    base = "" if library.instance else context.BASE
    reached = {link.definition.name for link in links if link.state != "rejected"}
    sizes = Counter(spot.slug for spot in definitions)
    for spot in definitions:
        if spot.scan.tabular and sizes[spot.slug] > MOST_ROWS and spot.name not in reached:
            continue
        quoted = spot.slug not in withheld and (spot.name in reached or not spot.scan.tabular)
        yield DocEntry(
            id=store.iri("definition", spot.name),
            identifier=spot.mark.text,
            context=spot.mark.context if quoted else "",
            defined_in=base + context.manifest_id(library, spot.slug),
            **_where(spot, quoted),
        )
    outcomes: dict[Spot, Link] = {}
    for link in links:
        if link.state == "linked" or (link.state == "review" and link.mention not in outcomes):
            outcomes[link.mention] = link
    seen: Counter[str] = Counter()
    for spot, link in outcomes.items():
        seen[link.name] += 1
        node = DocMention(
            id=store.iri("mention", f"{link.name}/{seen[link.name]}"),
            span=link.spelling.text,
            mentioned_in=base + context.manifest_id(library, spot.slug),
            **_where(spot, spot.slug not in withheld),
        )
        if link.state == "linked":
            setattr(node, link.relation.lower(), store.iri("definition", link.definition.name))
            node.confidence, node.basis = link.confidence, link.basis
        yield node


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
    }


def proposals(links: Iterable[Link]) -> Iterator[Proposal]:
    """One for each document, span and definition, however many lines it stands on."""
    alike: defaultdict[tuple[str, str, str], list[Link]] = defaultdict(list)
    for link in links:
        alike[link.relation, link.name, link.definition.name].append(link)
    for first, *others in alike.values():
        left = _side(first.name, first.spelling.text, first.mention, first.mention.mark.about)
        right = _side(
            first.definition.name, first.definition.mark.text, first.definition, first.definition.mark.context
        )
        reasons = [Reason("evidence", first.reason)]
        reasons += [Reason("also on", f"{len(others):,} more of this document's lines")] if others else []
        yield Proposal(first.relation, left, right, first.confidence, reasons)


def _side(key: str, identifier: str, spot: Spot, about: str) -> Side:
    """The title goes into the decision log, so it quotes no more than the identifier."""
    place = spot.line.place
    where = f"page {place.page}" if place.page else f"line {place.line}" if place.line else place.section or ""
    details = {"document": spot.scan.title, "where": where, "line": spot.line.text, "about": about}
    return Side(key, f"{identifier} in {spot.slug}", {name: text for name, text in details.items() if text})
