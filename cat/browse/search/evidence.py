"""Gather from the index what each of a query's terms says for each passage, and rank by it."""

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
"""Passages. Once the rarer terms have found so many, the common ones only score the pages that are in the running."""
IN_THE_RUNNING = 100


class Ranking(Struct):
    passages: list[Ranked]
    weights: list[float]
    """How much each of the query's clauses tells."""


def ranked(index: Index, query: Query, entries: Sequence[int] | None) -> Ranking:
    """Best first. Where some passages have the quotations, only a question is also answered by others."""
    gathered = _Gathered(index, entries)
    bits = [(1 << place, clause) for place, clause in enumerate(query.clauses)]
    for bit, clause in sorted(bits, key=lambda pair: (not pair[1].required, gathered.count(pair[1]))):
        gathered.add_clause(clause, bit)
    for term, weight in query.fragments.items():
        gathered.add(term, weight, 0, gathered.running(gathered.holding(term)))
    running = gathered.running(READ_IN_FULL)
    for term, weight in query.pairs.items():
        gathered.add(term, weight, 0, running)
    unwanted = {number for term in query.unwanted for number, strength in gathered.read(term).items() if strength}
    required = sum(bit for bit, clause in bits if clause.required)
    found = rank(gathered.evidence, (1 << len(bits)) - 1, required, unwanted)
    if required and not query.is_question:
        found = [one for one in found if one.clauses & required == required] or found
    return Ranking(
        found, [clause.weight * rarity(gathered.count(clause), gathered.everywhere) for clause in query.clauses]
    )


class _Gathered:
    def __init__(self, index: Index, entries: Sequence[int] | None) -> None:
        self.evidence: list[Evidence] = []
        self._index, self._entries = index, entries
        self.everywhere, self._here = index.size(), index.size(entries)
        self._counts: dict[Term, int] = {}
        self._pages: dict[int, float] = {}
        self._complete: set[int] | None = None
        """The pages that have every clause so far, with the help of their titles."""
        self._read = 0

    def holding(self, term: Term) -> int:
        if term not in self._counts:
            self._counts[term] = self._index.count(term)
        return self._counts[term]

    def count(self, clause: Clause) -> int:
        return sum(map(self.holding, clause.terms))

    def running(self, more: int) -> set[int] | None:
        """The pages on which to read a term that `more` passages have; None for all of them."""
        if self._entries is not None or self._read + more <= READ_IN_FULL or len(self._pages) < IN_THE_RUNNING:
            return None
        pages = {*heapq.nlargest(IN_THE_RUNNING, self._pages, key=self._pages.__getitem__), *(self._complete or ())}
        return pages | set(map(_title_page, pages))

    def add_clause(self, clause: Clause, bit: int) -> None:
        before, running = len(self.evidence), self.running(self.count(clause))
        for term in clause.terms:
            self.add(term, clause.weight, bit, running)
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
        scale = rarity(self.holding(term), self.everywhere)
        if self._entries is not None:
            # A company's name is rare in the library, and says nothing within its own report.
            scale = (scale + rarity(len(strengths), self._here)) / 2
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
        if not (holding := self.holding(term)):
            return {}
        strengths = self._index.strengths(term, self._entries, pages, holding, self.everywhere)
        if term.exact:
            return {number: own or 1.0 for number, own in strengths.items() if own or self._runs_on(term, number)}
        return strengths

    def _runs_on(self, term: Term, number: int) -> bool:
        """Whether a quotation in a passage's seam starts in the passage itself."""
        if len(term.words) == 1:
            return False
        passage = self._index.passage(number)
        return any(start < len(passage.body.text) for start, _ in term.spans(Words(passage.body.text + passage.onward)))


def _title_page(page: int) -> int:
    return page >> ENTRY_SHIFT - PAGE_SHIFT << ENTRY_SHIFT - PAGE_SHIFT
