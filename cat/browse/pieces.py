"""Cut a text into pieces under a size limit, at the strongest break that fits."""

import re
from collections.abc import Iterator

# Paragraphs, lines, sentences, clauses, words.
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*\n", r"\n", r"[.?!]\s|[。？！]", r"[;:,]\s|[；：，、]", r"\s")]
_VISIBLE = re.compile(r"\S")


def pieces(text: str, limit: int, position: int = 0) -> Iterator[tuple[int, int]]:
    """The start and end of each piece from `position` on. Only white space falls between them."""
    length = len(text)
    while length and text[length - 1].isspace():
        length -= 1
    while first := _VISIBLE.search(text, position):
        # Indentation means something in code and lists.
        line_start = text.rfind("\n", position, first.start()) + 1 or (first.start() if position else 0)
        start = line_start if first.start() - line_start < limit // 4 else first.start()
        position = length if length - start <= limit else _cut(text, start, limit)
        yield start, start + len(text[start:position].rstrip())


def _cut(text: str, start: int, limit: int) -> int:
    """A break in the first quarter would leave a scrap, so a weaker one further on is better."""
    for pattern in _BREAKS:
        if found := list(pattern.finditer(text, start + limit // 4, start + limit)):
            return found[-1].start() + len(found[-1][0].rstrip())
    return start + limit
