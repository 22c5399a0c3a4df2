"""Stretches of a page that may be a table without drawn columns: between matching rules, or set off by white space."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from rungs.pdf.page import Line, Page
from rungs.pdf.tables.bands import Band, bands_of, box_of, lines_of, text_size
from rungs.pdf.tables.pieces import is_typed_rule
from rungs.pdf.tables.rules import Rule
from rungs.pdf.tables.wording import is_caption, is_figure_caption, is_heading, is_marker, is_note

_SAME_END = 5.0  # How far the ends of one table's rules may differ, as where a shade and a line alternate.
_SHORTEST_RULE = 50.0
_WIDEST_GAP = 3.2  # Between the middles of two rows, in text sizes: one blank line and a little more.
_MOST_SINGLES = 5  # Bands with one piece in a row: a group's label and a label that wraps.


def stacks_of(rules: list[Rule]) -> list[list[Rule]]:
    """Rules of one length above one another, the longest first."""
    stacks: list[list[Rule]] = []
    for rule in rules:
        if rule[2] - rule[1] > _SHORTEST_RULE:
            for stack in stacks:
                if abs(stack[0][1] - rule[1]) < _SAME_END and abs(stack[0][2] - rule[2]) < _SAME_END:
                    stack.append(rule)
                    break
            else:
                stacks.append([rule])
    return sorted([stack for stack in stacks if len(stack) > 1], key=lambda stack: stack[0][1] - stack[0][2])


def ruled_regions(stack: list[Rule], lines: list[Line]) -> Iterator[list[Band]]:
    """Runs of the strips between the rules, with any header above the first rule and rows below the last."""
    _, left, right = stack[0]
    bands = bands_of([line for line in lines if line.x1 > left and line.x0 < right and line.upright])
    middles = [band.middle for band in bands]
    cuts = [bisect_right(middles, rule[0]) for rule in stack]
    strips = [range(start, stop) for start, stop in zip(cuts, cuts[1:], strict=False) if stop > start]
    runs: list[list[range]] = [[]]
    for strip in strips:
        if not _may_be_rows(bands[strip.start : strip.stop], left, right):
            runs.append([])
        elif runs[-1] and bands[strip.start].middle - bands[strip.start - 1].middle > 5 * bands[strip.start].size:
            runs.append([strip])
        else:
            runs[-1].append(strip)
    floor = 0
    for run in runs:
        parted = [strip for strip in run if any(is_parted(band) for band in bands[strip.start : strip.stop])]
        if parted and parted[0].start >= floor:
            start = _grown_up(bands, parted[0].start, parted[-1].stop, floor, left, right)
            floor = _grown_down(bands, start, parted[-1].stop, left, right)
            yield bands[start:floor]


def is_parted(band: Band) -> bool:
    """Whether the band holds two things side by side, other than a list's marker and its item."""
    lines = band.lines
    if len(lines) == 1:
        return "   " in lines[0].text
    return len(lines) > 2 or not is_marker(lines[0].text) or len(lines[1].text) < 12


def _may_be_rows(strip: list[Band], left: float, right: float) -> bool:
    size = text_size(lines_of(strip))
    across = 0
    for index, band in enumerate(strip):
        first, last = band.lines[0], band.lines[-1]
        if first.x0 < left - 2 * size or last.x1 > right + 2 * size or _is_title(band, size):
            return False
        if index and band.middle - strip[index - 1].middle > 5 * size:
            return False
        across = across + 1 if _runs_across(band, left, right) else 0
        if across > 1 or (across and len(strip) < 3 and not any(map(is_parted, strip)) and not first.bold):
            return False
    return not is_note(strip[0].lines[0].text) or len(strip[0].lines) > 2


def _runs_across(band: Band, left: float, right: float) -> bool:
    first, last = band.lines[0], band.lines[-1]
    width = right - left
    return first.x0 < left + 0.12 * width and last.x1 > left + 0.75 * width and not is_parted(band)


def _is_title(band: Band, size: float) -> bool:
    first = band.lines[0]
    if len(band.lines) > 2:
        return False
    return is_heading(band.lines[-1], size) or bool(is_caption(first.text) or is_figure_caption(first.text))


def _grown_up(bands: list[Band], start: int, stop: int, floor: int, left: float, right: float) -> int:
    """Take in the column heads above: bands that are parted, or that stand clear of the first column."""
    broadest = max(bands[start:stop], key=lambda band: len(band.lines))
    stub_end = broadest.lines[0].x1 if len(broadest.lines) > 1 else left + 0.15 * (right - left)
    size = broadest.size
    grown = start
    for index in range(start - 1, max(floor, start - 8) - 1, -1):
        band = bands[index]
        first, last = band.lines[0], band.lines[-1]
        if bands[index + 1].middle - band.middle > 2.4 * size or _is_title(band, size):
            return start if is_caption(first.text) and not any(map(is_parted, bands[grown:start])) else grown
        if first.x0 < left - 2 * size or last.x1 > right + 2 * size:
            break
        off_centre = abs(first.x0 + last.x1 - left - right) > 2 * size
        if (is_parted(band) and len(band.lines) != 2) or (first.x0 > stub_end and (off_centre or is_parted(band))):
            grown = index
        elif len(band.lines) == 2 and is_parted(band) and len(broadest.lines) <= 3 and first.bold:
            grown = index
        elif first.x1 > stub_end + 2 * size or grown - index > 1:
            break
    return grown


def _grown_down(bands: list[Band], start: int, stop: int, left: float, right: float) -> int:
    """Take in the rows below the last rule, as where only every other row is shaded."""
    breadth = max(len(band.lines) for band in bands[start:stop])
    size = bands[stop - 1].size
    for band in bands[stop:]:
        first, last = band.lines[0], band.lines[-1]
        if band.middle - bands[stop - 1].middle > _WIDEST_GAP * size or _is_title(band, size) or is_note(first.text):
            break
        if len(band.lines) < max(2, 0.6 * breadth) or not is_parted(band) or band.size < size - 0.6:
            break
        if first.x0 < left - size or last.x1 > right + size:
            break
        stop += 1
    return stop


def open_regions(page: Page) -> Iterator[list[Band]]:
    """Runs of parted bands, with the labels and wrapped lines among them."""
    for zone in _zones(page):
        bands = bands_of(zone)
        parted = [index for index, band in enumerate(bands) if is_parted(band)]
        floor = 0
        for run in _runs(bands, parted):
            if len(run) > 2:
                left, _, right, _ = box_of(lines_of(bands[run[0] : run[-1] + 1]))
                start = _grown_up(bands, run[0], run[-1] + 1, floor, left, right)
                floor = _with_last_wrap(bands, run[-1] + 1)
                yield bands[start:floor]


def _runs(bands: list[Band], parted: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for index in parted:
        band = bands[index]
        if _is_title(band, bands[runs[-1][-1]].size if runs else band.size):
            continue
        if runs and _are_bridged(bands[runs[-1][-1] : index + 1]):
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def _are_bridged(bands: list[Band]) -> bool:
    """Whether only labels and wrapped cells lie between two parted bands, the first and last of these."""
    if len(bands) > _MOST_SINGLES + 2:
        return False
    above, below = bands[0], bands[-1]
    size = min(above.size, below.size)
    if any(lower.middle - upper.middle > _WIDEST_GAP * size for upper, lower in zip(bands, bands[1:], strict=False)):
        return False
    stub_end = min(above.lines[0].x1, below.lines[0].x1)
    second = max(_second_start(above), _second_start(below))
    for band in bands[1:-1]:
        first, last = band.lines[0], band.lines[-1]
        if is_typed_rule(first.text):
            continue
        if _is_title(band, size) or (first.x0 < stub_end and last.x1 > second + size):
            return False
    return True


def _second_start(band: Band) -> float:
    first = band.lines[0]
    return band.lines[1].x0 if len(band.lines) > 1 else (first.x0 + first.x1) / 2


def _with_last_wrap(bands: list[Band], stop: int) -> int:
    """Take in the lines that finish a cell of the last row."""
    last = bands[stop - 1]
    for band in bands[stop:]:
        close = band.middle - bands[stop - 1].middle < 1.35 * last.size
        if not close or is_parted(band) or len(last.lines) < 2 or band.lines[0].x0 < last.lines[1].x0 - 1:
            break
        stop += 1
    return stop


def _zones(page: Page) -> list[list[Line]]:
    """Beside a column of prose, the two halves of the page are searched apart; the prose itself is left out."""
    middle = page.width / 2
    stretches: list[tuple[float, float]] = []
    rest: list[Line] = []
    for _, group in groupby(page.lines, attrgetter("block")):
        block = list(group)
        if len(block) > 2 and _is_half_page_prose(block, page.width):
            stretches.append((block[0].y0 - 2 * block[0].size, block[-1].y1 + 2 * block[0].size))
        else:
            rest += [line for line in block if line.upright]
    if not stretches:
        return [rest]
    zones: list[list[Line]] = [[], [], []]
    for line in rest:
        beside = (line.x1 < middle + 10 or line.x0 > middle - 10) and any(top < line.y0 < end for top, end in stretches)
        zones[1 + (line.x0 + line.x1 > page.width) if beside else 0].append(line)
    return zones


def _is_half_page_prose(block: list[Line], width: float) -> bool:
    left, _, right, _ = box_of(block)
    if right - left < 0.28 * width or (left < 0.47 * width and right > 0.53 * width):
        return False
    return sum(line.x1 - line.x0 > 0.8 * (right - left) for line in block) >= 0.6 * len(block)
