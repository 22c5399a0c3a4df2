"""Recognised words as the lines, sizes and rules that a born-digital page would have given."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from rungs.pdf.ocr.hocr import TextLine, Word
from rungs.pdf.ocr.need import OCR_FONT
from rungs.pdf.page import Line
from rungs.pdf.page import Word as PageWord
from rungs.reading import Box

FIRST_BLOCK = 100_000
"""Clear of the blocks of any embedded text on the same page."""
HEIGHT_OF_TYPE = 0.92
"""Ascender to descender, as a share of the font size, in the common text faces."""
ASCENT, DESCENT = 0.85, 0.25
CELL_GAP = 1.3
"""A gap of this many font sizes parts table cells, or a running head from its page number."""
RULE_GAP = 0.5
BOLD_STROKE = 1.25
SAME_SIZE = 0.09
HEIGHT_ERROR = 0.15
"""The share by which a short line's height may be mismeasured. One further from its paragraph's is another size."""
UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")


def lay_out(recognised: list[TextLine], scale: float) -> tuple[list[Line], list[PageWord]]:
    """Lines and their words, in points."""
    heights = _heights(recognised)
    weights = [line.stroke / height for line, height in zip(recognised, heights, strict=True)]
    usual = median([weight for line, weight in zip(recognised, weights, strict=True) for _ in line.words] or [0])
    lines, words = [], []
    for source, height, weight in zip(recognised, heights, weights, strict=True):
        size = height / HEIGHT_OF_TYPE
        for run in _runs(source.words, size):
            boxes = [in_points(_box_on_line(word, source, size), scale) for word in run]
            words += [(*box, word.text) for box, word in zip(boxes, run, strict=True)]
            x0s, y0s, x1s, y1s = zip(*boxes, strict=True)
            line = Line(_joined(run), min(x0s), min(y0s), max(x1s), max(y1s), round(size / scale, 1), OCR_FONT)
            line.bold = weight > BOLD_STROKE * usual
            line.block, line.upright = FIRST_BLOCK + source.paragraph, source.upright
            lines.append(line)
    return lines, words


def settle_sizes(lines: list[Line]) -> None:
    """Give text of one size one measurement across the document, so that styles can be told apart by it."""
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.size] += len(line.text)
    settled: dict[float, float] = {}
    for common, _ in characters.most_common():
        if common not in settled:
            settled = {size: common for size in characters if abs(size - common) <= SAME_SIZE * common} | settled
    for line in lines:
        line.size = settled[line.size]


def in_points(box: Box, scale: float) -> Box:
    x0, y0, x1, y1 = (round(edge / scale, 2) for edge in box)
    return x0, y0, x1, y1


def _heights(lines: list[TextLine]) -> list[float]:
    """A short line is measured badly, so it takes its paragraph's height unless it is far from it."""
    paragraphs: dict[int, list[float]] = {}
    for line in lines:
        paragraphs.setdefault(line.paragraph, []).extend([line.height] * len(line.words))
    usual = {number: median(heights) for number, heights in paragraphs.items()}
    return [
        max(
            usual[line.paragraph]
            if abs(line.height - usual[line.paragraph]) < HEIGHT_ERROR * line.height
            else line.height,
            1,
        )
        for line in lines
    ]


def _box_on_line(word: Word, line: TextLine, size: float) -> Box:
    if not line.upright:
        return word.box
    return word.box[0], line.baseline - ASCENT * size, word.box[2], line.baseline + DESCENT * size


def _runs(words: list[Word], size: float) -> list[list[Word]]:
    """Parted at wide gaps, and at a table's upright rules, which Tesseract reads as bars with room around them."""
    gaps = [0, *(max(b.box[0] - a.box[2], a.box[0] - b.box[2]) / size for a, b in pairwise(words)), 0]
    runs: list[list[Word]] = [[]]
    for word, (before, after) in zip(words, pairwise(gaps), strict=True):
        is_rule = word.text == "|" and max(before, after) > RULE_GAP
        if is_rule or before > CELL_GAP:
            runs.append([])
        if not is_rule:
            runs[-1].append(word)
    return [run for run in runs if run]


def _joined(words: list[Word]) -> str:
    text = words[0].text
    for word in words[1:]:
        text += word.text if UNSPACED.match(text[-1] + word.text[0]) else f" {word.text}"
    return text
