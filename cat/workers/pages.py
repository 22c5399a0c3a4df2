"""The task of drawing a PDF's page. Handing it to a worker does not load MuPDF in the command's own process."""

from collections.abc import Sequence
from pathlib import Path

from rungs.document.blocks import Box


def render_page(source: Path, page: int, box: Box | None = None, marks: Sequence[Box] = ()) -> bytes:
    from rungs.pdf.figures.rendering import render_regions

    (png,) = render_regions(source, [(page, box)], marks)
    return png


def render_pages(source: Path, regions: Sequence[tuple[int, Box | None]]) -> list[bytes]:
    from rungs.pdf.figures.rendering import render_regions

    return list(render_regions(source, regions))


def scanned_pages(source: Path, regions: Sequence[tuple[int, Box | None]]) -> list[bytes]:
    """The whole pages of an image file."""
    from cat.workers.images import as_png

    return [as_png(source, page) for page, _ in regions]


def page_sizes(source: Path) -> list[tuple[float, float]]:
    from rungs.pdf.figures.rendering import displayed_sizes

    return displayed_sizes(source)
