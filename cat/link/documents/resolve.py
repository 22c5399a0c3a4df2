"""Join each mention to the definition that it means."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from cat.link.documents import codes
from cat.link.documents.catalogue import FIRM, RANK, Catalogue
from cat.link.documents.link import CERTAIN, DOUBTFUL, EVEN, LIKELY, SURE, UNLIKELY, Link
from cat.link.documents.marks import Scan, Spelling, Spot
from cat.link.documents.names import ELSEWHERE, Names
from cat.link.documents.wording import ITEM_WORDS, stems

MOST_CANDIDATES = 3
"""Where more documents than this are equally likely, the identifier is a commonplace and nobody is asked."""
HABIT = 3
"""This many different identifiers from one document are no coincidence."""


class Resolver:
    """For one document, whose sure links are evidence for its doubtful ones."""

    def __init__(self, scan: Scan, catalogue: Catalogue, names: Names) -> None:
        self._scan, self._catalogue, self._names = scan, catalogue, names
        self.links: list[Link] = []
        self.unresolved: list[Spot] = []
        self._cited: defaultdict[str, set[str]] = defaultdict(set)
        """By slug and family, the keys that this document takes from that one."""
        self._familiar: set[str] = set()
        """The documents that it surely cites."""
        self._missed: Counter[str] = Counter()
        self._resolve()

    def _resolve(self) -> None:
        matches, numbers = [], []
        for line in self._scan.lines:
            for mark in line.marks:
                spot = Spot(self._scan, line, mark)
                if mark.form == "own" or (mark.form and self._is_defined_here(spot)):
                    self.unresolved += [spot] if mark.kind == "item" else []
                elif mark.kind == "document":
                    self.links += self._by_label(spot)
                elif not self._is_a_clause(spot) and (match := self._match(spot)):
                    matches.append((spot, *match))
                else:
                    numbers.append(spot)
        self._learn_habits(matches, numbers)
        for spot, spelling, owners in matches:
            found = list(self._by_code(spot, spelling, owners))
            self.links += found
            self.unresolved += [] if found or len(owners) == 1 else [spot]
        self._familiar |= {link.definition.slug for link in self.links if link.confidence >= SURE}
        for spot in numbers:
            found = list(self._by_number(spot))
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
        return None

    def _learn_habits(self, matches: list[tuple[Spot, Spelling, list[Spot]]], others: list[Spot]) -> None:
        for _, spelling, owners in matches:
            if len(owners) == 1 and spelling.text[0] == owners[0].mark.text[0]:
                self._cited[f"{owners[0].slug}/{codes.family(spelling.text)}"].add(spelling.key)
        self._missed.update(map(codes.family, {spot.mark.text for spot in others if spot.mark.kind == "code"}))
        self._familiar = {
            self._names.meant(self._scan, spot.mark) or "" for spot in others if spot.mark.kind == "clause"
        }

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
        same_case = _letters(written) == _letters(defined)
        doubt = _doubt(written, defined, same_case, spelling.key == definition.mark.key)
        family = codes.family(written)
        if definition.slug != spot.slug and (spot.slug, family) in self._catalogue.private:
            return UNLIKELY, "this document has a series of its own with that prefix"
        if not doubt or (definition.slug == spot.slug and same_case and written[0].isalpha()):
            if written == defined:
                return CERTAIN if firm else SURE, "the same identifier"
            return SURE if firm else LIKELY, "the same identifier, written another way"
        if shared_words(spot, definition):
            return LIKELY, "the same identifier, and the line names the same thing"
        cited = len(self._cited.get(f"{definition.slug}/{family}", ()))
        if same_case and cited >= max(HABIT, 2 * self._missed[family]):
            return LIKELY, "the same identifier, and this document cites several more of that one's"
        return (DOUBTFUL, doubt) if same_case or (cited and not written.startswith(("p.", "v"))) else None

    def _by_number(self, spot: Spot) -> Iterator[Link]:
        """A clause, or a code that is defined by its number alone, as `Ref. 2.4` is by `2.4`."""
        mark, spelling = spot.mark, spot.mark.spellings[0]
        number = mark.key[1:] if mark.kind == "clause" else codes.dotted_number(mark.text)
        if not (holders := self._catalogue.numbered.get(number)):
            return
        named, prefix = self._names.meant(self._scan, mark), codes.family(mark.text)
        if mark.kind != "clause" and prefix not in ITEM_WORDS:
            yield from self._by_prefixed_number(spot, number, holders)
        elif named == ELSEWHERE:
            return
        elif definition := holders.get(named or spot.slug):
            reason = "that document is named, and has this clause" if named else "this document's own clause"
            yield Link(spot, spelling, definition, SURE, reason, named=named or "")
        elif not named and "." in number:
            yield from self._by_unowned_number(spot, holders)

    def _by_unowned_number(self, spot: Spot, holders: dict[str, Spot]) -> Iterator[Link]:
        """No document is named, and this one has no such clause."""
        known = [holders[slug] for slug in sorted(self._familiar) if slug in holders]
        unrivalled = spot.slug not in self._catalogue.with_clauses
        candidates = known or (list(holders.values()) if len(holders) == 1 else [])
        for definition in candidates if len(candidates) <= MOST_CANDIDATES else ():
            labelled = spot.mark.kind == "code" and spot.mark.key == codes.key(definition.mark.text)
            evidence = shared_words(spot, definition) + unrivalled + bool(known) + labelled
            confidence = LIKELY if evidence > 1 and len(candidates) == 1 else EVEN
            if evidence:
                reason = "no document is named, and this one has no such clause"
                yield Link(spot, spot.mark.spellings[0], definition, confidence, reason)

    def _by_prefixed_number(self, spot: Spot, number: str, holders: dict[str, Spot]) -> Iterator[Link]:
        """`V2.1.1` is row 2.1.1 under the heading V2.1, and `ASVS 2.1.1` is that of the document so called."""
        prefix, spelling = codes.family(spot.mark.text), spot.mark.spellings[0]
        if not spelling.text[0].isupper():
            return
        for parent in number.rpartition(".")[0], number.partition(".")[0]:
            above = [one for one in self._catalogue.owners.get(prefix + parent, []) if one.slug in holders]
            if len(above) == 1 and holders[above[0].slug].mark.kind == "clause":
                yield Link(spot, spelling, holders[above[0].slug], LIKELY, f"its number, under {above[0].mark.text}")
                return
        definition = holders.get(self._names.titled(prefix, spot.slug)) if len(prefix) > 2 else None
        if definition and spelling.text[:2].isupper():
            confidence = LIKELY if shared_words(spot, definition) else DOUBTFUL
            yield Link(spot, spelling, definition, confidence, "a clause of the document so named, or its version")


def shared_words(mention: Spot, definition: Spot) -> int:
    """How many of the words by which the thing is defined stand in the mention's line."""
    return len(stems(mention.line.text) & stems(definition.mark.about) - stems(definition.mark.text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _doubt(written: str, defined: str, same_case: bool, same_digits: bool) -> str:
    """Why the likeness could be chance; empty if it could not."""
    letters, digits = _letters(written), sum(map(str.isdigit, written))
    if not letters:
        return "a bare number may be a value" if written.isdigit() or re.fullmatch(r"[\d.]+", written) else ""
    if not digits:
        if same_case and (defined[0].isupper() or "~" in defined):
            return ""
        return "it may be an ordinary name"
    if not same_case and re.match(r"v\d|p\.|a ", written):
        return "it may be a version, a page or a quantity"
    if re.fullmatch(r"[^\W\d_]*[a-z]{2} ?\d{1,2}", written):
        return "a word and a small number are common"
    if len(letters) == 1 and (not same_digits or (digits < 3 and "." not in written)):
        return "so short a code is common"
    return "so short a code is common" if len(letters) == 2 and written.isalnum() and digits == 1 else ""
