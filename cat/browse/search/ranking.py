"""Order passages by the evidence for them. This knows nothing of how the evidence is stored.

A passage's number packs its entry, its page and its place on that page, so grouping needs no look-up.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

PAGE_SHIFT, ENTRY_SHIFT = 12, 34
MINOR = 1
"""The bit of a passage that only points to text: a bare heading, a contents page, a title."""

HEADING_WEIGHT = 3
"""A word in a passage's own heading counts as this many in its text."""
CONTEXT_STRENGTH = 0.3
"""For a word that stands only in a heading or table head above the passage. One use in average text gives 1."""
LABEL_SCORE = 12.0
"""For being the very table or page that is asked for: as much as two or three rare words."""
PAGE_SHARE, ENTRY_SHARE = 1.0, 0.5
"""A question's words may be spread over a page, and those that name the document over all of it."""
MINOR_SHARE = 0.4


class Evidence(Struct):
    """One term's score in each passage that has it."""

    scores: dict[int, float]
    clause: int = 0
    """The bit of the clause that it supplies, if any."""
    leads: bool = True
    """False if it only adds to passages that something else has found."""


class Ranked(Struct, gc=False):
    number: int
    score: float
    clauses: int
    """The bits of those that it has."""
    whole: bool
    tier: int
    """A lower tier comes first, whatever the scores."""


def number(entry: int, page: int, place: int, minor: bool) -> int:
    """An entry's title is its page 0, place 0."""
    return entry << ENTRY_SHIFT | page << PAGE_SHIFT | place << 1 | minor


def rarity(holding: int, among: int) -> float:
    """BM25's inverse document frequency, in the form that stays above zero."""
    return math.log(1 + (max(among - holding, 0) + 0.5) / (holding + 0.5))


def rank(evidence: list[Evidence], every: int, required: int, unwanted: set[int]) -> list[Ranked]:
    """Best first. `every` has the bits of all the clauses, and `required` those of the quotations."""
    own: defaultdict[int, float] = defaultdict(float)
    supplied: defaultdict[int, int] = defaultdict(int)
    for term in evidence:
        for passage, score in term.scores.items():
            own[passage] += score
            supplied[passage] |= term.clause
    found = set().union(*(term.scores for term in evidence if term.leads)) - unwanted
    pages, entries = _best_of_each_term(evidence, PAGE_SHIFT), _best_of_each_term(evidence, ENTRY_SHIFT)
    ranked, seen = [], set()
    for passage in sorted(sorted(found), key=lambda passage: -own[passage] * (MINOR_SHARE if passage & MINOR else 1)):
        page, entry = passage >> PAGE_SHIFT, passage >> ENTRY_SHIFT
        title = entry << ENTRY_SHIFT | MINOR
        # Only a page's best passage gets the page's score, so that one page does not fill the list.
        score = own[passage] + (0 if page in seen else PAGE_SHARE * pages[page])
        seen.add(page)
        clauses = supplied[passage] | supplied.get(title, 0)
        whole = clauses == every
        minor = passage & MINOR and not (whole and passage == title)
        # A contents page quotes every heading, which must not lift it over their text.
        quoted = not required or (clauses & required == required and not minor)
        tier = 0 if whole and not minor else 1 if quoted else 2
        score = score * (MINOR_SHARE if passage & MINOR else 1) + ENTRY_SHARE * entries[entry]
        ranked.append(Ranked(passage, score, clauses, whole, tier))
    ranked.sort(key=lambda one: (one.tier, -one.score))
    return ranked


def _best_of_each_term(evidence: Iterable[Evidence], shift: int) -> dict[int, float]:
    total: defaultdict[int, float] = defaultdict(float)
    for term in evidence:
        best = {passage >> shift: term.scores[passage] for passage in sorted(term.scores, key=term.scores.__getitem__)}
        for group, score in best.items():
            total[group] += score
    return total
