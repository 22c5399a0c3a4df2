"""Score passages for each term of a query, reading as little of the index as will do."""

import heapq
from collections.abc import Sequence

from msgspec import Struct

from cat.browse.search.index import Index
from cat.browse.search.query import Clause, Query, Term
from cat.browse.search.ranking import (
    CONTEXT_STRENGTH,
    ENTRY_SHIFT,
    LABEL_SCORE,
    PAGE_SHIFT,
    Evidence,
    Ranked,
    rank,
    rarity,
)
from cat.browse.search.words import Words

READ_IN_FULL = 1500
"""Once the rarer terms have matched this many passages, commoner ones are looked up only on a shortlist of pages."""
SHORTLISTED_PAGES = 100


class Ranking(Struct):
    passages: list[Ranked]
    weights: list[float]
    """Each clause's weight times its inverse document frequency."""


def ranked(index: Index, query: Query, entries: Sequence[int] | None) -> Ranking:
    """Best first. Passages that lack a quoted phrase are dropped, unless all lack it or the query is a question."""
    scorer = _Scorer(index, entries)
    bits = [(1 << place, clause) for place, clause in enumerate(query.clauses)]
    for bit, clause in sorted(bits, key=lambda pair: (not pair[1].required, scorer.count(pair[1]))):
        scorer.add_clause(clause, bit)
    for term, weight in query.fragments.items():
        scorer.add(term, weight, 0, scorer.shortlist(scorer.passages_with(term)))
    shortlist = scorer.shortlist(READ_IN_FULL)
    for term, weight in query.pairs.items():
        scorer.add(term, weight, 0, shortlist)
    unwanted = {number for term in query.unwanted for number, strength in scorer.read(term).items() if strength}
    required = sum(bit for bit, clause in bits if clause.required)
    found = rank(scorer.evidence, (1 << len(bits)) - 1, required, unwanted)
    if required and not query.is_question:
        found = [one for one in found if one.clauses & required == required] or found
    return Ranking(
        found, [clause.weight * rarity(scorer.count(clause), scorer.library_size) for clause in query.clauses]
    )


class _Scorer:
    def __init__(self, index: Index, entries: Sequence[int] | None) -> None:
        self.evidence: list[Evidence] = []
        self._index, self._entries = index, entries
        self.library_size, self._scope_size = index.size(), index.size(entries)
        self._counts: dict[Term, int] = {}
        self._pages: dict[int, float] = {}
        self._complete: set[int] | None = None
        """The pages that have every clause so far, counting words in their entry's title."""
        self._read = 0

    def passages_with(self, term: Term) -> int:
        if term not in self._counts:
            self._counts[term] = self._index.count(term)
        return self._counts[term]

    def count(self, clause: Clause) -> int:
        return sum(map(self.passages_with, clause.terms))

    def shortlist(self, more: int) -> set[int] | None:
        """The pages on which to read a term that `more` passages have; None for all of them."""
        if self._entries is not None or self._read + more <= READ_IN_FULL or len(self._pages) < SHORTLISTED_PAGES:
            return None
        pages = {*heapq.nlargest(SHORTLISTED_PAGES, self._pages, key=self._pages.__getitem__), *(self._complete or ())}
        return pages | set(map(_title_page, pages))

    def add_clause(self, clause: Clause, bit: int) -> None:
        before, shortlist = len(self.evidence), self.shortlist(self.count(clause))
        for term in clause.terms:
            self.add(term, clause.weight, bit, shortlist)
        for label in clause.labels:
            holders = self._index.holders(Term((label.token,)), self._entries)
            self._keep(Evidence(dict.fromkeys(holders, LABEL_SCORE * clause.weight), bit))
        pages = {number >> PAGE_SHIFT for term in self.evidence[before:] for number in term.scores}
        earlier = pages if self._complete is None else self._complete
        self._complete = {
            page for page in pages | earlier if all(page in own or _title_page(page) in own for own in (pages, earlier))
        }

    def add(self, term: Term, weight: float, bit: int, pages: set[int] | None) -> None:
        strengths = self.read(term, pages)
        scale = rarity(self.passages_with(term), self.library_size)
        if self._entries is not None:
            # A company's name is rare in the library, and says nothing within its own report.
            scale = (scale + rarity(len(strengths), self._scope_size)) / 2
        scale *= weight
        self._keep(Evidence({number: scale * strength for number, strength in strengths.items() if strength}, bit))
        if beneath := [number for number, strength in strengths.items() if not strength]:
            self._keep(Evidence(dict.fromkeys(beneath, scale * CONTEXT_STRENGTH), bit, leads=False))

    def _keep(self, evidence: Evidence) -> None:
        self.evidence.append(evidence)
        self._read += len(evidence.scores)
        pages = self._pages
        for number, score in evidence.scores.items():
            pages[number >> PAGE_SHIFT] = pages.get(number >> PAGE_SHIFT, 0) + score

    def read(self, term: Term, pages: set[int] | None = None) -> dict[int, float]:
        if not (holding := self.passages_with(term)):
            return {}
        strengths = self._index.strengths(term, self._entries, pages, holding, self.library_size)
        if term.exact:
            return {number: own or 1.0 for number, own in strengths.items() if own or self._runs_on(term, number)}
        return strengths

    def _runs_on(self, term: Term, number: int) -> bool:
        """Whether a phrase that crosses into the next passage starts in this one."""
        if len(term.words) == 1:
            return False
        passage = self._index.passage(number)
        return any(start < len(passage.body.text) for start, _ in term.spans(Words(passage.body.text + passage.onward)))


def _title_page(page: int) -> int:
    """Page 0 of the same entry, which holds its title."""
    page_bits = ENTRY_SHIFT - PAGE_SHIFT
    return (page >> page_bits) << page_bits
