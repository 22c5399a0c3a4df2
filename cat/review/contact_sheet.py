"""Lay out several pictures in one PNG. It runs in a worker, since a document's pictures are untrusted input."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cat.workers.images import encode, flattened

if TYPE_CHECKING:
    from PIL.Image import Image

Size = tuple[int, int]

BACKGROUND = (110, 110, 110)
"""Grey, against which the edges of both white and black pictures show."""
GAP = 6
MOST_ENLARGEMENT = 6
"""An icon that fills the screen is only a blur."""
FULL_HEIGHT_SHARE = 0.9
"""A shorter sheet is padded to the full width, or the terminal would enlarge it to fit."""
MAIN_WIDTH_SHARE = 0.65
"""For the pictures being decided, when those that follow are shown beside them."""


def drawn(paths: Sequence[Path], following: Sequence[Path], size: Size, numbered: bool) -> bytes:
    """A PNG of at most `size`."""
    from PIL import Image

    width, height = size
    main = _grid(paths, (round(width * MAIN_WIDTH_SHARE) if following else width, height), numbered)
    sheet = Image.new("RGB", size, BACKGROUND)
    sheet.paste(main)
    right, bottom = main.size
    if following:
        left = main.width + 4 * GAP
        side = _grid(following, (max(width - left, 1), height), numbered=False, largest=(width // 4, height // 3))
        sheet.paste(side, (left, 0))
        right, bottom = left + side.width, max(bottom, side.height)
    # A picture of a thin line would otherwise be less than one terminal row high.
    sheet = sheet.crop((0, 0, right if bottom > height * FULL_HEIGHT_SHARE else width, max(bottom, height // 4)))
    return encode(sheet, "PNG")


def _grid(paths: Sequence[Path], size: Size, numbered: bool, largest: Size | None = None) -> "Image":
    from PIL import Image, ImageDraw

    pictures = []
    for path in paths:
        pictures.append(flattened(path))
        # Eighty photographs at their full size would pass a worker's memory.
        pictures[-1].thumbnail((round(2 * max(size) / math.sqrt(len(paths))),) * 2)

    def fitted(columns: int) -> list[Size]:
        room = size[0] // columns - 2 * GAP, size[1] // math.ceil(len(pictures) / columns) - 2 * GAP
        room = (min(room[0], largest[0]), min(room[1], largest[1])) if largest else room
        scales = [min(room[0] / one.width, room[1] / one.height, MOST_ENLARGEMENT) for one in pictures]
        return [
            (max(int(one.width * by), 1), max(int(one.height * by), 1))
            for one, by in zip(pictures, scales, strict=True)
        ]

    columns = max(range(len(pictures), 0, -1), key=lambda count: sum(math.sqrt(w * h) for w, h in fitted(count)))
    sizes = fitted(columns)
    cell = max(w for w, _ in sizes) + 2 * GAP, max(h for _, h in sizes) + 2 * GAP
    sheet = Image.new("RGB", (cell[0] * columns, cell[1] * math.ceil(len(pictures) / columns)), BACKGROUND)
    for position, (picture, (width, height)) in enumerate(zip(pictures, sizes, strict=True)):
        left, top = position % columns * cell[0], position // columns * cell[1]
        sheet.paste(picture.resize((width, height)), (left + (cell[0] - width) // 2, top + (cell[1] - height) // 2))
        if numbered:
            pen = ImageDraw.Draw(sheet)
            pen.text((left + 2, top), str(position + 1), "yellow", font_size=16, stroke_width=2, stroke_fill="black")
    return sheet
