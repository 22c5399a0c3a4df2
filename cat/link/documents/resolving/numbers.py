"""Join a mention to a definition by its number alone."""

from collections.abc import Iterator

from cat.link.documents import codes
from cat.link.documents.defining.catalogue import Catalogue
from cat.link.documents.marks import Spot
from cat.link.documents.resolving.likeness import shared_words
from cat.link.documents.resolving.link import DOUBTFUL, EVEN, LIKELY, MOST_CANDIDATES, SURE, Link
from cat.link.documents.resolving.names import ELSEWHERE, Names
from cat.link.documents.vocabulary import ITEM_WORDS


class Numbers:
    def __init__(self, catalogue: Catalogue, names: Names, familiar: set[str]) -> None:
        """`familiar` holds the documents that the mentioning one surely cites."""
        self._catalogue, self._names, self._familiar = catalogue, names, familiar

    def links(self, spot: Spot) -> Iterator[Link]:
        """A clause, or a code that is defined by its number alone, as `Ref. 2.4` is by `2.4`."""
        mark, spelling = spot.mark, spot.mark.spellings[0]
        number = mark.key[1:] if mark.kind == "clause" else codes.dotted_number(mark.text)
        if not (holders := self._catalogue.numbered.get(number)):
            return
        named, prefix = self._names.meant(spot.scan, mark), mark.family
        if mark.kind != "clause" and prefix not in ITEM_WORDS:
            yield from self._prefixed(spot, number, holders)
        elif named == ELSEWHERE:
            return
        elif definition := holders.get(named or spot.slug):
            reason = "that document is named, and has this clause" if named else "this document's own clause"
            yield Link(spot, spelling, definition, SURE, reason, named=named or "")
        elif not named and "." in number:
            yield from self._unowned(spot, holders)

    def _unowned(self, spot: Spot, holders: dict[str, Spot]) -> Iterator[Link]:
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

    def _prefixed(self, spot: Spot, number: str, holders: dict[str, Spot]) -> Iterator[Link]:
        """`V2.1.1` is row 2.1.1 under the heading V2.1, and `ASVS 2.1.1` is that of the document so called."""
        prefix, spelling = spot.mark.family, spot.mark.spellings[0]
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
