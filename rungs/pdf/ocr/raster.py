"""What a page's pixels say before any OCR: whether there is ink, which way its lines run and how far they lean."""

import math

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from PIL import Image

DPI = 300
MOST_ENLARGED, MOST_PIXELS = 12_000_000, 64_000_000
"""A page is enlarged to a little over A4 at 300 dpi, and kept as scanned up to about A1, where Tesseract nears 1 GB."""
LONGEST_SIDE = 30_000
"""Tesseract holds coordinates in 16 bits."""
GLANCE_SIDE = 1000
CONTRAST = 40
SPECKS = 20
STRIP = 120
"""Pixels across: narrow enough that two columns of text seldom share one."""
LEAST_SKEW, MOST_SKEW = 0.3, 15
LEANS_APART = 0.8
PAGE_OF_LINES = 10
LINE_STROKES = 35
"""About as many as five words have."""
TURNS = {90: Image.Transpose.ROTATE_270, 180: Image.Transpose.ROTATE_180, 270: Image.Transpose.ROTATE_90}

Ink = NDArray[np.bool_]


class Raster(Struct):
    """A page in shades of grey."""

    image: Image.Image
    scale: float
    """Pixels to a point."""


def scale_for(width: float, height: float, scanned_pixels: int) -> float:
    """Pixels to a point: 300 dpi, unless the page's stated size is far from the size of its scan."""
    area = width * height
    least = min(scanned_pixels, MOST_ENLARGED * 2 // 3)
    most = min(max(scanned_pixels, MOST_ENLARGED), MOST_PIXELS)
    pixels = min(max(area * (DPI / 72) ** 2, least), most)
    return min(math.sqrt(pixels / area), LONGEST_SIDE / max(width, height))


def turned(image: Image.Image, turn: int) -> Image.Image:
    """Clockwise, by a multiple of 90 degrees."""
    return image.transpose(TURNS[turn]) if turn else image


def glance(image: Image.Image, side: int = GLANCE_SIDE) -> Ink:
    """Where a small copy of the page differs from its background."""
    small = image.reduce(max(1, round(max(image.size) / side)))
    return np.asarray(abs(np.asarray(small, np.int16) - background(small)) > CONTRAST)


def is_blank(image: Image.Image) -> bool:
    return int(glance(image).sum()) < SPECKS


def looks_printed(image: Image.Image) -> bool:
    """Mostly bare paper with lines of text. It takes more of them sideways, where covers have their slogans."""
    ink = glance(image)
    if ink.mean() >= 0.3:
        return False
    if angle := lean(ink)[1]:
        ink = glance(straightened(image, angle))
    return _text_lines(ink) >= 2 or _text_lines(ink.T) >= 6


def is_mostly_paper(image: Image.Image) -> bool:
    return float(glance(image).mean()) < 0.1


def lean(ink: Ink) -> tuple[bool, float]:
    """Whether the lines run down the page, and the anticlockwise angle that would straighten them."""
    # The edges of strokes only, so that photographs and a scanner's black borders do not outweigh the text.
    edges = ink[1:-1, 1:-1] & ~(ink[:-2, 1:-1] & ink[2:, 1:-1] & ink[1:-1, :-2] & ink[1:-1, 2:])
    ys, xs = np.nonzero(edges)
    if len(xs) < 100:
        return False, 0.0
    step = len(xs) // 20_000 + 1
    across, down = _sharpest(xs[::step], ys[::step]), _sharpest(ys[::step], xs[::step])
    sideways = down[0] > 1.5 * across[0]
    angle = -down[1] if sideways else across[1]
    return sideways, angle if abs(angle) >= LEAST_SKEW else 0.0


def levelled(image: Image.Image) -> tuple[Image.Image, bool, float]:
    """The page with its lines level, whether they run down it, and the angle by which it was straightened."""
    ink = glance(image)
    sideways, skew = lean(ink)
    upright = turned(image, 90 * sideways)
    if upright.width > upright.height and (spread := _levelled_spread(upright)):
        return turned(spread[0], 270 * sideways), sideways, spread[1]
    return straightened(image, skew), sideways, skew


def _levelled_spread(image: Image.Image) -> tuple[Image.Image, float] | None:
    """The two pages of an open book lean apart, so each is straightened by itself. None if they lean alike."""
    ink = glance(image)
    width = ink.shape[1]
    strokes = np.convolve((ink[1:] != ink[:-1]).sum(axis=0), np.ones(width // 60 + 1), "same")
    first, last = round(0.4 * width), round(0.6 * width) + 1
    bare = _bands(strokes[first:last] <= strokes[first:last].min() + 0.02 * strokes.max())
    start, end = max(bare, key=lambda band: band[1] - band[0])
    gutter = first + (start + end) // 2
    if not 0 < gutter < width or strokes[gutter] > 0.1 * strokes.max():
        return None
    (left_sideways, left), (right_sideways, right) = lean(ink[:, :gutter]), lean(ink[:, gutter:])
    if left_sideways or right_sideways or abs(left - right) < LEANS_APART:
        return None
    cut, whole = gutter * image.width // width, image.copy()
    whole.paste(straightened(image.crop((0, 0, cut, image.height)), left), (0, 0))
    whole.paste(straightened(image.crop((cut, 0, image.width, image.height)), right), (cut, 0))
    return whole, max(left, right, key=abs)


def is_page_of_print(image: Image.Image) -> bool:
    """Of a level page: many lines of text, or a few and nothing else."""
    ink = glance(image)
    return max(_text_lines(ink), _text_lines(ink.T)) >= PAGE_OF_LINES or (_text_lines(ink) >= 4 and is_print(image))


def is_print(image: Image.Image) -> bool:
    """Bare paper with rows of words and little else, unlike a chart or a photograph."""
    ink = glance(image)
    if not 0.01 < ink.mean() < 0.3 or background(image) < 170:
        return False
    if ((ink[:, 1:] & ~ink[:, :-1]).sum(axis=1) >= LINE_STROKES).mean() < 0.03:
        return False
    sideways, angle = lean(ink)
    return not sideways and _is_in_rows(glance(straightened(image, angle)) if angle else ink)


def _is_in_rows(ink: Ink) -> bool:
    strokes = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1)
    rows = [(top, bottom) for top, bottom in _bands(strokes >= 8) if 4 <= bottom - top <= 0.06 * ink.shape[1]]
    full = [(top, bottom) for top, bottom in rows if _is_row_of_words(ink[top:bottom], int(strokes[top:bottom].max()))]
    return len(full) >= 3 and bool(sum(ink[top:bottom].sum() for top, bottom in rows) > 0.7 * ink.sum())


def _is_row_of_words(row: Ink, strokes: int) -> bool:
    """Several strokes to each gap, unlike a grid of single signs."""
    gaps = sum(end - start > max(2, len(row) / 4) for start, end in _bands(np.asarray(~row.any(axis=0))))
    return strokes >= max(LINE_STROKES, 3 * gaps)


def looks_inverted(ink: Ink) -> bool:
    """Of level lines. Most alphabets have more ink above the body of their small letters than below it."""
    above = below = 0
    for strip in np.add.reduceat(ink, np.arange(0, ink.shape[1], STRIP), axis=1, dtype=np.int32).T:
        for top, bottom in _bands(strip > 0):
            if 6 <= bottom - top <= 60:
                line = strip[top:bottom]
                body = np.flatnonzero(line >= line.max() / 2)
                above += int(line[: body[0]].sum())
                below += int(line[body[-1] + 1 :].sum())
    return below > 1.3 * above


def straightened(image: Image.Image, angle: float) -> Image.Image:
    return image.rotate(angle, Image.Resampling.BILINEAR, fillcolor=background(image)) if angle else image


def whitened(image: Image.Image) -> Image.Image:
    paper = max(background(image), 1)
    return image.point([min(255, 255 * shade // paper) for shade in range(256)])


def background(image: Image.Image) -> int:
    counts = np.cumsum(image.histogram())
    return int(np.searchsorted(counts, counts[-1] / 2))


def _text_lines(ink: Ink) -> int:
    """Bands of rows that cross as many strokes as a line of text."""
    busy = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1) >= LINE_STROKES
    return sum(bottom - top >= 3 for top, bottom in _bands(busy))


def _bands(rows: Ink) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(rows, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _sharpest(along: NDArray[np.intp], across: NDArray[np.intp]) -> tuple[float, float]:
    """The angle at which ink piles up most sharply into lines, after how sharply it does."""

    def sharpness(angle: float) -> float:
        rows = np.rint(across - along * math.tan(math.radians(angle))).astype(np.intp)
        counts = np.bincount(rows - rows.min())
        return float(np.square(counts[2:] - counts[:-2]).sum())

    coarse = max((half / 2 for half in range(-2 * MOST_SKEW, 2 * MOST_SKEW + 1)), key=sharpness)
    best = max((round(coarse + tenth / 10, 1) for tenth in range(-4, 5)), key=sharpness)
    return (sharpness(best), best) if sharpness(best) > 1.2 * sharpness(0) else (sharpness(0), 0.0)
