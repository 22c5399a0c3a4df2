"""Lines cut into the pieces that would each go in one cell."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from msgspec.structs import replace

from rungs.pdf.lines.cutting import Cutter, Token
from rungs.pdf.lines.rows import join
from rungs.pdf.page import Line, Word
from rungs.pdf.tables.bands import Band
from rungs.pdf.tables.thresholds import ALIGNED, INDENT, SNAP, THIN_SPACE, TYPED_SPACE, WIDEST_SPACE
from rungs.pdf.tables.wording import is_bullet, is_figure, is_number

_LEADER = re.compile(r" ?(?:[.…·] ?){4,}")
_MAY_PART = re.compile(
    r"[^.:;?!]  |   |\.\. ?[^. ]|\. \. [^. ]|[\d%)] [-–−$(]?\d[\d.,%()]*(?: [-–−$(\d]|$)|[-–—\d)%] *[$€£¥](?: |$)"
)
_THOUSANDS = re.compile(r"[-–−(]?\d{1,3} \d{3}(?:[.,]\d+)?\)?")
_CURRENCIES = frozenset("$€£¥")
_STRAY_SIGN = re.compile(r"[-–—\d)%]\s*([$€£¥])$")
_SUFFIXES = frozenset(["%", ")", "%)", ")%", "*", "**", "***"])
_SEAM = re.compile(r"(?<=[^\W\d])(?=[-–−+(]?\d|\()|(?<=[)%*,])(?=[\w(])|(?<=[a-z\d])(?=[A-Z])|(?<=\d)(?=[–−+])")
"""Where the text of one cell may end and that of the next begin, with no space between."""


class Pieces:
    """Cuts the lines of one page, and knows the order in which they and their pieces were drawn."""

    def __init__(self, lines: list[Line], words: Callable[[], list[Word]]) -> None:
        self._lines, self._cutter = lines, Cutter(words)
        self._made: list[Line] = []
        """Kept, so that no other object takes a piece's id."""

    @cached_property
    def _order(self) -> dict[int, int]:
        return {id(line): index for index, line in enumerate(self._lines)}

    @cached_property
    def _figure_ends(self) -> set[int]:
        """The right edges of columns of typed figures."""
        ends = Counter([round(line.x1) for line in self._lines if line.mono and is_number(line.text)])
        return {end + slack for end, count in ends.items() if count > 1 for slack in (-1, 0, 1)}

    def order(self, piece: Line) -> int:
        return self._order[id(piece)]

    def cut(self, line: Line, parts: Callable[[Token, Token], bool]) -> list[Line]:
        return [self._part_of(line, piece) for piece in self._cutter.cut(line, parts)]

    def cut_at(self, line: Line, walls: list[float]) -> list[Line]:
        """Cut where upright rules pass through the line."""
        walls = [wall for wall in walls if line.x0 + SNAP < wall < line.x1 - SNAP]
        if not walls or not line.upright:
            return [line]
        pieces = self.cut(line, lambda one, next_: any(one[0] + one[1] < 2 * x < next_[0] + next_[1] for x in walls))
        return [part for piece in pieces for part in self._cut_within_word(piece, walls)]

    def of_band(self, band: Band, walls: list[float]) -> Band:
        """Cut at walls and wide gaps, with each sign or bullet put back with what it belongs to."""
        lines = [piece for line in band.lines for piece in self.cut_at(line, walls)] if walls else band.lines
        signs_follow = lines[-1].text[-1] in _CURRENCIES  # As in "12 €"; else a sign goes with the amount after it.
        pieces: list[Line] = []
        for line in lines:
            may_part = _MAY_PART.search(line.text) or (line.mono and round(line.x1) in self._figure_ends)
            for piece in self._cut_at_gaps(line, signs_follow) if may_part else (line,):
                if pieces and _belong_together(pieces[-1], piece, signs_follow):
                    pieces[-1] = self._part_of(piece, _glued(pieces[-1], piece))
                elif pieces and not walls and _are_one_phrase(pieces[-1], piece):
                    pieces[-1] = self._part_of(piece, join(pieces[-1], piece))
                else:
                    pieces.append(piece)
        return Band(band.middle, band.size, pieces)

    def without_leader(self, piece: Line) -> Line:
        text = _LEADER.sub(" ", piece.text).strip()
        return self._part_of(piece, replace(piece, text=text)) if text else piece

    def _part_of(self, line: Line, piece: Line) -> Line:
        self._order[id(piece)] = self._order[id(line)]
        self._made.append(piece)
        return piece

    def _cut_at_gaps(self, line: Line, signs_follow: bool) -> list[Line]:
        widest_space = (WIDEST_SPACE + TYPED_SPACE * line.mono) * line.size

        if not signs_follow and _STRAY_SIGN.search(line.text):
            end = line.x1 - WIDEST_SPACE * line.size
            amount = self._part_of(line, replace(line, text=line.text[:-1].rstrip(), x1=end, spans=()))
            sign = self._part_of(line, replace(line, text=line.text[-1], x0=end, spans=()))
            return [*self._cut_at_gaps(amount, signs_follow), sign]

        def parts(before: Token, after: Token) -> bool:
            if after[2] in _CURRENCIES and not signs_follow and is_figure(before[2]):
                return True
            if after[2].strip(".…·") == "":
                return False
            if after[0] - before[1] > widest_space or before[2] == "." or before[2].endswith("..."):
                return True
            if line.mono and self._figure_ends >= {round(before[1]), round(after[1])}:
                return True  # A program prints its headings one space apart, each ending over its figures.
            return after[0] - before[1] > THIN_SPACE * line.size and are_two_figures(before[2], after[2])

        return self.cut(line, parts)

    def _cut_within_word(self, piece: Line, walls: list[float]) -> list[Line]:
        """Cells with no padding let their texts touch. The cut falls on a seam near the wall, or not at all."""
        step = (piece.x1 - piece.x0) / len(piece.text)
        for wall in [wall for wall in walls if piece.x0 + SNAP < wall < piece.x1 - SNAP]:
            seams = [(abs(piece.x0 + step * seam.start() - wall), seam.start()) for seam in _SEAM.finditer(piece.text)]
            if seams and min(seams)[0] < INDENT * piece.size:
                at = min(seams)[1]
                head = self._part_of(piece, replace(piece, text=piece.text[:at], x1=wall, spans=()))
                tail = self._part_of(piece, replace(piece, text=piece.text[at:], x0=wall, spans=()))
                return [head, *self._cut_within_word(tail, walls)]
        return [piece]


def are_two_figures(before: str, after: str) -> bool:
    if not (is_number(before) and is_number(after)) or before[-1] in ",-–" or after[0] in "([±":
        return False
    return not _THOUSANDS.fullmatch(f"{before} {after}")


def _belong_together(before: Line, after: Line, signs_follow: bool) -> bool:
    sign, amount = (after, before) if signs_follow else (before, after)
    if sign.text in _CURRENCIES:
        return bool(is_figure(amount.text))
    gap = after.x0 - before.x1
    if after.text in _SUFFIXES:
        return gap < ALIGNED * after.size and bool(is_figure(before.text))
    if after.text[0] in ".…" and not after.text.strip(".… "):
        return bool(_LEADER.match(after.text))
    return gap < INDENT * after.size and bool(is_bullet(before.text)) and not is_bullet(after.text)


def _are_one_phrase(before: Line, after: Line) -> bool:
    """Some writers draw each syllable apart."""
    return abs(after.x0 - before.x1) < THIN_SPACE * after.size and before.text[-1].isalpha() and after.text[0].islower()


def _glued(before: Line, after: Line) -> Line:
    main = after if len(before.text) == 1 else before
    if before.text in _CURRENCIES:  # It may stand far out in the gutter, where it would join two columns.
        return replace(after, text=f"{before.text} {after.text}", x0=max(before.x0, after.x0 - after.size), spans=())
    space = "" if after.text in _SUFFIXES else " "
    return replace(main, text=before.text + space + after.text, x0=before.x0, x1=after.x1, spans=())
