"""Delimited text and workbooks: each sheet's tables, and their rows on request."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import TYPE_CHECKING

from rungs.reading import Unread
from rungs.request import Request
from rungs.routing import Route

if TYPE_CHECKING:
    from rungs.tabular.grid import Grid, SheetRow


def sheet_rows(request: Request, route: Route, unread: list[Unread] | None = None) -> Iterator["SheetRow"]:
    """Every non-empty row as a person sees it, table by table. What cannot be read is added to `unread`."""
    for grid in _grids(request, route, [] if unread is None else unread, formatted=True):
        yield from grid.rows()


def rows(request: Request, route: Route) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each table's name and its rows of unformatted values. The first row is the header, blank if there is none."""
    for grid in _grids(request, route, [], formatted=False):
        # Titles and footnotes belong to no table; so a sheet of nothing else yields nothing.
        for table, found in groupby((row for row in grid.rows() if row.table), lambda row: row.table):
            assert table
            name = grid.name if table.number == 1 else f"{grid.name} (table {table.number})"
            header = table.headings + [""] * (table.width - len(table.headings))
            body = (row.cells for row in found if row.role == "data")
            yield name, chain([header], body)


def _grids(request: Request, route: Route, unread: list[Unread], formatted: bool) -> Iterator["Grid"]:
    if route.rung == "workbook":
        from rungs.tabular import workbook

        return workbook.grids(request, unread, formatted)
    from rungs.tabular import delimited

    return delimited.grids(request, unread)
