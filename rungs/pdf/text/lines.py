"""MuPDF's lines and spans as our lines. This runs for every span of every page, so it is written for speed."""

import re
from math import inf
from typing import Any

from rungs.document.marking import CLOSE, without_delimiters
from rungs.pdf.lines.characters import lowered, mend, raised
from rungs.pdf.measures import LEVEL, SHORT_WORD
from rungs.pdf.page import Line, Span
from rungs.pdf.text.fonts import face_of, pictured

Raw = dict[str, Any]

ASCENT, DESCENT = 0.85, 0.25
"""Of the size. Fonts' own figures are often wild, so every line gets the same box about its baseline."""
_FILLED_AND_STROKED = 48
"""MuPDF's character flags for text made bold by drawing its outline too."""
_WORD = re.compile(r"[^\W\d]{2}|[AI] ")
"""A word after a note's mark is parted from it by a space, but not the C of I²C or ¹⁴C."""
SCRIPT_SIZE = 0.9
"""A script is smaller than this share of its line's size."""
RAISED, LOWERED = 0.2, 0.08
"""Ems by which a superscript and a subscript leave the baseline, at the least."""
SENTENCE = 30
"""Characters in a run that is surely the line's own text."""
HIGHEST_SCRIPT_EM = 0.5
"""A superscript is raised by less."""
SMALLEST_SCRIPT = 0.6
"""Of its base's size. Word processors and TeX set scripts at about two thirds."""
LARGEST_SCRIPT = 0.8
"""The other bound, for a script that is longer than its base."""
SCRIPT_CHARACTERS = 12
"""A superscript has fewer; a longer run is the line's own text."""
WORD_SPACE_EM = 0.25
"""The width of a space in most fonts."""


def read_lines(blocks: list[Raw]) -> list[Line]:
    return [
        line
        for number, block in enumerate(blocks)
        if "lines" in block
        for raw in block["lines"]
        if (line := _line(raw, number))
    ]


def _line(raw: Raw, block: int) -> Line | None:
    """None for a line of white space."""
    if not (runs := raw["spans"]):
        return None
    main = runs[0]
    is_mixed = len(runs) > 1 and len(runs := _runs_of_one_style(runs)) > 1
    for run in runs:
        if not run["text"].isascii() and "is_decoded" not in run:
            run["text"] = without_delimiters(run["text"])
    if is_mixed:
        main = _weightiest(runs)
    x0, y0, x1, y1 = raw["bbox"]
    size, baseline, face = main["size"], main["origin"][1], face_of(main["font"], main["flags"])
    upright, mono = raw["dir"][0] > LEVEL, face.mono
    if upright:
        y0, y1 = baseline - ASCENT * size, baseline + DESCENT * size
    spans: tuple[Span, ...] = ()
    if is_mixed:
        spans = _spans(runs, main, baseline - RAISED * size if upright else -inf)
        padded = "".join([span.text for span in spans])
        mono = mono and all(
            face_of(run["font"], run["flags"]).mono or len(run["text"].strip()) < SHORT_WORD for run in runs
        )
    else:
        padded = pictured(main["text"], face.name) if face.pictorial and "is_decoded" not in main else main["text"]
    if not (text := padded.strip()) or size <= 0:
        return None
    if text != padded and upright:
        x0, x1 = _without_padding(padded, x0, x1, size, mono)
    if not (text.isascii() and text.isprintable() and "`" not in text) and not (text := mend(text).strip()):
        return None
    bold, color = face.bold or main["char_flags"] & _FILLED_AND_STROKED == _FILLED_AND_STROKED, main["color"]
    return Line(text, x0, y0, x1, y1, size, face.name, bold, face.italic, mono, color, block, upright, "", spans)


def _runs_of_one_style(spans: list[Raw]) -> list[Raw]:
    """MuPDF starts a span at every wide space. Join those again, in place."""
    run = spans[0]
    runs = [run]
    for span in spans[1:]:
        text = span["text"]
        if text == " " or text.isspace():
            run["text"] += text
        elif span["font"] == run["font"] and span["size"] == run["size"] and span["color"] == run["color"]:
            run["text"] += text
            run["last"] = span
        else:
            runs.append(run := span)
    return runs


def _weightiest(runs: list[Raw]) -> Raw:
    """Size counts for much, or a script would set the style of "x²"; but a sentence outweighs its large initial."""
    main, most = runs[0], 0.0
    for run in runs:
        length = len(run["text"].strip())
        if (weight := length * run["size"] ** 4 * (8 if length > SENTENCE else 1)) > most:
            main, most = run, weight
    return runs[0] if main is runs[1] and _is_long_superscript(main, runs[0]) else main


def _is_long_superscript(run: Raw, base: Raw) -> bool:
    size = base["size"]
    is_raised = RAISED * size < base["origin"][1] - run["origin"][1] < HIGHEST_SCRIPT_EM * size
    return bool(
        is_raised
        and SMALLEST_SCRIPT * size < run["size"] < LARGEST_SCRIPT * size
        and len(run["text"]) < SCRIPT_CHARACTERS
    )


def _spans(runs: list[Raw], main: Raw, high: float) -> tuple[Span, ...]:
    """Text that is smaller than `small` and has its baseline above `high` is a superscript."""
    small, low = SCRIPT_SIZE * main["size"], main["origin"][1] + LOWERED * main["size"]
    spans: list[Span] = []
    superscripts: list[int] = []
    for run in runs:
        face, size, x1 = face_of(run["font"], run["flags"]), run["size"], run.get("last", run)["bbox"][2]
        text = pictured(run["text"], face.name) if face.pictorial and "is_decoded" not in run else run["text"]
        if size < small and run["origin"][1] < high:
            if superscripts and superscripts[-1] == len(spans) - 1:
                spans[-1].text += text
                spans[-1].x1 = x1
                continue
            superscripts.append(len(spans))
        elif size < small and spans and run["origin"][1] > low:
            text = lowered(text, spans[-1].text)
        spans.append(Span(text, run["bbox"][0], x1, size, face.name, face.bold, face.italic, run["color"]))
    for index in superscripts:
        span = spans[index]
        span.text = raised(span.text, spans[index - 1].text if index else "")
        if span.text[-1] == CLOSE and spans[index + 1 :] and _WORD.match(spans[index + 1].text):
            span.text += " "
    return tuple(spans)


def _without_padding(padded: str, x0: float, x1: float, size: float, mono: bool) -> tuple[float, float]:
    """Where the ink starts and ends: exactly in a typewriter face, else roughly."""
    length = len(padded)
    space = (x1 - x0) / length
    if not mono and space > WORD_SPACE_EM * size:
        space = WORD_SPACE_EM * size
    return x0 + space * (length - len(padded.lstrip())), x1 - space * (length - len(padded.rstrip()))
