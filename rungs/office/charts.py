"""An OOXML chart as its titles and a table of the values that the file has cached for it."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from rungs.document.blocks import (
    Paragraph,
    Table,
)
from rungs.document.characters import one_line
from rungs.office.blocks import Blocks
from rungs.office.ledger import Ledger
from rungs.office.opc import Part
from rungs.office.xml import (
    Element,
    attribute,
    child,
    children,
    descendant,
    descendants,
    integer,
    is_true,
    name,
    text_of,
    value,
)

Points = dict[int, str]
Series = tuple[str, Points, Points]
"""Its name, categories and values."""

_FORMAT_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')


def chart_blocks(part: Part, ledger: Ledger) -> Blocks:
    root = part.root
    title = _words(child(root, "chart/title"))
    blocks: Blocks = [Paragraph(f"Chart: {title}" if title else "Chart")]
    axes = (_words(axis_title) for axis_title in descendants(child(root, "chart/plotArea"), "title"))
    blocks += [Paragraph(f"Axis: {axis}") for axis in axes if axis]
    series = [*_classic_series(root), *_extended_series(root)]
    if not any(values for _, _, values in series):
        ledger.miss(f"chart {title}", "it holds no copy of its values")
    blocks += _tables(series)
    labels = list(descendants(root, "dLbl"))
    if drawn_over := part.related("chartUserShapes"):
        labels += descendants(drawn_over.root, "txBody")
    return blocks + [Paragraph(words) for words in map(_words, labels) if words]


def _words(element: Element | None) -> str:
    lines = ("".join(text_of(run) or " " for run in descendants(line, "t", "br")) for line in descendants(element, "p"))
    return one_line(" ".join(lines)) or one_line(" ".join(map(text_of, descendants(element, "v"))))


def _classic_series(root: Element) -> Iterator[Series]:
    epoch = date(1904, 1, 1) if is_true(value(root, "date1904")) else date(1899, 12, 30)
    for series in descendants(root, "ser"):
        data = {name(entry): entry for entry in series}
        title = _words(data.get("tx"))
        categories = _points(data.get("cat", data.get("xVal")), epoch)
        yield title, categories, _points(data.get("val", data.get("yVal")), epoch)
        if "bubbleSize" in data:
            yield f"{title} (size)", categories, _points(data["bubbleSize"], epoch)


def _extended_series(root: Element) -> Iterator[Series]:
    """Waterfalls, treemaps and the other kinds added in Office 2016 keep their data apart from their series."""
    tables = {attribute(data, "id"): data for data in children(child(root, "chartData"), "data")}
    for series in descendants(root, "series"):
        if (data := tables.get(value(series, "dataId"))) is not None:
            yield _words(child(series, "tx")), _points(child(data, "strDim")), _points(child(data, "numDim"))


def _points(source: Element | None, epoch: date = date(1899, 12, 30)) -> Points:
    numeric = descendant(source, "numCache", "numLit", "numDim") is not None
    code = _FORMAT_LITERAL.sub("", text_of(descendant(source, "formatCode"))).lower()
    points: Points = {}
    for point in descendants(source, "pt"):
        index, text = integer(attribute(point, "idx")), one_line(text_of(point))
        # Levels of a grouped axis are stored from the innermost out.
        points[index] = _number(text, code, epoch) if numeric else f"{text} {points.get(index, '')}".strip()
    return points


def _number(text: str, code: str, epoch: date) -> str:
    try:
        number = float(text)
        if "yy" in code or ("d" in code and "m" in code) or "mmm" in code:
            return (epoch + timedelta(days=number)).isoformat()
    except (ValueError, OverflowError):
        return text
    # Spreadsheets keep 15 digits; beyond them is binary noise, as in 4.4000000000000004.
    return f"{number * 100:.13g}%" if "%" in code else f"{number:.15g}"


def _tables(series: list[Series]) -> Iterator[Table]:
    """One table for each set of series that share their categories."""
    groups: dict[tuple[tuple[int, str], ...], list[Series]] = {}
    for entry in series:
        groups.setdefault(tuple(entry[1].items()), []).append(entry)
    for group in groups.values():
        columns = [group[0][1], *(values for _, _, values in group)]
        indexes = sorted({index for column in columns for index in column})
        rows = [["", *(title for title, _, _ in group)]]
        rows += [[column.get(index, "") for column in columns] for index in indexes]
        if any(map(any, rows)):
            yield Table.of(rows)
