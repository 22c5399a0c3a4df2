"""A band's lines as the pieces that would each go in one cell."""

import re

from msgspec.structs import replace

from rungs.pdf.lines.cutting import Cutter, Token
from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band
from rungs.pdf.tables.wording import is_bullet, is_figure, is_number

_LEADER = re.compile(r" ?(?:[.…·] ?){4,}")
_MAY_PART = re.compile(r"[^.:;?!]  |   |\.\. ?[^. ]|\. \. [^. ]|[\d%)] [-–−$(]?\d[\d.,%)]*(?: [-–−$(\d]|$)")
_THOUSANDS = re.compile(r"[-–−(]?\d{1,3} \d{3}(?:[.,]\d+)?\)?")
_CURRENCIES = frozenset("$€£¥")
_STRAY_SIGN = re.compile(r"[-–—\d)%]\s*([$€£¥])$")
_SUFFIXES = frozenset(["%", ")", "%)", ")%", "*", "**", "***"])


def pieces_of(band: Band, cutter: Cutter) -> Band:
    cut = [
        piece
        for line in band.lines
        for piece in (_cut(line, cutter) if " " in line.text and _MAY_PART.search(line.text) else (line,))
    ]
    signs_follow = cut[-1].text[-1] in _CURRENCIES  # As in "12 €"; otherwise each sign goes with the amount after it.
    pieces: list[Line] = []
    for piece in cut:
        before = pieces[-1] if pieces else None
        if before and _belong_together(before, piece, signs_follow):
            pieces[-1] = _glued(before, piece)
        elif before and not signs_follow and (stray := _STRAY_SIGN.search(before.text)):
            amount = before.text[: stray.start(1)].rstrip()
            pieces[-1] = replace(before, text=amount, x1=before.x1 - 0.6 * before.size)
            pieces.append(replace(piece, text=f"{stray[1]} {piece.text}"))
        else:
            pieces.append(piece)
    return Band(band.middle, band.size, pieces)


def without_leader(piece: Line) -> Line:
    text = _LEADER.sub(" ", piece.text).strip()
    return replace(piece, text=text) if text else piece


def _cut(line: Line, cutter: Cutter) -> list[Line]:
    # A typewriter's space is 0.6 of the size; in other fonts even a stretched one is less.
    widest_space = (0.9 if line.mono else 0.62) * line.size

    def parts(before: Token, after: Token) -> bool:
        if after[2].strip(".…·") == "":
            return False
        if after[0] - before[1] > widest_space or before[2] == "." or before[2].endswith("..."):
            return True
        is_full_space = after[0] - before[1] > 0.2 * line.size  # A thin space groups the digits of one number.
        return is_full_space and _are_two_figures(before[2], after[2])

    return cutter.cut(line, parts)


def _are_two_figures(before: str, after: str) -> bool:
    if not (is_number(before) and is_number(after)) or before[-1] in ",-–" or after[0] in "([±":
        return False
    return not _THOUSANDS.fullmatch(f"{before} {after}")


def _belong_together(before: Line, after: Line, signs_follow: bool) -> bool:
    sign, amount = (after, before) if signs_follow else (before, after)
    if sign.text in _CURRENCIES:
        return bool(is_figure(amount.text))
    gap = after.x0 - before.x1
    if after.text in _SUFFIXES:
        return gap < 0.8 * after.size and bool(is_number(before.text))
    if after.text[0] in ".…" and not after.text.strip(".… "):
        return len(after.text) > 3
    return gap < 2.5 * after.size and bool(is_bullet(before.text)) and len(after.text) > 3


def _glued(before: Line, after: Line) -> Line:
    main = after if len(before.text) == 1 else before
    space = "" if after.text in _SUFFIXES else " "
    return replace(main, text=before.text + space + after.text, x0=before.x0, x1=after.x1, spans=())
