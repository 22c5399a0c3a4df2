"""A table's cells: as they are printed, and flattened for formats that have no merged cells."""

from itertools import groupby

from rungs.document.blocks import Table
from rungs.document.marking import plain, with_marks

Rows = list[list[str]]
HEADING_JOINT = " / "


def marked_rows(table: Table) -> Rows:
    """Each cell with its marks in it. `marking.split_marks` and `marking.plain` take them out."""
    text = with_marks(table.text, table.marks) if table.marks else table.text
    return [line.split("\t") for line in text.split("\n")]


def plain_rows(rows: Rows) -> Rows:
    return [list(map(plain, row)) for row in rows]


def flattened(table: Table) -> Rows:
    """One row of complete headings, such as "Six Months / 2023", then each row with all its labels."""
    rows, heads = marked_rows(table), table.header_rows
    for span in table.spans:
        text = rows[span.row][span.column]
        # A heading stands over each of its columns, but a value that spans several is still one value.
        width = span.columns if span.row < heads else 1
        for row in rows[span.row : span.row + span.rows]:
            row[span.column : span.column + width] = [text] * len(row[span.column : span.column + width])
    headings = [_heading([row[column] for row in rows[:heads]]) for column in range(len(rows[0]))]
    return [headings, *rows[heads:]]


def _heading(cells: list[str]) -> str:
    return HEADING_JOINT.join([text for text, _ in groupby(filter(None, cells))])
