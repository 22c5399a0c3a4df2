"""What one band of text seems to be: a row, a title or a line of prose."""

import re
from itertools import pairwise

from rungs.pdf.tables.bands import Band
from rungs.pdf.tables.wording import caption_kind, has_leader, is_heading, is_marker

_TYPED_FIGURES = re.compile(r"(?: [-$(]?[\d.,]+[%)]?){4}$")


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
    if any(line.text[0].isdigit() for line in band.lines) or not any(line.text[0].islower() for line in band.lines):
        return False
    gaps = [after.x0 - before.x1 for before, after in pairwise(band.lines)]
    return max(gaps) < 2 * band.size and max(gaps) - min(gaps) < 0.15 * band.size


def is_title(band: Band, size: float) -> bool:
    """A heading, or the first line of a caption."""
    lines = band.lines
    return len(lines) < 3 and (is_heading(lines[-1], size) or caption_kind(lines[0].text) is not None)


def second_column(bands: list[Band]) -> float | None:
    """Where the second column usually starts."""
    starts = sorted([band.lines[1].x0 for band in bands if len(band.lines) > 1 and is_parted(band)])
    return starts[len(starts) // 2] if starts else None
