"""Lettering on coloured panels. Tesseract parts ink from paper at one shade for the whole page, and so loses it."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from rungs.pdf.ocr.raster import CONTRAST, PAPER, background

CELLS, WINDOW = 300, 11
"""The ground is the median of a window of 11 cells, of 300 to the page: about 1 cm, which is wider than any stroke."""
EVEN = 12
"""Of 255. A panel's ground varies less than this, and a photograph more."""
FAINTEST = 50
"""Fainter marks are not made black: they are a scanner's noise, or print that shows through."""
LEAST_PANEL = 40
"""Cells with lettering on them: a short word of a headline."""
EVEN_SHARE = 0.6
"""Of the pixels around a letter, those that are plain ground. In a photograph fewer are."""


def as_dark_on_white(image: Image.Image) -> Image.Image | None:
    """Each pixel darkened by as much as it differs from the ground around it. None if no panel has lettering."""
    cell = max(2, round(max(image.size) / CELLS))
    coarse = image.resize((max(image.width // cell, 1), max(image.height // cell, 1)), Image.Resampling.NEAREST)
    ground = coarse.filter(ImageFilter.MedianFilter(WINDOW))
    shades, paper = np.asarray(ground, np.int16), background(coarse)
    tinted = (shades < PAPER) | (abs(shades - paper) > CONTRAST)
    difference = abs(np.asarray(coarse, np.int16) - shades)
    evenness = Image.fromarray(np.uint8(255) * (difference <= EVEN)).filter(ImageFilter.BoxBlur(WINDOW // 2))
    if (tinted & (difference > CONTRAST) & (np.asarray(evenness) > EVEN_SHARE * 255)).sum() < LEAST_PANEL:
        return None
    # At a panel's edge, any shade between its two sides is ground.
    darkest, lightest = (
        np.asarray(ground.filter(extreme(3)).resize(image.size, Image.Resampling.NEAREST), np.int16)
        for extreme in (ImageFilter.MinFilter, ImageFilter.MaxFilter)
    )
    pixels = np.asarray(image, np.int16)
    ink = np.maximum(np.maximum(darkest - pixels, pixels - lightest) - EVEN, 0)
    return Image.fromarray(
        (255 - np.minimum(255 * ink.astype(np.float32) / _strongest(ink, cell), 255)).astype(np.uint8)
    )


def _strongest(ink: NDArray[np.int16], cell: int) -> NDArray[np.uint8]:
    """The heaviest ink near each pixel, so that white on orange comes out as black as white on navy."""
    rows = np.maximum.reduceat(ink, np.arange(0, ink.shape[0], cell), axis=0)
    cells = np.maximum.reduceat(rows, np.arange(0, ink.shape[1], cell), axis=1)
    nearby = Image.fromarray(np.maximum(cells, FAINTEST).astype(np.uint8)).filter(ImageFilter.MaxFilter(5))
    return np.asarray(nearby.resize(ink.shape[::-1], Image.Resampling.BILINEAR))
