"""Join a mention to the definition of its code. Between documents, confidence has to be earned."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from cat.link.documents import codes
from cat.link.documents.defining.catalogue import Catalogue
from cat.link.documents.defining.claims import FIRM, RANK, Series, is_declared, series_of
from cat.link.documents.marks import Scan, Spelling, Spot
from cat.link.documents.resolving.link import CERTAIN, DOUBTFUL, EVEN, LIKELY, MOST_CANDIDATES, SURE, UNLIKELY, Link
from cat.link.documents.resolving.names import ELSEWHERE, Names
from cat.link.documents.vocabulary import DEFINING_DOCUMENT, USING_DOCUMENT, names_the_same, squeezed, stems

HABIT = 3
"""This many different identifiers from one series are seldom a coincidence."""
TOGETHER = 2
"""The signs that two documents belong together, from which a short label may cross. With one, a person decides."""

Match = tuple[Spot, Spelling, Sequence[Spot]]


class Codes:
    """For one document, whose sure links are evidence for its doubtful ones."""

    def __init__(self, scan: Scan, mentions: list[Spot], catalogue: Catalogue, names: Names) -> None:
        self._scan, self._catalogue, self._names = scan, catalogue, names
        self.matched: list[Match] = []
        self.unmatched: list[Spot] = []
        self._cited: defaultdict[Series, set[str]] = defaultdict(set)
        self._borne_out: defaultdict[Series, set[str]] = defaultdict(set)
        """The keys taken from each series, and those whose line names what the definition does."""
        self.familiar = {slug for name in scan.body.linked_files if (slug := names.filed(name))}
        """The documents that this one surely cites."""
        self._related: dict[str, bool] = {}
        for spot in mentions:
            if match := catalogue.match(spot.mark):
                self._note(spot, *match)
            else:
                self.unmatched.append(spot)

    def _note(self, spot: Spot, spelling: Spelling, owners: Sequence[Spot]) -> None:
        self.matched.append((spot, spelling, owners))
        for owner in owners:
            if owner.slug != spot.slug and not (_doubt(spot, spelling, owner) or _is_a_strangers(spot, owner)):
                self._cited[series_of(owner)].add(spelling.key)
                if _is_borne_out(spot, owner):
                    self._borne_out[series_of(owner)].add(spelling.key)
                if len(owners) == 1 and self._is_unmistakable(spelling, owner):
                    self.familiar.add(owner.slug)

    def links(self, spot: Spot, spelling: Spelling, owners: Sequence[Spot]) -> Iterator[Link]:
        named = self._names.meant(self._scan, spot.mark) if len(owners) > 1 or spot.mark.of else None
        preferred = [one for slug in (named, spot.slug) for one in owners if one.slug == slug][:1]
        graded = [
            (one, grade)
            for one in preferred or (owners if len(owners) <= MOST_CANDIDATES else self._known(owners))
            if not one.shares_line(spot) and (grade := self._grade(spot, spelling, one, named))
        ]
        if len(graded) > 1:
            graded = [pair for pair in graded if _is_borne_out(spot, pair[0])] or graded
            graded = [pair for pair in graded if self.is_related(pair[0].slug)] or graded
        for definition, (confidence, reason) in graded if len(graded) <= MOST_CANDIDATES else ():
            if len(graded) > 1:
                confidence, reason = (
                    min(confidence, EVEN),
                    f"{len(graded)} documents define it, and nothing says which is meant",
                )
            yield Link(spot, spelling, definition, confidence, reason, named=named if len(owners) > 1 and named else "")

    def _known(self, owners: Sequence[Spot]) -> list[Spot]:
        return [one for one in owners if one.slug in self.familiar]

    def _grade(self, spot: Spot, spelling: Spelling, definition: Spot, named: str | None) -> tuple[float, str] | None:
        written, defined = spelling.text, definition.mark.text
        if doubt := _doubt(spot, spelling, definition):
            plausible = _is_borne_out(spot, definition) and (definition.slug == spot.slug or self._signs(definition))
            return (DOUBTFUL, doubt) if plausible else None
        if _is_a_strangers(spot, definition):
            return DOUBTFUL, "the same number, but the two documents name no party in common"
        counted = (
            codes.is_counted(defined) and definition.mark.form not in ("own", "field") and not definition.scan.tabular
        )
        if counted and (named == ELSEWHERE or (definition.slug != spot.slug and named != definition.slug)):
            # Annual reports all have an `Item 1A`, under the same title too.
            related = named is None and spelling.family not in self._claimed and self.is_related(definition.slug)
            return (LIKELY, "a label of a document that belongs with this one") if related else None
        if definition.slug == spot.slug:
            issued, short = self._catalogue.is_issued(definition), codes.is_short(written)
            if (short and spot.mark.form) or ((short or not issued) and self._catalogue.is_repeated(definition)):
                return None
            if not issued or _letters(written) != _letters(defined):
                return LIKELY, "this document introduces it"
        elif spelling.family in self._own_families and not _is_borne_out(spot, definition):
            wanted = self._signs(definition) or not codes.is_short(written)
            return (UNLIKELY, "this document has a series of its own with that prefix") if wanted else None
        elif not self._is_unmistakable(spelling, definition) and named != definition.slug:
            return self._by_company(spot, written, definition)
        firm = RANK[definition.mark.form] >= FIRM
        if written == defined:
            return CERTAIN if firm else SURE, "the same identifier"
        return SURE if firm else LIKELY, "the same identifier, written another way"

    def _by_company(self, spot: Spot, written: str, definition: Spot) -> tuple[float, str] | None:
        """A short label, or a term that the other document did not coin."""
        issued = self._catalogue.is_issued(definition)
        if spot.mark.label and spot.mark.label == definition.mark.label:
            return LIKELY, f"it is called that {spot.mark.label}'s number"
        if issued and _is_borne_out(spot, definition):
            return LIKELY, "the same identifier, and the line names the same thing"
        signs = self._signs(definition)
        if not issued and not self.is_related(definition.slug):
            # Strangers use a term for the same thing, so their words prove nothing.
            return (DOUBTFUL, "it may be a common term") if signs > TOGETHER else None
        may_be_value = written.isdigit() and sum(map(str.isdigit, self._cited[series_of(definition)])) < HABIT
        if signs >= TOGETHER and not may_be_value:
            return LIKELY, "the same identifier, in documents that belong together"
        return (DOUBTFUL, "so short a label may be chance") if signs else None

    def _signs(self, definition: Spot) -> int:
        if self.is_related(definition.slug):
            return TOGETHER
        series, other = series_of(definition), definition.scan
        cited, borne_out = len(self._cited[series]), len(self._borne_out[series])
        if 2 * cited < self._missed[series[1]]:
            return 0
        signs = borne_out + bool(_subject(self._scan.title) & _subject(other.title))
        if cited >= max(HABIT, 2 * self._missed[series[1]]) and (signs or is_declared(definition)):
            signs += 1 + (
                len(series[1]) > 1 and definition.mark.text[:2].isupper() and self._catalogue.is_issued(definition)
            )
        chapters = [next(codes.find(scan.first_heading), None) for scan in (self._scan, other)]
        return signs + TOGETHER * all(one and one[0] == 0 and one[2][0].family == series[1] for one in chapters)

    def belongs_with(self, definition: Spot) -> bool:
        return self._signs(definition) >= TOGETHER

    def is_related(self, slug: str) -> bool:
        """Whether either document surely cites the other."""
        if slug not in self.familiar and slug not in self._related:
            own = (
                one
                for one in self._catalogue.codes_of(self._scan.slug)
                if self._is_unmistakable(one.mark.spellings[0], one)
            )
            keys = {one.mark.key for one in own if len(self._catalogue.owners(one.mark.key)) == 1}
            self._related[slug] = bool(keys) and not keys.isdisjoint(self._catalogue.mentioned_by(slug))
        return slug in self.familiar or self._related[slug]

    def _is_unmistakable(self, spelling: Spelling, definition: Spot) -> bool:
        numbered = definition.mark.form == "own" and len(spelling.key) > 3 and spelling.text[:2].isupper()
        short = codes.is_short(spelling.text) or codes.is_counted(definition.mark.text)
        return (numbered or not short) and self._catalogue.is_issued(definition)

    @cached_property
    def _missed(self) -> Counter[str]:
        return Counter(family for family, _ in {(one.mark.family, one.mark.key) for one in self.unmatched})

    @cached_property
    def _claimed(self) -> set[str]:
        return {mark.family for line in self._scan.claims for mark in line.marks}

    @cached_property
    def _own_families(self) -> set[str]:
        """Those in which it gives other documents' codes a meaning of its own."""
        own = self._catalogue.codes_of(self._scan.slug)
        shared = Counter(one.mark.family for one in own if len(self._catalogue.owners(one.mark.key)) > 1)
        return {family for family, count in shared.items() if count > 2}


def _is_borne_out(spot: Spot, definition: Spot) -> bool:
    return names_the_same(spot.line.text, definition.mark.about, definition.mark.text)


def _is_a_strangers(spot: Spot, definition: Spot) -> bool:
    """Every firm numbers its own orders and invoices, so two may well arrive at one number."""
    ours, theirs = spot.scan, definition.scan
    if definition.mark.form != "own" or not (definition.mark.label and theirs.parties):
        return False
    named = {*ours.work.byline.split(), *map(squeezed, spot.line.text.split())}
    shared = named.intersection(theirs.parties) or set(ours.parties).intersection(theirs.work.byline.split())
    # Where each names one firm, those may be the seller and the buyer.
    third = ours.parties and len(ours.parties + theirs.parties) > 2
    return not shared and bool(third or codes.is_short(definition.mark.text))


def _subject(title: str) -> frozenset[str]:
    return stems(USING_DOCUMENT.sub("", DEFINING_DOCUMENT.sub("", title)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _doubt(spot: Spot, spelling: Spelling, definition: Spot) -> str:
    """Why the two are probably not one, though their keys are; empty if there is no such reason."""
    written, defined = spelling.text, definition.mark.text
    same_case = _letters(written) == _letters(defined)
    if (
        spot.mark.label
        and definition.mark.form == "own"
        and definition.mark.label not in ("", spot.mark.label)
        and written.isdigit()
    ):
        return "it is called the number of another kind of document"
    if not any(map(str.isdigit, written)):
        is_name = same_case and (defined[0].isupper() or "~" in defined or definition.mark.form == "field")
        return "" if is_name else "it may be an ordinary name"
    if (
        not same_case
        and re.match(r"v\d|p\.|a |[a-z]\W?_?\d+$", written)
        and (codes.is_short(written) or written[1] in ". ")
    ):
        return "it may be a version, a page or a variable"
    if codes.is_short(defined) and (
        defined[1] == "." != written[1] or (len(spelling.family) == 1 and spelling.key != definition.mark.key)
    ):
        return "so short a label must be written alike"
    return ""
