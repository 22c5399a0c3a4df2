"""Which pieces of text make one cell and one row, where no rule says so.

Nearly every program draws a table cell by cell and row by row, so the order of drawing is tried first. Where it makes
no sense, or a cell's lines were set as rows of their own, spacing and wording decide.
"""

from collections.abc import Callable
from itertools import groupby, pairwise
from operator import or_

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import bands_of, median, middle_of, share
from rungs.pdf.tables.cells import Cell, Row, add_to, in_order
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.thresholds import (
    INDENT,
    LEADING_SLACK,
    LINE_STEP,
    NEARLY_ALL,
    NEXT_LINE,
    ROW_STEP,
    SAME_LINE,
    SNAP,
    TOUCH,
)
from rungs.pdf.tables.wording import LINKING_WORDS, is_figure, is_marker, is_number, starts_with_bullet

_DANGLING = ("-", ",", "/", "&", *LINKING_WORDS)


def rows_of(
    cells: list[Cell], rights: list[float], rules: Rules, order: Callable[[Line], int], boxed: bool
) -> list[Row]:
    """The rows between two rules. Each of `cells` is one piece, and `rights` is where each column has to wrap.

    In a `boxed` table rules part most rows, so this is one row unless it plainly holds several.
    """
    lines = by_line(cells)
    if len(lines) == 1:
        return lines
    cells = sorted(cells, key=lambda cell: (order(cell.pieces[0]), cell.left))
    drawn = _as_drawn(cells, rules)
    is_drawn = _makes_sense(drawn) and not (len(drawn) == 1 and _are_separate(lines))
    is_by_cell = is_drawn and any(_goes_back_up(one, after) for one, after in pairwise(cells))
    rows = _without_wraps(drawn if is_drawn else lines, rights, rules, is_by_cell)
    if len(rows) < len(lines) and (spaced := _spaced(lines)) and len(spaced) > len(rows):
        return spaced
    if not boxed or _holds_records(rows) or _are_separate(rows) or (is_drawn and _are_several(rows)):
        return rows
    return _spaced(lines) or (rows if len(rows) == 1 else [merged(lines)])


def without_broken_labels(rows: list[Row]) -> list[Row]:
    """Accounts give each line of a long label a stripe of its own."""
    whole: list[Row] = []
    for row in rows:
        above = whole[-1][0].pieces if whole and whole[-1].keys() == {0} and 0 in row else None
        if (
            above
            and " " in above[-1].text
            and above[-1].bold == row[0].pieces[0].bold
            and _is_rest(above, row[0].pieces[0])
        ):
            whole[-1] = merged([whole[-1], row])
        else:
            whole.append(row)
    return whole


def _is_rest(label: list[Line], piece: Line) -> bool:
    is_close = (
        middle_of(piece) - middle_of(label[-1]) < LINE_STEP * piece.size
        and piece.x0 < label[-1].x0 + INDENT * piece.size
    )
    return (
        is_close
        and not label[-1].text.endswith(":")
        and piece.text[0] != "("
        and _runs_on(label, piece)
        and " " in piece.text
    )


def by_line(cells: list[Cell]) -> list[Row]:
    """A row for each printed line."""
    cell_of = {id(cell.pieces[0]): cell for cell in cells}
    rows: list[Row] = []
    for band in bands_of([cell.pieces[0] for cell in cells]):
        rows.append({})
        for piece in band.lines:
            add_to(rows[-1], cell_of[id(piece)])
    return rows


def merged(rows: list[Row]) -> Row:
    whole: Row = {}
    for row in rows:
        for cell in row.values():
            add_to(whole, cell)
    return whole


def _as_drawn(cells: list[Cell], rules: Rules) -> list[Row]:
    """A row goes on for as long as the drawing moves right, or down within one cell."""
    runs = [list(run) for _, run in groupby(cells, lambda cell: cell.left)]
    rows: list[Row] = []
    last: Cell | None = None
    foot = 0.0
    for run, following in zip(runs, [*runs[1:], None], strict=True):
        beside = following[0].pieces[0] if following and following[0].left > run[0].left else None
        for cell in run:
            piece = cell.pieces[0]
            if last is None or cell.left < last.left:
                same_row = False
            elif cell.left > last.left:
                same_row = middle_of(piece) < foot + SAME_LINE * piece.size
            else:
                same_row = _goes_on(last.pieces[0], piece, beside, len(rows[-1]) > 1, rules)
            if not same_row:
                rows.append({})
            add_to(rows[-1], cell)
            last, foot = cell, max(foot, piece.y1) if same_row else piece.y1
    return rows


def _goes_back_up(one: Cell, after: Cell) -> bool:
    """From the end of a cell of several lines, which shows that each cell was drawn whole."""
    return after.left > one.left and after.middle < one.middle - SAME_LINE * one.pieces[0].size


def _goes_on(above: Line, piece: Line, beside: Line | None, has_label: bool, rules: Rules) -> bool:
    """Whether a piece is more of the cell drawn just before it. `beside` is the next that is drawn further right."""
    step = (middle_of(piece) - middle_of(above)) / max(piece.size, above.size)
    if abs(step) < NEXT_LINE:
        return True
    if step < 0 or rules.between(above, piece) or _are_two_figures(above, piece):
        return False
    goes_back_up = beside is not None and middle_of(beside) < middle_of(piece) - SAME_LINE * piece.size
    return goes_back_up or (has_label and step < LINE_STEP and beside is None)


def _makes_sense(rows: list[Row]) -> bool:
    """Whether the rows follow each other down the page, and no cell holds the labels of several."""
    lowest: dict[int, Line] = {}
    level = top = float("-inf")
    for row in rows:
        previous, level = level, median([cell.middle for cell in row.values()])
        tops = [middle_of(cell.pieces[0]) for cell in row.values()]
        slack = SAME_LINE * row[min(row)].pieces[0].size
        if level < previous + slack or median(tops) < top + slack:
            return False
        top = min(tops)
        if any(column in lowest and middle_of(lowest[column]) > cell.pieces[0].y0 for column, cell in row.items()):
            return False
        is_unlabelled = 0 not in row and 0 in lowest and all(is_figure(cell.text) for cell in row.values())
        if is_unlabelled and abs(middle_of(lowest[0]) - level) < TOUCH and lowest[0].text[0] != "(":
            return False
        lowest.update({column: cell.pieces[-1] for column, cell in row.items()})
    return True


def _holds_records(rows: list[Row]) -> bool:
    """Whether three rows are all figures, or each is a full row with a figure, or two have a label and figures."""
    if sum(len(row) > 1 and all(is_figure(cell.text) for cell in row.values()) for row in rows) > 2:
        return True
    amounts = [{n for n, cell in row.items() if is_number(cell.text) and cell.text[0] not in "(["} for row in rows]
    if len(rows) > 1 and all(len(row) > 2 for row in rows) and set.intersection(*amounts) and not _any_runs_on(rows):
        return True
    records = 0
    for row in rows:
        first, *others = [cell.text for cell in in_order(row)]
        figures = sum(1 for text in others if is_figure(text) and text[0] != "(")
        is_labelled = 0 in row or (len(others) > 1 and is_figure(first)) or not is_figure(first)
        if is_labelled and figures and 2 * figures >= len(others) and not (records and first[0] == "("):
            records += 1
    return records > 1


def _are_separate(rows: list[Row]) -> bool:
    """Whether three rows or more each stand alone: all labelled, and none in mid-sentence."""
    return sum(len(row) > 1 for row in rows) > 2 and all(0 in row for row in rows) and not _any_runs_on(rows)


def _are_several(rows: list[Row]) -> bool:
    """Whether the drawing went across more than once, or a label stands over the one row."""
    if len(rows) == 2 and rows[0].keys() == {0} and 0 in rows[1]:
        return len(rows[1]) > 1 and not _runs_on(rows[0][0].pieces, rows[1][0].pieces[0])
    return sum(len(row) > 1 for row in rows) > 1


def _any_runs_on(rows: list[Row]) -> bool:
    return any(
        column in above and (_runs_on(above[column].pieces, cell.pieces[0]) or starts_with_bullet(cell.text))
        for above, below in pairwise(rows)
        for column, cell in below.items()
    )


def _spaced(lines: list[Row]) -> list[Row] | None:
    """The rows, if blank lines across every column part them and each starts with its label."""
    groups = [[lines[0]]]
    for above, line in pairwise(lines):
        if _step(above, line) > LINE_STEP:
            groups.append([])
        groups[-1].append(line)
    labelled = all(0 in group[0] and not group[0][0].text[0].islower() for group in groups)
    return list(map(merged, groups)) if labelled and sum(len(group[0]) > 1 for group in groups) > 1 else None


def _step(above: Row, row: Row) -> float:
    """In ems, from the last line of one row to the first of the next. A label that reaches past is left out."""
    first = min([cell.pieces[0] for cell in row.values()], key=middle_of)
    top = middle_of(first)
    ends = [end for cell in above.values() if (end := middle_of(cell.pieces[-1])) < top]
    return (top - max(ends, default=top)) / max([cell.pieces[0].size for cell in row.values()])


def _without_wraps(lines: list[Row], rights: list[float], rules: Rules, is_by_cell: bool) -> list[Row]:
    """Put each row that only finishes the cells of the row above into that row."""
    steps = [_step(above, below) for above, below in pairwise(lines)]
    full_steps = sorted([step for step in steps if step > NEXT_LINE])
    tight = full_steps[0] + LEADING_SLACK if full_steps else 0
    spaced = share([step > tight for step in full_steps]) > 1 - NEARLY_ALL
    rows = [dict(lines[0])]
    for line, following, step in zip(lines[1:], [*lines[2:], {}], steps, strict=False):
        row = rows[-1]
        pairs = [(row[column].pieces[-1], cell.pieces[0]) for column, cell in line.items() if column in row]
        is_apart = len(line) == 1 and any(is_figure(high.text) and low.text[0].isupper() for high, low in pairs)
        is_apart = is_apart or (len(line) == 1 and len(row) > 1 and _starts_row(line, following))
        is_apart = is_apart or (
            is_by_cell and len(line) > 1 and len(row) > 1 and bool(pairs) and min(line) <= min(row) and len(pairs) > 1
        )
        if is_apart or any(_are_two_figures(*pair) or rules.between(*pair) for pair in pairs):
            same_row = False
        elif len(line) == len(pairs) == 1 and 0 not in line and _is_next_paragraph(*pairs[0], step):
            same_row = True
        elif step < NEXT_LINE:
            same_row = all(middle_of(low) - middle_of(high) < LINE_STEP * low.size for high, low in pairs)
            same_row = same_row and (len(pairs) < 2 or len(line) < len(row))
        else:
            same_row = step <= min(tight, LINE_STEP) and _continues(row, line, following, rights, spaced)
        if not same_row:
            rows.append({})
        for cell in line.values():
            add_to(rows[-1], cell)
    return rows


def _starts_row(line: Row, following: Row) -> bool:
    """Whether a lone line is the first of a label that goes on beside the next row's other cells."""
    ((column, cell),) = line.items()
    goes_on = len(following) > 1 and column == min(following) and _runs_on(cell.pieces, following[column].pieces[0])
    return goes_on and cell.text[0].isupper()


def _is_next_paragraph(above: Line, below: Line, step: float) -> bool:
    return step < ROW_STEP and below.x0 < above.x0 + INDENT * below.size and above.x0 < below.x0 + INDENT * below.size


def _are_two_figures(above: Line, below: Line) -> bool:
    if not (is_figure(below.text) and is_figure(above.text)):
        return False
    is_open = below.text[0] == "±" or (above.text[-1] in ",/–±" and len(above.text) > 1)
    is_item = " " in below.text and is_marker(below.text.partition(" ")[0]) and below.text[0].isalnum()
    return not (is_open or is_item)


def _continues(row: Row, line: Row, following: Row, rights: list[float], spaced: bool) -> bool:
    """`spaced` tables set their rows further apart than the lines within a cell."""
    shared = [column for column in line if column in row]
    if not shared:
        return (0 in row and row[0].right == 1 and 0 not in line) or (spaced and len(row) > 1)
    runs_on = [_runs_on(row[column].pieces, line[column].pieces[0]) for column in shared]
    filled = [_is_filled(row[column].pieces[-1], line[column].pieces[0], rights[column]) for column in shared]
    if 0 not in line:
        return len(line) == 1 or spaced or any(runs_on) or (all(filled) and len(line) < len(row) - 1)
    if 0 not in row:
        return False
    above, label = row[0].pieces[-1], line[0].pieces[0]
    if above.bold != label.bold or above.text.endswith(":"):
        return False
    next_label = following[0].pieces[0] if 0 in following else None
    if len(row) == 1:
        return row[0].right == 1 and (runs_on[0] or (filled[0] and _finishes_label(above, label, next_label, spaced)))
    if len(line) >= len(row):
        wrapped = spaced and any(runs_on) and all(map(or_, runs_on, filled))
        return all(runs_on) or wrapped or above.text.endswith(LINKING_WORDS)
    starts_next_row = next_label is not None and _runs_on([label], next_label)
    hangs = len(line) == 1 and label.x0 > above.x0 + SNAP
    return runs_on[0] or (all(filled) and (spaced or hangs) and not starts_next_row)


def _finishes_label(above: Line, label: Line, next_label: Line | None, spaced: bool) -> bool:
    """A label's second line hangs in, and the next row comes back out; the rows under a group's label stay in."""
    hangs = label.x0 > above.x0 + SNAP
    stays_in = hangs and next_label is not None and next_label.x0 > label.x0 - SNAP
    return (spaced or hangs) and not stays_in and " " in above.text


def _runs_on(cell: list[Line], piece: Line) -> bool:
    """Whether the wording carries on from the cell's last line."""
    first, last = piece.text[0], cell[-1].text
    if last.endswith(_DANGLING) and not is_figure(last):
        return True
    return (first.islower() or first == "(") and (not cell[0].text[0].islower() or last.count(" ") > 2)


def _is_filled(above: Line, piece: Line, right: float) -> bool:
    """Whether the piece's first word would not have fitted on the line above."""
    first_word = piece.text.partition(" ")[0]
    return above.x1 + (piece.x1 - piece.x0) * (len(first_word) + 1) / len(piece.text) > right
