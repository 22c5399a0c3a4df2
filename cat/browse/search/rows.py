"""A dataset's rows as passages."""

from collections.abc import Iterator
from itertools import groupby

from cat.browse.plain import PlainText, joined
from cat.browse.search.passages import Passage
from cat.entry.cells import Row
from cat.entry.locations import Location
from rungs.document.blocks import Origin

PASSAGE_CHARACTERS = 1500


def row_passages(rows: list[Row], named_sheets: bool) -> Iterator[Passage]:
    """A CSV file has no sheet to name. A header is found as such, and as the context of its rows."""
    for (sheet, headings), own in groupby(
        (row for row in rows if not row.is_header), lambda row: (row.sheet, row.headings)
    ):
        head = _line(headings)
        for lines in _batches(own):
            body = joined(lines, "\n")
            yield Passage(
                "row",
                body,
                context=f"{sheet}\n{head}",
                tables=[(0, len(body.text), head)] if head else [],
                location=Location("row", line=body.origins[0].line, sheet=sheet if named_sheets else None),
            )


def _batches(rows: Iterator[Row]) -> Iterator[list[PlainText]]:
    lines: list[PlainText] = []
    size = 0
    for row in rows:
        lines.append(PlainText(_line(row.cells), [Origin(0, None, row.number)]))
        if (size := size + len(lines[-1].text)) > PASSAGE_CHARACTERS:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines


def _line(cells: list[str]) -> str:
    return "\t".join([" ".join(cell.split()) for cell in cells])
