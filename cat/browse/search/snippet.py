"""Choose the stretch of a passage that best shows why it matched."""

import re

from msgspec import Struct

from cat.browse.plain import Span

CLOSE = 140
"""Matches within this many characters fit in one snippet, with some words on either side."""

_CELL_BORDERS = re.compile(r" *\t\s*")
_ROW_END = re.compile(r"(?<=\t)([^\t\n]*)\n(?=[^\n]*\S\t|\t+\S[^\n]*\t)")
_BETWEEN_ROWS = re.compile(r"\s*\v\s*")
_LEADERS = re.compile(r"(?:\. ?){4,}")


class Snippet(Struct):
    text: str
    marks: list[Span]
    """Where the matched words are in `text`."""
    start: int
    end: int
    """The stretch of the passage that it shows."""


def best_cluster(spans: list[list[Span]], weights: list[float]) -> list[Span]:
    """The first group of nearby matches whose different terms weigh the most. `spans` has a list for each term."""
    matches = sorted((span, term) for term, own in enumerate(spans) for span in own)
    inside = [0] * len(spans)
    best, heaviest, first = slice(0), 0.0, 0
    for last, ((start, _), term) in enumerate(matches):
        inside[term] += 1
        # A term that comes again later in the group adds nothing at its head.
        while start - matches[first][0][0] > CLOSE or inside[matches[first][1]] > 1:
            inside[matches[first][1]] -= 1
            first += 1
        if (weight := sum(one for one, count in zip(weights, inside, strict=True) if count)) > heaviest:
            best, heaviest = slice(first, last + 1), weight
    return [span for span, _ in matches[best]]


def cut(text: str, within: Span, cluster: list[Span], spans: list[Span], width: int) -> Snippet:
    """One line around `cluster`, cut at words; the opening of `within` if the cluster is empty."""
    low, high = within
    text = _ROW_END.sub("\\1\v", text) if "\t" in text else text
    first, last = (cluster[0][0], max(end for _, end in cluster)) if cluster else (low, low)
    start = max(low, first - max(0, width - (last - first)) // 3)
    end = max(last, min(high, start + width))
    if start > low and (space := re.search(r"\s", text[start:first])):
        start += space.end()
    if end < high and (space := re.search(r"\s\S{0,30}\Z", text[last:end])):
        end = last + space.start()
    line, marks, position = "…" if start > low else "", [], start
    for begin, stop in sorted(spans, key=lambda span: (span[0], -span[1])):
        if position <= begin and stop <= end:
            line += one_line(text[position:begin])
            marks.append((len(line), len(line := line + one_line(text[begin:stop]))))
            position = stop
    return Snippet(line + one_line(text[position:end]) + ("…" if end < high else ""), marks, start, end)


def one_line(text: str) -> str:
    """With a bar between cells and two between rows, and without empty cells or the dots that lead to a page number."""
    text = _CELL_BORDERS.sub(" | ", _BETWEEN_ROWS.sub(" ‖ ", text) if "\v" in text else text)
    return re.sub(r"\s+", " ", _LEADERS.sub(" … ", text))
