"""Know a glyph by its shape, where its font tells nothing: the nearest of many glyphs of well-known fonts.

scripts/glyph_shapes.py makes shapes.npz. This module is imported only when a font needs it, as NumPy is slow to load.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from math import log
from pathlib import Path
from statistics import median
from string import ascii_lowercase, ascii_uppercase

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from pymupdf import mupdf

from rungs import latex
from rungs.reading import Box

SIDE = 16
"""Pixels across the square that every glyph is stretched to fill."""
LEVELS = 15
"""Shades of grey. So few keep the file small."""
_DRAWN, _LARGEST_EM = 96, 250
"""Pixels: the side at which a glyph is drawn, and the size of font beyond which MuPDF draws none."""
_ASPECT_WEIGHT, _PLACE_WEIGHT = 0.35, 1.6
NEAR, FAR = 0.08, 0.3
"""The distance within which a glyph is all but the same as one that we know, and beyond which it is like none."""
MARGIN = 0.12
"""By how much another character must be nearer before it is believed over the one that the font claims."""
_SIGN_BIAS = 0.025
"""A font that hides its characters holds signs more often than upright letters: × more often than x."""
_LEAD = 0.12
"""The share by which every other character must be farther than the nearest, or the glyph stays unknown."""
_ALIKE = str.maketrans("•~*ϕϵ’'´–—-⏐⟶⟷⟺⟹∖◊Σ", "∙∼∗φε′′′−−−|→↔⇔⇒\\⋄∑")
"""Characters that mean the same in a formula, and so are no rivals."""
_AGREEING = 0.75
"""The share of a font's glyphs that must look as an encoding says, for the font to be in that encoding."""
_LEAST_SIDE = 1e-3
"""In the font's units. A smaller glyph has no ink."""
_MOST_SIDE = 1e5
"""A larger one has MuPDF's box for "unknown"."""
_INK = 64
"""Of 255. Fainter pixels are the blur at a stroke's edge."""
_INKED = [255 * (value > _INK) for value in range(256)]
_TALL = 0.85
"""Ems. A taller glyph is a bracket or a large operator, not a letter."""
_SOLID = 0.7
"""The share of its box that a plain stroke fills."""
_STROKE_SHAPE = 5
"""Its width over its height, at the least."""
_LOWEST_DASH = 0.1
"""Ems above the baseline. A lower stroke is an underscore."""
_HIGHEST_DASH = 0.42
"""And a higher one is a bar over a letter."""
_FLAT = 0.5
"""Height over width. The size of a flatter glyph is better measured across."""
_SMALL_CAPITAL = 0.75
"""Of a capital's height."""
TEXT_ENCODINGS = 5
"""The first encodings are for text: T1 and OT1, each upright and italic, and small capitals."""

Floats = NDArray[np.float32]


class Shape(Struct):
    pixels: NDArray[np.uint8]
    box: Box
    """Of its ink, in the font's units with y upwards."""


def shape_of(font: mupdf.FzFont, number: int, is_flipped: bool = False) -> Shape | None:
    """None for a glyph without ink."""
    bounds = mupdf.fz_bound_glyph(font, number, mupdf.FzMatrix())
    width, height = bounds.x1 - bounds.x0, bounds.y1 - bounds.y0
    if not (_LEAST_SIDE < width < _MOST_SIDE and _LEAST_SIDE < height < _MOST_SIDE):
        return None
    scale = min(_DRAWN / max(width, height), _LARGEST_EM)
    matrix, anywhere = mupdf.fz_scale(scale, scale), mupdf.FzIrect(mupdf.fz_infinite_irect)
    drawn = mupdf.fz_render_glyph_pixmap(font, number, matrix, anywhere, 8)
    if not drawn.m_internal or drawn.n() != 1 or not drawn.w() or not drawn.h():
        return None
    image = Image.frombytes("L", (drawn.w(), drawn.h()), bytes(mupdf.fz_pixmap_samples_memoryview(drawn)))
    if not (ink := image.point(_INKED).getbbox()):
        return None
    x0, x1 = ((drawn.x() + x) / scale for x in ink[::2])
    y0, y1 = ((drawn.y() + y) / scale for y in ink[1::2])
    image = image.crop(ink).resize((2 * SIDE, 2 * SIDE), Image.Resampling.BILINEAR)
    blurred = np.asarray(image.filter(ImageFilter.GaussianBlur(1.5)).reduce(2))
    # The top and bottom edges are also kept sharp: they alone tell a tall [ from ⌈.
    sharp = np.asarray(image.reduce((2, 1)))
    pixels = np.rint(np.vstack([sharp[:1], blurred, sharp[-1:]]) * (LEVELS / 255)).astype(np.uint8)
    return Shape(pixels[::-1].ravel(), (x0, -y1, x1, -y0)) if is_flipped else Shape(pixels.ravel(), (x0, y0, x1, y1))


def _unit(pixels: NDArray[np.uint8]) -> Floats:
    """Scaled so that the weight of the strokes counts for little."""
    values = pixels.astype(np.float32)
    values -= 0.7 * values.mean(axis=-1, keepdims=True)
    return np.asarray(values / (np.linalg.norm(values, axis=-1, keepdims=True) + 1e-6), np.float32)


class Shapes:
    def __init__(self, pixels: NDArray[np.uint8], boxes: Floats, labels: str, encodings: Sequence[str]) -> None:
        self._pixels, self._labels, self.encodings = _unit(pixels), labels, encodings
        self._bottoms, self._tops = boxes[:, 1], boxes[:, 3]
        self._aspects = np.log((boxes[:, 2] - boxes[:, 0]) / (self._tops - self._bottoms))
        self._by_label: dict[str, list[int]] = defaultdict(list)
        self._by_letter: dict[str, list[int]] = defaultdict(list)
        for index, label in enumerate(labels):
            self._by_label[label].append(index)
            self._by_letter[latex.unstyled(label)[0]].append(index)
        self._kin = np.array([ord(latex.unstyled(label)[0].translate(_ALIKE)) for label in labels])
        self._bias = np.array([_SIGN_BIAS * (label.isascii() and label.isalpha()) for label in labels], np.float32)
        self._is_tall = self._tops - self._bottoms > _TALL
        # Each figure of a paper may bring its own copy of one font.
        self._likeness = lru_cache(maxsize=128)(self._compared)

    def _compared(self, pixels: bytes) -> Floats:
        # Unlike @, this starts no threads.
        return np.asarray(np.einsum("ij,j", self._pixels, _unit(np.frombuffer(pixels, np.uint8))))

    def _distances(self, shape: Shape, em: float | None) -> Floats:
        """To every known glyph. Without the font's em, its size and place on the line do not count."""
        x0, y0, x1, y1 = shape.box
        distances = 1 - self._likeness(shape.pixels.tobytes())
        distances += _ASPECT_WEIGHT * np.minimum((self._aspects - log((x1 - x0) / (y1 - y0))) ** 2, 1)
        if em:
            offsets = (self._bottoms - y0 / em) ** 2 + (self._tops - y1 / em) ** 2
            # Fonts do not agree on where a tall sign stands.
            is_tall = self._is_tall & ((y1 - y0) / em > _TALL)
            distances += _PLACE_WEIGHT * np.minimum(offsets, np.where(is_tall, 0.04, 0.25))
        # Rounded, so that the order in which a processor adds cannot change the choice.
        return np.asarray(np.round(distances, 3), np.float32)

    def nearest(self, shape: Shape, em: float, claimed: str = "", within: float = FAR) -> str:
        """The character, in the alphabet that it is drawn in, or "" if none is like it.

        That is `claimed` unless another is clearly more like it.
        """
        x0, y0, x1, y1 = shape.box
        if shape.pixels.mean() > _SOLID * LEVELS and x1 - x0 > _STROKE_SHAPE * (y1 - y0) and y0 > _LOWEST_DASH * em:
            # A plain stroke has no shape to compare.
            return claimed if claimed and claimed in "-–—−¯" else "−" if y0 < _HIGHEST_DASH * em else "¯"
        distances = self._distances(shape, em)
        best = int(np.argmin(distances + self._bias))
        if own := self._by_letter.get(claimed):
            closest = own[int(np.argmin(distances[own]))]
            if distances[closest] < distances[best] + MARGIN:
                return self._labels[closest]
        rival = np.min((distances + self._bias)[self._kin != self._kin[best]])
        return (
            self._labels[best] if distances[best] < within and rival - distances[best] > _LEAD * distances[best] else ""
        )

    def encoding_of(self, shapes: dict[int, Shape]) -> tuple[str, float]:
        """The TeX encoding, or "", that fits these glyphs under their codes, and how many units their em has."""
        distances = {code: self._distances(shape, None) for code, shape in shapes.items()}
        limits = {code: min(own.min() + MARGIN, FAR) for code, own in distances.items()}
        fits: list[tuple[float, int, str, float]] = []
        for encoding in self.encodings:
            ems, total = [], 0.0
            for code, own in distances.items():
                expected = self._by_label.get(encoding[code])
                closest = expected[int(np.argmin(own[expected]))] if expected else None
                total += 1.0 if closest is None else float(own[closest])
                if closest is not None and own[closest] < limits[code]:
                    is_small_capital = chr(code) in ascii_lowercase and encoding[code] in ascii_uppercase
                    ems.append(self._em(shapes[code], closest) / (_SMALL_CAPITAL if is_small_capital else 1))
            if len(ems) >= _AGREEING * len(shapes):
                fits.append((round(total, 2), len(fits), encoding, median(ems)))
        if fits:
            return min(fits)[2:]
        return "", median([self._em(shapes[code], int(np.argmin(own))) for code, own in distances.items()])

    def _em(self, shape: Shape, known: int) -> float:
        x0, y0, x1, y1 = shape.box
        height = float(self._tops[known] - self._bottoms[known])
        return (
            (y1 - y0) / height
            if y1 - y0 > _FLAT * (x1 - x0)
            else (x1 - x0) / (height * float(np.exp(self._aspects[known])))
        )


@cache
def known_shapes() -> Shapes:
    with np.load(Path(__file__).with_suffix(".npz")) as stored:
        labels, t1, ot1, ot1_italic, *maths = stored["text"].tobytes().decode().split("\n")
        t1_italic = t1.translate(str.maketrans(ot1, ot1_italic) | {ord("$"): "$"})
        small_capitals = t1.translate(str.maketrans(ascii_lowercase, ascii_uppercase))
        encodings = [t1, ot1, ot1_italic, t1_italic, small_capitals, *maths]
        return Shapes(stored["pixels"], stored["boxes"].astype(np.float32), labels, encodings)
