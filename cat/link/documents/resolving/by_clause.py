"""Join a cited clause to its place: in the document that is named, or else in this one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from cat.link.documents import codes
from cat.link.documents.clauses import SCHEDULE
from cat.link.documents.defining.catalogue import Catalogue
from cat.link.documents.marks import Scan, Spot
from cat.link.documents.resolving.by_code import HABIT, Codes
from cat.link.documents.resolving.link import DOUBTFUL, EVEN, LIKELY, MOST_CANDIDATES, SURE, Link
from cat.link.documents.resolving.names import ELSEWHERE, Names
from cat.link.documents.vocabulary import AMENDING_DOCUMENT, ITEM_WORDS, names_the_same, plain, stems

MOSTLY, OFTEN = 0.7, 0.4
"""Shares of the numbers cited with one word, such as "Article", that are the document's own."""
LEGAL = ("article", "paragraph")
"""Few documents call their own numbered headings so, and many cite laws and judgments."""


class Clauses:
    def __init__(self, scan: Scan, catalogue: Catalogue, names: Names, by_code: Codes) -> None:
        self._scan, self._catalogue, self._names, self._codes = scan, catalogue, names, by_code
        self._named: dict[Spot, str | None] = {}
        self._habits: dict[tuple[str, str], bool] = {}

    def read(self, mentions: list[Spot], cited: Callable[[str], str]) -> None:
        """Find which document each mention says that it is of. `cited` gives the entry that a reference names."""
        for spot in mentions:
            mark = spot.mark
            if mark.kind == "clause" or (
                codes.dotted_number(mark.text) and (mark.family in ITEM_WORDS or codes.in_annex(mark.text))
            ):
                named = cited(mark.work) if mark.work else self._names.meant(self._scan, mark)
                own = self._definition(spot, spot.slug)
                # In `Section 3 API Reference`, what follows is the clause's title.
                titled = (
                    own
                    and mark.of
                    and not mark.work
                    and f"{mark.of} ".casefold().startswith(f"{own.mark.about} ".casefold())
                )
                self._named[spot] = None if titled and named == ELSEWHERE else named
                self._codes.familiar |= (
                    {named} if named and not self._names.is_vague(mark) and named != spot.slug else set()
                )

    def links(self, spot: Spot) -> Iterator[Link]:
        """A clause, or a code that is defined by its number alone, as `Ref. 2.4` is by `2.4`."""
        if spot not in self._named:
            yield from self._prefixed(spot)
            return
        named, spelling = self._named[spot], spot.mark.spellings[0]
        refers_back = re.match(
            r"(?i:the (?:original |main )?(?:agreement|contract|lease|order))\b(?! [A-Z][a-z])", spot.mark.of
        )
        if (self._amends and (named is None or refers_back)) or (named is None and spot.mark.amended):
            yield from self._amended(spot, bool(refers_back))
        elif named is None:
            yield from self._unnamed(spot)
        elif named and (definition := self._definition(spot, named)):
            if named == spot.slug or not self._names.is_vague(spot.mark) or self._codes.is_related(named):
                yield Link(spot, spelling, definition, SURE, "that document is named, and has this clause", named=named)
            else:
                yield Link(spot, spelling, definition, DOUBTFUL, "many documents could be called so", named=named)

    def _definition(self, spot: Spot, slug: str) -> Spot | None:
        """Article 2 is not Chapter 2."""
        mark = spot.mark
        found = self._catalogue.clauses(slug).get(
            mark.key[1:] if mark.kind == "clause" else codes.dotted_number(mark.text), []
        )
        fitting = [
            one
            for one in found
            if not one.mark.label or not mark.label or "article" not in (one.mark.label, mark.label)
        ]
        return next(iter([one for one in found if one.mark.label == mark.label] or fitting), None)

    def _unnamed(self, spot: Spot) -> Iterator[Link]:
        if not (own := self._definition(spot, spot.slug)):
            yield from self._unowned(spot)
            return
        if own.shares_line(spot) or (spot.line.text.startswith(spot.mark.text) and own.mark.about in spot.line.text):
            return
        label, share = spot.mark.label, self._own_shares[spot.mark.label]
        grades = [SURE, LIKELY, DOUBTFUL, 0][(share < MOSTLY) + (share < OFTEN) + (label in LEGAL)]
        confidence = SURE if label and label == own.mark.label else grades
        if confidence and not self._catalogue.is_repeated(own):
            reason = "this document's own clause" + ", or another's" * (confidence == DOUBTFUL)
            yield Link(spot, spot.mark.spellings[0], own, confidence, reason)

    @cached_property
    def _own_shares(self) -> dict[str, float]:
        is_own: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        for spot, named in self._named.items():
            if named in (None, spot.slug) or spot.mark.label in LEGAL:
                numbers = is_own[spot.mark.label]
                own = named in (None, spot.slug) and bool(self._definition(spot, spot.slug))
                numbers[spot.mark.key] = own and numbers.get(spot.mark.key, True)
        return {label: sum(numbers.values()) / len(numbers) for label, numbers in is_own.items()}

    @cached_property
    def _amends(self) -> bool:
        scan = self._scan
        opening = (" ".join(name.split()[:4]) for name in (scan.title, scan.first_heading))
        return any(map(AMENDING_DOCUMENT.search, opening)) or (
            bool(self._familiar_holders) and any(spot.mark.amended for spot in self._named)
        )

    @cached_property
    def _familiar_holders(self) -> list[str]:
        return sorted(
            slug
            for slug in self._codes.familiar
            if any(one.mark.label == "contract" for one in self._catalogue.codes_of(slug))
        )

    def _amended(self, spot: Spot, refers_back: bool) -> Iterator[Link]:
        """What an amendment changes is in the document that it amends."""
        slugs = self._familiar_holders or sorted(self._codes.familiar)
        found = [one for slug in slugs if (one := self._definition(spot, slug))]
        own = None if spot.mark.amended or refers_back else self._definition(spot, spot.slug)
        sure = len(found) == 1 and not own and self._amends
        for one in [*found, *filter(None, [own])] if len(found) <= MOST_CANDIDATES else ():
            reason = (
                "a clause of the document that this one amends" if sure else "it may be of the document that is amended"
            )
            yield Link(spot, spot.mark.spellings[0], one, LIKELY if sure else EVEN, reason)

    def _unowned(self, spot: Spot) -> Iterator[Link]:
        """No document is named, and this one has no such clause."""
        slugs = sorted(self._codes.familiar) if "." in spot.mark.key or spot.mark.label == SCHEDULE else []
        if spot.mark.label == SCHEDULE:
            # It may be a file of its own.
            slugs = list(filter(self._codes.is_related, self._names.with_part(plain(spot.mark.text)))) or slugs
        found = [one for slug in slugs if (one := self._definition(spot, slug))]
        unrivalled = not any("." in number for number in self._catalogue.clauses(spot.slug))
        for one in found if len(found) <= MOST_CANDIDATES else ():
            alike = bool(stems(spot.line.text) & stems(one.mark.about)) or spot.mark.key == codes.key(one.mark.text)
            confidence = LIKELY if (alike or unrivalled or spot.mark.label == SCHEDULE) and len(found) == 1 else EVEN
            yield Link(
                spot, spot.mark.spellings[0], one, confidence, "no document is named, and this one has no such clause"
            )

    def _is_habit(self, prefix: str, slug: str) -> bool:
        """Whether it cites several rows of that document in this way, and little else that is written so."""
        if (prefix, slug) not in self._habits:
            alike = {
                one.mark.key: one
                for one in self._codes.unmatched
                if one.mark.family == prefix and one.mark.key.count(".") > 1
            }
            self._habits[prefix, slug] = sum(bool(self._definition(one, slug)) for one in alike.values()) >= max(
                2 * HABIT, MOSTLY * len(alike)
            )
        return self._habits[prefix, slug]

    def _prefixed(self, spot: Spot) -> Iterator[Link]:
        """`V2.1.1` is row 2.1.1 under the heading V2.1, and `ASVS 2.1.1` is that of the document so called."""
        prefix, spelling = spot.mark.family, spot.mark.spellings[0]
        if not spelling.text[0].isupper() or not (number := codes.dotted_number(spelling.text)):
            return
        for parent in number.rpartition(".")[0], number.partition(".")[0]:
            headings = self._catalogue.owners(prefix + parent)
            above = [
                (one, row)
                for one in headings
                if (row := self._definition(spot, one.slug)) and row.mark.kind == "clause"
            ]
            above = [pair for pair in above if pair[0].slug == spot.slug] or above
            if len(above) == 1:
                heading, row = above[0]
                sure = (
                    prefix != "v"
                    or row.slug == spot.slug
                    or self._codes.belongs_with(heading)
                    or names_the_same(spot.line.text, row.mark.about, "")
                    or self._is_habit(prefix, row.slug)
                )
                if sure or number.count(".") > 1:
                    yield Link(
                        spot, spelling, row, LIKELY if sure else DOUBTFUL, f"its number, under {heading.mark.text}"
                    )
                return
        slug = self._names.titled(prefix, spot.slug) if len(prefix) > 2 and spelling.text[:2].isupper() else ""
        if (
            slug
            and (definition := self._definition(spot, slug))
            and number.count(".") + names_the_same(spot.line.text, definition.mark.about, prefix) > 1
        ):
            confidence = LIKELY if stems(spot.line.text) & stems(definition.mark.about) else DOUBTFUL
            yield Link(spot, spelling, definition, confidence, "a clause of the document so named, or its version")
