"""What one band of text seems to be: a row, a title or a line of prose."""

import re
from itertools import pairwise

from rungs.pdf.tables.bands import Band
from rungs.pdf.tables.wording import caption_kind, has_leader, is_heading, is_marker

_TYPED_FIGURES = re.compile(r"(?: [-$(]?[\d.,]+[%)]?){4}$")
_LOWER_CASE_WORD = re.compile(r" [a-zß-ÿά-ώа-я]")
_GLUE = re.compile(r" [^\W\d]{1,3} |[,.;] ")  # A short word or a comma: every sentence has one, and few headers do.
_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? +([^\W\d])\D{3,70}")


def is_parted(band: Band) -> bool:
    """Whether the band holds things side by side, other than a list's marker and its item, or stretched words."""
    lines = band.lines
    if len(lines) == 1:
        text = lines[0].text
        return "   " in text or (text[-1].isdigit() and (has_leader(text) or bool(_TYPED_FIGURES.search(text))))
    if len(lines) == 2:
        return len(lines[1].text) < 12 or not is_marker(lines[0].text)
    return not _is_justified(band)


def _is_justified(band: Band) -> bool:
    """Word after word at equal gaps. Those part a table's widest cells too, so it must also read as a sentence."""
    lines = band.lines
    if lines[1].text[0].isdigit() or sum([line.text.count(" ") for line in lines]) > len(lines) / 2:
        return False
    gaps = [after.x0 - before.x1 for before, after in pairwise(lines)]
    if max(gaps) > 2 * band.size or max(gaps) - min(gaps) > 0.15 * band.size:
        return False
    text = " ".join([line.text for line in lines])
    return len(text) > 40 and len(_LOWER_CASE_WORD.findall(text)) > 0.6 * text.count(" ") and bool(_GLUE.search(text))


def is_title(band: Band, size: float) -> bool:
    """A heading, or the first line of a caption."""
    lines = band.lines
    if len(lines) > 2:
        return False
    return is_heading(lines[-1], size) or _is_numbered_heading(band) or caption_kind(lines[0].text) is not None


def _is_numbered_heading(band: Band) -> bool:
    first, last = band.lines[0], band.lines[-1]
    if not first.text[0].isdigit() or not (match := _NUMBERED.fullmatch(" ".join([line.text for line in band.lines]))):
        return False
    if first is last:
        return match[1].isupper()
    return match[1].isupper() and " " not in first.text and (last.bold or last.x0 - first.x1 < 1.5 * band.size)


def second_column(bands: list[Band]) -> float | None:
    """Where the second column usually starts."""
    starts = sorted([band.lines[1].x0 for band in bands if len(band.lines) > 1 and is_parted(band)])
    return starts[len(starts) // 2] if starts else None
