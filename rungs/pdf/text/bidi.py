"""Arabic and Hebrew in the order in which they are typed.

MuPDF turns each right-to-left run round, but leaves the runs of a line as they were drawn, and misplaces the second
letter of a ligature. So a line with such text is read again from the positions of its glyphs.
"""

import re
import unicodedata
from bisect import bisect_right
from itertools import pairwise

from rungs.pdf.measures import LEVEL
from rungs.pdf.text.lines import Raw

NO_WIDTH = 0.01
"""Points. A character that is no wider takes no room of its own."""
WORD_SPACE_EM = 0.2
"""Letters that do not join stand closer than this."""

_RTL = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"
SAME_BASELINE_EM = 1 / 3
"""Pieces of one line, in fonts of two scripts, differ in height by less."""
RIGHT_TO_LEFT = re.compile(f"[{_RTL}]")
# These match a line's outline, in which each glyph is R, L, a digit 0, or itself.
_LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[^R]*[L0])?|0+(?:[.,:/-]0+)*%?(?:[^R ]*L(?:[^R]*[L0])?)?")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")
_BACKWARD_BRACKET = re.compile(r"(?<!\S)[)\]}](?=\w)|(?<=\w)[(\[{](?![^\s.,،:;])")
_MIRROR = str.maketrans("()[]{}", ")(][}{")


def in_logical_order(blocks: list[Raw]) -> list[Raw]:
    """From MuPDF's blocks of single characters, its usual blocks of spans."""
    for block in blocks:
        if "lines" in block:
            for line in block["lines"]:
                for span in line["spans"]:
                    span["text"] = "".join([glyph["c"] for glyph in span["chars"]])
            block["lines"] = [line for line in block["lines"] if line["spans"]]
            text = _text(block["lines"])
            leftward = 2 * len(RIGHT_TO_LEFT.findall(text)) >= sum(map(str.isalpha, text))
            block["lines"] = [line for row in _rows(block["lines"]) for line in _reread(row, leftward)]
    return blocks


def _text(lines: list[Raw]) -> str:
    return "".join([span["text"] for line in lines for span in line["spans"]])


def _rows(lines: list[Raw]) -> list[list[Raw]]:
    """MuPDF may end a line wherever the direction changes."""
    rows: list[list[Raw]] = []
    for line in lines:
        (x0, _, x1, _), first = line["bbox"], line["spans"][0]
        size, baseline = first["size"], first["origin"][1]
        if rows and any(
            abs(other["spans"][0]["origin"][1] - baseline) < SAME_BASELINE_EM * size
            and x0 - size < other["bbox"][2]
            and other["bbox"][0] < x1 + size
            for other in rows[-1]
        ):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _reread(row: list[Raw], leftward: bool) -> list[Raw]:
    if not RIGHT_TO_LEFT.search(_text(row)) or row[0]["dir"][0] < LEVEL:
        return row
    spans = [span for line in row for span in line["spans"]]
    main = max(spans, key=lambda span: len(span["text"]))
    glyphs = _from_the_left([glyph for span in spans for glyph in span["chars"]], main["size"])
    left, top, right, bottom = zip(*[line["bbox"] for line in row], strict=True)
    box = min(left), min(top), max(right), max(bottom)
    text = " ".join(_as_typed(glyphs, leftward).split())
    return [row[0] | {"bbox": box, "spans": [main | {"text": text, "bbox": box}]}]


def _from_the_left(characters: list[Raw], size: float) -> list[str]:
    """Each glyph's text. A character of no width is a vowel sign on a glyph, or the rest of its ligature."""
    boxes = [character["bbox"] for character in characters]
    wide = sorted([index for index, box in enumerate(boxes) if box[2] - box[0] > NO_WIDTH], key=boxes.__getitem__)
    if not wide:
        return [character["c"] for character in reversed(characters)]
    lefts, members = [boxes[index][0] for index in wide], {index: [index] for index in wide}
    for index, character in enumerate(characters):
        if index not in members:
            nudge = 0.1 if unicodedata.combining(character["c"]) else -0.1
            members[wide[max(0, bisect_right(lefts, boxes[index][0] + nudge) - 1)]].append(index)
    glyphs = []
    for index, following in pairwise([*wide, wide[-1]]):
        glyphs.append("".join([characters[each]["c"] for each in sorted(members[index], key=lambda n: abs(n - index))]))
        if boxes[following][0] - boxes[index][2] > WORD_SPACE_EM * size:
            glyphs.append(" ")
    return glyphs


def _as_typed(glyphs: list[str], leftward: bool) -> str:
    """Undo the bidirectional algorithm: within a right-to-left stretch, only numbers and Latin words run forwards."""
    outline = "".join(map(_kind, glyphs))
    for start, end in [(0, len(glyphs))] if leftward else [run.span() for run in _RIGHT_TO_LEFT_RUN.finditer(outline)]:
        for run in _LEFT_TO_RIGHT_RUN.finditer(outline, start, end):
            glyphs[run.start() : run.end()] = reversed(glyphs[run.start() : run.end()])
        glyphs[start:end] = reversed(glyphs[start:end])
    # Some writers store the bracket that was typed, and others the mirror image that is shown.
    return _BACKWARD_BRACKET.sub(lambda bracket: bracket[0].translate(_MIRROR), "".join(glyphs))


def _kind(glyph: str) -> str:
    if RIGHT_TO_LEFT.match(glyph):
        return "R"
    return "0" if glyph[0].isdigit() else "L" if glyph[0].isalpha() else glyph[0]
