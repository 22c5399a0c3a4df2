"""Choose the stretch of a passage that best shows why it matched."""

import re
from collections import Counter

from msgspec import Struct

WIDTH = 220
CLOSE = 140
"""Matches within this many characters fit in one snippet, with some words on either side."""

_CELL_BORDERS = re.compile(r"\|(?:\s*(?::?-{3,}:?\s*)?\|)+")
_LEADERS = re.compile(r"(?:\. ?){4,}")

Span = tuple[int, int]


class Snippet(Struct):
    text: str
    marks: list[Span]
    """Where the matched words are in `text`."""


def best_cluster(spans: list[list[Span]], phrases: int) -> list[Span]:
    """The first group of nearby matches that has the most different terms.

    `spans` has a list for each term. The last `phrases` are runs of the others, and only settle a tie.
    """
    matches = sorted((span, term) for term, own in enumerate(spans) for span in own)
    inside: Counter[int] = Counter()
    best, best_terms, first = slice(0), (0, 0), 0
    for last, ((start, _), term) in enumerate(matches):
        inside[term] += 1
        # A term that comes again later in the group adds nothing at its head.
        while start - matches[first][0][0] > CLOSE or inside[matches[first][1]] > 1:
            inside[matches[first][1]] -= 1
            first += 1
        present = +inside
        if (terms := (sum(one < len(spans) - phrases for one in present), len(present))) > best_terms:
            best, best_terms = slice(first, last + 1), terms
    return [span for span, _ in matches[best]]


def cut(text: str, cluster: list[Span], spans: list[list[Span]]) -> Snippet:
    """One line around `cluster`, cut at words; the text's opening if the cluster is empty."""
    first, last = (cluster[0][0], max(end for _, end in cluster)) if cluster else (0, 0)
    start = max(0, first - max(0, WIDTH - (last - first)) // 3)
    end = min(len(text), max(last, start + WIDTH))
    if start and (space := re.search(r"\s", text[start:first])):
        start += space.end()
    if end < len(text) and (space := re.search(r"\s\S{0,30}\Z", text[last:end])):
        end = last + space.start()
    line, marks, position = "…" if start else "", [], start
    for begin, stop in sorted((span for own in spans for span in own), key=lambda span: (span[0], -span[1])):
        if position <= begin and stop <= end:
            line += _without_layout(text[position:begin])
            marks.append((len(line), len(line := line + _without_layout(text[begin:stop]))))
            position = stop
    return Snippet(line + _without_layout(text[position:end]) + ("…" if end < len(text) else ""), marks)


def _without_layout(text: str) -> str:
    """Without a table's rule and empty cells, or the dots that lead to a page number."""
    return re.sub(r"\s+", " ", _LEADERS.sub(" … ", _CELL_BORDERS.sub("|", text)))
