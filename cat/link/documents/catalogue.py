"""Which document defines each identifier. Families are learned here, from what the collection's documents define."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

from cat.link.documents import codes
from cat.link.documents.clauses import SIGN
from cat.link.documents.marks import Form, Scan, Spot
from cat.link.documents.wording import DEFINING_DOCUMENT, NORMATIVE, USING_DOCUMENT, plain, stems

Role = Literal["defines", "refers", "both"]
Series = tuple[str, str]
"""One family in one document: the slug and the prefix."""
Claims = dict[str, list[Spot]]
"""By key, each document's best claim to define it."""

RANK: dict[Form | None, float] = {
    "own": 10,
    "field": 6.5,
    "heading": 5,
    "row": 4.25,
    "lead": 3.5,
    "model": 3,
    "bullet": 2.5,
    "tail": 2.5,
    "item": 1,
    "contents": -5,
}
"""Other evidence moves a claim by about one step, so it decides only between neighbouring forms."""
FIRM = RANK["row"]
TIE = 0.5
"""Claims closer than this are not told apart."""
OWN_SHARE = 0.2
"""A document that alone defines this share of its series is not merely repeating another's."""
MEMBERS: dict[Form | None, int] = {"own": 1, "field": 1, "item": 1, "model": 1, "heading": 2, "row": 2, "lead": 2}
"""How many of a family must be defined before one in this form is believed."""
MEMBERS_OTHERWISE = 3


class Catalogue:
    def __init__(self, scans: Iterable[Scan], roles: Mapping[str, Role]) -> None:
        self._roles = roles
        self._leaning: dict[str, float] = {}
        self._lines: Counter[str] = Counter()
        self.defined: dict[str, Spot] = {}
        """Every definition, by name."""
        claims: Claims = defaultdict(list)
        for scan in scans:
            self._leaning[scan.slug] = _leaning(scan) + (RANK["own"] if roles.get(scan.slug) == "defines" else 0)
            for spot in self._best_claims(scan):
                if spot.mark.kind == "clause":
                    self.defined[spot.name] = spot
                else:
                    claims[spot.mark.key].append(spot)
        self.owners = self._settle(_in_families(_outside_document_series(self._outside_annexes(claims))))
        """By key, the definition of each code; several where the documents' claims are equal."""
        self.defined |= {spot.name: spot for spots in self.owners.values() for spot in spots}
        shared = Counter(_series(spot) for spots in self.owners.values() if len(spots) > 1 for spot in spots)
        self.private = {series for series, count in shared.items() if count > 2}
        """Series that reuse another document's codes. There, a code is not taken for the other document's."""
        self.families = Counter(family_of(spots[0]) for spots in self.owners.values())
        self.unpadded = {codes.unpadded(key): spots for key, spots in sorted(self.owners.items())}
        self.with_clauses = {
            spot.slug for spot in self.defined.values() if spot.mark.kind == "clause" and "." in spot.mark.key
        }
        self.numbered: defaultdict[str, dict[str, Spot]] = defaultdict(dict)
        """By number and then slug: clauses, and codes that end in a dotted number."""
        for spot in self.defined.values():
            number = spot.mark.key[1:] if spot.mark.kind == "clause" else codes.dotted_number(spot.mark.text)
            if number:
                self.numbered[number].setdefault(spot.slug, spot)

    def _best_claims(self, scan: Scan) -> Iterable[Spot]:
        best: dict[str, Spot] = {}
        for line in scan.lines:
            for mark in line.marks:
                # A document that only refers still has clauses and a number of its own.
                if mark.form and (self._roles.get(scan.slug) != "refers" or mark.kind in ("clause", "document")):
                    spot = Spot(scan, line, mark)
                    self._lines[spot.name] += mark.form not in ("contents", "own")
                    if mark.key not in best or RANK[mark.form] > RANK[best[mark.key].mark.form]:
                        best[mark.key] = spot
        return best.values()

    def _outside_annexes(self, claims: Claims) -> Claims:
        """In a document with an Appendix A, `A.2` is a clause of its own and no code."""

        def in_annex(spot: Spot) -> bool:
            return spot.mark.text[1:2] == "." and f"{spot.slug}/{SIGN}{family_of(spot)}" in self.defined

        return _keeping(claims, lambda spot: not in_annex(spot))

    def _settle(self, claims: Claims) -> Claims:
        made = Counter(_series(spot) for spots in claims.values() for spot in spots)
        alone = Counter(_series(spots[0]) for spots in claims.values() if len(spots) == 1)
        owners = dict(claims)
        beaten: defaultdict[Series, list[tuple[Spot, Spot]]] = defaultdict(list)
        for key, spots in claims.items():
            if len(spots) > 1:
                scores = {spot: self._score(spot, alone[_series(spot)] / made[_series(spot)]) for spot in spots}
                best = max(spots, key=scores.__getitem__)
                owners[key] = [spot for spot in spots if scores[spot] > scores[best] - TIE]
                for spot in spots:
                    if scores[spot] <= scores[best] - TIE:
                        beaten[_series(spot)].append((spot, best))
        quoting = set()
        for series, contests in beaten.items():
            if self._are_namesakes(contests, alone[series] / made[series]):
                for spot, _ in contests:
                    owners[spot.mark.key].append(spot)
            elif 2 * len(contests) >= made[series]:
                quoting.add(series)
        # A document that mostly quotes a family also quotes those members whose definitions we do not hold.
        return _keeping(owners, lambda spot: RANK[spot.mark.form] >= FIRM or _series(spot) not in quoting)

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
        normative = bool(NORMATIVE.search(spot.mark.context))
        repeated = math.log2(max(1, self._lines[spot.name]))
        if spot.mark.form == "own":
            return RANK["own"] + min(0, self._leaning[spot.slug])
        return RANK[spot.mark.form] + self._leaning[spot.slug] + 1.5 * math.sqrt(alone) + 0.4 * normative - repeated


def family_of(spot: Spot) -> str:
    return codes.family(spot.mark.text)


def _series(spot: Spot) -> Series:
    return spot.slug, family_of(spot)


def _leaning(scan: Scan) -> float:
    """By its name and title, a test plan uses identifiers and a specification defines them."""
    for name in plain(scan.file), plain(scan.title):
        if USING_DOCUMENT.search(name):
            return -1
        if DEFINING_DOCUMENT.search(name):
            return 1
    return 0


def _keeping(claims: Claims, wanted: Callable[[Spot], bool]) -> Claims:
    return {key: kept for key, spots in claims.items() if (kept := list(filter(wanted, spots)))}


def _outside_document_series(claims: Claims) -> Claims:
    """Where a family numbers whole documents, a list or table of its members only cites them."""
    numbered = {
        _series(spot): key
        for key, spots in claims.items()
        for spot in spots
        if spot.mark.form == "own" and key[-1].isdigit()
    }
    documents = Counter(family for _, family in numbered)

    def stands(spot: Spot) -> bool:
        if spot.mark.form == "own" or documents[family_of(spot)] < 2:
            return True
        own = numbered.get(_series(spot))
        return spot.mark.key.startswith(own) if own else RANK[spot.mark.form] > FIRM

    return _keeping(claims, stands)


def _in_families(claims: Claims) -> Claims:
    """One heading that begins `SHA256` defines nothing. Several that begin alike define a family."""
    every = [spot for spots in claims.values() for spot in spots]
    in_document = Counter(map(_series, every))
    firm_in_document = Counter(_series(spot) for spot in every if RANK[spot.mark.form] >= FIRM)
    firm_anywhere = Counter(family_of(spot) for spot in every if RANK[spot.mark.form] >= FIRM)
    alike = Counter((spot.slug, spot.mark.form, _shape(spot.mark.text)) for spot in every)
    rows = Counter((spot.slug, spot.line.place.section) for spot in every if spot.mark.form == "row")

    def believed(spot: Spot) -> bool:
        form, series = spot.mark.form, _series(spot)
        needed = MEMBERS.get(form, MEMBERS_OTHERWISE)
        if RANK[form] >= FIRM:
            column = rows[spot.slug, spot.line.place.section] if form == "row" else 0
            return max(firm_anywhere[series[1]], alike[spot.slug, form, _shape(spot.mark.text)], column) >= needed
        # Where a document has a firmer way to define the family, a stray line that opens with one is a use.
        stray = 2 * firm_in_document[series] > in_document[series] and needed > 1 and form != "contents"
        return in_document[series] >= needed and not stray

    return _keeping(claims, believed)


def _shape(text: str) -> str:
    """`REQ_TRACE` and `UC_PARSE` are of one make. Without a separator, only the family is evidence."""
    return re.sub(r"^[A-Za-z]+([_~]|-(?=\d+$)).*", r"\1", text)
