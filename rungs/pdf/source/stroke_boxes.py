"""MuPDF pads a line by its width before scaling. Ghostscript draws at ten times the size, so its rules look thick."""

import re
from math import isclose

import pymupdf

from rungs.pdf.source.hidden.suspects import Raw

THIN = 1.5
"""Points. A thinner box is a rule as it stands, and most pages have no other stroke."""
_OPENING = 200
"""Bytes of a page's operators, in which any scale for all of it is set."""
_REDUCTION = re.compile(rb"(?<![\d.])(0?\.[0-4]\d*)\s+0\s+0\s+-?\1\s+[-\d.]+\s+[-\d.]+\s+cm")
_LINE_WIDTH = re.compile(rb"\s(\d+\.?\d*)\s+w\s")


def unpad_lines(source: pymupdf.Page, paths: list[Raw]) -> None:
    """Give each straight line its true box, in place. It is as thick as a width that the page sets; a frame is not."""
    thick = [(path, side) for path in paths if path["stroked"] and path["isrect"] and (side := _shorter(path)) > THIN]
    if not thick or not (reduction := _REDUCTION.search(contents := source.read_contents(), 0, _OPENING)):
        return
    widths = set(map(float, _LINE_WIDTH.findall(contents)))
    for path, side in thick:
        if any(isclose(side, width, abs_tol=0.01) for width in widths):
            x0, y0, x1, y1 = path["bbox"]
            excess = side * (1 - float(reduction[1])) / 2
            path["bbox"] = x0 + excess, y0 + excess, x1 - excess, y1 - excess


def _shorter(path: Raw) -> float:
    x0, y0, x1, y1 = path["bbox"]
    return float(min(x1 - x0, y1 - y0))
