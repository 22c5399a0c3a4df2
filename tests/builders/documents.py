"""Whole small documents, for tests that are about the library rather than the reading."""

import io

from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.builders.pdf import Pdf, prose

IDENTITY = {
    "title": "Harbour Standard",
    "version": "2.0",
    "document_number": "HS-2",
    "date": "2020-01",
    "publisher": "Example Press",
    "url": "https://example.org/hs-2",
    "withheld": "Copies may not be posted on any network.",
}


def report(path, seed=0, title=None, figure=False, stamp=None):
    """Two pages and three bookmarked sections. Another `seed` gives other words."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pdf = Pdf(path)
    if title:
        pdf.canvas.setTitle(title)
    if stamp:
        pdf.canvas.saveState()
        pdf.canvas.rotate(90)
        pdf.canvas.drawString(250, -30, stamp)
        pdf.canvas.restoreState()
    pdf.heading("1 Harbour", level=1).paragraph(prose(4, seed))
    pdf.heading("1.1 Tolls", 13, level=2).paragraph(prose(4, seed + 4))
    pdf.table([["Cargo", "Toll"], ["Salt", "4"], ["Wool", "7"]])
    if figure:
        picture = io.BytesIO()
        Image.new("RGB", (60, 40), "teal").save(picture, "PNG")
        pdf.canvas.drawImage(ImageReader(picture), 72, 100, 240, 160)
    return pdf.page().heading("2 Orchard", level=1).paragraph(prose(4, seed + 8)).save()


def note(path, text="# Notes\n\nThe tide turns at noon.\n\n## Later\n\nIt turns again.\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
