"""Cutting a line that runs through several cells. The pieces always hold exactly the line's own words."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate, pairwise
from re import finditer

from msgspec.structs import replace

from rungs.pdf.lines.characters import is_right_to_left
from rungs.pdf.page import Line, Word

Token = tuple[float, float, str]
"""A word's left edge, right edge and text."""


class Cutter:
    def __init__(self, words: Callable[[], list[Word]]) -> None:
        self._read_words = words

    def cut(self, line: Line, parts: Callable[[Token, Token], bool]) -> list[Line]:
        """Cut between each two words that `parts`. Even one piece fits its words, without the spaces around them."""
        order = -1 if is_right_to_left(line.text) else 1
        tokens = self._tokens(line, order)
        groups = [[tokens[0]]]
        for before, after in pairwise(tokens):
            if parts(before, after):
                groups.append([])
            groups[-1].append(after)
        return [
            replace(
                line,
                text=" ".join([token[2] for token in group[::order]]),
                x0=min([token[0] for token in group]),
                x1=max([token[1] for token in group]),
                spans=(),
            )
            for group in groups
        ]

    @cached_property
    def _words(self) -> tuple[list[float], list[Word]]:
        words = sorted(self._read_words(), key=lambda word: word[1] + word[3])
        return [(word[1] + word[3]) / 2 for word in words], words

    def _tokens(self, line: Line, order: int) -> list[Token]:
        middles, words = self._words
        middle, reach = (line.y0 + line.y1) / 2, 0.4 * line.size
        level = words[bisect_left(middles, middle - reach) : bisect_right(middles, middle + reach)]
        boxes = sorted([word for word in level if line.x0 <= (word[0] + word[2]) / 2 <= line.x1])
        texts = line.text.split()[::order]
        if len(boxes) == len(texts):
            return [(box[0], box[2], text) for box, text in zip(boxes, texts, strict=True)]
        # Some scripts' fonts have boxes far taller than their letters, and not centred on them.
        near = words[bisect_left(middles, middle - line.size) : bisect_right(middles, middle + line.size)]
        boxes = sorted(
            [word for word in near if word[1] < middle < word[3] and 2 * line.x0 <= word[0] + word[2] <= 2 * line.x1]
        )
        letters = sum(map(len, texts))
        if boxes and abs(sum([len(box[4]) for box in boxes]) - letters) < len(texts):
            return _by_letters(texts, boxes, letters)
        return _evenly_spaced(line, order)


def _by_letters(texts: list[str], boxes: list[Word], letters: int) -> list[Token]:
    """Where the page breaks the same letters into other words, each letter still has its place."""
    places = [
        (x0 + (x1 - x0) * index / len(text), x0 + (x1 - x0) * (index + 1) / len(text))
        for x0, _, x1, _, text in boxes
        for index in range(len(text))
    ]
    ends = list(accumulate(map(len, texts), initial=0))
    return [
        (places[start * len(places) // letters][0], places[(end * len(places) - 1) // letters][1], text)
        for (start, end), text in zip(pairwise(ends), texts, strict=True)
    ]


def _evenly_spaced(line: Line, order: int) -> list[Token]:
    """Where the page's words do not match the line's, as under overprinting, place each by its share of the text."""
    step = (line.x1 - line.x0) / len(line.text)
    words = finditer(r"\S+", line.text[::order])
    return [(line.x0 + word.start() * step, line.x0 + word.end() * step, word[0][::order]) for word in words]
