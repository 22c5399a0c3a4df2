"""Ranked full-text search, with a citation for each hit."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path

from msgspec import Struct

from cat.browse.places import Places, citation
from cat.browse.search import snippet
from cat.browse.search.index import Index, Match, consult
from cat.browse.search.passages import Kind, Passage
from cat.browse.search.query import Query, parse
from cat.browse.texts import own_heading
from cat.entry.entry import Entry, SectionInfo
from cat.entry.library import Library
from cat.entry.locations import TITLE_OFFSET, Location
from cat.entry.withheld import Withheld


class Hit(Struct):
    library: str
    entry: str
    title: str
    kind: Kind
    state: str | None
    section: str | None
    heading: str | None
    location: Location | None
    citation: str
    snippet: str
    marks: list[tuple[int, int]]
    """Where the matched words are in the snippet."""
    path: Path
    """The section's file, else the entry's folder."""
    withheld: bool
    score: float


class Results(Struct):
    query: str
    hits: list[Hit]
    more: bool = False
    partial: bool = False
    """No passage has every word, and these have some."""
    problems: list[str] = []
    """The entries that could not be searched in full."""


def search(
    libraries: Sequence[Library], text: str, limit: int = 10, entries: Sequence[Entry] = (), rebuild: bool = False
) -> Results:
    """The best `limit` hits, in `entries` alone if any are given. `rebuild` reads every entry again first."""
    query = parse(text)
    if not query.wanted:
        return Results(text, [])
    searches = [_Search(library, query, entries) for library in libraries]
    answers = [consult(one.library, partial(one.run, limit + 1), rebuild) for one in searches]
    whole = [answer for answer in answers if not answer.partial and answer.hits]
    hits = [hit for answer in whole or answers for hit in answer.hits]
    hits.sort(key=lambda hit: (-hit.score, hit.entry, hit.section or ""))
    problems = [problem for answer in answers for problem in answer.problems]
    return Results(text, hits[:limit], len(hits) > limit, bool(hits) and not whole, problems)


class _Answer(Struct):
    hits: list[Hit]
    partial: bool
    problems: list[str]


class _Search:
    """One query in one library."""

    def __init__(self, library: Library, query: Query, entries: Sequence[Entry]) -> None:
        self.library, self.query, self.withheld = library, query, Withheld(library)
        own = [entry.path for entry in entries if entry.path.is_relative_to(library.path)]
        self.folders = [str(path.relative_to(library.path)) for path in own] if entries else None
        self.places = cache(lambda folder: Places(Entry(library.path / folder)))

    def run(self, limit: int, index: Index) -> _Answer:
        matches, only_some = self._matches(index, limit)
        if edited := {match.folder for match in matches if not self._still_stands(match)}:
            index.reread(edited)
            self.places.cache_clear()
            matches, only_some = self._matches(index, limit)
        terms = [*(self.query.fragments if only_some else self.query.terms), *self.query.in_order]
        problems = [f"{self.library.name}/{folder}: {problem}" for folder, problem in index.problems()]
        return _Answer([self._hit(index, match, terms) for match in matches], only_some, problems)

    def _matches(self, index: Index, limit: int) -> tuple[list[Match], bool]:
        def best(matches: Iterator[Match]) -> list[Match]:
            return list(islice(_one_for_each_section(matches), limit))

        whole = best(filter(self._has_quotations, index.matches(self.query.every_word(), self.folders)))
        return whole or best(index.matches(self.query.some_words(), self.folders)), not whole

    def _has_quotations(self, match: Match) -> bool:
        return self.query.is_quoted_by(match.title, match.passage.heading, match.passage.text)

    def _spans(self, index: Index, match: Match, column: str, terms: list[str]) -> list[list[snippet.Span]]:
        """A quotation's other forms are marked only in a hit that lacks the quotation itself."""
        spans, text = index.spans(match, column, terms), getattr(match.passage, column)
        if not self._has_quotations(match):
            return spans
        return [
            [(start, end) for start, end in own if self.query.is_in(term, text[start:end])]
            for term, own in zip(terms, spans, strict=True)
        ]

    def _still_stands(self, match: Match) -> bool:
        """A file that was edited in place changes no stamp, and must not be quoted as it was."""
        passage, places = match.passage, self.places(match.folder)
        if passage.kind != "section":
            return True
        section = places.sections.get(passage.section or "")
        return section is not None and (places.entry.text(section) or "").startswith(passage.text, passage.start)

    def _hit(self, index: Index, match: Match, terms: list[str]) -> Hit:
        passage, places = match.passage, self.places(match.folder)
        spans = self._spans(index, match, "text", terms)
        cluster = snippet.best_cluster(spans, len(self.query.in_order))
        # Where the heading says as much as the text does, the hit is the section's opening.
        if passage.heading and sum(map(bool, self._spans(index, match, "heading", terms))) >= sum(map(bool, spans)):
            cluster = []
        section = places.sections.get(passage.section or "")
        location = _locate(places, passage, section, passage.start + cluster[0][0] if cluster else TITLE_OFFSET)
        heading = section.heading if section else passage.heading if passage.kind == "headers" else None
        shown = snippet.cut(passage.text, cluster, spans)
        return Hit(
            library=self.library.name,
            entry=places.entry.slug,
            title=match.title,
            kind=passage.kind,
            state=passage.state,
            section=passage.section,
            heading=heading,
            location=location,
            citation=citation(match.title, own_heading(section) if section else heading, location),
            snippet=shown.text,
            marks=shown.marks,
            path=places.entry.path / section.path if section else places.entry.path,
            withheld=self.withheld.covers(places.entry),
            score=match.score,
        )


def _locate(places: Places, passage: Passage, section: SectionInfo | None, offset: int) -> Location | None:
    if section is None:
        return None if passage.page is None else places.page(passage.page)
    if passage.kind == "summary":
        return places.whole(section)
    return places.locator.locate(section, places.entry.text(section) or "", offset)


def _one_for_each_section(matches: Iterator[Match]) -> Iterator[Match]:
    seen = set()
    for match in matches:
        key = (match.folder, match.passage.section) if match.passage.kind == "section" else match.id
        if key not in seen:
            seen.add(key)
            yield match
