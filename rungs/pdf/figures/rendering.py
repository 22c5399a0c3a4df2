"""Parts of a PDF's pages as pictures."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pymupdf

from rungs.document.blocks import Box
from rungs.limits import Limits
from rungs.pdf.source.opening import open_pdf
from rungs.refusal import RefusalError

DPI = 150
LONG_SIDE = 2400
"""Pixels: enough to read the ticks of a chart, while a poster stays a small file."""
MARGIN = 3
"""Points around a crop, for the width of strokes and the rounding of its box."""
BLACK, MARKER_YELLOW = 0x000000, 0xFFEB5A


def displayed_sizes(path: Path) -> list[tuple[float, float]]:
    """Each page's width and height, in points."""
    with open_pdf(path, Limits()) as document:
        return [(round(page.rect.width, 1), round(page.rect.height, 1)) for page in document]


def render_regions(path: Path, regions: Iterable[tuple[int, Box | None]], marks: Sequence[Box] = ()) -> Iterator[bytes]:
    """A PNG of each box on its page, or of the whole page where there is no box. `marks` are highlighted."""
    with open_pdf(path, Limits()) as document:
        for number, box in regions:
            if not 1 <= number <= document.page_count:
                raise RefusalError(f"it has no page {number}; choose one from 1 to {document.page_count}")
            page = document[number - 1]
            clip = page.rect & (pymupdf.Rect(box) + (-MARGIN, -MARGIN, MARGIN, MARGIN)) if box else page.rect  # noqa: RUF005
            clip = page.rect if clip.is_empty else clip
            scale = min(DPI / 72, LONG_SIDE / max(clip.width, clip.height))
            matrix = pymupdf.Matrix(scale, scale)
            picture = page.get_pixmap(matrix=matrix, clip=clip)
            if marks:
                tinted = pymupdf.Pixmap(picture, 0)
                tinted.tint_with(BLACK, MARKER_YELLOW)
                for mark in marks:
                    picture.copy(tinted, (pymupdf.Rect(mark) * matrix).irect)
            yield bytes(picture.tobytes("png"))
