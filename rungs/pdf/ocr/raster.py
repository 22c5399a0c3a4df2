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
PAPER = 170
"""Of 255. A darker ground is a tint or a photograph."""
LEAST_INK = 0.01
"""Of the pixels. A page of print has more ink than this."""
MOST_INK = 0.3
"""And less than this; a photograph has more."""
SPARSE_INK = 0.1
"""With less, the page is mostly bare paper."""
FEWEST_SIDEWAYS_LINES = 6
"""Lines that show print on its side. A cover may have a few, as slogans."""
FEW_LINES = 4
"""So many lines are a page of print if there is nothing else on it."""
FEWEST_EDGES = 100
"""Pixels at the edges of strokes. Fewer show no direction."""
SIDEWAYS_LEAD = 1.5
"""How much more sharply ink must line up down the page than across it, as columns of figures line up too."""
SKEW_LEAD = 1.2
"""How much more sharply it must line up at an angle than level, for the page to be worth turning."""
INVERTED_LEAD = 1.3
"""How much more ink must lie below the small letters than above them, for the page to be upside down."""
GUTTER_STROKES = 0.1
"""Of the strokes in the busiest column of pixels. The gutter of an open book has fewer."""
BARE_SLACK = 0.02
"""The same share, by which specks may lift a bare column above the barest."""
LEAST_BUSY_SHARE = 0.03
"""Of the rows of pixels, those that cross a line's worth of strokes: two or three lines on a page."""
WORD_STROKES = 8
"""About as many as one word has."""
STROKES_PER_WORD = 3
"""Even short words average more, unlike a grid of single signs."""
GAPS_PER_HEIGHT = 4
"""A space between words is wider than a line's height divided by this."""
THINNEST_TEXT = 3
"""Pixels, in the small copy of the page. A thinner band of strokes is a dotted rule."""
LOWEST_ROW = 4
"""The same for a row of words that could be read."""
TALLEST_ROW = 0.06
"""Of the picture's width. A taller band is a drawing."""
FEWEST_FULL_ROWS = 3
"""Rows of words that make a picture a piece of print."""
INK_IN_ROWS = 0.7
"""The share of its ink that must lie in rows. A chart's lies between them."""
LOWEST_LINE = 6
"""Pixels. In a lower line, ascenders cannot be told from small letters."""
TALLEST_LINE = 60
"""A taller band is a picture, or lines that have run together."""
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
    """Mostly bare paper with lines of text."""
    ink = glance(image)
    if ink.mean() >= MOST_INK:
        return False
    if angle := lean(ink)[1]:
        ink = glance(straightened(image, angle))
    return _text_lines(ink) >= 2 or _text_lines(ink.T) >= FEWEST_SIDEWAYS_LINES


def is_mostly_paper(image: Image.Image) -> bool:
    return float(glance(image).mean()) < SPARSE_INK


def lean(ink: Ink) -> tuple[bool, float]:
    """Whether the lines run down the page, and the anticlockwise angle that would straighten them."""
    # The edges of strokes only, so that photographs and a scanner's black borders do not outweigh the text.
    edges = ink[1:-1, 1:-1] & ~(ink[:-2, 1:-1] & ink[2:, 1:-1] & ink[1:-1, :-2] & ink[1:-1, 2:])
    ys, xs = np.nonzero(edges)
    if len(xs) < FEWEST_EDGES:
        return False, 0.0
    step = len(xs) // 20_000 + 1
    across, down = _sharpest(xs[::step], ys[::step]), _sharpest(ys[::step], xs[::step])
    sideways = down[0] > SIDEWAYS_LEAD * across[0]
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
    bare = _bands(strokes[first:last] <= strokes[first:last].min() + BARE_SLACK * strokes.max())
    start, end = max(bare, key=lambda band: band[1] - band[0])
    gutter = first + (start + end) // 2
    if not 0 < gutter < width or strokes[gutter] > GUTTER_STROKES * strokes.max():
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
    return max(_text_lines(ink), _text_lines(ink.T)) >= PAGE_OF_LINES or (
        _text_lines(ink) >= FEW_LINES and is_print(image)
    )


def is_print(image: Image.Image) -> bool:
    """Bare paper with rows of words and little else, unlike a chart or a photograph."""
    ink = glance(image)
    if not LEAST_INK < ink.mean() < MOST_INK or background(image) < PAPER:
        return False
    if ((ink[:, 1:] & ~ink[:, :-1]).sum(axis=1) >= LINE_STROKES).mean() < LEAST_BUSY_SHARE:
        return False
    sideways, angle = lean(ink)
    return not sideways and _is_in_rows(glance(straightened(image, angle)) if angle else ink)


def _is_in_rows(ink: Ink) -> bool:
    strokes = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1)
    rows = [
        (top, bottom)
        for top, bottom in _bands(strokes >= WORD_STROKES)
        if LOWEST_ROW <= bottom - top <= TALLEST_ROW * ink.shape[1]
    ]
    full = [(top, bottom) for top, bottom in rows if _is_row_of_words(ink[top:bottom], int(strokes[top:bottom].max()))]
    return len(full) >= FEWEST_FULL_ROWS and bool(
        sum(ink[top:bottom].sum() for top, bottom in rows) > INK_IN_ROWS * ink.sum()
    )


def _is_row_of_words(row: Ink, strokes: int) -> bool:
    gaps = sum(end - start > max(2, len(row) / GAPS_PER_HEIGHT) for start, end in _bands(np.asarray(~row.any(axis=0))))
    return strokes >= max(LINE_STROKES, STROKES_PER_WORD * gaps)


def looks_inverted(ink: Ink) -> bool:
    """Of level lines. Most alphabets have more ink above the body of their small letters than below it."""
    above = below = 0
    for strip in np.add.reduceat(ink, np.arange(0, ink.shape[1], STRIP), axis=1, dtype=np.int32).T:
        for top, bottom in _bands(strip > 0):
            if LOWEST_LINE <= bottom - top <= TALLEST_LINE:
                line = strip[top:bottom]
                body = np.flatnonzero(line >= line.max() / 2)
                above += int(line[: body[0]].sum())
                below += int(line[body[-1] + 1 :].sum())
    return below > INVERTED_LEAD * above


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
    return sum(bottom - top >= THINNEST_TEXT for top, bottom in _bands(busy))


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
    return (sharpness(best), best) if sharpness(best) > SKEW_LEAD * sharpness(0) else (sharpness(0), 0.0)
