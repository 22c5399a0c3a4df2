"""Group lines, already in reading order, into paragraphs, list items and listings."""

import re
from collections.abc import Iterator

from rungs.document.blocks import Origin
from rungs.lexicon import BULLETS
from rungs.pdf.layout.typography import USUAL_PITCH, Typography
from rungs.pdf.lines.characters import is_right_to_left
from rungs.pdf.measures import LARGER, SMALLER
from rungs.pdf.page import Line
from rungs.pdf.prose.group import Group
from rungs.pdf.prose.joints import WRAPPED_WIDTH, joint, marker_of

PITCH_SLACK_EM = 0.22
"""A superscript or a tall sign pushes a line down by less; the space between paragraphs is more."""
CODE_STEP_EM = 4
"""From baseline to baseline. A listing goes on across two blank lines."""
DEEPEST_INDENT_EM = 4
"""A short last line may end this far to the left of where the indented line above it starts."""
FULL_LINE_ROOM = 0.25
"""Of the column's width. A last line that leaves less free may go on in the next column or page."""
NARROWEST_OPEN_END = 0.7
"""Times WRAPPED_WIDTH. A narrower last line is a label, however well it fills its column."""
MARGIN_LINES = 4
"""How many of the longest lines show where the right margin is."""
RAGGED_POINTS = 30
"""Full lines end within this of each other, even where they are not justified."""

_TYPED_LAYOUT = re.compile(r"[-=]{3}[+>|]|[+<|][-=]{3}|^[|{}]|[|{}]$|\S {4,}[^\s\d]|^\"[^\"]*\" ?:")
"""A typed rule, wall or arrow, a gap between columns, or a line of JSON."""


def group_lines(lines: list[Line], origins: list[Origin], style: Typography) -> Iterator[Group]:
    for start, end in _stacks(lines, style):
        stack, places = lines[start:end], origins[start:end]
        if stack[0].formula:
            yield Group("formula", stack, places)
        elif stack[0].mono and (_is_laid_out(stack) if style.typewritten else _is_code(stack[0])):
            yield Group("code", stack, places)
        elif len(stack) == 1:
            yield _begin(stack[0], places[0], open_ended=_is_wide(stack[0]))
        else:
            yield from _paragraphs(stack, places)


def _is_code(line: Line) -> bool:
    return line.mono and line.text[0] not in BULLETS


def _is_laid_out(lines: list[Line]) -> bool:
    """Where everything is typewritten, only its shape tells a table, figure or listing from prose."""
    return len(lines) > 1 and sum([bool(_TYPED_LAYOUT.search(line.text)) for line in lines]) > len(lines) / 2


def _stacks(lines: list[Line], style: Typography) -> Iterator[tuple[int, int]]:
    """Runs of lines of one size that follow each other down a column with no space between."""
    start, pitches, marks_code = 0, style.pitches, not style.typewritten
    for index in range(1, len(lines)):
        above, line = lines[index - 1], lines[index]
        size, step = line.size, line.y1 - above.y1
        if line.formula or above.formula:
            goes_on = False
        elif marks_code and lines[start].mono and _is_code(lines[start]):
            goes_on = _is_code(line) and 0 < step < CODE_STEP_EM * size
        else:
            is_same_size = SMALLER < size / above.size < LARGER
            if not is_same_size and (is_same_size := _share_a_size(above, line)):
                size = max(size, above.size)
            goes_on = (
                0 < step < pitches.get(round(size), USUAL_PITCH * size) + PITCH_SLACK_EM * size
                and is_same_size
                and line.x0 < above.x1 + size
                and above.x0 < line.x1 + DEEPEST_INDENT_EM * size
                and not (line.mono and marks_code and _starts_listing(above, line))
            )
        if not goes_on:
            yield start, index
            start = index
    if lines:
        yield start, len(lines)


def _share_a_size(above: Line, line: Line) -> bool:
    """A line that is mostly small capitals or an address has their size, though the rest of it has the paragraph's."""
    small, large = (above, line) if above.size < line.size else (line, above)
    return any(span.size == large.size and span.font == large.font for span in small.spans)


def _starts_listing(above: Line, line: Line) -> bool:
    """False for a long name or address, in a typewriter face, that the sentence above wrapped to."""
    return above.text[-1] in ":：." or line.x0 > above.x0 + 2 * line.size


def _paragraphs(lines: list[Line], origins: list[Origin]) -> Iterator[Group]:
    if is_right_to_left(lines[0].text):
        starts, ends = [-line.x1 for line in lines], [-line.x0 for line in lines]
    else:
        starts, ends = [line.x0 for line in lines], [line.x1 for line in lines]
    margin = _margin(ends)
    group = _begin(lines[0], origins[0])
    for index in range(1, len(lines)):
        line = lines[index]
        how = joint(group, line, margin - ends[index - 1], starts[index] - starts[index - 1])
        if how == "new":
            yield group
            group = _begin(line, origins[index])
            continue
        if how == "break":
            group.breaks.add(len(group.lines))
        group.lines.append(line)
        group.origins.append(origins[index])
    is_full = margin - ends[-1] < FULL_LINE_ROOM * (margin - min(starts))
    group.open_ended = is_full and _is_wide(lines[-1])
    yield group


def _is_wide(line: Line) -> bool:
    return line.x1 - line.x0 > NARROWEST_OPEN_END * WRAPPED_WIDTH * line.size


def _margin(ends: list[float]) -> float:
    """Where full lines end. One may overhang, with a long address or a label beside it."""
    furthest = sorted(ends)[-MARGIN_LINES:]
    return furthest[-2] if len(ends) > MARGIN_LINES and furthest[-2] - furthest[0] < RAGGED_POINTS else furthest[-1]


def _begin(line: Line, origin: Origin, open_ended: bool = False) -> Group:
    marker = marker_of(line)
    return Group("item" if marker else "prose", [line], [origin], marker, open_ended=open_ended)
