"""Rules drawn as filled rectangles of no thickness. Every viewer shows them, but MuPDF's text pass leaves them out."""

import re

import pymupdf

from rungs.pdf.page import Page
from rungs.reading import Box

_FLAT_RECTANGLE = re.compile(rb" 0(?:\.0*)?(?: [-\d.]+)? re\s+f")


def hairlines(source: pymupdf.Page, page: Page) -> list[Box]:
    """The paths take half as long to read as the text, so the page's own operators are searched first."""
    contents = source.read_contents()
    if b" re" not in contents or not _FLAT_RECTANGLE.search(contents):
        return []
    turned = pymupdf.Matrix(page.turn)
    corner = source.rect * turned
    matrix = source.rotation_matrix * turned * pymupdf.Matrix(1, 0, 0, 1, -corner.x0, -corner.y0)
    filled = [
        item[1] for path in source.get_cdrawings() if path["type"] == "f" for item in path["items"] if item[0] == "re"
    ]
    boxes = [pymupdf.Rect(box).normalize() for box in filled if box[0] == box[2] or box[1] == box[3]]
    ends = [(box.top_left * matrix, box.bottom_right * matrix) for box in boxes]
    return [(min(a.x, b.x), min(a.y, b.y), max(a.x, b.x), max(a.y, b.y)) for a, b in ends]
