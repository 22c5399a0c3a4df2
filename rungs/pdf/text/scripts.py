"""Superscripts and subscripts that were drawn apart from their line, as browsers draw them."""

from collections import defaultdict
from collections.abc import Callable
from functools import reduce

from msgspec.structs import replace

from rungs.pdf.lines.cutting import Cutter
from rungs.pdf.lines.rows import join, share_row
from rungs.pdf.page import Line, Page, Word
from rungs.pdf.text.strips import MOST_MARKS, STRIP, by_strip

LONGEST = 4
"""Characters in a script. A longer piece of small print is a line of its own."""
SHORT_WORD = 8
"""Characters. A line with no more is too short to have a gap for a script, and can only be followed by one."""
SMALLEST, LARGEST = 0.5, 0.9
"""A script's size, as a share of its line's."""
REACH = 0.3
"""Ems past the end of a line at which its script may start."""


def adopt_scripts(page: Page, words: Callable[[], list[Word]]) -> None:
    """Put each short piece of small print into the gap that a line left for it."""
    lines = page.lines
    marks = [line for line in lines if len(line.text) <= LONGEST and line.upright]
    hosts = [line for line in lines if len(line.text) > SHORT_WORD] if 0 < len(marks) <= MOST_MARKS else []
    largest = max([line.size for line in hosts], default=0.0)
    if not (marks := [mark for mark in marks if mark.size < LARGEST * largest]):
        return
    near = by_strip(hosts, [(mark.y0 + mark.y1) / 2 for mark in marks])
    shorts = {
        (round(line.x1), round(line.y1 / STRIP)): line
        for line in lines
        if len(line.text) <= SHORT_WORD and line.upright
    }
    adopted: dict[int, list[Line]] = defaultdict(list)
    for mark in marks:
        for host in near(mark.y0, mark.y1):
            inside = host.x0 < mark.x0 < host.x1 + REACH * host.size
            if inside and SMALLEST * host.size < mark.size < LARGEST * host.size and share_row(host, mark):
                adopted[id(host)].append(mark)
                break
        else:
            if base := _short_base(mark, shorts):
                adopted[id(base)].append(mark)
    for script in [script for own in adopted.values() for script in own]:
        adopted.pop(id(script), None)  # A script's own script stays a line.
    if adopted:
        taken = {id(mark) for own in adopted.values() for mark in own}
        own_words = {(round(mark.x0), mark.text) for mark in marks if id(mark) in taken}
        cutter = Cutter(lambda: [word for word in words() if (round(word[0]), word[4]) not in own_words])
        page.lines = [
            _with_scripts(line, adopted[id(line)], cutter) if id(line) in adopted else line
            for line in lines
            if id(line) not in taken
        ]


def _short_base(script: Line, by_end: dict[tuple[int, int], Line]) -> Line | None:
    """A word too short to be a host, such as the B of B12 at a line's start, if the script was drawn long after it."""
    x, row = round(script.x0), round(script.y1 / STRIP)
    for key in [(x + across, row + down) for across in (0, -1) for down in (0, -1, 1)]:
        base = by_end.get(key)
        if (
            base
            and script.block > base.block + 1
            and SMALLEST < script.size / base.size < LARGEST
            and share_row(base, script)
        ):
            return base
    return None


def _with_scripts(line: Line, scripts: list[Line], cutter: Cutter) -> Line:
    pieces = cutter.cut(line, lambda left, right: any(left[0] < script.x0 < right[0] for script in scripts))
    joined = reduce(join, sorted(pieces + scripts, key=lambda piece: piece.x0))
    return replace(line, text=joined.text, x1=joined.x1, spans=joined.spans)
