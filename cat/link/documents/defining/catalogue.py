"""Which document defines each identifier, where several claim to."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import structs

from cat.link.documents import codes
from cat.link.documents.defining import quoting
from cat.link.documents.defining.claims import (
    FIRM,
    RANK,
    Claims,
    Series,
    are_issued,
    in_families,
    keeping,
    outside_document_series,
    series_of,
)
from cat.link.documents.marks import Mark, Scan, Spelling, Spot
from cat.link.documents.questions import Questions
from cat.link.documents.vocabulary import (
    DEFINING_DOCUMENT,
    INDEX,
    NORMATIVE,
    PUBLIC_NUMBER,
    TECHNICAL_TERM,
    USING_DOCUMENT,
    plain,
    stems,
)

Role = Literal["defines", "refers", "both"]
TIE = 0.5
"""Claims closer than this are not told apart."""
OWN_SHARE = 0.2
"""A document that alone defines this share of its series is not merely repeating another's."""


class Catalogue:
    """Codes are settled across the library at once. An entry's clauses are its own, and are read when asked for."""

    def __init__(self, scans: Iterable[Scan], roles: Mapping[str, Role], questions: Questions) -> None:
        self._roles, self._scans = roles, {scan.slug: scan for scan in scans}
        self._places: Counter[tuple[str, str]] = Counter()
        """By slug and key, on how many lines a document defines it."""
        claims: Claims = defaultdict(list)
        for scan in self._scans.values():
            for spot in self._best_claims(scan) if scan.claims else ():
                claims[spot.mark.key].append(spot)
        self.by_key = self._settle(in_families(outside_document_series(claims, self._leaning)))
        """The definition of each code; several where the documents' claims are equal."""
        self.families = Counter(spots[0].mark.family for spots in self.by_key.values())
        by_slug: Claims = defaultdict(list)
        editions: Claims = defaultdict(list)
        for spot in (spot for _, spots in sorted(self.by_key.items()) for spot in spots):
            by_slug[spot.slug].append(spot)
            if spot.mark.form == "own" and (number := codes.undated(spot.mark.text)) != spot.mark.text:
                editions[codes.key(number)].append(spot)
        padded = {codes.unpadded(key): spots for key, spots in sorted(self.by_key.items()) if "0" in key}

        watch, remember = questions.watch, questions.remember
        self.owners = watch("code", lambda key: self.by_key.get(key, ()))
        self.unpadded = watch("unpadded", lambda key: self.by_key.get(key) or padded.get(key, ()))
        self.codes_of = watch("codes", lambda slug: by_slug.get(slug, ()))
        self.entry = watch("entry", lambda slug: [self._scans[slug]] if slug in self._scans else [])
        self._editions = watch("editions", lambda key: editions.get(key, ()))
        self._written = watch("clause", lambda key: self._written_clauses.get(key, ()))
        self._own_clauses = remember(
            lambda slug: [one for scan in self.entry(slug) for one in self._clause_claims(scan)]
        )
        self._issued = remember(self._issued_families)
        self.quoted = remember(
            lambda slug: quoting.rows([one for one in self._own_clauses(slug) if one.mark.form == "row"], self._written)
        )
        """By key, an entry's rows that only repeat another document's clauses, each with that clause."""
        self.defined = remember(self._defined)
        """By key, all that an entry defines."""
        self.clauses = remember(self._numbered)
        """By number, an entry's clauses, and its codes that end in a dotted number."""
        self.mentioned_by = remember(
            lambda slug: {
                one.key
                for scan in self.entry(slug)
                for line in scan.body.lines
                for mark in line.marks
                for one in mark.spellings
            }
        )

    def match(self, mark: Mark) -> tuple[Spelling, Sequence[Spot]] | None:
        """The longest reading of a span that is defined. A number cited without a year means any edition of it."""
        for spelling in mark.spellings:
            if owners := self.owners(spelling.key):
                return spelling, owners
        dated = any(codes.undated(one.text) != one.text for one in mark.spellings)
        for spelling in mark.spellings:
            if owners := self.unpadded(codes.unpadded(spelling.key)) or (() if dated else self._editions(spelling.key)):
                return spelling, owners
        return None

    def is_issued(self, definition: Spot) -> bool:
        return definition.mark.family in self._issued(definition.slug)

    def is_repeated(self, definition: Spot) -> bool:
        """As `Method 1` is, where each chapter has one."""
        return self._places[definition.slug, definition.mark.key] > 1

    def _issued_families(self, slug: str) -> set[str]:
        series = defaultdict(list)
        for spot in self.codes_of(slug):
            series[spot.mark.family].append(spot)
        return {
            family
            for family, spots in series.items()
            if self._roles.get(slug) == "defines" or _is_title(spots[0]) or are_issued(spots)
        }

    def _defined(self, slug: str) -> dict[str, Spot]:
        quoted = self.quoted(slug)
        return {
            one.mark.key: one for one in (*self._own_clauses(slug), *self.codes_of(slug)) if one.mark.key not in quoted
        }

    def _numbered(self, slug: str) -> Claims:
        found: Claims = defaultdict(list)
        for key, spot in self.defined(slug).items():
            if (
                number := key[1:].partition(" ")[0]
                if spot.mark.kind == "clause"
                else codes.dotted_number(spot.mark.text)
            ):
                found[number].append(spot)
        return dict(found)

    @cached_property
    def _written_clauses(self) -> Claims:
        found: Claims = defaultdict(list)
        for spot in (spot for scan in self._scans.values() for spot in self._clause_claims(scan)):
            if spot.mark.form != "row" and RANK[spot.mark.form] >= RANK["lead"]:
                found[spot.mark.key].append(spot)
        return found

    def _clause_claims(self, scan: Scan) -> list[Spot]:
        """The best for each number. Where a Chapter 2 comes first, Article 2 gets a key of its own."""
        spots = [
            Spot(scan, line, one) for line in scan.body.lines for one in line.marks if one.form and one.kind == "clause"
        ]
        best: dict[str, Spot] = {}
        titles: defaultdict[str, set[str]] = defaultdict(set)
        for spot in sorted(spots, key=lambda spot: -RANK[spot.mark.form]):
            mark, first = spot.mark, best.get(spot.mark.key)
            if first and mark.label and first.mark.label != mark.label and "article" in (mark.label, first.mark.label):
                spelling = Spelling(mark.text, f"{mark.key} {mark.label}")
                spot = Spot(scan, spot.line, structs.replace(mark, spellings=[spelling]))
            first = best.setdefault(spot.mark.key, spot)
            if mark.form == first.mark.form in ("heading", "lead") and mark.label == first.mark.label:
                titles[spot.mark.key].add(plain(mark.about))
        for key, different in titles.items():
            self._places[scan.slug, key] = len(different)
        return list(best.values())

    def _best_claims(self, scan: Scan) -> Iterable[Spot]:
        best: dict[str, Spot] = {}
        role = self._roles.get(scan.slug)
        for line in scan.claims:
            for mark in line.marks:
                key = mark.key
                is_public = TECHNICAL_TERM.fullmatch(key) or PUBLIC_NUMBER.fullmatch(key)
                # A document that only refers still has a number of its own.
                if (
                    mark.form == "own"
                    or role == "defines"
                    or (role != "refers" and (mark.form == "field" or not is_public))
                ):
                    self._places[scan.slug, key] += mark.form not in ("contents", "own")
                    if key not in best or RANK[mark.form] > RANK[best[key].mark.form]:
                        best[key] = Spot(scan, line, mark)
        return best.values()

    def _leaning(self, scan: Scan) -> float:
        return _leaning(scan.file, scan.title) + (RANK["own"] if self._roles.get(scan.slug) == "defines" else 0)

    def _settle(self, claims: Claims) -> Claims:
        rivals = {spot.slug for spots in claims.values() if len(spots) > 1 for spot in spots}
        made = Counter(series_of(spot) for spots in claims.values() for spot in spots if spot.slug in rivals)
        alone = Counter(series_of(spots[0]) for spots in claims.values() if len(spots) == 1 and spots[0].slug in rivals)
        owners = dict(claims)
        beaten: defaultdict[Series, list[tuple[Spot, Spot]]] = defaultdict(list)
        for key, spots in claims.items():
            if len(spots) > 1:
                scores = {spot: self._score(spot, alone[series_of(spot)] / made[series_of(spot)]) for spot in spots}
                best = max(spots, key=scores.__getitem__)
                owners[key] = [spot for spot in spots if scores[spot] > scores[best] - TIE]
                for spot in spots:
                    if scores[spot] <= scores[best] - TIE:
                        beaten[series_of(spot)].append((spot, best))
        repeating = set()
        for series, contests in beaten.items():
            if self._are_namesakes(contests, alone[series] / made[series]) or self._are_local(contests):
                for spot, _ in contests:
                    owners[spot.mark.key].append(spot)
            elif 2 * len(contests) >= made[series]:
                repeating.add(series)
        # A document that mostly quotes a family also quotes those members whose definitions we do not hold.
        return keeping(owners, lambda spot: RANK[spot.mark.form] >= FIRM or series_of(spot) not in repeating)

    def _are_local(self, contests: list[tuple[Spot, Spot]]) -> bool:
        """A short label stays with each document that defines it, unless it is a code for the same thing in both."""
        return all(codes.is_counted(spot.mark.text) for spot, _ in contests) or all(
            codes.is_short(spot.mark.text)
            and self._roles.get(best.slug) != "defines"
            and not stems(spot.mark.about) & stems(best.mark.about)
            for spot, best in contests
        )

    def _are_namesakes(self, contests: list[tuple[Spot, Spot]], alone: float) -> bool:
        """Whether a document that lost these claims has a series of its own, of other things with the same codes."""
        loser = contests[0][0]
        if self._leaning(loser.scan) < 0 or any(self._roles.get(best.slug) == "defines" for _, best in contests):
            return False
        unlike = [
            (spot, best)
            for spot, best in contests
            if best.mark.form != "own"
            and RANK[spot.mark.form] >= FIRM
            and (alone >= OWN_SHARE or spot.mark.form == best.mark.form)
            and not stems(spot.mark.about) & stems(best.mark.about)
        ]
        return 2 * len(unlike) > len(contests) > 1

    def _score(self, spot: Spot, alone: float) -> float:
        """`alone` is the share of the family, as this document has it, that no other document claims."""
        mark, leaning = spot.mark, self._leaning(spot.scan)
        if mark.form == "own":
            return RANK["own"] + min(0, leaning)
        in_index = RANK[mark.form] <= FIRM and bool(INDEX.search(spot.line.place.section or ""))
        normative = bool(NORMATIVE.search(mark.context))
        repeated = math.log2(max(1, self._places[spot.slug, mark.key]))
        return (
            RANK[mark.form]
            + leaning
            + 1.5 * (math.sqrt(alone) + _is_title(spot))
            + 0.4 * normative
            - in_index
            - repeated
        )


def _is_title(spot: Spot) -> bool:
    return spot.mark.form == "heading" and spot.scan.first_heading.startswith(spot.mark.text)


@lru_cache(maxsize=1 << 16)
def _leaning(file: str, title: str) -> float:
    """By its name and title, a test plan uses identifiers and a specification defines them."""
    for name in plain(file), plain(title):
        if INDEX.search(name):
            return -1
        if leaning := bool(DEFINING_DOCUMENT.search(name)) - bool(USING_DOCUMENT.search(name)):
            return leaning
    return 0
