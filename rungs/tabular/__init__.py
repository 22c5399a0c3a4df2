"""Delimited text and workbooks: each sheet's name, header and shape, and its rows on request."""

from collections.abc import Iterator

from rungs.request import Request
from rungs.routing import Route


def rows(request: Request, route: Route) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each sheet's name and its non-empty rows as text. The first row is the header, blank if there is none."""
    from rungs.tabular import delimited, workbook

    for grid in (workbook if route.rung == "workbook" else delimited).grids(request, []):
        yield grid.name, grid.text_rows()
