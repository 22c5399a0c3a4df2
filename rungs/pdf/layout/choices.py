"""Check boxes. A box that is dropped, or put with the wrong label, reverses an answer."""

import re
from collections import defaultdict

from msgspec.structs import replace

from rungs.pdf.lines.rows import share_row
from rungs.pdf.page import Line

TALLEST_LABEL_EM = 3
"""A box's label may wrap to three lines."""

EMPTY_BOX, FILLED_BOX = "□", "■"
TICKS = "✓✔✗☐☑☒"
_BOXES = frozenset(EMPTY_BOX + "☐☑☒")
_CHOICE = re.compile(f"[{EMPTY_BOX}{FILLED_BOX}{TICKS}√○●]")


def answer_signs(markers: list[str]) -> str:
    """The list markers that say something. A filled square is a mere bullet, unless empty ones stand with it."""
    has_empty_box = any(marker[:1] == EMPTY_BOX for marker in markers)
    return TICKS + (EMPTY_BOX + FILLED_BOX) * has_empty_box


def offers_choices(text: str) -> bool:
    """As in "○ Yes ● No"."""
    return bool(_CHOICE.match(text) and _CHOICE.search(text, 1))


def join_trailing_boxes(lines: list[Line]) -> list[Line]:
    """Make one line of a row of labels that each have a box after them, lest a box be taken for the next's bullet."""
    rows: dict[int, list[Line]] = defaultdict(list)
    for box in [line for line in lines if line.text in _BOXES]:
        rows[round(box.y1)].append(box)
    for boxes in rows.values():
        if len(boxes) > 1 and (run := _labelled_run(lines, boxes)):
            text = " ".join([line.text for line in lines[run]])
            lines[run] = [replace(lines[run.start], text=text, x1=boxes[-1].x1, spans=())]
    return lines


def _labelled_run(lines: list[Line], boxes: list[Line]) -> slice | None:
    """From the first label to the last box, if they were drawn in one go."""
    first, last = boxes[0], boxes[-1]
    row = [index for index, line in enumerate(lines) if share_row(line, first)]
    if not row or lines[row[0]].x1 > first.x0 or max([lines[index].x0 for index in row]) > last.x0:
        return None
    run = slice(row[0], row[-1] + 1)
    is_one_row = all(-first.size / 2 < line.y1 - first.y1 < TALLEST_LABEL_EM * first.size for line in lines[run])
    return run if is_one_row and lines[row[-1]] is last else None
