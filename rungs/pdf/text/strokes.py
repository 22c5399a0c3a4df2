"""Thin strokes that are part of the text: a line through struck-out words, and TeX's drawn underscore."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from rungs.document.marking import CLOSE, STRUCK, SUP, marked
from rungs.pdf.lines.cutting import Cutter
from rungs.pdf.lines.rows import join
from rungs.pdf.page import Line, Page, Word
from rungs.pdf.text.lines import DESCENT
from rungs.reading import Box

_SUPERSCRIPT = re.compile(f"{SUP}[^{CLOSE}]*")
MOST_STROKES = 200
"""A page with more is a drawing or a ruled table."""
THICKEST = 1.6
"""Points. A strike is about a sixteenth of the size."""
SLACK = 0.45
"""Ems by which a strike may miss the end of its words: a space that it takes in, or a comma that it leaves out."""
SHORTEST = 2.5
"""Points. A shorter stroke is a dot."""
UNDERSCORE_LENGTH, UNDERSCORE_THICKNESS = 9, 0.9
"""Points, at the most."""
ON_BASELINE = 0.35
"""Points by which an underscore's foot may miss the baseline."""
STRIKE_HEIGHT_EM = 0.5
"""A strike runs about this far above the foot of its line's box."""
STRIKE_LOW, STRIKE_HIGH = 0.18, 0.42
"""Ems above the baseline between which a strike runs."""


def read_strokes(page: Page, words: Callable[[], list[Word]]) -> None:
    strokes = [box for box in page.drawings if box[3] - box[1] < THICKEST and box[2] - box[0] > SHORTEST]
    if not 0 < len(strokes) <= MOST_STROKES:
        return
    cutter = Cutter(words)
    _mark_struck(page.lines, strokes, cutter)
    if short := [
        box for box in strokes if box[2] - box[0] < UNDERSCORE_LENGTH and box[3] - box[1] < UNDERSCORE_THICKNESS
    ]:
        page.lines = _with_underscores(page.lines, short, cutter)


def _by_height(strokes: list[Box]) -> dict[int, list[Box]]:
    """Each stroke under the whole points nearest to its foot."""
    near: dict[int, list[Box]] = defaultdict(list)
    for box in strokes:
        near[int(box[3])].append(box)
    return {
        height: near.get(height - 1, []) + near.get(height, []) + near.get(height + 1, [])
        for foot in near
        for height in (foot - 1, foot, foot + 1)
    }


def _baseline(line: Line) -> float:
    return line.y1 - DESCENT * line.size


def _mark_struck(lines: list[Line], strokes: list[Box], cutter: Cutter) -> None:
    """A strike starts and ends with its words, where a rule or a diagram's wire runs on."""
    near = _by_height(strokes)
    for line in [line for line in lines if int(line.y1 - STRIKE_HEIGHT_EM * line.size) in near and line.upright]:
        slack, baseline = SLACK * line.size, _baseline(line)
        strikes = [
            (x0, x1)
            for x0, y0, x1, y1 in near[int(line.y1 - STRIKE_HEIGHT_EM * line.size)]
            if line.x0 - slack < x0
            and x1 < line.x1 + slack
            and STRIKE_LOW < (baseline - (y0 + y1) / 2) / line.size < STRIKE_HIGH
        ]
        if strikes := [strike for strike in strikes if not _is_fraction_bar(strike, line, lines)]:
            _strike(line, cutter.cut(line, lambda *_: True), strikes)


def _is_fraction_bar(stroke: tuple[float, float], line: Line, lines: list[Line]) -> bool:
    """A numerator or denominator comes closer to the middle of the line than the next line of a paragraph does."""
    if any(span.size > line.size and stroke[0] < (span.x0 + span.x1) / 2 < stroke[1] for span in line.spans):
        return True  # MuPDF has put a formula on the line of the label beside it.
    middle, reach = line.y1 - STRIKE_HEIGHT_EM * line.size, 0.38 * line.size
    close = [other for other in lines if other.y0 - reach < middle < other.y1 + reach and other is not line]
    return any(other.x0 < stroke[1] - 1 and stroke[0] + 1 < other.x1 for other in close)


def _strike(line: Line, words: list[Line], strikes: list[tuple[float, float]]) -> None:
    is_struck = False
    for x0, x1 in strikes:
        under = [word for word in words if x0 < (word.x0 + word.x1) / 2 < x1]
        text = "".join([word.text for word in under])
        # A superscript's underline runs at the height of a strike.
        is_wording = len(text) > 1 and any(map(str.isalnum, _SUPERSCRIPT.sub("", text))) and STRUCK not in text
        if is_wording and _is_flush(under[0].x0 - x0, x1 - under[-1].x1, text, line.size):
            for word in under:
                word.text = marked("struck", word.text)
            is_struck = True
    if is_struck:
        line.text, line.spans = " ".join([word.text for word in words]), ()


def _is_flush(before: float, after: float, text: str, size: float) -> bool:
    """Given how far a stroke overshoots its words. It crosses every letter, and one end at least is exact."""
    exact = 0.08 * size
    crosses_all = (before > -exact or not text[0].isalnum()) and (after > -exact or not text[-1].isalnum())
    return crosses_all and min(abs(before), abs(after)) < exact and max(abs(before), abs(after)) < SLACK * size


def _with_underscores(lines: list[Line], strokes: list[Box], cutter: Cutter) -> list[Line]:
    """An underscore stands on the baseline, where an underline hangs below it. MuPDF takes it for a space."""
    near = _by_height(strokes)
    joined: list[Line] = []
    for line in lines:
        baseline = _baseline(line)
        if int(baseline) in near and (
            bars := [box for box in near[int(baseline)] if abs(box[3] - baseline) < ON_BASELINE]
        ):
            if any(line.x0 < bar[0] < line.x1 for bar in bars):
                _fill_gaps(line, bars, cutter)
            if joined and abs(_baseline(joined[-1]) - baseline) < ON_BASELINE and _is_bridged(joined[-1], line, bars):
                head = joined.pop()
                text = f"{head.text}_{line.text}"
                line = join(head, line)
                line.text, line.spans = text, ()
        joined.append(line)
    return joined


def _fill_gaps(line: Line, bars: list[Box], cutter: Cutter) -> None:
    words = cutter.cut(line, lambda *_: True)
    gaps = ["_" if _is_bridged(left, right, bars) else " " for left, right in pairwise(words)]
    if "_" in gaps:
        line.text, line.spans = "".join([word.text + gap for word, gap in zip(words, [*gaps, ""], strict=True)]), ()


def _is_bridged(left: Line, right: Line, bars: list[Box]) -> bool:
    reach = 0.2 * right.size
    return any(abs(x0 - left.x1) < reach and abs(right.x0 - x1) < reach for x0, _, x1, _ in bars)
