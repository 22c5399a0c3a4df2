"""Marks that belong to a line but were drawn apart from it, as browsers draw bullets and superscripts."""

from collections import defaultdict
from collections.abc import Callable
from functools import reduce

from msgspec.structs import replace

from rungs.pdf.lines.cutting import Cutter
from rungs.pdf.lines.rows import join, share_row
from rungs.pdf.page import Line, Page, Word

MOST_STRAYS = 150
"""A page with more is a chart, whose dots and digits belong to no line."""
_ROW = 8
"""Points. Lines are looked up by the strip of the page that their middle lies in."""


def adopt_scripts(page: Page, words: Callable[[], list[Word]]) -> None:
    """Put each short piece of small print into the gap that a line left for it."""
    lines = page.lines
    strays = [line for line in lines if len(line.text) < 5 and line.upright]
    hosts = [line for line in lines if len(line.text) > 8] if 0 < len(strays) <= MOST_STRAYS else []
    largest = max([line.size for line in hosts], default=0.0)
    if not (strays := [stray for stray in strays if stray.size < 0.9 * largest]):
        return
    near = _by_row(hosts, [(stray.y0 + stray.y1) / 2 for stray in strays])
    shorts = {(round(line.x1), round(line.y1 / _ROW)): line for line in lines if len(line.text) <= 8 and line.upright}
    adopted: dict[int, list[Line]] = defaultdict(list)
    for stray in strays:
        for host in near(stray.y0, stray.y1):
            inside = host.x0 < stray.x0 < host.x1 + 0.3 * host.size
            if inside and 0.5 * host.size < stray.size < 0.9 * host.size and share_row(host, stray):
                adopted[id(host)].append(stray)
                break
        else:
            if base := _short_base(stray, shorts):
                adopted[id(base)].append(stray)
    for script in [script for own in adopted.values() for script in own]:
        adopted.pop(id(script), None)  # A script's own script stays a line.
    if adopted:
        taken = {id(stray) for own in adopted.values() for stray in own}
        own_words = {(round(stray.x0), stray.text) for stray in strays if id(stray) in taken}
        cutter = Cutter(lambda: [word for word in words() if (round(word[0]), word[4]) not in own_words])
        page.lines = [
            _with_scripts(line, adopted[id(line)], cutter) if id(line) in adopted else line
            for line in lines
            if id(line) not in taken
        ]


def _short_base(script: Line, by_end: dict[tuple[int, int], Line]) -> Line | None:
    """A word too short to be a host, such as the B of B12 at a line's start, if the script was drawn long after it."""
    x, row = round(script.x0), round(script.y1 / _ROW)
    for key in [(x + across, row + down) for across in (0, -1) for down in (0, -1, 1)]:
        base = by_end.get(key)
        if base and script.block > base.block + 1 and 0.5 < script.size / base.size < 0.9 and share_row(base, script):
            return base
    return None


def _with_scripts(line: Line, scripts: list[Line], cutter: Cutter) -> Line:
    pieces = cutter.cut(line, lambda left, right: any(left[0] < script.x0 < right[0] for script in scripts))
    joined = reduce(join, sorted(pieces + scripts, key=lambda piece: piece.x0))
    return replace(line, text=joined.text, x1=joined.x1, spans=joined.spans)


def adopt_bullets(page: Page) -> None:
    """A dot or small square just before a line is its bullet."""
    dots = [box for box in page.curves + page.drawings if 2 < box[2] - box[0] < 7 and 2 < box[3] - box[1] < 7]
    if not 0 < len(dots) <= MOST_STRAYS:
        return
    near = _by_row(page.lines, [(dot[1] + dot[3]) / 2 for dot in dots])
    for x0, y0, x1, y1 in dots:
        row = [
            line
            for line in near(y0, y1)
            if line.y0 < y0 and y1 < line.y1 - 0.1 * line.size and line.x1 > x0 - line.size
        ]
        line = min(row, key=lambda line: line.x0, default=None)
        is_round = abs(x1 - x0 - (y1 - y0)) < 1
        if line and is_round and 0.2 * line.size < line.x0 - x1 < 1.6 * line.size and x1 - x0 < 0.55 * line.size:
            line.text, line.x0 = f"• {line.text}", x0
            if line.spans:
                line.spans[0].text = "• " + line.spans[0].text.lstrip()


def _by_row(lines: list[Line], middles: list[float]) -> Callable[[float, float], list[Line]]:
    """Gives the lines whose middle is near that of a given top and bottom, which is one of `middles`."""
    least, most = 2 * (min(middles) - 2 * _ROW), 2 * (max(middles) + 2 * _ROW)
    rows: dict[float, list[Line]] = defaultdict(list)
    for line in [line for line in lines if least < line.y0 + line.y1 < most]:
        rows[(line.y0 + line.y1) / 2 // _ROW].append(line)
    return lambda top, bottom: [line for step in (0, 1, -1) for line in rows.get((top + bottom) / 2 // _ROW + step, ())]
