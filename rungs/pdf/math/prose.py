"""Lines that can be no part of a formula. Most glyphs of a page are theirs, so each is taken whole, as one word."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping

from rungs.pdf.math.tolerances import SAME_BASELINE
from rungs.pdf.math.words import NAMED_OPERATORS, SHORT_WORDS
from rungs.pdf.page import Line, Page
from rungs.pdf.text.fonts import Face
from rungs.pdf.text.lines import DESCENT
from rungs.reading import Box

FEWEST_WORDS = 4
"""A shorter line may be the condition of a case, or stand under a sum."""
CLEAR_EM = 1.0
"""Ems on either side of a line within which other ink may belong to its row. A gutter is wider."""
_PROSE = re.compile(r"[A-Za-z0-9À-ÖØ-öø-ſА-я .,;:!?%&@/'\"‘’“”()\[\]‐–—-]+")
_CODE = re.compile("[ -~]+")
_ITALIC_VARIABLE = re.compile(rf"(?<![^\W\d])(?!(?:{'|'.join(SHORT_WORDS)})\b)[^\W\d]{{1,2}}(?![^\W\d])")
_BOLD_VARIABLE = re.compile(r"(?<![^\W\d])[^\W\d](?![^\W\d])")
_WORD = re.compile("[A-Za-zÀ-ſА-я]{2,}")
_ENDS_AS_PROSE = re.compile(r"[\w.,;:!?)\]’”-]")


class Prose:
    def __init__(self, page: Page, masks: list[Box], faces: Mapping[str, Face]) -> None:
        """`faces` are those of its plain fonts, by name."""
        self._by_baseline: dict[int, list[Line]] = defaultdict(list)
        lines = page.lines
        boxes = [line.box for line in lines] + page.drawings + page.curves + masks
        ink = sorted([((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in boxes])
        for before, line, after in zip([None, *lines], lines, [*lines[1:], None], strict=False):
            if _is_only_words(line, faces) and _is_whole_row(before, line, after):
                left, right = line.x0 - CLEAR_EM * line.size, line.x1 + CLEAR_EM * line.size
                level = ink[bisect_left(ink, (line.y0,)) : bisect_left(ink, (line.y1,))]
                if sum([x0 < right and left < x1 for _, x0, x1 in level]) == 1:
                    self._by_baseline[round(line.y1 - DESCENT * line.size)].append(line)

    def holding(self, x0: float, x1: float, baseline: float) -> Line | None:
        for line in self._by_baseline.get(round(baseline), ()):
            if line.x0 - 1 < x0 <= x1 < line.x1 + 1 and abs(line.y1 - DESCENT * line.size - baseline) < SAME_BASELINE:
                return line
        return None


def _is_only_words(line: Line, faces: Mapping[str, Face]) -> bool:
    """Nothing in it could be a variable, a sign or a script."""
    if line.gapped or not line.upright or line.text.count(" ") < FEWEST_WORDS - 1:
        return False
    for run in line.spans or (line,):
        face = faces.get(run.font)
        if not face or run.size != line.size or not (_CODE if face.mono else _PROSE).fullmatch(run.text):
            return False
        if (face.italic and _ITALIC_VARIABLE.search(run.text)) or (face.bold and _BOLD_VARIABLE.search(run.text)):
            return False
    words = _WORD.findall(line.text)
    return len(words) >= FEWEST_WORDS and NAMED_OPERATORS.isdisjoint(words)


def _is_whole_row(before: Line | None, line: Line, after: Line | None) -> bool:
    """Nothing drawn next to it shares its height, and no formula runs on into it from the line before."""
    if before and not _ENDS_AS_PROSE.match(before.text[-1]):
        return False
    return not any(other and other.y0 < (line.y0 + line.y1) / 2 < other.y1 for other in (before, after))
