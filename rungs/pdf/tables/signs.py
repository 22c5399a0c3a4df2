"""What one band of text seems to be: a row, a title or a line of prose."""

import re
from itertools import pairwise

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, median, most
from rungs.pdf.tables.thresholds import INDENT, LEADING_SLACK, PROSE_WIDTH, SENTENCE, THIN_SPACE, WIDEST_SPACE
from rungs.pdf.tables.wording import caption_kind, has_leader, is_figure, is_heading, is_marker

_TYPED_FIGURES = re.compile(r"(?: [-$(]?[\d.,]+[%)]?){4}$")
_GLUE = re.compile(
    r" [^\W\d]{1,3} |[^\W\d]{2}[,.;](?: |$)"
)  # Every sentence has a short word or a comma, and few headers do.
_SENTENCE_END = re.compile(r"[^\W\d]{2}[.?!:;,]$")
_NUMBERED = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+\.? +([^\W\d])\D{3,70}")


def signs_of_rows(lines: list[Line]) -> int:
    """Roughly how many rows have a cell beside another. Prose has none, even in columns, and nor has a list.

    A cell is drawn straight after its neighbour, or is typed after a run of spaces, or is one of a column of figures.
    """
    beside = [one for one, next_ in pairwise(lines) if next_.y0 < one.y1 and (next_.x0 > one.x1 or next_.x1 < one.x0)]
    rows = {round(line.y1) for line in beside if not is_marker(line.text)}
    if len(rows) <= 2:
        odd = [line for line in lines if line.text[-1] in "0123456789%)" or "   " in line.text]
        rows.update([round(line.y1) for line in odd if "   " in line.text or _is_typed_row(line.text)])
        figures = [round(line.y1) for line in odd if is_figure(line.text) and not is_marker(line.text)]
        rows.update(figures if len(figures) > 2 else ())
    return len(rows)


def _is_typed_row(text: str) -> bool:
    return text[-1].isdigit() and (has_leader(text) or bool(_TYPED_FIGURES.search(text, max(len(text) - SENTENCE, 0))))


def is_parted(band: Band) -> bool:
    """Whether the band holds things side by side, other than a list's marker and its item, or stretched words."""
    lines = band.lines
    if len(lines) == 1:
        text = lines[0].text
        return "   " in text or (text[-1].isdigit() and _is_typed_row(text))
    if len(lines) == 2 and " " in lines[1].text and is_marker(lines[0].text):
        return False
    return lines[1].x0 - lines[0].x1 > INDENT * band.size or lines[-1].text[-1].isdigit() or not _is_justified(band)


def _is_justified(band: Band) -> bool:
    """Gaps only after punctuation, or equal ones between all the words. It must also read as a sentence."""
    if band.lines[-1].x1 - band.lines[0].x0 < PROSE_WIDTH * band.size:
        return False
    pairs = list(pairwise(band.lines))
    if all(after.x0 - before.x1 < WIDEST_SPACE * band.size and after.text[0].islower() for before, after in pairs):
        return True
    if most(after.x0 - before.x1 < THIN_SPACE * band.size for before, after in pairs):
        return True  # Drawn a syllable at a time.
    if any(after.x0 - before.x1 > INDENT * band.size or is_figure(after.text) for before, after in pairs):
        return False
    gaps = [after.x0 - before.x1 for before, after in pairs if not _SENTENCE_END.search(before.text)]
    text = " ".join([line.text for line in band.lines])
    words = text.split()
    if gaps and (len(words) > 2 * len(band.lines) - 2 or max(gaps) - min(gaps) > LEADING_SLACK * band.size):
        return False
    return (
        len(words) > 2
        and most(word.strip(".,;:").isalpha() and word.islower() and len(word) > 1 for word in words[1:])
        and bool(_GLUE.search(text))
    )


def is_title(band: Band, size: float) -> bool:
    """A heading, or the first line of a caption."""
    lines = band.lines
    if len(lines) > 2:
        return False
    return is_heading(lines[-1], size) or _is_numbered_heading(band) or caption_kind(lines[0].text) is not None


def _is_numbered_heading(band: Band) -> bool:
    first, last = band.lines[0], band.lines[-1]
    if "." not in first.text[1:3] or not (match := _NUMBERED.fullmatch(" ".join([line.text for line in band.lines]))):
        return False
    if first is last:
        return match[1].isupper()
    return match[1].isupper() and " " not in first.text and (last.bold or last.x0 - first.x1 < INDENT * band.size)


def second_column(bands: list[Band]) -> float | None:
    """Where the second column usually starts."""
    starts = [band.lines[1].x0 for band in bands if len(band.lines) > 1 and is_parted(band)]
    return median(starts) if starts else None
