"""Black bars and blanks in a scan's own pixels, beneath which its OCR layer may still hold the words."""

import math
import re
from typing import NamedTuple

import pymupdf
from PIL import Image

from rungs.pdf.measures import LEVEL
from rungs.pdf.source.hidden.suspects import SAME_SHADE, Raw, Survey
from rungs.pdf.source.textpage import rough_colours
from rungs.reading import Box

SCALE = 1.5
"""Pixels to a point, at which the stems of white letters still break a dark ground."""
LONGEST_SIDE = 2500
"""Pixels. A larger sheet is drawn smaller."""
BLACK = 60
"""Of 255. A bar is darker than this all along, even with a photocopier's specks in it."""
BAND_EM = 0.55
"""The height of the small letters, which a bar covers even where it leans."""
SHORTEST_EM, SHORTEST = 1.2, 8
"""No letter is solid for so long: in ems, and in points, since a layer may state too small a size."""
BLANK = 250
"""An editor's eraser leaves more than this; the faintest print, less."""
SHORTEST_BLANK_EM = 3
"""A layer's word may lie beside its print by less."""
MOST_ERASED = 0.05
"""Of a page's lines. A layer that misses the print in more may only be out of register."""

_IS_BLACK = bytes(shade < BLACK for shade in range(256))
_IS_BLANK = bytes(shade > BLANK for shade in range(256))


class _Line(NamedTuple):
    block: int
    number: int
    raw: Raw
    middle: Raw
    """The span that gives its size and baseline."""

    def band(self, above: float, below: float, page_width: float) -> Box:
        """With a margin, so that a word shorter than any bar is still seen to lie on one."""
        (x0, _, x1, _), size, baseline = self.raw["bbox"], self.middle["size"], self.middle["origin"][1]
        return max(x0 - size, 0), baseline - above, min(x1 + size, page_width), baseline + below


def find_bars(source: pymupdf.Page, turn: int, blocks: list[Raw], found: Survey) -> None:
    """Add to `found` each stretch of a line of the layer where the page is solid black, or bare."""
    scale = min(SCALE, LONGEST_SIDE / max(found.width, found.height))
    with rough_colours():
        pixmap = source.get_pixmap(matrix=pymupdf.Matrix(scale, scale).prerotate(turn), colorspace=pymupdf.csGRAY)
    # MuPDF would otherwise hold on to every decoded scan.
    pymupdf.TOOLS.store_shrink(100)
    page = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples_mv)
    lines = [
        _Line(block["number"], index, line, spans[len(spans) // 2])
        for block in blocks
        for index, line in enumerate(block.get("lines", ()))
        if line["dir"][0] > LEVEL and (spans := [span for span in line["spans"] if span["alpha"] <= SAME_SHADE])
    ]
    for line in lines:
        size = line.middle["size"]
        band = line.band(BAND_EM * size, 0, found.width)
        for x0, top, x1, bottom in _stretches(page, scale, band, _IS_BLACK, max(SHORTEST_EM * size, SHORTEST)):
            found.add(line.block, line.number, "blacked out", (x0, top - size, x1, bottom + size))
    _find_erasures(page, scale, lines, found)


def _find_erasures(page: Image.Image, scale: float, lines: list[_Line], found: Survey) -> None:
    blanks: list[tuple[_Line, Box]] = []
    for line in lines:
        em = max(line.middle["size"], SHORTEST)
        words = [span["bbox"] for span in line.raw["spans"] if span["text"].strip()]
        for box in _stretches(page, scale, line.band(em, em / 4, found.width), _IS_BLANK, SHORTEST_BLANK_EM * em):
            if any(box[0] < x1 and x0 < box[2] for x0, _, x1, _ in words):
                blanks.append((line, box))
    # A line with no print at all gives no sign that it lies where its words were.
    has_bare_line = any(box[0] < line.raw["bbox"][0] and line.raw["bbox"][2] < box[2] for line, box in blanks)
    found.misses_print = has_bare_line or len(blanks) > max(2, MOST_ERASED * len(lines))
    for line, box in () if found.misses_print else blanks:
        found.add(line.block, line.number, "erased from the scan", box)


def _stretches(page: Image.Image, scale: float, band: Box, is_shade: bytes, shortest: float) -> list[Box]:
    """Where the band is of that shade all the way down."""
    x0, y0, x1, y1 = (round(edge * scale) for edge in band)
    if x0 >= x1 or not 0 <= y0 < y1 <= page.height:
        return []
    columns = page.crop((x0, y0, x1, y1)).reduce((1, y1 - y0)).tobytes().translate(is_shade)
    runs = re.finditer(b"\x01{%d,}" % math.ceil(shortest * scale), columns)
    return [((x0 + run.start()) / scale, band[1], (x0 + run.end()) / scale, band[3]) for run in runs]
