"""Which of the suspected characters are hidden, word by word."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import pymupdf
from msgspec import Struct

from rungs.document.boxes import hull
from rungs.document.characters import BAR
from rungs.pdf.measures import LEVEL, SHORT_WORD
from rungs.pdf.source.hidden.pixels import Pixels
from rungs.pdf.source.hidden.suspects import SAME_SHADE, How, Raw, Survey, Suspect
from rungs.pdf.source.textpage import Erasures
from rungs.reading import Box

FLAT, PRINT = 25, 60
"""Of 255: a scanner's noise stays under the first, and the faintest legible print passes the second."""
LAYER_ON_PRINT = 0.6
"""The share of an OCR layer's words that lie on print at the least."""
DARK = 80
CLIPS = 64
"""MuPDF's flag on characters through which a gradient or picture is painted."""
WATERMARK_HEIGHT = 3
"""Times the suspected text's height. A taller letter over it is a watermark, not a correction."""
_CERTAIN = ("off the page", "too small to see", "blacked out", "erased from the scan")
_PRIORITY = (*_CERTAIN, "covered", "unpainted", "under a picture", "in the colour of its background")


class Glyph(Struct, gc=False):
    key: tuple[float, float, str, int]
    box: Box
    span: Raw
    suspect: Suspect | None


class Run(Struct):
    """Letters of one word that are suspected for one reason."""

    glyphs: list[Glyph]
    how: How
    box: Box
    line: int
    is_hidden: bool = True
    is_barred: bool = False

    @property
    def is_unpainted(self) -> bool:
        span = self.glyphs[0].span
        return bool(span["alpha"] <= SAME_SHADE and not span["char_flags"] & CLIPS)


class Verdict(Struct):
    erasures: Erasures = {}
    places: list[tuple[str, Box]] = []
    barred: list[str] = []
    has_ocr_layer: bool = False


def judge(source: pymupdf.Page, turn: int, blocks: list[Raw], found: Survey) -> Verdict:
    """`blocks` are MuPDF's "rawdict"."""
    lines = list(_lines(blocks, found))
    runs = [run for number, glyphs in enumerate(lines) for run in _runs(glyphs, number, found)]
    verdict = Verdict(has_ocr_layer=found.has_ocr_layer)
    if doubtful := [run for run in runs if run.how not in _CERTAIN]:
        others = [glyph for glyphs in lines for glyph in glyphs if not glyph.suspect and glyph.key[2].strip()]
        characters = sum([len(span["chars"]) for _, _, line in _all_lines(blocks) for span in line["spans"]])
        _look(source, turn, doubtful, others, characters)
        unseen = sum(len(run.glyphs) for run in doubtful if not run.is_hidden and _may_be_layer(run))
        verdict.has_ocr_layer |= unseen > characters / 2
    for number, group in groupby((run for run in runs if run.is_hidden), lambda run: run.line):
        _record(list(group), lines[number], verdict)
    return verdict


def _all_lines(blocks: list[Raw]) -> list[tuple[int, int, Raw]]:
    return [(block["number"], index, line) for block in blocks for index, line in enumerate(block.get("lines", ()))]


def _lines(blocks: list[Raw], found: Survey) -> Iterator[list[Glyph]]:
    """The suspected lines and those level with them."""
    seen: Counter[tuple[float, float, str]] = Counter()
    lines = _all_lines(blocks)
    levels = {line["bbox"][1::2] for block, index, line in lines if (block, index) in found.suspects}
    for block, index, line in lines:
        if not any(top <= line["bbox"][3] and bottom >= line["bbox"][1] for top, bottom in levels):
            continue
        suspects = sorted(found.suspects.get((block, index), ()), key=lambda one: _PRIORITY.index(one.how))
        glyphs = []
        for span in line["spans"]:
            for character in span["chars"]:
                key: tuple[float, float, str] = (*character["origin"], character["c"])
                box = _ink_box(character, span["size"], line["dir"][0] > LEVEL)
                suspect = next((one for one in suspects if _applies(one, box, span, found)), None) if suspects else None
                glyphs.append(Glyph((*key, seen[key]), box, span, suspect))
                seen[key] += 1
        yield glyphs


def _ink_box(character: Raw, size: float, is_upright: bool) -> Box:
    x0, y0, x1, y1 = character["bbox"]
    if not is_upright:
        return x0, y0, x1, y1
    baseline, size = character["origin"][1], max(size, x1 - x0)
    return x0, baseline - 0.8 * size, x1, baseline + 0.22 * size


def _applies(suspect: Suspect, box: Box, span: Raw, found: Survey) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    if suspect.how == "off the page":
        return not (0 <= x <= found.width and 0 <= y <= found.height)
    if suspect.how in ("unpainted", "too small to see"):
        return bool(suspect.box == span["bbox"])
    if suspect.how in ("blacked out", "erased from the scan") and span["alpha"] > SAME_SHADE:
        return False  # A label typed on the bar shows.
    left, top, right, bottom = suspect.box
    return suspect.box == span["bbox"] or (left <= x <= right and top <= y <= bottom)


def _runs(glyphs: list[Glyph], line: int, found: Survey) -> Iterator[Run]:
    for suspect, group in groupby(glyphs, lambda glyph: glyph.suspect if glyph.key[2].strip() else None):
        if suspect:
            word = list(group)
            box = hull([glyph.box for glyph in word])
            if suspect.how != "off the page":
                box = _within(box, (0, 0, found.width, found.height), 0)
            if suspect.box != word[0].span["bbox"] and suspect.how not in _CERTAIN:
                box = _within(box, suspect.box, 0.75)
            yield Run(word, suspect.how, box, line, is_barred=suspect.how == "blacked out")


def _within(box: Box, outer: Box, inset: float) -> Box:
    x0, y0 = max(box[0], outer[0] + inset), max(box[1], outer[1] + inset)
    return x0, y0, max(x0, min(box[2], outer[2] - inset)), max(y0, min(box[3], outer[3] - inset))


def _look(source: pymupdf.Page, turn: int, runs: list[Run], others: list[Glyph], characters: int) -> None:
    lines = [hull([_grown(glyph.box, 0.4) for run in group for glyph in run.glyphs]) for _, group in _by_line(runs)]
    pixels = Pixels(source, turn, hull([run.box for run in runs]), lines)
    # Where the page is blank, nothing shows, and it need not be drawn again.
    inked = [run for run in runs if pixels.contrast(pixels.shown, run.box) > SAME_SHADE]
    if painted := [run for run in inked if not run.is_unpainted]:
        _look_at_painted(painted, others, pixels)
    contrasts = {id(run): pixels.contrast(pixels.bare, run.box) for run in inked}
    unseen = [run for run in inked if run.is_hidden and _may_be_layer(run)]
    # Text beneath a picture is that picture's layer only if the page has little else.
    if sum(len(run.glyphs) for run in unseen) < characters / 2:
        unseen = [run for run in unseen if run.is_unpainted]
    if sum(contrasts[id(run)] > PRINT for run in unseen) < LAYER_ON_PRINT * len(unseen):
        unseen = []
    for run in unseen + [run for run in inked if run.is_unpainted and run.how == "covered"]:
        run.is_hidden = contrasts[id(run)] <= FLAT
    for run in runs:
        run.is_barred = all(high < DARK for _, high in pixels.extremes(pixels.shown, run.box))


def _by_line(runs: list[Run]) -> "groupby[int, Run]":
    return groupby(runs, lambda run: run.line)


def _may_be_layer(run: Run) -> bool:
    return run.how in ("unpainted", "under a picture")


def _look_at_painted(runs: list[Run], others: list[Glyph], pixels: Pixels) -> None:
    """Other text in the same place is left out of the comparison, as when a corrected figure is typed over a patch."""
    size = max(run.box[3] - run.box[1] for run in runs)
    others = [
        glyph
        for glyph in others
        if glyph.span["alpha"] > SAME_SHADE and glyph.box[3] - glyph.box[1] < WATERMARK_HEIGHT * size
    ]
    difference = pixels.difference()
    beside_all = pixels.blank_out(difference, [_grown(glyph.box, 0.08) for glyph in others])
    # A white number on a black dingbat is on its own ground, though that is a character too.
    words = [_grown(glyph.box, 0.08) for glyph in others if len(glyph.span["chars"]) > SHORT_WORD]
    beside_words = pixels.blank_out(difference, words)
    for run in runs:
        image = beside_all if run.how == "covered" else beside_words
        run.is_hidden = all(high <= SAME_SHADE for _, high in pixels.extremes(image, run.box))


def _grown(box: Box, share: float) -> Box:
    margin = share * (box[3] - box[1])
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def _record(runs: list[Run], line: list[Glyph], verdict: Verdict) -> None:
    erased = {glyph.key: "" for run in runs for glyph in run.glyphs}
    printed = [glyph for glyph in line if glyph.key[2].strip()]
    if len(erased) < len(printed):
        barred = {glyph.key for run in runs if run.is_barred for glyph in run.glyphs}
        for is_barred, group in groupby(printed, lambda glyph: glyph.key in barred):
            if is_barred:
                erased[next(group).key] = BAR
    verdict.erasures |= erased
    verdict.barred += ["".join([glyph.key[2] for glyph in run.glyphs]) for run in runs if run.is_barred]
    if any(key[2].isalnum() for key in erased):
        verdict.places.append(("blacked out" if runs[0].is_barred else runs[0].how, hull([run.box for run in runs])))
