"""HTML tables, which JATS uses too, with merged cells laid out on their grid."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from turbohtml import Element

from rungs.archive.expansion import check_expansion
from rungs.document.blocks import Caption, CellSpan
from rungs.office import blocks, tables, xml
from rungs.office.blocks import Blocks
from rungs.office.xml import integer
from rungs.request import Request

_WIDEST_SPAN = 1000
"""Where the HTML standard clamps colspan."""
_SPANNED_CELL_BYTES = len("<td></td>")
"""Spans count as the cells that they stand for, against the limit on expansion."""
_GROUP_ORDER = {"thead": 0, "tbody": 1, "tfoot": 2}


class _Cell(NamedTuple):
    content: Blocks
    is_heading: bool
    colspan: str | None
    rowspan: str | None


_Group = tuple[str, list[Iterable[_Cell]]]
"""A thead, tbody or tfoot, and its rows."""


def is_layout(table: Element) -> bool:
    """Whether the table only positions a page's parts, as those of old sites and of e-mail do."""
    if table.attr("role") in ("presentation", "none"):
        return True
    if table.select_one(":scope > * > tr > th, :scope > caption, :scope > thead") is not None:
        return False
    return table.select_one("h1, h2, h3, h4, h5, h6, pre, table, p + p + p") is not None


def read(table: Element, content: Callable[[Element], Blocks], request: Request) -> Blocks:
    def cells(row: Element) -> Iterator[_Cell]:
        for cell in _parts(row, "td", "th"):
            yield _Cell(content(cell), cell.tag == "th", cell.attr("colspan"), cell.attr("rowspan"))

    caption, loose = blocks.flatten(block for part in _parts(table, "caption") for block in content(part))
    groups: list[_Group] = [(one.tag, [*map(cells, _parts(one, "tr"))]) for one in _parts(table, *_GROUP_ORDER)]
    return [Caption(caption), *_laid_out(groups, request), *loose]


def from_xml(table: xml.Element, content: Callable[[xml.Element], Blocks], request: Request) -> Blocks:
    """Reads an XHTML table, or a CALS one, which has `row` and `entry` for `tr` and `td`."""

    def cells(row: xml.Element) -> Iterator[_Cell]:
        for cell in row:
            first, last = (columns.get(cell.get(key, ""), 0) for key in ("namest", "nameend"))
            across, down = str(last - first + 1), str(integer(cell.get("morerows", "")) + 1)
            yield _Cell(content(cell), xml.name(cell) == "th", cell.get("colspan", across), cell.get("rowspan", down))

    columns = {spec.get("colname"): index for index, spec in enumerate(xml.descendants(table, "colspec"))}
    holders = [table, *(part for top in (table, *xml.children(table, "tgroup")) for part in top)]
    groups: list[_Group] = [
        (xml.name(holder), [cells(row) for row in holder if xml.name(row) in ("tr", "row")]) for holder in holders
    ]
    return _laid_out(groups, request)


def _laid_out(groups: list[_Group], request: Request) -> Blocks:
    rows: tables.Cells = []
    spans: list[CellSpan] = []
    headings: list[list[bool]] = []
    size = 0
    for kind, group in sorted(groups, key=lambda group: _GROUP_ORDER.get(group[0], 1)):
        covered_until: dict[int, int] = {}
        end = len(rows) + len(group)
        for row in map(list, group):
            rows.append(_row(row, range(len(rows), end), covered_until, spans))
            headings.append([kind == "thead" or cell.is_heading for cell in row if cell.content])
            size += len(rows[-1])
            request.limits.check("sheet_cells", size)
            check_expansion(request, size * _SPANNED_CELL_BYTES)
    header_rows = next((index for index, row in enumerate(headings) if not all(row)), len(rows))
    # A table whose headings all stand at the left has no header row; one with no headings just does not say.
    labels_rows = all(row[0] for row in headings if row)
    return tables.table(rows, spans, header_rows if any(headings[:header_rows]) or labels_rows else None)


def _row(row: list[_Cell], below: range, covered_until: dict[int, int], spans: list[CellSpan]) -> list[Blocks]:
    """`below` runs from this row to its group's end. `covered_until` is, by column, the first row that is free."""
    cells: list[Blocks] = []
    for cell in row:
        while covered_until.get(len(cells), 0) > below.start:
            cells.append([])
        across = min(max(integer(cell.colspan or "", 1), 1), _WIDEST_SPAN)
        down = min(max(integer(cell.rowspan or "", 1) or len(below), 1), len(below))
        if down > 1:
            covered_until |= dict.fromkeys(range(len(cells), len(cells) + across), below.start + down)
        if down * across > 1:
            spans.append(CellSpan(below.start, len(cells), down, across))
        cells += [cell.content, *([] for _ in range(across - 1))]
    return cells


def _parts(parent: Element, *tags: str) -> list[Element]:
    return [node for node in parent if isinstance(node, Element) and node.tag in tags]
