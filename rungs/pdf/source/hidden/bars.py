"""Black bars in a scan's own pixels, beneath which its OCR layer may still hold the words."""

import re

import pymupdf
from PIL import Image

from rungs.pdf.measures import LEVEL
from rungs.pdf.source.hidden.suspects import SAME_SHADE, Raw, Survey
from rungs.pdf.source.textpage import rough_colours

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

_IS_BLACK = bytes(shade < BLACK for shade in range(256))
_RUN = re.compile(b"\x01+")


def find_bars(source: pymupdf.Page, turn: int, blocks: list[Raw], found: Survey) -> None:
    """Add to `found` each stretch of a line of the layer where the page is solid black."""
    scale = min(SCALE, LONGEST_SIDE / max(found.width, found.height))
    with rough_colours():
        pixmap = source.get_pixmap(matrix=pymupdf.Matrix(scale, scale).prerotate(turn), colorspace=pymupdf.csGRAY)
    # MuPDF would otherwise hold on to every decoded scan.
    pymupdf.TOOLS.store_shrink(100)
    page = Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples_mv)
    for block in blocks:
        for index, line in enumerate(block.get("lines", ())):
            spans = [span for span in line["spans"] if span["alpha"] <= SAME_SHADE]
            if not spans or line["dir"][0] <= LEVEL:
                continue
            middle = spans[len(spans) // 2]
            size, baseline = middle["size"], middle["origin"][1]
            # With a margin, so that a word shorter than any bar is still seen to lie on one.
            left, right = max(line["bbox"][0] - size, 0), min(line["bbox"][2] + size, found.width)
            top = baseline - BAND_EM * size
            x0, y0, x1, y1 = (round(edge * scale) for edge in (left, top, right, baseline))
            if x0 >= x1 or not 0 <= y0 < y1 <= page.height:
                continue
            columns = page.crop((x0, y0, x1, y1)).reduce((1, y1 - y0)).tobytes().translate(_IS_BLACK)
            for run in _RUN.finditer(columns):
                if len(run[0]) >= max(SHORTEST_EM * size, SHORTEST) * scale:
                    box = (x0 + run.start()) / scale, top - size, (x0 + run.end()) / scale, baseline + size
                    found.add(block["number"], index, "blacked out", box)
