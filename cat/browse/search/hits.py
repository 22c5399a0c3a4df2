"""Where in a passage a query matched, as a hit with its citation."""

from itertools import groupby
from pathlib import Path

from msgspec import Struct

from cat.browse.places import citation
from cat.browse.plain import Span
from cat.browse.search import snippet
from cat.browse.search.index import Indexed
from cat.browse.search.passages import Kind, Passage
from cat.browse.search.query import Query
from cat.browse.search.ranking import Ranked
from cat.browse.search.words import Words
from cat.entry.identity import SourceState
from cat.entry.locations import Location
from cat.entry.status import Status
from rungs.document.blocks import Doubt

HINT = 0.01
"""The weight, in choosing a snippet, of a pair or a fragment: it only settles a tie."""
IN_TITLE = 0.1
"""Likewise, the share of its weight that a word of the title keeps: it has already led to the document."""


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
    partial: bool
    missing: list[str]
    """The query's words that a partial hit lacks."""
    count: int
    """How often the query's words stand in the passage; where every occurrence is listed, on the line."""
    table_header: str | None
    """The head of the table in whose rows the words stand."""
    doubts: list[Doubt]
    source_state: SourceState
    in_bulk: bool
    """It was confirmed with many others at once."""


class Match:
    """A ranked passage, and where the query's terms stand in it."""

    def __init__(self, query: Query, ranked: Ranked, passage: Passage, holder: Indexed, library: str, status: Status):
        self._query, self._ranked, self._passage, self._holder = query, ranked, passage, holder
        self._library, self._status = library, status
        self._text = passage.body.text + passage.onward
        words, end = Words(self._text), len(passage.body.text)
        groups = [*(clause.terms for clause in query.clauses), *([term] for term in (*query.fragments, *query.pairs))]
        self._spans = [[span for term in terms for span in term.spans(words) if span[0] < end] for terms in groups]
        asked, hints = len(query.clauses), len(query.clauses) + len(query.fragments)
        self._own = sorted({span for spans in self._spans[:asked] for span in spans})
        # A quotation's other forms are marked only in a hit that lacks the quotation itself.
        self._marked = self._own + [span for spans in self._spans[asked:hints] for span in spans if not ranked.whole]

    def best(self, weights: list[float], width: int) -> Hit:
        """`weights` has one for each clause."""
        opening = self._passage.opening
        in_text = [[span for span in spans if span[0] >= opening] for spans in self._spans]
        in_heading = sum(bool(spans) and min(spans)[0] < opening for spans in self._spans)
        # Where the heading says as much as the text does, the hit is the section's opening.
        if in_heading >= sum(map(bool, in_text)):
            return self._hit([], len(self._own), width)
        title = Words(self._holder.title)
        names_work = [any(term.spans(title) for term in clause.terms) for clause in self._query.clauses]
        weights = [weight * (IN_TITLE if names else 1) for weight, names in zip(weights, names_work, strict=True)]
        weights = [*weights, *[HINT] * (len(in_text) - len(weights))]
        cluster = snippet.best_cluster(in_text, weights)
        in_row, weight = self._in_the_best_row(in_text, weights)
        near = sum(one for one, spans in zip(weights, in_text, strict=True) if not set(cluster).isdisjoint(spans))
        if in_row and (weight >= near or self._passage.kind == "row"):
            cluster = snippet.best_cluster(in_row, weights)
        return self._hit(cluster, len(self._own), width)

    def every(self, width: int) -> list[Hit]:
        """A hit for each line on which one of the words stands."""
        lines = [list(spans) for _, spans in groupby(self._own, self._line)]
        return [self._hit(spans[:1], len(spans), width) for spans in lines]

    def _line(self, span: Span) -> tuple[int, int | None]:
        origin = self._passage.body.origin_at(span[0])
        return self._row(span[0]), origin.line if origin else None

    def _in_the_best_row(self, spans: list[list[Span]], weights: list[float]) -> tuple[list[list[Span]], float]:
        """The spans in the row of a table that says the most, with the help of its header, and how much that is."""
        whole_sheet = [(0, len(self._text), "")] if self._passage.kind == "row" else []
        best, heaviest = None, 0.0
        for start, end, head in self._passage.tables or whole_sheet:
            above = {term for term, own in enumerate(spans) if any(start - len(head) <= at < start for at, _ in own)}
            rows: dict[int, set[int]] = {}
            for at, term in sorted((at, term) for term, own in enumerate(spans) for at, _ in own if start <= at < end):
                rows.setdefault(self._row(at), set()).add(term)
            for row, terms in rows.items():
                if terms - above and (weight := sum(weights[term] for term in terms | above)) > heaviest:
                    best, heaviest = row, weight
        return [] if best is None else [[span for span in own if self._row(span[0]) == best] for own in spans], heaviest

    def _row(self, offset: int) -> int:
        return self._text.rfind("\n", 0, offset) + 1

    def _shown(self, at: int) -> Span:
        """What a snippet may show: one row of a dataset, or else the text without its heading."""
        passage, end = self._passage, len(self._passage.body.text)
        if passage.kind == "row":
            return self._row(at), f"{self._text}\n".find("\n", at)
        start = end - len(self._text[passage.opening : end].lstrip())
        return (0 if 0 <= at < passage.opening else start), end

    def _hit(self, cluster: list[Span], count: int, width: int) -> Hit:
        passage, entry, clauses = self._passage, self._holder.entry, self._query.clauses
        at = cluster[0][0] if cluster else 0
        shown = snippet.cut(
            self._text, self._shown(at if cluster or passage.kind == "row" else -1), cluster, self._marked, width
        )
        location = passage.locate(at)
        head = next((head for start, end, head in passage.tables if start <= at < end), None)
        return Hit(
            library=self._library,
            entry=entry.slug,
            title=self._holder.title,
            kind=passage.kind,
            state=passage.state,
            section=passage.section,
            heading=passage.heading,
            location=location,
            citation=citation(self._holder.title, passage.cited_heading, location),
            snippet=shown.text,
            marks=shown.marks,
            path=Path(f"{entry.folder}/sections/{passage.section}.md" if passage.section else entry.folder),
            withheld=self._status.withheld,
            score=self._ranked.score,
            partial=not self._ranked.whole,
            missing=[clause.typed for place, clause in enumerate(clauses) if not self._ranked.clauses >> place & 1],
            count=count,
            table_header=head and snippet.one_line(head.strip("\t")),
            doubts=passage.body.doubts_on(shown.start, shown.end),
            source_state=self._status.source,
            in_bulk=passage.in_bulk,
        )
