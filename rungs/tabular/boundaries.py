"""Where one table on a sheet ends and another begins, below it or beside it."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from rungs.tabular.header import Kind, Row, column_kinds

MOST_TITLE_ROWS = 3


def starts_table(rows: Sequence[Row], columns: range, kinds: dict[int, Kind]) -> int | None:
    """The index of a new header among `rows`, which follow a blank row in a table of these columns and kinds."""
    start = sum(1 for _ in takewhile(lambda row: len(row.cells) == 1, rows[:MOST_TITLE_ROWS]))
    block = _unbroken(rows[start:])
    if len(block) < 2 or len(block[0].cells) < 2 or not block[0].all_names:
        return None
    header, below = block[0], column_kinds(block[1:])
    values = [column for column, kind in below.items() if kind != "label" and column in header.cells]
    if values:
        named = all(header.kinds[column] not in (below[column], "missing") for column in values)
        # One word in a column of numbers may be "unknown", so it needs something else to show that it is a name.
        differs = start or len(values) > 1 or _reshaped(block, columns) or any(kinds.get(c) != below[c] for c in values)
        return start if named and (differs or _is_titled_like_names(header, block[1:])) else None
    drops_values = any(kinds.get(column, "label") != "label" for column in below)
    complete = header.names == len(header.cells) and header.cells.keys() >= below.keys()
    return start if complete and len(block) > 2 and (drops_values or _reshaped(block, columns)) else None


def _is_titled_like_names(header: Row, body: Sequence[Row]) -> bool:
    """Whether every cell is written one way, as in "Tool, Cost" but not "Ada, unknown"."""
    return len(body) > 1 and all(text[0].isupper() for text in header.cells.values()) and header.all_labels


def _unbroken(rows: Sequence[Row]) -> Sequence[Row]:
    return [row for index, row in enumerate(rows) if row.number == rows[0].number + index]


def _reshaped(block: Sequence[Row], columns: range) -> bool:
    """Whether the block starts in another column or is wider. A narrower one may only lack optional values."""
    return all(min(row.cells) != columns.start for row in block) or max(block[0].cells) >= columns.stop


def side_by_side(rows: Sequence[Row], complete: bool) -> list[int]:
    """The first column of each further table beside the one whose header opens `rows`.

    Statistical tables space their columns with blank ones, so a blank column alone proves nothing.
    """
    used = sorted({column for row in rows if len(row.cells) > 1 for column in row.cells})
    gaps = [after for before, after in pairwise(used) if after - before > 1]
    cuts: list[int] = []
    for cut, end in pairwise([*gaps, max(used, default=0) + 1]):
        left, right = _part(rows, cuts[-1] if cuts else 0, cut), _part(rows, cut, end)
        if min(len(left), len(right)) < 2 or not all(
            side[0].all_labels and side[0].names > 1 for side in (left, right)
        ):
            continue
        same_key = left[0].cells[min(left[0].cells)] == right[0].cells.get(cut)
        has_stub = column_kinds(right[1:]).get(cut, "number") != "number"
        far = cut - max(column for column in used if column < cut) > 2
        ends_apart = left[-1].number != right[-1].number and (complete or len(_unbroken(right)) == len(right))
        if same_key or (has_stub and (far or ends_apart)):
            cuts.append(cut)
    return cuts


def _part(rows: Sequence[Row], start: int, end: int) -> list[Row]:
    parts = (Row.of(row.number, [row.cells.get(c, "") if c >= start else "" for c in range(end)]) for row in rows)
    return [row for row in parts if row.cells]
