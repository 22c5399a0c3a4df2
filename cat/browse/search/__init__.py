"""Ranked full-text search, with a citation for each hit."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from msgspec import Struct

from cat.browse.scope import Scope
from cat.browse.search import evidence
from cat.browse.search.hits import Hit, Match
from cat.browse.search.index import Index, consult
from cat.browse.search.query import Query, parse
from cat.browse.search.ranking import ENTRY_SHIFT, Ranked

__all__ = ["Hit", "Options", "Results", "search"]

MOST_ENTRIES_COUNTED = 30
"""Where withheld entries are left out, counting means asking of each entry whether it is one."""


class Options(Struct):
    limit: int = 10
    every: bool = False
    """List every occurrence in the passages that have every word, in reading order, whatever the limit."""
    rebuild: bool = False
    width: int = 220
    """Of a snippet."""


class Results(Struct):
    query: str
    hits: list[Hit]
    more: bool = False
    partial: bool = False
    """No passage has every word, and these have some."""
    problems: list[str] = []
    """The entries that could not be searched in full."""
    total: int | None = 0
    """How many passages have every word; None if they were not counted."""


class _Answer(Struct):
    hits: list[tuple[int, Hit]]
    """Each with its tier."""
    more: bool
    total: int | None
    problems: list[str]


def search(scope: Scope, text: str, options: Options) -> Results:
    query = parse(text)
    if not query.clauses:
        return Results(text, [])
    ask = partial(_ask, scope, query, options)
    answers = [consult(library, scope.limits, ask, options.rebuild) for library in scope.libraries]
    found = [pair for answer in answers for pair in answer.hits]
    if not options.every:
        found.sort(key=lambda pair: (pair[0], -pair[1].score))
    hits = [hit for _, hit in (found if options.every else found[: options.limit])]
    totals = [answer.total for answer in answers]
    return Results(
        text,
        hits,
        more=len(found) > len(hits) or any(answer.more for answer in answers),
        partial=bool(hits) and all(hit.partial for hit in hits),
        problems=[problem for answer in answers for problem in answer.problems],
        total=None if None in totals else sum(filter(None, totals)),
    )


def _ask(scope: Scope, query: Query, options: Options, index: Index) -> _Answer:
    keys, name = index.keys(scope.entries), index.library.name
    ranking = evidence.ranked(index, query, keys)

    def is_shown(one: Ranked) -> bool:
        return scope.shows(index.library, index.holder(one.number).entry)

    def match(one: Ranked) -> Match:
        holder = index.holder(one.number)
        return Match(query, one, index.current(one.number), holder, name, scope.status(index.library, holder.entry))

    whole = [one for one in ranking.passages if one.whole]
    if options.every:
        whole = sorted(filter(is_shown, whole), key=lambda one: (index.holder(one.number).entry.slug, one.number))
        hits = [(0, hit) for one in whole for hit in match(one).every(options.width)]
        return _Answer(hits, False, len(whole), index.problems(keys))
    best = list(islice(filter(is_shown, ranking.passages), options.limit + 1))
    hits = [(one.tier, match(one).best(ranking.weights, options.width)) for one in best[: options.limit]]
    if scope.with_withheld:
        total: int | None = len(whole)
    else:
        total = sum(map(is_shown, whole)) if _entries_among(whole) <= MOST_ENTRIES_COUNTED else None
    return _Answer(hits, len(best) > options.limit, total, index.problems(keys))


def _entries_among(passages: Sequence[Ranked]) -> int:
    return len({one.number >> ENTRY_SHIFT for one in passages})
