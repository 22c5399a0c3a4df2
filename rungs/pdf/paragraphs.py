"""Group lines, already in reading order, into paragraphs, list items and listings."""

from collections.abc import Iterator

from rungs.pdf.block import Block
from rungs.pdf.characters import is_right_to_left
from rungs.pdf.joints import WRAPPED_WIDTH, joint, marker_of
from rungs.pdf.page import Line
from rungs.pdf.typography import USUAL_PITCH, Typography
from rungs.reading import Origin


def blocks_of(lines: list[Line], origins: list[Origin], style: Typography) -> Iterator[Block]:
    for start, end in _stacks(lines, style):
        stack, places = lines[start:end], origins[start:end]
        if not style.typewritten and stack[0].mono:
            yield Block("code", stack, places)
        else:
            yield from _paragraphs(stack, places)


def _stacks(lines: list[Line], style: Typography) -> Iterator[tuple[int, int]]:
    """Runs of lines of one size that follow each other down a column with no space between."""
    start, pitches, marks_code = 0, style.pitches, not style.typewritten
    for index in range(1, len(lines)):
        above, line = lines[index - 1], lines[index]
        size, step = line.size, line.y1 - above.y1
        if marks_code and lines[start].mono:
            goes_on = line.mono and 0 < step < 4 * size
        else:
            goes_on = (
                0 < step < pitches.get(round(size), USUAL_PITCH * size) + 0.22 * size
                and 0.9 < size / above.size < 1.1
                and line.x0 < above.x1 + size
                and above.x0 < line.x1 + 4 * size
                and not (line.mono and marks_code and _starts_listing(above, line))
            )
        if not goes_on:
            yield start, index
            start = index
    if lines:
        yield start, len(lines)


def _starts_listing(above: Line, line: Line) -> bool:
    """Or else it is a long name or address that the sentence above wrapped to."""
    return above.text[-1] in ":：." or line.x0 > above.x0 + 2 * line.size


def _paragraphs(lines: list[Line], origins: list[Origin]) -> Iterator[Block]:
    if is_right_to_left(lines[0].text):
        starts, ends = [-line.x1 for line in lines], [-line.x0 for line in lines]
    else:
        starts, ends = [line.x0 for line in lines], [line.x1 for line in lines]
    margin = _margin(ends)
    block = _begin(lines[0], origins[0])
    for index in range(1, len(lines)):
        line = lines[index]
        how = joint(block, line, margin - ends[index - 1], starts[index] - starts[index - 1])
        if how == "new":
            yield block
            block = _begin(line, origins[index])
            continue
        if how == "break":
            block.breaks.add(len(block.lines))
        block.lines.append(line)
        block.origins.append(origins[index])
    is_full = margin - ends[-1] < 0.25 * (margin - min(starts))
    block.open_ended = is_full and ends[-1] - starts[-1] > 0.7 * WRAPPED_WIDTH * lines[-1].size
    yield block


def _margin(ends: list[float]) -> float:
    """Where full lines end. One may overhang, with a long address or a label beside it."""
    furthest = sorted(ends)[-4:]
    return furthest[-2] if len(ends) > 4 and furthest[-2] - furthest[0] < 30 else furthest[-1]


def _begin(line: Line, origin: Origin) -> Block:
    marker = marker_of(line)
    return Block("item" if marker else "prose", [line], [origin], marker)
