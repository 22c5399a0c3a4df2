"""Claims to define a code, and which are believed. Families are learned here, from what the documents define."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from cat.link.documents.marks import ID, Form, Scan, Spot
from cat.link.documents.vocabulary import DEFINING_DOCUMENT, NORMATIVE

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
MEMBERS: dict[Form | None, int] = {"own": 1, "field": 1, "item": 1, "model": 1, "heading": 2, "row": 2, "lead": 2}
"""How many of a family must be defined before one in this form is believed."""
MEMBERS_OTHERWISE = 3


def series_of(spot: Spot) -> Series:
    return spot.slug, spot.mark.family


def is_declared(spot: Spot) -> bool:
    """Whether the document says that it is an identifier, or is of a kind that issues them."""
    mark = spot.mark
    if mark.form in ("own", "field", "item", "model") or mark.label == ID or spot.scan.tabular:
        return True
    return bool(NORMATIVE.search(mark.context) or DEFINING_DOCUMENT.search(spot.scan.title))


def are_issued(series: Sequence[Spot]) -> bool:
    """Whether a document coined these codes, as with `REQ-7` and `REQ-8`, or only writes about `IL-6` and `IL-17`."""
    marks = [spot.mark for spot in series]
    if series[0].scan.tabular or any(
        mark.form in ("own", "field", "item", "model") or mark.label == ID for mark in marks
    ):
        return True
    if 2 * sum(bool(NORMATIVE.search(mark.about) or NORMATIVE.search(mark.context)) for mark in marks) > len(marks):
        return True
    endings = [found for mark in marks if (found := re.fullmatch(r"(.*?)(\d+)", mark.key))]
    if 2 * len(endings) < len(marks):
        # Names in a table are pins, registers and constants. Those that have a heading or paragraph each are topics.
        return any(mark.form != "row" for mark in marks)
    numbers = {(found[1], int(found[2][-9:])) for found in endings}
    counted = any((stem, number + step) in numbers for stem, number in numbers for step in (1, 10))
    widths = {len(found[2]) for found in endings}
    return (
        counted
        or sum("." in stem for stem, _ in numbers) > 2
        or any(found[2][0] == "0" != found[2] for found in endings)
        or (len(widths) == 1 and min(widths) + len(marks) > 5)
    )


def keeping(claims: Claims, wanted: Callable[[Spot], bool]) -> Claims:
    return {key: kept for key, spots in claims.items() if (kept := list(filter(wanted, spots)))}


def outside_document_series(claims: Claims, leaning: Callable[[Scan], float]) -> Claims:
    """Where a family numbers whole documents, a table of its members only cites them, unless it is a register."""
    numbered = {
        series_of(spot): key
        for key, spots in claims.items()
        for spot in spots
        if spot.mark.form == "own" and key[-1].isdigit()
    }
    documents = Counter(family for _, family in numbered)

    def stands(spot: Spot) -> bool:
        if spot.mark.form == "own" or documents[spot.mark.family] < 2:
            return True
        own = numbered.get(series_of(spot))
        return spot.mark.key.startswith(own) if own else RANK[spot.mark.form] + max(0, leaning(spot.scan)) > FIRM

    return keeping(claims, stands)


def in_families(claims: Claims) -> Claims:
    """One heading that begins `SHA256` defines nothing. Several that begin alike define a family."""
    every = [spot for spots in claims.values() for spot in spots]
    firm_anywhere = Counter(spot.mark.family for spot in every if RANK[spot.mark.form] >= FIRM)
    # A firm claim in a family that has several needs no closer look.
    doubtful = {spot.slug for spot in every if RANK[spot.mark.form] < FIRM or firm_anywhere[spot.mark.family] < 2}
    every = [spot for spot in every if spot.slug in doubtful]
    in_document = Counter(map(series_of, every))
    firm_in_document = Counter(series_of(spot) for spot in every if RANK[spot.mark.form] >= FIRM)
    alike = Counter((spot.slug, _shape(spot.mark.text)) for spot in every if spot.mark.form == "heading")
    rows = Counter((spot.slug, spot.line.place.section) for spot in every if spot.mark.form == "row")

    def believed(spot: Spot) -> bool:
        form, series = spot.mark.form, series_of(spot)
        needed = MEMBERS.get(form, MEMBERS_OTHERWISE)
        if RANK[form] >= FIRM:
            alike_here = (
                rows[spot.slug, spot.line.place.section] if form == "row" else alike[spot.slug, _shape(spot.mark.text)]
            )
            return max(firm_anywhere[spot.mark.family], alike_here) >= needed
        # Where a document has a firmer way to define the family, a stray line that opens with one is a use.
        stray = 2 * firm_in_document[series] > in_document[series] and form == "bullet"
        return in_document[series] >= needed and not (stray and not NORMATIVE.search(spot.mark.about))

    return keeping(claims, lambda spot: spot.slug not in doubtful or believed(spot))


def _shape(text: str) -> str:
    """`REQ_TRACE` and `UC_PARSE` are written alike. Without a separator, only the family is evidence."""
    return re.sub(r"^[A-Za-z]+([_~]|-(?=\d+$)).*", r"\1", text)
