"""HTML tables, with spanned cells laid out on their grid."""

from collections.abc import Callable

from turbohtml import Element

from rungs.archive.expansion import check_expansion
from rungs.office import blocks
from rungs.office.blocks import Block, Paragraph
from rungs.office.xml import integer
from rungs.request import Request

_WIDEST_SPAN = 1000
"""Where the HTML standard clamps colspan."""
_SPANNED_CELL_BYTES = len("<td></td>")
"""Spans count as the cells that they stand for, against the limit on expansion."""
_GROUP_ORDER = {"thead": 0, "tfoot": 2}


def is_layout(table: Element) -> bool:
    """Whether the table only positions a page's parts, as those of old sites and of e-mail do."""
    if table.attr("role") in ("presentation", "none"):
        return True
    if table.select_one(":scope > * > tr > th, :scope > caption, :scope > thead") is not None:
        return False
    return table.select_one("h1, h2, h3, h4, h5, h6, pre, table") is not None


def read(table: Element, content: Callable[[Element], list[Block]], request: Request) -> list[Block]:
    caption, loose = blocks.flatten(block for part in table.select(":scope > caption") for block in content(part))
    rows: list[list[list[Block]]] = []
    size = 0
    for group in sorted(_parts(table, "thead", "tbody", "tfoot"), key=lambda part: _GROUP_ORDER.get(part.tag, 1)):
        covered_until: dict[int, int] = {}
        for row in _parts(group, "tr"):
            rows.append(_row(row, len(rows), covered_until, content))
            size += len(rows[-1])
            request.limits.check("sheet_cells", size)
            check_expansion(request, size * _SPANNED_CELL_BYTES)
    above: list[Block] = [Paragraph(caption)] if caption else []
    return above + blocks.grid(rows, caption or None) + loose


def _row(
    row: Element, index: int, covered_until: dict[int, int], content: Callable[[Element], list[Block]]
) -> list[list[Block]]:
    """`covered_until` gives, by column, the first row that no cell from above reaches."""
    cells: list[list[Block]] = []
    for cell in _parts(row, "td", "th"):
        while covered_until.get(len(cells), 0) > index:
            cells.append([])
        across = min(max(integer(cell.attr("colspan") or "", 1), 1), _WIDEST_SPAN)
        if (down := integer(cell.attr("rowspan") or "", 1)) > 1:
            covered_until |= dict.fromkeys(range(len(cells), len(cells) + across), index + down)
        cells += [content(cell), *([] for _ in range(across - 1))]
    return cells


def _parts(parent: Element, *tags: str) -> list[Element]:
    return [node for node in parent if isinstance(node, Element) and node.tag in tags]
