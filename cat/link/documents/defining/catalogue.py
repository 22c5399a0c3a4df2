"""Which document defines each identifier, where several claim to."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal

from cat.link.documents import codes
from cat.link.documents.clauses import SIGN
from cat.link.documents.defining import quoting
from cat.link.documents.defining.claims import (
    FIRM,
    RANK,
    Claims,
    Series,
    in_families,
    keeping,
    outside_document_series,
    series_of,
)
from cat.link.documents.marks import Scan, Spelling, Spot
from cat.link.documents.vocabulary import DEFINING_DOCUMENT, INDEX, NORMATIVE, USING_DOCUMENT, plain, stems

Role = Literal["defines", "refers", "both"]
TIE = 0.5
"""Claims closer than this are not told apart."""
OWN_SHARE = 0.2
"""A document that alone defines this share of its series is not merely repeating another's."""


class Catalogue:
    def __init__(self, scans: Iterable[Scan], roles: Mapping[str, Role]) -> None:
        self._roles = roles
        self._lines: Counter[str] = Counter()
        self.defined: dict[str, Spot] = {}
        """Every definition, by name."""
        claims: Claims = defaultdict(list)
        for scan in scans:
            for spot in self._best_claims(scan):
                if spot.mark.kind == "clause":
                    self.defined[spot.name] = spot
                else:
                    claims[spot.mark.key].append(spot)
        claimants = {spot.slug: spot.scan for spots in claims.values() for spot in spots}
        self._leaning = {
            slug: _leaning(scan) + (RANK["own"] if roles.get(slug) == "defines" else 0)
            for slug, scan in claimants.items()
        }
        self.quoted = quoting.rows(self.defined.values())
        """By name, the rows that only repeat another document's clauses, each with that clause."""
        self.defined = {name: spot for name, spot in self.defined.items() if name not in self.quoted}
        self.owners = self._settle(in_families(outside_document_series(self._outside_annexes(claims), self._leaning)))
        """By key, the definition of each code; several where the documents' claims are equal."""
        self.defined |= {spot.name: spot for spots in self.owners.values() for spot in spots}
        shared = Counter(series_of(spot) for spots in self.owners.values() if len(spots) > 1 for spot in spots)
        self.private = {series for series, count in shared.items() if count > 2}
        """Series that reuse another document's codes. There, a code is not taken for the other document's."""
        self.families = Counter(spots[0].mark.family for spots in self.owners.values())
        self.unpadded = {codes.unpadded(key): spots for key, spots in sorted(self.owners.items())}
        self._editions: Claims = defaultdict(list)
        for spot in self.defined.values():
            if spot.mark.form == "own" and (number := codes.undated(spot.mark.text)) != spot.mark.text:
                self._editions[codes.key(number)].append(spot)
        self.with_clauses = {
            spot.slug for spot in self.defined.values() if spot.mark.kind == "clause" and "." in spot.mark.key
        }
        self.numbered: defaultdict[str, dict[str, Spot]] = defaultdict(dict)
        """By number and then slug: clauses, and codes that end in a dotted number."""
        for spot in self.defined.values():
            number = spot.mark.key[1:] if spot.mark.kind == "clause" else codes.dotted_number(spot.mark.text)
            if number:
                self.numbered[number].setdefault(spot.slug, spot)

    def editions(self, spellings: list[Spelling]) -> tuple[Spelling, list[Spot]] | None:
        """A number cited without a year means whichever editions are held. With another year it means none."""
        for one in spellings:
            if one.key in self._editions and all(codes.undated(other.text) == other.text for other in spellings):
                return one, self._editions[one.key]
        return None

    def _best_claims(self, scan: Scan) -> Iterable[Spot]:
        best: dict[str, Spot] = {}
        for line in scan.lines:
            for mark in line.marks:
                # A document that only refers still has clauses and a number of its own.
                if mark.form and (self._roles.get(scan.slug) != "refers" or mark.kind in ("clause", "document")):
                    spot = Spot(scan, line, mark)
                    if mark.kind != "clause":
                        self._lines[spot.name] += mark.form not in ("contents", "own")
                    if mark.key not in best or RANK[mark.form] > RANK[best[mark.key].mark.form]:
                        best[mark.key] = spot
        return best.values()

    def _outside_annexes(self, claims: Claims) -> Claims:
        """In a document with an Appendix A, `A.2` is a clause of its own and no code."""

        def in_annex(spot: Spot) -> bool:
            return spot.mark.text[1:2] == "." and f"{spot.slug}/{SIGN}{spot.mark.family}" in self.defined

        return keeping(claims, lambda spot: not in_annex(spot))

    def _settle(self, claims: Claims) -> Claims:
        made = Counter(series_of(spot) for spots in claims.values() for spot in spots)
        alone = Counter(series_of(spots[0]) for spots in claims.values() if len(spots) == 1)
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
            if self._are_namesakes(contests, alone[series] / made[series]):
                for spot, _ in contests:
                    owners[spot.mark.key].append(spot)
            elif 2 * len(contests) >= made[series]:
                repeating.add(series)
        # A document that mostly quotes a family also quotes those members whose definitions we do not hold.
        return keeping(owners, lambda spot: RANK[spot.mark.form] >= FIRM or series_of(spot) not in repeating)

    def _are_namesakes(self, contests: list[tuple[Spot, Spot]], alone: float) -> bool:
        """Whether a document that lost these claims has a series of its own, of other things with the same codes."""
        loser = contests[0][0]
        if self._leaning[loser.slug] < 0 or any(self._roles.get(best.slug) == "defines" for _, best in contests):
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
        mark, leaning = spot.mark, self._leaning[spot.slug]
        if mark.form == "own":
            return RANK["own"] + min(0, leaning)
        is_title = mark.form == "heading" and spot.scan.first_heading.startswith(mark.text)
        in_index = RANK[mark.form] <= FIRM and bool(INDEX.search(spot.line.place.section or ""))
        normative = bool(NORMATIVE.search(mark.context))
        repeated = math.log2(max(1, self._lines[spot.name]))
        return RANK[mark.form] + leaning + 1.5 * (math.sqrt(alone) + is_title) + 0.4 * normative - in_index - repeated


def _leaning(scan: Scan) -> float:
    """By its name and title, a test plan uses identifiers and a specification defines them."""
    for name in plain(scan.file), plain(scan.title):
        if INDEX.search(name):
            return -1
        if leaning := bool(DEFINING_DOCUMENT.search(name)) - bool(USING_DOCUMENT.search(name)):
            return leaning
    return 0
