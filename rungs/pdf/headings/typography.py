"""What the running text of a document looks like, against which headings stand out."""

from collections import Counter
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from rungs.pdf.headings.numbering import HAN_START
from rungs.pdf.measures import DOUBLE_PITCH_EM, TIGHTEST_PITCH_EM
from rungs.pdf.page import Line, Page, Span

SAMPLED_PAGES = 60
PROSE_LENGTH = 45
"""Characters. Shorter lines are as often cells, labels or code as prose."""
SIZE_TOLERANCE = 0.025
"""The share by which sizes may differ and be one style: rounding, but not half a point."""
OCR_SIZE_TOLERANCE = 0.12
"""OCR measures a line's size from its letters, so one style comes out in many sizes."""
HAN_PROSE_LENGTH = 20
"""The same as PROSE_LENGTH for Chinese, Japanese and Korean, whose characters say more."""
WRAPPED_EM = 15
"""A line this wide that ends no sentence has wrapped, so the step after it is the leading."""


class Style(NamedTuple):
    size: float
    bold: bool
    italic: bool
    font: str
    color: int


class Typography:
    def __init__(self, pages: list[Page]) -> None:
        self.from_ocr = 2 * sum(page.ocr_reason is not None for page in pages) > len(pages)
        self.tolerance = OCR_SIZE_TOLERANCE if self.from_ocr else SIZE_TOLERANCE
        self._sizes: dict[float, float] = {}
        self._distinct_sizes: list[float] = []
        sample = pages[:: len(pages) // SAMPLED_PAGES + 1]
        self._characters = self._count_styles(sample)
        self._total = self._characters.total() or 1
        self.body = max(self._characters, key=self._characters.__getitem__, default=Style(10.0, False, False, "", 0))
        self.leading = self._leading(sample)
        """From one line of a paragraph to the next, as a multiple of the size."""

    def style(self, text: Line | Span) -> Style:
        return Style(self.size(text.size), text.bold, text.italic, text.font, text.color)

    def size(self, measured: float) -> float:
        """One value for sizes that the eye takes as the same."""
        if measured not in self._sizes:
            nearest = min(self._distinct_sizes, key=lambda size: abs(size - measured), default=None)
            if nearest is None or abs(nearest - measured) > self.tolerance * nearest:
                nearest = max(measured, 1.0)
                self._distinct_sizes.append(nearest)
            self._sizes[measured] = nearest
        return self._sizes[measured]

    def share(self, style: Style) -> float:
        """How much of the document's prose is set in `style`."""
        return self._characters[style] / self._total

    def _count_styles(self, pages: list[Page]) -> Counter[Style]:
        measured: dict[tuple[float, bool, bool, str, int], float] = {}
        for page in pages:
            for line in page.lines:
                key = (line.size, line.bold, line.italic, line.font, line.color)
                length = len(line.text)
                is_prose = not line.mono and (
                    length >= PROSE_LENGTH or (length > HAN_PROSE_LENGTH and line.text[9] > HAN_START)
                )
                measured[key] = measured.get(key, 0) + (length if is_prose else length / 8)
        styles: Counter[Style] = Counter()
        # The commonest size of each cluster comes first, and so names it.
        for key, count in sorted(measured.items(), key=lambda item: -item[1]):
            styles[Style(self.size(key[0]), *key[1:])] += round(count)
        return styles

    def _leading(self, pages: list[Page]) -> float:
        size = self.body.size
        steps = [
            step
            for page in pages[:: len(pages) // 12 + 1]
            for line, following in pairwise(page.lines)
            if self.size(line.size) == size
            and TIGHTEST_PITCH_EM < (step := (following.y1 - line.y1) / size) < DOUBLE_PITCH_EM
            if line.x1 - line.x0 > WRAPPED_EM * size and line.text[-1] not in ".:。"
        ]
        return median(steps) if steps else 1.2
