"""One sheet's rows, from either kind of source, sorted into its tables as they stream by."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, pairwise
from typing import Literal

from msgspec import Struct

from rungs.facts import Sheet, SheetTable
from rungs.request import Request
from rungs.tabular.boundaries import MOST_TITLE_ROWS, side_by_side, starts_table
from rungs.tabular.cells import Filled, column_name, shown_texts, trimmed, value_text
from rungs.tabular.header import Kind, Row, column_kinds, continues_header, find_header
from rungs.tabular.headings import Merges, complete_headings, header_extent

Role = Literal["note", "header", "data"]

# Enough that the table outnumbers the longest block of notes that people put above one.
_ROWS_EXAMINED = 200
_ROWS_AFTER_GAP = 12
"""A title, a header and enough rows to tell what each column holds."""
_ROWS_PER_HEARTBEAT = 10_000


class Table(Struct, eq=False):
    number: int
    """Counted from 1 on each sheet."""
    headings: list[str]
    """For each column, its names in every row of the header. Empty if no row names the columns."""
    first_column: int
    """Counted from 0, for column A."""
    width: int
    """Of its first rows; a later one may be wider."""


class SheetRow(Struct, gc=False):
    sheet: str
    number: int
    """As a spreadsheet program numbers it. Tables that stand side by side share numbers."""
    cells: list[str]
    """In a table, `cells[i]` stands under `table.headings[i]`."""
    role: Role
    table: Table | None
    """None for a title or note outside any table."""


_Placed = tuple[int, Sequence[object], Role, Table | None]


class Grid:
    """Its rows are read once: by `measure` or by `rows`."""

    def __init__(
        self,
        name: str,
        rows: Iterable[Sequence[object]],
        request: Request,
        first_column: int = 0,
        merges: Callable[[], Merges] = dict,
    ) -> None:
        self.name = name
        self.remarks: list[str] = []
        """What a reader of the record would not otherwise know, once the rows have been read."""
        self._filled = _filled_rows(rows, request)
        self._first_column = first_column
        self._merges = cache(merges)
        self._tables = 0

    def rows(self) -> Iterator[SheetRow]:
        for number, cells, role, table in self._placed():
            texts = shown_texts(cells)
            if table and len(texts) < table.width:
                texts += [""] * (table.width - len(texts))
            yield SheetRow(self.name, number, texts, role, table)

    def measure(self) -> Sheet:
        extents: dict[Table, _Extent] = {}
        rows = highest = 0
        current, extent = None, _Extent(0)
        for number, cells, _, table in self._placed():
            if table is not current and table:
                current, extent = table, extents.setdefault(table, _Extent(number))
            if table:
                extent.last = number
                extent.rows += 1
                if len(cells) > extent.width:
                    extent.width = len(cells)
            if extents and number > highest:
                rows, highest = rows + 1, number
        tables = [extent.record(table) for table, extent in extents.items()]
        ends = (table.first_column - self._first_column + extent.width for table, extent in extents.items())
        headers = tables[0].headers if tables else []
        return Sheet(self.name, headers, rows, max(ends, default=None), "counted", tables=tables if tables[1:] else [])

    def _placed(self) -> Iterator[_Placed]:
        top = list(islice(self._filled, _ROWS_EXAMINED))
        if not top:
            return
        examined = _examined(top)
        start, _ = find_header(examined)
        cuts = side_by_side(examined[start:], complete=len(top) < _ROWS_EXAMINED)
        rows = chain(top, self._filled)
        if not cuts:
            yield from self._stacked(rows, 0)
            return
        whole = list(rows)
        for left, right in pairwise([0, *cuts, None]):
            part = ((number, trimmed(cells[left:right])) for number, cells in whole)
            yield from self._stacked((row for row in part if row[1]), left or 0)

    def _stacked(self, source: Iterator[Filled], offset: int) -> Iterator[_Placed]:
        """The tables that stand one below another, from column `offset` on."""
        rows = _Lookahead(source)
        examined = _examined(rows.peek(_ROWS_EXAMINED))
        start, headed = find_header(examined)
        table = None
        while examined:
            merges = self._merges_in(examined, start, offset)
            header = header_extent(examined, start, merges) if headed else range(start, start)
            body = _first_table(examined[header.start :], len(header))
            headings = complete_headings(body[: len(header)], merges)
            repeated = table is not None and headings == table.headings
            if table is None or not repeated:
                self._tables += 1
                table = Table(self._tables, headings, self._first_column + offset, max(max(r.cells) for r in body) + 1)
                self._remark(examined, header)
            for index in range(header.stop):
                in_header = index in header
                yield *rows.take(), "header" if in_header else "note", table if in_header else None
            following = yield from _body(rows, table, body, len(header))
            examined = [] if following is None else _examined(rows.peek(_ROWS_AFTER_GAP))
            start, headed = following or 0, True

    def _merges_in(self, rows: Sequence[Row], header: int, offset: int) -> Merges:
        """Finding merged cells reads the sheet again, so it is done only where a row about the header has gaps."""
        near = rows[max(header - MOST_TITLE_ROWS, 0) : header + 1]
        columns = {column for row in rows[header : header + 2] for column in row.cells}
        gapped = [row for row in near if columns - row.cells.keys() and row.cells.keys() != {min(columns)}]
        merges = self._merges() if gapped else {}
        cells = ((row.number, column) for row in near for column in row.cells)
        return {(number, at): span for number, at in cells if (span := merges.get((number, at + offset)))}

    def _remark(self, examined: Sequence[Row], header: range) -> None:
        first, last = examined[header.start].number, examined[max(header.stop - 1, 0)].number
        place = f"row {first}" if first == last else f"rows {first} to {last}"
        if not header:
            remark = "no row names the columns"
        elif self._tables > 1:
            remark = f"table {self._tables} has its header in {place}"
        elif continues_header(examined[header.stop :]):
            remark = f"{place} was taken as the header; the next row may be part of it"
        elif header.start:
            remark = f"the header is {place}; the rows above it are not counted"
        elif len(header) > 1:
            remark = f"the header is {place}"
        else:
            return
        self.remarks.append(f"{self.name}: {remark}.")


class _Extent(Struct):
    first: int
    last: int = 0
    rows: int = 0
    width: int = 0

    def record(self, table: Table) -> SheetTable:
        left, right = column_name(table.first_column), column_name(table.first_column + self.width - 1)
        return SheetTable(f"{left}{self.first}:{right}{self.last}", table.headings, self.rows)


class _Lookahead:
    def __init__(self, rows: Iterator[Filled]) -> None:
        self._rows = rows
        self._waiting: deque[Filled] = deque()

    def peek(self, count: int) -> list[Filled]:
        self._waiting.extend(islice(self._rows, max(count - len(self._waiting), 0)))
        return list(islice(self._waiting, count))

    def take(self) -> Filled:
        return self._waiting.popleft()

    def put_back(self, row: Filled) -> None:
        self._waiting.appendleft(row)

    def __iter__(self) -> Iterator[Filled]:
        waiting = self._waiting
        while waiting:
            yield waiting.popleft()
        for row in self._rows:
            yield row
            while waiting:
                yield waiting.popleft()


def _shape(table: Sequence[Row], header_rows: int) -> tuple[range, dict[int, Kind]]:
    columns = [column for row in table for column in row.cells]
    return range(min(columns), max(columns) + 1), column_kinds(table[header_rows:])


def _first_table(rows: Sequence[Row], header_rows: int) -> Sequence[Row]:
    """`rows` up to the next table, whose cells must not count towards this one's shape."""
    for end in range(header_rows + 1, len(rows) - 1):
        is_gap = rows[end].number > rows[end - 1].number + 1
        if is_gap and starts_table(rows[end : end + _ROWS_AFTER_GAP], *_shape(rows[:end], header_rows)) is not None:
            return rows[:end]
    return rows


def _body(rows: _Lookahead, table: Table, top: Sequence[Row], header_rows: int) -> Generator[_Placed, None, int | None]:
    """Yield a table's data. Return how many title rows precede the next table's header, or None at the sheet's end."""
    shape = _shape(top, header_rows)
    previous = None
    for number, cells in rows:
        if previous is not None and number > previous + 1:
            rows.put_back((number, cells))
            ahead = rows.peek(_ROWS_AFTER_GAP)
            if len(ahead) < _ROWS_AFTER_GAP and len(shape[0]) > 2 and all(len(r.cells) == 1 for r in _examined(ahead)):
                yield from ((*rows.take(), "note", None) for _ in ahead)
                return None
            if _may_start_table(ahead) and (start := starts_table(_examined(ahead), *shape)) is not None:
                return start
            rows.take()
        yield number, cells, "data", table
        previous = number
    return None


def _may_start_table(rows: Sequence[Filled]) -> bool:
    """A cheap test that spares most gaps: a header is all names, and has a row right under it."""
    for upper, lower in pairwise(rows[: MOST_TITLE_ROWS + 2]):
        if len(upper[1]) > 1 and upper[0] + 1 == lower[0] and _examined([upper])[0].all_names:
            return True
    return False


def _examined(rows: Iterable[Filled]) -> list[Row]:
    return [Row.of(number, [value_text(cell) for cell in cells]) for number, cells in rows]


def _filled_rows(rows: Iterable[Sequence[object]], request: Request) -> Iterator[Filled]:
    cells = 0
    for number, row in enumerate(rows, 1):
        cells += len(row)
        if filled := row if row and type(last := row[-1]) is str and last.strip() else trimmed(row):
            yield number, filled
        if not number % _ROWS_PER_HEARTBEAT:
            request.limits.check("sheet_cells", cells)
            request.heartbeat()
    request.limits.check("sheet_cells", cells)
