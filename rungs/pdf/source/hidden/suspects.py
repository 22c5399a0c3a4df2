"""The text that may be hidden, from colours and the order of painting. Every page is asked, so this is cheap."""

from bisect import bisect_left, bisect_right
from functools import cache
from typing import Any, Literal

from msgspec import Struct

from rungs.pdf.measures import LEVEL
from rungs.reading import Box

Raw = dict[str, Any]
How = Literal[
    "off the page",
    "too small to see",
    "blacked out",
    "erased from the scan",
    "covered",
    "under a picture",
    "unpainted",
    "in the colour of its background",
]

TEXT, VECTOR = 0, 3
"""MuPDF's types of block."""
WHITE = 0xFFFFFF
SAME_SHADE = 12
"""Of 255 in each channel, and of opacity: the palest watermarks in use differ from the paper by more."""
OPAQUE, BRIGHT = 240, 200
LEAST_COVER = 3
"""Points each way. Anything thinner is a rule or an underline."""
LEAST_SHAPE = 12
"""Points across. A smaller shape that is not a rectangle is a marker, an arrowhead or a letter's outline."""
WIDEST_MARKER, MARKER_STROKES = 40, 12
"""A few low strokes after the last text may be a marker pen's. More are a table's rules, and taller ones frames."""
LEAST_SIZE = 1.01
"""Points. Type of one point is a grey speck at any usual magnification."""
LAYER_CHARACTERS = 200
"""More unpainted text than this, on a page that is mostly picture, is a scan's OCR layer."""
SCAN_SHARE = 0.5
"""Of the page. Where pictures cover more, it may be a scan."""
WIDEST_LETTER_EM = 0.7
"""The letters of a word average less than this."""


class Paint(Struct, frozen=True, gc=False):
    order: int
    box: Box
    colour: int | None
    """None for a picture."""
    is_opaque: bool = True


class Suspect(Struct, gc=False):
    how: How
    box: Box
    """The part of the page in which the line's characters are suspected."""
    is_bright: bool = False
    """It is covered in a colour such as a highlighter has."""


class Survey(Struct):
    width: float
    height: float
    suspects: dict[tuple[int, int], list[Suspect]] = {}
    """By block's number and line."""
    has_ocr_layer: bool = False
    misses_print: bool = False
    """Whole lines, or many words, of the OCR layer lie where the scan is blank."""
    bleeds: bool = False
    """Some path runs off the page."""

    def add(self, block: int, line: int, how: How, box: Box, is_bright: bool = False) -> None:
        self.suspects.setdefault((block, line), []).append(Suspect(how, box, is_bright))


def survey(blocks: list[Raw], pictures: list[Paint], width: float, height: float) -> Survey:
    found = Survey(width, height)
    texts = [block for block in blocks if block["type"] == TEXT]
    paints = _paints(blocks, texts[-1]["number"] if texts else 0, found) if len(texts) < len(blocks) else []
    if pictures:
        paints = sorted(paints + pictures, key=lambda paint: paint.order)
    colours, odd = set(), []
    for block in texts:
        x0, y0, x1, y1 = block["bbox"]
        if x0 < 0 or y0 < 0 or x1 > width or y1 > height:
            for index in range(len(block["lines"])):
                found.add(block["number"], index, "off the page", block["bbox"])
        for line in block["lines"]:
            for span in line["spans"]:
                if span["color"] or span["alpha"] <= SAME_SHADE or span["size"] < LEAST_SIZE:
                    colours.add(span["color"])
                    odd.append((block, line, span))
    if odd:
        _suspect_inks(odd, {colour for colour in colours if _alike(colour, WHITE)}, texts, paints, found)
    if paints and texts:
        _suspect_overlaps(texts, paints, colours | {0}, found)
    return found


def _paints(blocks: list[Raw], last_text: int, found: Survey) -> list[Paint]:
    paints, strokes, width, height = [], [], found.width, found.height
    for block in blocks:
        if block["type"] == VECTOR:
            x0, y0, x1, y1 = box = block["bbox"]
            if x0 < 0 or y0 < 0 or x1 > width or y1 > height:
                found.bleeds = True
            if y1 - y0 > LEAST_COVER and x1 - x0 > (LEAST_COVER if block["isrect"] else LEAST_SHAPE):
                if not block["stroked"]:
                    paints.append(Paint(block["number"], box, block["color"], block["alpha"] >= OPAQUE))
                elif block["number"] > last_text and y1 - y0 < WIDEST_MARKER:
                    strokes.append(Paint(block["number"], box, block["color"], block["alpha"] >= OPAQUE))
    return paints + strokes if len(strokes) <= MARKER_STROKES else paints


def _suspect_inks(
    spans: list[tuple[Raw, Raw, Raw]], whites: set[int], texts: list[Raw], paints: list[Paint], found: Survey
) -> None:
    @cache
    def may_be_white(ground: Paint | None) -> bool:
        """Bare paper, or a picture that is mostly written on in black, as a letterhead is."""
        return ground is None or (ground.colour is None and _has_black_text(ground.box, texts))

    unpainted = sum([len(span["text"]) for _, _, span in spans if span["alpha"] <= SAME_SHADE])
    if unpainted > LAYER_CHARACTERS:
        found.has_ocr_layer = _pictured_share(paints, found) > SCAN_SHARE
    for block, line, span in spans:
        x0, y0, x1, y1 = box = span["bbox"]
        how: How
        if span["alpha"] <= SAME_SHADE:
            if found.has_ocr_layer:
                continue
            how = "unpainted"
        # A bitmap font states a tiny size, but its letters have their true width.
        elif (
            span["size"] < LEAST_SIZE
            and max(x1 - x0, y1 - y0) < LEAST_SIZE * (len(span["text"]) + 1) * WIDEST_LETTER_EM
        ):
            how = "too small to see"
        elif span["color"] in whites and may_be_white(_ground(paints, block["number"], (x0 + x1) / 2, (y0 + y1) / 2)):
            how = "in the colour of its background"
        else:
            continue
        if span["text"].strip():
            found.add(block["number"], block["lines"].index(line), how, box)


def _has_black_text(box: Box, texts: list[Raw]) -> bool:
    spans = [span for block in texts for line in block["lines"] for span in line["spans"]]
    on_it = [span for span in spans if box[0] <= span["origin"][0] <= box[2] and box[1] <= span["origin"][1] <= box[3]]
    return sum([len(span["text"]) * (-1 if _alike(span["color"], WHITE) else 1) for span in on_it]) > 0


def _pictured_share(paints: list[Paint], found: Survey) -> float:
    boxes = [paint.box for paint in paints if paint.colour is None]
    return sum([(x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in boxes]) / (found.width * found.height)


def _suspect_overlaps(texts: list[Raw], paints: list[Paint], colours: set[int], found: Survey) -> None:
    """Lines that something was painted over, or that lie on their own colour."""
    lines = [
        (_middle(line), block["number"], index, line)
        for block in texts
        for index, line in enumerate(block["lines"])
        if line["spans"]
    ]
    lines.sort()
    middles, first = [line[0] for line in lines], texts[0]["number"]
    shades = {paint.colour for paint in paints if paint.colour is not None}
    like_text = {shade for shade in shades if any(_alike(shade, colour) for colour in colours)}
    for paint in paints:
        if not paint.is_opaque or (paint.order < first and paint.colour not in like_text and not found.has_ocr_layer):
            continue
        left, top, right, bottom = paint.box
        for middle, order, index, line in lines[bisect_left(middles, top + 1) : bisect_right(middles, bottom - 1)]:
            if order > paint.order and paint.colour not in like_text and not found.has_ocr_layer:
                continue
            x0, _, x1, _ = line["bbox"]
            if (x0 := max(x0, left)) + 1 >= (x1 := min(x1, right)):
                continue
            if how := _how(paint, paints, order, line, ((x0 + x1) / 2, middle), found.has_ocr_layer):
                found.add(order, index, how, paint.box, how == "covered" and _is_bright(paint.colour or 0))


def _how(
    paint: Paint, paints: list[Paint], order: int, line: Raw, point: tuple[float, float], is_layer: bool
) -> How | None:
    spans = [span for span in line["spans"] if span["bbox"][0] < paint.box[2] and span["bbox"][2] > paint.box[0]]
    if not (spans := [span for span in spans if span["text"].strip()]):
        return None
    if is_layer and spans[0]["alpha"] <= SAME_SHADE:
        # What matters is whether the scan is covered, whenever its layer was drawn.
        is_on_top = paint.colour is not None and _ground(paints, paints[-1].order + 1, *point) is paint
        return "covered" if is_on_top else None
    if paint.order > order:
        return "under a picture" if paint.colour is None else "covered"
    if paint.colour is not None and any(_alike(span["color"], paint.colour) for span in spans):
        return "in the colour of its background" if _ground(paints, order, *point) is paint else None
    return None


def _middle(line: Raw) -> float:
    """Of its small letters. Fonts' own boxes are often wild."""
    if line["dir"][0] > LEVEL:
        span = line["spans"][0]
        return float(span["origin"][1] - 0.3 * span["size"])
    return float(line["bbox"][1] + line["bbox"][3]) / 2


def _ground(paints: list[Paint], order: int, x: float, y: float) -> Paint | None:
    """What was last painted at a point before the block numbered `order`."""
    for index in range(bisect_left(paints, order, key=lambda paint: paint.order) - 1, -1, -1):
        x0, y0, x1, y1 = paints[index].box
        if y0 <= y <= y1 and x0 <= x <= x1:
            return paints[index]
    return None


def _is_bright(colour: int) -> bool:
    return max(colour.to_bytes(3)) > BRIGHT and not _alike(colour, WHITE)


def _alike(one: int, other: int) -> bool:
    return one == other or all(abs((one >> bits & 255) - (other >> bits & 255)) <= SAME_SHADE for bits in (16, 8, 0))
