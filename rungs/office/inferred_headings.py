"""Headings for a document whose author only made some lines bold or large."""

import re
from collections import Counter

from msgspec import Struct

from rungs.document.blocks import AnyBlock, Figure, Footnote, Heading, ListItem, Paragraph
from rungs.lexicon import CAPTION_WORD
from rungs.office.blocks import Blocks, Look, plain

_LONGEST = 120
"""Characters. A longer bold line is an emphasised sentence."""
_LARGER = 1.15
"""Times the body's size: 13 points over 11 stands out, and 12 does not."""
_USUAL_SIZE = 11
"""Points, where a file states no size for its body."""
_SENTENCE_WORDS = 6
_SHORTEST_BODY = 60
"""Characters under the median heading. With fewer, the bold lines are the labels of a form or a list of names."""
_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)[.)]?\s+(?=\D)")
_NO_HEADING = re.compile(rf"[^\w§(“\"'¿]|.*[,;]$|.*:\s+\S*\d|.*\t.*\t|.*@|{CAPTION_WORD} \d", re.I)
"""A bullet or rule, a greeting, a label with its value, tabbed columns, an address, a caption."""


class _ProminentLine(Struct):
    index: int
    look: Look
    text: str
    number: str | None
    centred: bool

    def rank(self) -> tuple[float, bool, int, bool, bool, bool, bool]:
        """Sorts from the most prominent."""
        look, depth = self.look, (self.number or "").rstrip(".").count(".")
        plain_case = not self.text.isupper() and not depth
        return -look.size, not self.centred, depth, plain_case, not look.bold, look.italic, not look.underlined


class Looks:
    """How each paragraph of a document is set."""

    def __init__(self) -> None:
        self._paragraphs: dict[int, tuple[AnyBlock, Look, bool]] = {}
        self._characters: Counter[Look] = Counter()

    def add(self, block: AnyBlock, runs: list[tuple[Look, str]], centred: bool) -> None:
        for look, text in runs:
            self._characters[look] += len(text)
        if len(block.text) <= _LONGEST and (looks := [look for look, text in runs if any(map(str.isalnum, text))]):
            # A line stands out only as much as its plainest word does.
            self._paragraphs[id(block)] = block, Look(*map(min, zip(*looks, strict=True))), centred

    def with_headings(self, blocks: Blocks) -> Blocks | None:
        """None if the document marks headings of its own, or if its bold lines do not divide it."""
        if any(isinstance(block, Heading) for block in blocks) or not self._characters:
            return None
        body = self._characters.most_common(1)[0][0]
        found = _with_text_beneath(
            [one for at in range(len(blocks)) if (one := self._candidate(blocks, at, body))], blocks
        )
        ranks = Counter(one.rank() for one in found)
        # A look that opens the document and never comes again is its title.
        while len(found) > 2 and ranks[found[0].rank()] == 1 and not found[0].number and found[0].rank() == min(ranks):
            del ranks[found.pop(0).rank()]
        if max(ranks.values(), default=0) < 2 or not _divides(found, blocks):
            return None
        headed = list(blocks)
        above: list[tuple[object, ...]] = []
        for one in found:
            above = [*(rank for rank in above if rank < one.rank()), one.rank()]
            headed[one.index] = Heading(one.text, len(above), one.number)
        return headed

    def _candidate(self, blocks: Blocks, index: int, body: Look) -> _ProminentLine | None:
        if (known := self._paragraphs.get(id(blocks[index]))) is None:
            return None
        block, look, centred = known
        size = body.size or _USUAL_SIZE
        if not (look.size >= _LARGER * size or (look.bold and not body.bold and (look.size or size) >= size)):
            return None
        text, number = block.text, None
        if isinstance(block, ListItem) and block.marker not in ("", "-"):
            number = block.marker
        elif not isinstance(block, Paragraph) or block.quoted:
            return None
        elif typed := _NUMBER.match(text):
            text, number = text[typed.end() :], typed[1]
        words = plain(text)
        is_sentence = words.endswith((".", "!")) and len(words.split()) > _SENTENCE_WORDS
        if is_sentence or _NO_HEADING.match(text) or text.count("\n") > 1 or not any(map(str.isalpha, words)):
            return None
        return _ProminentLine(index, look, text, number, centred)


def _with_text_beneath(found: list[_ProminentLine], blocks: Blocks) -> list[_ProminentLine]:
    """Text or a lesser heading follows a heading. This leaves out the lines of a letterhead or a signature."""
    by_index = {one.index: one for one in found}
    crowded = {one.index for one in found if (lower := by_index.get(one.index + 1)) and lower.rank() == one.rank()}
    crowded |= {index + 1 for index in crowded if not by_index[index + 1].number}
    kept: list[_ProminentLine] = []
    for one in reversed(found):
        lower = by_index.get(one.index + 1)
        heads = one.index + 1 < len(blocks) if lower is None else kept[-1:] == [lower] and one.rank() < lower.rank()
        if one.number or (heads and one.index not in crowded):
            kept.append(one)
    return kept[::-1]


def _divides(found: list[_ProminentLine], blocks: Blocks) -> bool:
    ends = [*(one.index for one in found[1:]), len(blocks)]
    bodies = (blocks[one.index + 1 : end] for one, end in zip(found, ends, strict=True))
    sizes = sorted(sum(len(b.text) for b in body if not isinstance(b, Figure | Footnote)) for body in bodies if body)
    return bool(sizes) and sizes[len(sizes) // 2] >= _SHORTEST_BODY
