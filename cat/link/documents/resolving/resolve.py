"""Join each mention to the definition that it means."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import cached_property

from cat.link.documents import codes
from cat.link.documents.defining.catalogue import Catalogue
from cat.link.documents.defining.claims import FIRM, RANK, Series
from cat.link.documents.marks import Scan, Spelling, Spot
from cat.link.documents.resolving.likeness import doubt, letters_of, shared_words
from cat.link.documents.resolving.link import CERTAIN, DOUBTFUL, EVEN, LIKELY, MOST_CANDIDATES, SURE, UNLIKELY, Link
from cat.link.documents.resolving.names import Names
from cat.link.documents.resolving.numbers import Numbers

HABIT = 3
"""This many different identifiers from one document are no coincidence."""


class Resolver:
    """For one document, whose sure links are evidence for its doubtful ones."""

    def __init__(self, scan: Scan, catalogue: Catalogue, names: Names) -> None:
        self._scan, self._catalogue, self._names = scan, catalogue, names
        self.links: list[Link] = []
        self.unresolved: list[Spot] = []
        self.cited: defaultdict[Series, set[str]] = defaultdict(set)
        """The keys that this document takes from each series."""
        self._matched: list[tuple[Spot, Spelling, list[Spot]]] = []
        self._unmatched: list[Spot] = []
        for line in scan.lines:
            for mark in line.marks:
                self._sort(Spot(scan, line, mark))
        self._popular: Container[Series] = ()

    @cached_property
    def _missed(self) -> Counter[str]:
        missed = {spot.mark.spellings[0] for spot in self._unmatched if spot.mark.kind == "code"}
        return Counter(spelling.family for spelling in missed)

    def _sort(self, spot: Spot) -> None:
        mark = spot.mark
        if mark.form == "row" and (clause := self._catalogue.quoted.get(spot.name)):
            reason = "the table follows that document's clauses, by number and words"
            self.links.append(Link(spot, mark.spellings[0], clause, SURE, reason))
        elif mark.form == "own" or (mark.form and self._is_defined_here(spot)):
            self.unresolved += [spot] if mark.kind == "item" else []
        elif mark.kind == "document":
            self.links += self._by_label(spot)
        elif not self._is_a_clause(spot) and (match := self._match(spot)):
            spelling, owners = match
            self._matched.append((spot, spelling, owners))
            if len(owners) == 1 and spelling.text[0] == owners[0].mark.text[0]:
                self.cited[owners[0].slug, spelling.family].add(spelling.key)
        else:
            self._unmatched.append(spot)

    def resolve(self, popular: Container[Series]) -> None:
        """`popular` holds the series of which the collection cites most members."""
        self._popular = popular
        for spot, spelling, owners in self._matched:
            found = list(self._by_code(spot, spelling, owners))
            self.links += found
            self.unresolved += [] if found or len(owners) == 1 else [spot]
        clauses = (spot.mark for spot in self._unmatched if spot.mark.kind == "clause")
        familiar = {self._names.meant(self._scan, mark) or "" for mark in clauses}
        familiar |= {link.definition.slug for link in self.links if link.confidence >= SURE}
        numbers = Numbers(self._catalogue, self._names, familiar)
        for spot in self._unmatched:
            found = list(numbers.links(spot))
            self.links += found
            self.unresolved += [] if found else [spot]

    def _is_defined_here(self, spot: Spot) -> bool:
        """The defining line itself, or a repeat of it such as its contents entry."""
        definition = self._catalogue.defined.get(spot.name)
        if definition is None:
            return spot.mark.kind == "clause" or self._is_own_clause(spot)
        return definition.mark is spot.mark or spot.mark.kind != "code" or spot.mark.form in ("contents", "heading")

    def _is_own_clause(self, spot: Spot) -> bool:
        """A heading such as `Ref. 2.4` is marked as a code and as a clause, and may stand only as the clause."""
        clause = self._catalogue.numbered.get(codes.dotted_number(spot.mark.text), {}).get(spot.slug)
        return bool(clause and clause.line is spot.line and spot.mark.key not in self._catalogue.owners)

    def _is_a_clause(self, spot: Spot) -> bool:
        return spot.mark.kind == "clause" and spot.mark.key[1:] in self._catalogue.numbered

    def _match(self, spot: Spot) -> tuple[Spelling, list[Spot]] | None:
        for spelling in spot.mark.spellings:
            if owners := self._catalogue.owners.get(spelling.key):
                return spelling, owners
        for spelling in spot.mark.spellings:
            if owners := self._catalogue.unpadded.get(codes.unpadded(spelling.key)):
                return spelling, owners
        return self._catalogue.editions(spot.mark.spellings)

    def _by_label(self, spot: Spot) -> Iterator[Link]:
        slug = self._names.cited(self._scan, spot.mark.text[1:-1])
        if slug != spot.slug and (number := self._names.numbers.get(slug)):
            yield Link(spot, spot.mark.spellings[0], number, SURE, "the bibliography gives this label to that document")

    def _by_code(self, spot: Spot, spelling: Spelling, owners: list[Spot]) -> Iterator[Link]:
        named = self._names.meant(self._scan, spot.mark) if len(owners) > 1 else None
        chosen = self._choose(spot, owners, named) if len(owners) > 1 else owners
        for definition in chosen if len(chosen) <= MOST_CANDIDATES else ():
            if definition.slug == spot.slug and definition.line is spot.line:
                continue
            if not (graded := self._grade(spot, spelling, definition)):
                continue
            if len(chosen) > 1:
                graded = min(graded[0], EVEN), f"{len(chosen)} documents define it, and nothing says which is meant"
            yield Link(spot, spelling, definition, *graded, named=named or "")

    def _choose(self, spot: Spot, owners: list[Spot], named: str | None) -> list[Spot]:
        """Among documents with equal claims: the one named, this one, or the one whose words the line shares."""
        for slug in named, spot.slug:
            if slug and (definition := self._catalogue.defined.get(f"{slug}/{owners[0].mark.key}")):
                return [definition]
        if len(owners) > MOST_CANDIDATES:
            return owners
        return [owner for owner in owners if shared_words(spot, owner)] or owners

    def _grade(self, spot: Spot, spelling: Spelling, definition: Spot) -> tuple[float, str] | None:
        written, defined = spelling.text, definition.mark.text
        firm = RANK[definition.mark.form] >= FIRM
        same_case = letters_of(written) == letters_of(defined)
        doubted = doubt(written, defined, same_case, spelling.key == definition.mark.key)
        family = spelling.family
        if definition.slug != spot.slug and (spot.slug, family) in self._catalogue.private:
            return UNLIKELY, "this document has a series of its own with that prefix"
        declared = written == defined and definition.mark.form == "field" and not any(map(str.isdigit, written))
        if not doubted or declared or (definition.slug == spot.slug and same_case and written[0].isalpha()):
            if written == defined:
                return CERTAIN if firm else SURE, "the same identifier"
            return SURE if firm else LIKELY, "the same identifier, written another way"
        if shared_words(spot, definition):
            return LIKELY, "the same identifier, and the line names the same thing"
        cited = len(self.cited.get((definition.slug, family), ()))
        habit = cited >= HABIT or (family and (definition.slug, family) in self._popular)
        if same_case and habit and cited >= 2 * self._missed[family]:
            return LIKELY, "the same identifier, and several more of its series are cited"
        return (DOUBTFUL, doubted) if same_case or (habit and not written.startswith(("p.", "v"))) else None
