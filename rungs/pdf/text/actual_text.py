"""Words that are drawn as a picture, as Word draws text with effects. The file gives them as its ActualText."""

import pymupdf

from rungs.document.boxes import gap
from rungs.document.characters import one_line
from rungs.pdf.lines.rows import share_row
from rungs.pdf.page import Line, Page
from rungs.pdf.text.lines import Raw

FONT = "picture of text"
TALLEST_LINE = 60.0
"""Points. The replacement text of a taller picture describes it, and is no line of the page."""
SIZE_SHARE = 0.9
"""Of the picture's height, which takes in ascenders and descenders."""


def read_pictures_of_text(page: Page, blocks: list[Raw], text: pymupdf.TextPage) -> None:
    """MuPDF gives such words no width, so its "dict" has an empty block where each stands."""
    empty = {block["number"] for block in blocks if block["type"] == 0 and not block["lines"]}
    found: list[Line] = []
    for x0, y0, x1, y1, words, number, _ in text.extractBLOCKS() if empty else ():
        shown = [one for one in page.placed if gap(one.box, (x0, y0, x1, y1)) <= 0 and abs(one.box[0] - x0) < 1]
        picture = min(shown, key=lambda one: abs(one.box[3] - y1), default=None)
        if number in empty and picture and (height := picture.box[3] - picture.box[1]) < TALLEST_LINE:
            line = Line(words.rstrip("\n"), *picture.box, round(SIZE_SHARE * height), FONT, True, block=number)
            # Each run is a picture of its own, and a run may end within a word.
            if found and share_row(found[-1], line) and abs(line.x0 - found[-1].x1) < line.size:
                found[-1].text, found[-1].x1 = found[-1].text + line.text, line.x1
            else:
                found.append(line)
            page.placed.remove(picture)
            page.pictures.remove(picture.box)
    for line in found:
        if words := one_line(line.text):
            line.text = words
            page.lines.insert(sum([other.block < line.block for other in page.lines]), line)
