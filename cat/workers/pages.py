"""The task of drawing a PDF's page. Handing it to a worker does not load MuPDF in the command's own process."""

from pathlib import Path


def render_page(source: Path, page: int) -> bytes:
    from rungs.pdf import figures

    return figures.render_page(source, page)
