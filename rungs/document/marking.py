"""Inline marks carried inside a string, so that they survive being joined, cut and compared while a rung works.

The delimiters are Unicode noncharacters, which the standard keeps for such use. None reaches a Section.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import get_args

from rungs.document.blocks import AnyBlock, Mark, MarkKind
from rungs.document.characters import one_line

OPEN: dict[MarkKind, str] = {kind: chr(0xFDD0 + index) for index, kind in enumerate(get_args(MarkKind))}
CLOSE = "\ufde0"
SUP, SUB, STRUCK, MATH, NOTE = OPEN["sup"], OPEN["sub"], OPEN["struck"], OPEN["math"], OPEN["note"]
_TARGET_END, _SPACE = "\ufde1", "\ufde2"
_KINDS = {delimiter: kind for kind, delimiter in OPEN.items()}
_DELIMITER = re.compile(f"[\ufdd0-\ufdd9](?:[^\ufdd0-\ufde1]*{_TARGET_END})?|[{CLOSE}{_TARGET_END}]")
_ANY = re.compile("[\ufdd0-\ufde2]")
_REFERENCE = re.compile(rb"&#(?:[xX]0*[fF][dD][dDeE]|0*649)")
_ONE_WORD = ("sup", "sub", "math")
_RAISED = str.maketrans("0123456789+-−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")


def marked(kind: MarkKind, text: str = "", target: str = "") -> str:
    """A script or formula comes back as one word, so that nothing which splits at spaces can cut it in two."""
    text = text.replace(" ", _SPACE) if kind in _ONE_WORD else text
    return OPEN[kind] + (target and target.replace(" ", _SPACE) + _TARGET_END) + text + CLOSE


def has_marks(text: str) -> bool:
    return not text.isascii() and _ANY.search(text) is not None


def without_delimiters(text: str) -> str:
    """For text as it comes from a source, which could otherwise forge marks."""
    return text if text.isascii() else _ANY.sub("", text)


def source_line(text: str) -> str:
    """A source's own string on one line."""
    return one_line(without_delimiters(text))


def may_hold_delimiters(markup: bytes, encoding: str) -> bool:
    """A quick test of XML or HTML, which spares nearly every file a walk through its tree."""
    is_wide = encoding.lower().startswith(("utf-16", "utf-32", "gb")) or b"\0" in markup[:4]
    return is_wide or b"\xef\xb7" in markup or _REFERENCE.search(markup) is not None


def unmarked(text: str) -> str:
    """The bare characters, for measuring and matching. To show text, use `plain`: here 10³ is 103."""
    return _DELIMITER.sub("", text).replace(_SPACE, " ") if has_marks(text) else text


def split_marks(text: str, offsets: Sequence[int] = ()) -> tuple[str, list[Mark], list[int]]:
    """The bare text, its marks in order of their start, and where each of `offsets` falls in it."""
    marks: list[Mark] = []
    opened: list[Mark] = []
    places, removed = [], [0]
    for found in _DELIMITER.finditer(text):
        at = found.start() - removed[-1]
        if kind := _KINDS.get(found[0][0]):
            marks.append(Mark(kind, at, -1, found[0][1:-1].replace(_SPACE, " ")))
            opened.append(marks[-1])
        elif opened:
            opened.pop().end = at
        places.append(found.start())
        removed.append(removed[-1] + len(found[0]))
    bare = unmarked(text)
    moved = [max(offset - removed[bisect_left(places, offset)], 0) for offset in offsets]
    return bare, _tidied(marks, bare), moved


def _tidied(marks: list[Mark], text: str) -> list[Mark]:
    """Without empty marks or spaces at their ends, and with neighbours of one kind as one."""
    kept: list[Mark] = []
    for mark in marks:
        if mark.end < 0:
            mark.end = mark.start + len(text[mark.start :].partition("\n")[0].partition("\t")[0])
        covered = text[mark.start : mark.end]
        if mark.kind == "note":
            kept.append(mark)
        elif covered.strip():
            mark.start, mark.end = mark.end - len(covered.lstrip()), mark.start + len(covered.rstrip())
            if kept and _goes_on(kept[-1], mark, text):
                kept[-1].end = mark.end
            else:
                kept.append(mark)
    return kept


def _goes_on(last: Mark, mark: Mark, text: str) -> bool:
    if (last.kind, last.target) != (mark.kind, mark.target) or mark.kind == "math" or last.end > mark.start:
        return False
    return text[last.end : mark.start] in (("", " ") if mark.kind == "struck" else ("",))


def move_marks_out(block: AnyBlock) -> None:
    if has_marks(block.text):
        block.text, block.marks, moved = split_marks(block.text, [origin.offset for origin in block.origins])
        for origin, offset in zip(block.origins, moved, strict=True):
            origin.offset = offset


def with_marks(text: str, marks: Sequence[Mark], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with its marks in it again."""
    end = len(text) if end is None else end
    pieces: list[str] = []
    closes: list[int] = []
    done = start
    within = [
        mark for mark in marks if (mark.end > start and mark.start < end) or start <= mark.start == mark.end <= end
    ]
    for mark in [*within, None]:
        at = max(mark.start, start) if mark else end
        while closes and closes[-1] <= at:
            pieces += text[done : closes[-1]], CLOSE
            done = closes.pop()
        pieces.append(text[done:at])
        done = at
        if mark:
            pieces.append(marked(mark.kind, "", mark.target)[:-1])
            closes.append(min(mark.end, closes[-1] if closes else end))
    return "".join(pieces)


def plain(text: str) -> str:
    """Marked text where no markup can be shown, as in a title, a CSV cell or a terminal: 10³, x^(a+b), $x_i$."""
    if not has_marks(text):
        return text
    text, marks, _ = split_marks(text)
    pieces: list[str] = []
    done = 0
    for mark in marks:
        if mark.start >= done and (spelt := _spelt(mark.kind, text[mark.start : mark.end])):
            pieces += text[done : mark.start], spelt
            done = mark.end
    return "".join(pieces) + text[done:]


def _spelt(kind: MarkKind, text: str) -> str | None:
    if kind in ("sup", "sub"):
        sign, table = ("^", _RAISED) if kind == "sup" else ("_", _LOWERED)
        if all(ord(character) in table for character in text) and not text.isalpha():
            return text.translate(table)
        return sign + (text if text.isalnum() else f"({text})")
    return {"math": f"${text}$", "struck": f"~~{text}~~"}.get(kind)


def plain_text(block: AnyBlock, start: int = 0, end: int | None = None) -> str:
    """Some or all of a block's text, as `plain` spells it."""
    return plain(with_marks(block.text, block.marks, start, end)) if block.marks else block.text[start:end]
