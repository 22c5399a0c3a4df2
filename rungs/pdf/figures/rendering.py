"""Parts of a PDF's pages as pictures."""

from collections.abc import Iterable, Iterator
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


def render_regions(path: Path, regions: Iterable[tuple[int, Box | None]]) -> Iterator[bytes]:
    """A PNG of each box on its page, or of the whole page where there is no box."""
    with open_pdf(path, Limits()) as document:
        for number, box in regions:
            if not 1 <= number <= document.page_count:
                raise RefusalError(f"it has no page {number}; choose one from 1 to {document.page_count}")
            page = document[number - 1]
            clip = page.rect & (pymupdf.Rect(box) + (-MARGIN, -MARGIN, MARGIN, MARGIN)) if box else page.rect  # noqa: RUF005
            clip = page.rect if clip.is_empty else clip
            scale = min(DPI / 72, LONG_SIDE / max(clip.width, clip.height))
            yield bytes(page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=clip).tobytes("png"))
