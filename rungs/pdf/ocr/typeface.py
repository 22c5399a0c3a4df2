"""What Tesseract does not report of a line, taken from its pixels: how heavy its type is, and its bullet."""

import numpy as np
from PIL import Image

from rungs.pdf.ocr.hocr import SURE, TextLine, Word
from rungs.pdf.ocr.raster import CONTRAST, Ink
from rungs.reading import Box

BULLET_REACH = 2.5
"""Line heights from a bullet to its item; a word processor's indent is about 1.5."""
DARK_GROUND = 0.6
"""Where more of a line's box is dark, its letters are light on dark."""
SMALLEST_BULLET = 0.22
"""Line heights. A full stop is smaller."""
LARGEST_BULLET = 0.6
"""A letter or a check box is larger."""
NARROWEST_BULLET = 0.75
"""Width over height, at least."""
WIDEST_BULLET = 1.33
"""And at most. A dash is wider."""
SOLID = 0.7
"""Of its box, the share that a bullet fills. A disc fills 0.79, and a letter much less."""


def inspect(line: TextLine, image: Image.Image) -> None:
    x0s, y0s, x1s, y1s = zip(*(word.box for word in line.words), strict=True)
    line.stroke = _stroke_width(_ink(image, (min(x0s), min(y0s), max(x1s), max(y1s))))
    if line.upright:
        _restore_bullet(line, image)


def _ink(image: Image.Image, box: Box) -> Ink:
    grey = np.asarray(image.crop(box))
    if not grey.size or np.ptp(grey) < 2 * CONTRAST:
        return np.zeros(grey.shape, np.bool_)
    dark = grey < (int(grey.min()) + int(grey.max())) / 2
    return ~dark if dark.mean() > DARK_GROUND else dark


def _stroke_width(ink: Ink) -> float:
    """Twice the area over the outline, which for strokes is their width."""
    outline = (ink[1:] != ink[:-1]).sum() + (ink[:, 1:] != ink[:, :-1]).sum()
    return round(float(2 * ink.sum() / max(outline, 1)), 2)


def _restore_bullet(line: TextLine, image: Image.Image) -> None:
    """Tesseract takes a solid bullet for a speck, or reads it as a letter such as "e"."""
    first = line.words[0]
    may_be_bullet = len(line.words) > 1 and len(first.text) <= 2
    for item in (line.words[1:], line.words) if may_be_bullet else (line.words,):
        start = item[0].box[0]
        left, right = max(start - BULLET_REACH * line.height, 0), start - 0.15 * line.height
        top = max(line.baseline - 0.75 * line.height, 0)
        if left < right and top < line.baseline:
            dot = _lone_dot(_ink(image, (left, top, right, line.baseline + 0.1 * line.height)), line.height)
            if dot and (item is line.words or first.box[0] >= left):
                line.words = [Word("•", (left + dot[0], top, left + dot[1], line.baseline), SURE), *item]
                return


def _lone_dot(ink: Ink, line_height: float) -> tuple[int, int] | None:
    """Where it starts and ends, if all the ink is one solid mark, as wide as tall and larger than a full stop."""
    ys, xs = np.nonzero(ink)
    if not len(xs):
        return None
    width, height = int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1
    is_round = NARROWEST_BULLET < width / height < WIDEST_BULLET
    is_dot = is_round and SMALLEST_BULLET < height / line_height < LARGEST_BULLET and len(xs) > SOLID * width * height
    return (int(xs.min()), int(xs.max())) if is_dot else None
