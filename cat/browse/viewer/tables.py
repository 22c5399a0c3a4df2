"""Tables as HTML, with their header rows, merged cells and row labels, and the list of an entry's tables."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from html import escape
from itertools import product

from msgspec import Struct

from cat.browse.places import Places
from cat.browse.viewer.markup import Insert, inline
from cat.browse.viewer.records import Caption, listed_tables
from cat.browse.viewer.rendering import within
from rungs.document.blocks import Table

PREVIEW_ROWS = 12

_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹₩₽]|USD|EUR|GBP|CHF)"
_SIGN = re.compile(rf"\(?{_CURRENCY}\(?")
_FIGURE = re.compile(
    rf"[-+−–±~≈<>≤≥( ]*{_CURRENCY}?[-+−–( ]*\.?\d[\d.,'’\s]*[ )]*(?:%|‰|[x×kKMB]|bn|{_CURRENCY})?[ )*†‡]*"
)
_NO_VALUE = re.compile(rf"{_CURRENCY}?\s*[-–—]*|n/?a|[)%]+", re.I)


class _Cell(Struct, gc=False):
    column: int
    text: str
    html: str
    rows: int = 1
    columns: int = 1


def table_html(table: Table, name: str, inserts: Sequence[Insert] = (), most_rows: int | None = None) -> str:
    rows = list(_rows(table, inserts, most_rows))
    head, body = rows[: table.header_rows], rows[table.header_rows :]
    figures = _figure_columns(body)
    labelled = 0 not in figures and any(len(row) > 1 for row in rows)
    heads = "".join(_row(row, figures, "col") for row in head)
    lines = "".join(_row(_with_signs(row), figures, "row" if labelled else None) for row in body)
    return (
        f'<div class="scroll cells" tabindex="0" role="group" aria-label="{escape(name)}">'
        f"<table>{heads and f'<thead>{heads}</thead>'}<tbody>{lines}</tbody></table></div>"
    )


def _rows(table: Table, inserts: Sequence[Insert], most_rows: int | None) -> Iterator[list[_Cell]]:
    """Without the positions that a merged cell covers."""
    spans = {(span.row, span.column): span for span in table.spans}
    covered = {
        position
        for span in table.spans
        for position in product(range(span.row, span.row + span.rows), range(span.column, span.column + span.columns))
    } - spans.keys()
    marks, waiting, start = deque(table.marks), deque(inserts), 0
    for number, line in enumerate(table.text.split("\n")[: most_rows and table.header_rows + most_rows]):
        cells = []
        for column, text in enumerate(line.split("\t")):
            end = start + len(text)
            if text or (number, column) not in covered:
                own_marks, own_inserts = [], []
                while marks and marks[0].start <= end:
                    own_marks.append(marks.popleft())
                while waiting and waiting[0][0] <= end:
                    own_inserts.append(waiting.popleft())
                cells.append(_Cell(column, text.strip(), inline(table.text, own_marks, own_inserts, start, end)))
                if span := spans.get((number, column)):
                    cells[-1].rows, cells[-1].columns = span.rows, span.columns
            start = end + 1
        yield cells


def _figure_columns(body: list[list[_Cell]]) -> set[int]:
    """Those in which most of the cells that say anything are numbers."""
    votes: Counter[int] = Counter()
    for cell in (cell for row in body for cell in row):
        if cell.columns == 1 and not _NO_VALUE.fullmatch(cell.text):
            votes[cell.column] += 1 if _FIGURE.fullmatch(cell.text) else -1
    return {column for column, balance in votes.items() if balance > 0}


def _with_signs(row: list[_Cell]) -> list[_Cell]:
    """Accounts print a currency sign in a cell of its own. It joins its figure."""
    cells: list[_Cell] = []
    for cell in row:
        sign = cells[-1] if cells and cell.text and _SIGN.fullmatch(cells[-1].text) else None
        beside = sign and sign.rows == cell.rows == 1 and sign.column + sign.columns == cell.column
        if sign and beside and (_FIGURE.fullmatch(cell.text) or not cell.text.strip("-–—")):
            cells[-1] = _Cell(cell.column, cell.text, f"{sign.html} {cell.html}", 1, sign.columns + cell.columns)
        else:
            cells.append(cell)
    return cells


def _row(cells: list[_Cell], figures: set[int], scope: str | None) -> str:
    pieces = []
    for cell in cells:
        heads = cell.text and (scope == "col" or (scope == "row" and cell.column == 0))
        tag, attributes = ("th", f' scope="{scope}"') if heads else ("td", "")
        if cell.column == 0 and cell.columns == 1:
            attributes += ' class="first figure"' if 0 in figures else ' class="first"'
        elif cell.column in figures and (cell.columns == 1 or scope != "col"):
            attributes += ' class="figure"'
        attributes += f' rowspan="{cell.rows}"' if cell.rows > 1 else ""
        attributes += f' colspan="{cell.columns}"' if cell.columns > 1 else ""
        pieces.append(f"<{tag}{attributes}>{cell.html}</{tag}>")
    return f"<tr>{''.join(pieces)}</tr>"


class ShownTable(Struct):
    name: str
    captioned: bool
    page: int | None
    place: str
    href: str | None = None
    """Its place in the full text."""
    preview: str | None = None
    """None if the cells are withheld, or only the caption was found."""
    is_cut: bool = False


def shown_table(table: Table, heading: str, page: int | None, place: str, href: str | None) -> ShownTable:
    """`heading` is its section's, by which a table without a caption is named."""
    name = table.caption or (f"Table in {heading}" if heading else "Table")
    is_cut = table.text.count("\n") >= table.header_rows + PREVIEW_ROWS
    preview = table_html(table, name, most_rows=PREVIEW_ROWS)
    return ShownTable(name, bool(table.caption), page, place, href, preview, is_cut)


def all_tables(
    places: Places, captions: list[Caption], in_text: list[ShownTable], seen: set[str], withheld: bool
) -> list[ShownTable]:
    """Those in the text, whose ids are `seen`, with any that the entry only lists or only has a caption for."""
    tables, listed = list(in_text), listed_tables(places.entry) or []
    for one in listed:
        first, *further = one.pages or [0]
        place = within(places.page(first, max(further, default=None))) if first else ""
        if withheld:
            tables += [ShownTable(one.caption, True, first, place)] if one.caption else []
        elif one.id not in seen and any(one.rows):
            table = Table.of([[cell or "" for cell in row] for row in one.rows], caption=one.caption)
            section = places.sections.get(one.section_id or "")
            tables.append(shown_table(table, section.heading if section else "", first, place, None))
    named = [(page, one.caption) for one in listed for page in one.pages or []]
    for caption in captions:
        if not any(abs(caption.page - page) <= 1 and caption.opens(printed) for page, printed in named):
            tables.append(ShownTable(str(caption), True, caption.page, within(places.page(caption.page))))
    return sorted(tables, key=lambda table: table.page or 0)
