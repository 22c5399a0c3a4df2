"""From a collection's scans to each entry's links."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct, structs

from cat.link.decisions import Decisions
from cat.link.documents.citing import works
from cat.link.documents.defining.catalogue import Catalogue, Role
from cat.link.documents.marks import UNCLEAR, WORK, Reference, Scan, Spelling, Spot
from cat.link.documents.questions import Questions
from cat.link.documents.resolving.by_clause import Clauses
from cat.link.documents.resolving.by_code import Codes
from cat.link.documents.resolving.link import DOUBTFUL, EVEN, LIKELY, SURE, Link
from cat.link.documents.resolving.names import ELSEWHERE, Names
from cat.link.documents.resolving.slips import Neighbours


class Resolved(Struct):
    """One entry's mentions."""

    links: list[Link] = []
    unresolved: list[Spot] = []
    passed_over: list[tuple[Spot, Spelling]] = []
    """Defined somewhere, but too likely to be chance."""
    undefined: list[Spot] = []
    """Written like the members of a family that the entry cites, and defined nowhere."""
    open: list[Spot] = []
    """Spans that should name something, for which the rules found no candidate."""


class Linking:
    def __init__(self, scans: list[Scan], roles: Mapping[str, Role]) -> None:
        self.questions, self._roles = Questions(), roles
        self.catalogue = Catalogue(scans, roles, self.questions)
        self._names = Names(scans, self.catalogue, self.questions)
        self._neighbours = Neighbours(self.catalogue, self.questions)
        self._works = works.Works(scans, self.questions)

    def resolve(self, scan: Scan) -> Resolved:
        found = Resolved()
        if self._roles.get(scan.slug) == "defines":
            return found
        listed = {key: list(self._by_reference(scan, one)) for key, one in scan.body.references.items()}
        mentions = list(self._mentions(scan, found))
        is_clause = {spot for spot in mentions if spot.mark.kind == "clause" and self._is_no_code(spot)}
        by_code = Codes(scan, [spot for spot in mentions if spot not in is_clause], self.catalogue, self._names)
        numbered = [spot for spot in mentions if spot in is_clause] + by_code.unmatched
        by_clause = Clauses(scan, self.catalogue, self._names, by_code)
        by_clause.read(numbered, lambda key: _cited_entry(listed[key]))
        for spot, spelling, owners in by_code.matched:
            found.links += (links := list(by_code.links(spot, spelling, owners)))
            found.passed_over += [] if links else [(spot, spelling)]
        for spot in numbered:
            found.links += (links := list(by_clause.links(spot)))
            found.unresolved += [] if links else [spot]
        self._look_further(found)
        found.links += [link for links in listed.values() for link in links]
        return found

    def definition(self, name: str) -> Spot | None:
        """By the name that decisions and advice know it by."""
        slug, _, key = name.partition("/")
        if key == WORK:
            return next(map(works.definition, self.catalogue.entry(slug)), None)
        return self.catalogue.defined(slug).get(key)

    def _mentions(self, scan: Scan, found: Resolved) -> Iterator[Spot]:
        """The marks that are neither definitions nor settled by the entry alone."""
        quoted, defined = self.catalogue.quoted(scan.slug), self.catalogue.defined(scan.slug)
        for spot in (Spot(scan, line, mark) for line in scan.body.lines for mark in line.marks):
            mark = spot.mark
            if mark.kind == "citation":
                line = scan.body.references[mark.work].line
                confidence = LIKELY if mark.label == UNCLEAR else SURE
                found.links.append(
                    Link(
                        spot,
                        mark.spellings[0],
                        Spot(scan, line, line.marks[0]),
                        confidence,
                        "this document's own reference",
                    )
                )
            elif mark.form == "row" and (clause := quoted.get(mark.key)):
                reason = "the table follows that document's clauses, by number and words"
                found.links.append(Link(spot, mark.spellings[0], clause, SURE, reason))
            elif mark.form and _is_defining(spot, defined.get(mark.key)):
                found.unresolved += [spot] if mark.kind == "item" else []
            else:
                yield spot

    def _is_no_code(self, spot: Spot) -> bool:
        """`Section S.1.1` may cite a code."""
        return (
            len(spot.mark.spellings) == 1
            or spot.mark.key[1:] in self.catalogue.clauses(spot.slug)
            or (bool(spot.mark.of or spot.mark.work) and not self.catalogue.match(spot.mark))
        )

    def _by_reference(self, scan: Scan, reference: Reference) -> Iterator[Link]:
        mark = reference.line.marks[0]
        spot = Spot(scan, reference.line, mark)
        matches = self._works.matches(reference)
        if not matches and (slug := self._names.numbered_work(mark.text.strip("[]"), reference.text)):
            matches = [(one, SURE, "the reference gives that document's number") for one in self.catalogue.entry(slug)]
        for cited, confidence, reason in matches:
            if cited.slug != scan.slug:
                number = next((one for one in self.catalogue.codes_of(cited.slug) if one.mark.form == "own"), None)
                yield Link(spot, mark.spellings[0], number or works.definition(cited), confidence, reason)

    def _look_further(self, found: Resolved) -> None:
        cited = {link.definition.mark.family for link in found.links if link.confidence > DOUBTFUL}
        for spot in found.unresolved:
            found.links += (near := list(self._neighbours.candidates(spot)))
            if (
                spot.mark.kind == "code"
                and (near or spot.mark.family in cited)
                and self._neighbours.is_of_a_family(spot)
            ):
                found.undefined.append(spot)
            if not near and (spot.mark.proposed or spot.mark.kind == "item"):
                found.open.append(spot)

    def settle(self, found: Resolved, gate: float, decided: Decisions) -> list[Link]:
        """Give each link its state. Return those that are a person's to decide, whether or not they have."""
        if decided.standing:
            self._add_accepted(found, decided)
        asked = []
        for link in found.links:
            verdict = decided.verdict(link.relation, link.name, link.definition.name) if decided.standing else None
            if not verdict and not link.guess and link.confidence >= gate:
                link.state = "linked"
                continue
            asked.append(link)
            if verdict:
                link.state, link.basis = "linked" if verdict == "accepted" else "rejected", "person"
        found.links += _through_references(found.links)
        return asked

    def _add_accepted(self, found: Resolved, decided: Decisions) -> None:
        """What a person accepted holds while both ends exist, even once the rules no longer propose it."""
        proposed = {(link.mention, link.definition.name) for link in found.links}
        spans = [(link.mention, link.spelling, link.named) for link in found.links]
        spans += [(spot, spelling, "") for spot, spelling in found.passed_over]
        for spot, spelling, named in spans + [(spot, spot.mark.spellings[0], "") for spot in found.unresolved]:
            link = Link(spot, spelling, spot, EVEN, "a person accepted it", guess=True, named=named)
            name = decided.targets.get((link.relation, link.name))
            if name and (spot, name) not in proposed and (definition := self.definition(name)):
                proposed.add((spot, name))
                found.links.append(structs.replace(link, definition=definition))


def _is_defining(spot: Spot, definition: Spot | None) -> bool:
    """The defining line itself, or a repeat of it such as its contents entry."""
    mark = spot.mark
    if definition is None:
        # A heading such as `Ref. 2.4` is marked as a code and as a clause, and may stand only as the clause.
        return mark.kind in ("clause", "document") or any(
            one.kind == "clause" and one.form and one.text == mark.text for one in spot.line.marks
        )
    return definition.shares_line(spot) or mark.kind != "code" or mark.form in ("contents", "heading")


def _cited_entry(links: list[Link]) -> str:
    return links[0].definition.slug if len(links) == 1 and links[0].confidence >= SURE else ELSEWHERE


def _through_references(links: list[Link]) -> list[Link]:
    """A mark in the text cites whichever entry its reference does."""
    onward = defaultdict(list)
    for link in links:
        if link.mention.mark.kind == "reference" and link.state == "linked":
            onward[link.mention.mark.key].append(link)
    return [
        structs.replace(
            link,
            definition=on.definition,
            confidence=min(link.confidence, on.confidence),
            reason="its reference names that entry",
            basis=on.basis,
        )
        for link in links
        if link.mention.mark.kind == "citation" and link.state == "linked"
        for on in onward[link.mention.mark.work]
    ]
