"""Labels that stand for several rows or columns of a table's body, where no walls say which."""

from bisect import bisect_left
from itertools import pairwise

from rungs.pdf.tables.bands import median, most, share
from rungs.pdf.tables.cells import Cell, Layout, Row, in_order
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.thresholds import CENTRED, FEW, LINE_STEP, NEXT_LINE, SAME_LINE
from rungs.pdf.tables.wording import is_figure


def widen_labels(layout: Layout) -> None:
    """A group's label is alone in its row. Set in the middle, or across columns, it covers them all."""
    left, _, right, _ = layout.box
    count = len(layout.edges) - 1
    for row in layout.body:
        cell = row[min(row)]
        piece = cell.pieces[0]
        if is_figure(piece.text) or cell.height > 1:
            continue
        crosses = cell.right - cell.left > 1
        is_centred = abs(piece.x0 + piece.x1 - left - right) < 2 * CENTRED * piece.size
        if len(row) == 1 and (crosses or is_centred):
            row.clear()
            row[0] = Cell(cell.pieces, 0, count)


def deepen_labels(layout: Layout, rules: Rules) -> None:
    """Move each cell that stands beside several rows to the first of them, and record its height."""
    body = _Body(layout, rules)
    body.join_centred_labels()
    holds_labels = True
    for column in range(len(layout.edges) - 1):
        filled = [index for index, row in enumerate(body.rows) if column in row and not body.is_group_label(index)]
        if not filled:
            continue
        holds_labels = holds_labels and column < len(layout.edges) - 2
        holds_labels = holds_labels and (not column or not most(is_figure(body.rows[i][column].text) for i in filled))
        if len(filled) < body.records:
            body.deepen(column, filled, holds_labels)
        else:
            holds_labels = False  # Labels get finer to the right, so none after this stands for several rows.


class _Body:
    def __init__(self, layout: Layout, rules: Rules) -> None:
        self.rows, self._edges, self._rules = layout.body, layout.edges, rules
        self.records = sum([not self.is_group_label(index) for index in range(len(self.rows))])
        self._levels = [_level(row) for row in self.rows]
        self._covered = {
            (index + down, column)
            for index, row in enumerate(self.rows)
            for cell in row.values()
            if cell.height > 1 or cell.right - cell.left > 1
            for down in range(cell.height)
            for column in range(cell.left, cell.right)
        }

    def is_group_label(self, index: int) -> bool:
        return self.rows[index].keys() == {0}

    def join_centred_labels(self) -> None:
        """A label of several lines, in the middle of a ruled group, has each line level with some row."""
        if all(0 in row for row in self.rows):
            return
        ends = [index for index in range(1, len(self.rows)) if self._is_ruled(index, 0)]
        for start, stop in pairwise([0, *ends, len(self.rows)] if ends else ()):
            own = [index for index in range(start, stop) if 0 in self.rows[index]]
            if len(own) < 2 or own[0] == start or own[-1] == stop - 1 or any(len(self.rows[n]) == 1 for n in own):
                continue
            pieces = [piece for index in own for piece in self.rows[index][0].pieces]
            label, size = Cell(pieces, 0, 1), pieces[0].size
            is_close = all(low.y1 - high.y1 < LINE_STEP * size for high, low in pairwise(pieces))
            if is_close and abs(self._levels[start] + self._levels[stop - 1] - 2 * label.middle) < 2 * size:
                for index in own:
                    del self.rows[index][0]
                self.rows[own[0]][0] = label

    def deepen(self, column: int, filled: list[int], holds_labels: bool) -> None:
        starts_filled = not any(self._is_free(index, column) for index in range(filled[0]))
        is_sparse = share([self._is_free(index, column) for index in range(len(self.rows))]) > FEW
        for index in filled:
            cell = self.rows[index][column]
            is_off = self._is_off(cell, index)
            if cell.height > 1 or len(self.rows[index]) == 1 or not (is_off or holds_labels):
                continue
            free = self._free_rows(index, column)
            if len(free) == 1:
                continue
            if holds_labels and self._is_ruled_group(free, column) and not self._follows_total(index, free, is_off):
                rows = free
            elif is_off or not starts_filled:
                rows = self._centred(cell, index, free)
                if holds_labels and is_off and rows.start == index:  # It was drawn with its first row.
                    rows = range(index, max(rows.stop, self._last_sub_row(index, free, column, is_sparse) + 1))
            else:
                rows = range(index, self._last_sub_row(index, free, column, is_sparse) + 1)
            if (
                not holds_labels
                and abs(self._levels[rows.start] + self._levels[rows[-1]] - 2 * cell.middle) > cell.pieces[0].size
            ):
                continue  # A value is given to several rows only from the very middle of them.
            self.rows[rows.start][column] = self.rows[index].pop(column)
            cell.height = len(rows)
            self._covered.update([(row, column) for row in rows])

    def _is_off(self, cell: Cell, index: int) -> bool:
        """Whether it was drawn with a row that it is not level with."""
        others = [other for other in self.rows[index].values() if other is not cell and other.height == 1]
        slack = SAME_LINE * cell.pieces[0].size
        lowest, highest = [o.pieces[-1].y1 for o in others], [o.pieces[0].y0 for o in others]
        return (
            bool(others)
            and not median(highest) - slack < cell.pieces[0].y0 < cell.pieces[-1].y1 < median(lowest) + slack
        )

    def _is_free(self, index: int, column: int) -> bool:
        return (
            column not in self.rows[index] and (index, column) not in self._covered and not self.is_group_label(index)
        )

    def _is_ruled(self, index: int, column: int) -> bool:
        """Whether a rule crosses the column above this row."""
        x = (self._edges[column] + self._edges[column + 1]) / 2
        return self._rules.crosses(x, self._levels[index - 1], self._levels[index])

    def _free_rows(self, index: int, column: int) -> range:
        start, stop = index, index + 1
        while start and self._is_free(start - 1, column) and not self._is_ruled(start, column):
            start -= 1
        while stop < len(self.rows) and self._is_free(stop, column) and not self._is_ruled(stop, column):
            stop += 1
        return range(start, stop)

    def _is_ruled_group(self, rows: range, column: int) -> bool:
        """Whether rules set these rows off, and each has a label of its own, as an unlabelled total has not."""
        ends = [end for end in (rows.start, rows.stop) if 0 < end < len(self.rows)]
        is_ruled = bool(ends) and all(self._is_ruled(end, column) for end in ends)
        return is_ruled and not self._is_total(rows.stop - 1, column)

    def _follows_total(self, index: int, free: range, is_off: bool) -> bool:
        """Whether the label is level with the last row, under figures that have no label of any kind."""
        return not is_off and index == free.stop - 1 and bool(is_figure(in_order(self.rows[free.start])[0].text))

    def _is_total(self, index: int, column: int) -> bool:
        """Accounts leave a subtotal without a label, under a rule across its figures."""
        cells = in_order(self.rows[index])
        return cells[0].left > column and bool(is_figure(cells[0].text)) and self._is_ruled(index, cells[0].left)

    def _centred(self, cell: Cell, index: int, free: range) -> range:
        """The most rows that the cell is in the middle of."""
        levels, slack = self._levels, NEXT_LINE * cell.pieces[0].size
        for start in range(free.start, index + 1):
            wanted = 2 * cell.middle - levels[start]
            after = bisect_left(levels, wanted, index, free.stop - 1)
            last = min(after, max(index, after - 1), key=lambda last: abs(levels[last] - wanted))
            if abs(levels[last] - wanted) < slack:
                return range(start, last + 1)
        return range(index, free.stop if cell.middle > levels[index] + slack else index + 1)

    def _last_sub_row(self, index: int, free: range, column: int, is_sparse: bool) -> int:
        """A label printed once stands for the rows under it that start in the next column."""
        for below in range(index + 1, free.stop):
            first = in_order(self.rows[below])[0] if self.rows[below] else None
            if (
                not first
                or first.left < column
                or (is_figure(first.text) and not is_sparse)
                or self._is_total(below, column)
            ):
                return below - 1
        return free.stop - 1


def _level(row: Row) -> float:
    """The middle of the row. Labels that reach into other rows stand at its left, and are left out."""
    cells = in_order(row)
    return median([cell.middle for cell in cells[len(cells) // 2 :]])
