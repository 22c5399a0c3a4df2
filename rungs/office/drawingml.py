"""DrawingML, which PowerPoint and Word share: text bodies, tables, pictures, charts and SmartArt."""

import re
from collections.abc import Callable, Iterator, Sequence

from rungs.document.blocks import (
    CellSpan,
    ListItem,
    Paragraph,
)
from rungs.numerals import Counters, numeral
from rungs.office import blocks, tables
from rungs.office.blocks import STRUCK, SUBSCRIPT, SUPERSCRIPT, Blocks, Line
from rungs.office.ledger import Ledger
from rungs.office.opc import Part
from rungs.office.redaction import redacted
from rungs.office.symbols import from_symbol_font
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
)

_PRIVATE_CODES = re.compile("([\uf000-\uf0ff]+)")
"""Only these are set in a run's symbol font."""
_BULLETS = ("buNone", "buChar", "buBlip", "buAutoNum")
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I", "circleNum": "①", "ea1": "一"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


class Drawings:
    """Reads the drawings of one part."""

    def __init__(self, part: Part, ledger: Ledger, hiding: Callable[[Element], str | None] | None = None) -> None:
        """`hiding` gives the colour in which a run is lost, from its properties."""
        self._hiding = hiding
        self.part = part
        self.ledger = ledger

    def text(self, body: Element | None, inherited: Sequence[Element | None] = ()) -> Blocks:
        """`inherited` holds the list styles that decide bullets where the body itself is silent, nearest first."""
        styles = [style for style in (child(body, "lstStyle"), *inherited) if style is not None and len(style)]
        counters = Counters()
        found: Blocks = []
        for paragraph in children(body, "p"):
            line = self._line(paragraph)
            if text := line.prose():
                properties = child(paragraph, "pPr")
                level = min(max(integer(attribute(properties, "lvl")), 0), 8)
                bullet = _bullet([properties, *(child(style, f"lvl{level + 1}pPr") for style in styles)])
                marker = _marker(bullet, level, counters)
                found.append(ListItem(text, level, marker) if marker else Paragraph(text))
            found += line.anchored
        return found

    def _line(self, paragraph: Element) -> Line:
        line = Line()
        linked, link_start = "", 0
        for run in paragraph:
            kind = name(run)
            properties = child(run, "rPr") if kind in ("r", "fld") else None
            address = self.part.address(child(properties, "hlinkClick"))
            if address != linked:
                line.link(link_start, linked)
                linked, link_start = address, len(line.parts)
            if self._hiding and properties is not None and len(properties) and (shade := self._hiding(properties)):
                line.parts.append(redacted(text_of(child(run, "t")), shade, self.ledger, "".join(line.parts)))
            elif kind in ("r", "fld"):
                _add_run(line, text_of(child(run, "t")), properties)
            elif kind == "br":
                line.parts.append("\n")
            elif kind in ("m", "oMath", "oMathPara"):
                from rungs.office.equations import from_omml

                for equation in descendants(run, "oMath"):
                    line.formula(from_omml(equation))
        line.link(link_start, linked)
        return line

    def picture(self, blip: Element | None, description: Element | None) -> Blocks:
        """`description` is the cNvPr, docPr or VML shape that carries the alt text."""
        alt = attribute(description, "descr") or attribute(description, "alt") or attribute(description, "title")
        decorative = is_true(attribute(descendant(description, "decorative"), "val"))
        sources = (
            self.part.reference(source, key) for source in descendants(blip, "*") for key in ("embed", "link", "id")
        )
        source = next(filter(None, sources), None)
        if source is None:
            if blip is not None:
                self.ledger.miss("picture", "its bytes are not in the file")
            return []
        if source.external:
            return self.ledger.linked_picture(source.target, alt, decorative)
        return self.ledger.packed_picture(self.part.package, source.target, alt, decorative)

    def graphic(self, data: Element | None, description: Element | None) -> Blocks:
        """What a graphic frame holds: a table, chart, diagram or another program's object."""
        content = next(children(data), None)
        if content is None:
            return []
        kind, label = name(content), attribute(description, "name")
        with self.ledger.attempt(label or kind):
            if kind == "tbl":
                return self._table(content)
            if kind == "chart":
                from rungs.office.charts import chart_blocks

                return chart_blocks(self.part.follow(content), self.ledger)
            if kind == "relIds":
                return Drawings(self.part.follow(content, "dm"), self.ledger).diagram()
            self.ledger.miss_object(attribute(content, "progId") or label)
            return self.picture(descendant(content, "blip"), description)
        return []

    def _table(self, table: Element) -> Blocks:
        grid = [list(children(row, "tc")) for row in children(table, "tr")]
        spans = [
            CellSpan(row, column, *(max(integer(attribute(cell, key)), 1) for key in ("rowSpan", "gridSpan")))
            for row, cells in enumerate(grid)
            for column, cell in enumerate(cells)
            if not any(is_true(attribute(cell, key)) for key in ("hMerge", "vMerge"))
        ]
        return tables.table([[self.text(child(cell, "txBody")) for cell in cells] for cells in grid], spans)

    def diagram(self) -> Blocks:
        """SmartArt's labels, nested as in its text pane."""
        found: Blocks = []
        for point, depth in _diagram_nodes(self.part.root):
            text, loose = blocks.flatten(self.text(child(point, "t")))
            found += [ListItem(text, depth), *loose] if text else loose
        for blip in descendants(self.part.root, "blip"):
            found += self.picture(blip, None)
        return found


def _add_run(line: Line, text: str, properties: Element | None) -> None:
    start = len(line.parts)
    font = attribute(child(properties, "latin"), "typeface")
    for index, piece in enumerate(_PRIVATE_CODES.split(text)):
        symbols = attribute(child(properties, "sym"), "typeface") if index % 2 else ""
        line.parts.append(from_symbol_font(piece, symbols or font))
    if properties is None:
        return
    if raised := integer(properties.get("baseline", "").partition(".")[0].rstrip("%")):
        line.mark(start, SUPERSCRIPT if raised > 0 else SUBSCRIPT)
    if properties.get("strike", "noStrike") != "noStrike":
        line.mark(start, STRUCK)


def _bullet(levels: list[Element | None]) -> Element | None:
    return next((entry for level in levels for entry in children(level) if name(entry) in _BULLETS), None)


def _marker(bullet: Element | None, level: int, counters: Counters) -> str:
    if bullet is None or name(bullet) != "buAutoNum":
        # Any other paragraph ends the numbering at its level and below.
        counters.current = {above: count for above, count in counters.current.items() if above < level}
        return "" if bullet is None or name(bullet) == "buNone" else "-"
    scheme = attribute(bullet, "type")
    number = counters.advance(level, integer(attribute(bullet, "startAt"), 1))
    style = next((style for prefix, style in _NUMERALS.items() if scheme.startswith(prefix)), "1")
    form = next((form for suffix, form in _PUNCTUATION.items() if scheme.endswith(suffix)), "{}.")
    return form.format(numeral(number, style))


def _diagram_nodes(model: Element) -> Iterator[tuple[Element, int]]:
    points = {attribute(point, "modelId"): point for point in children(child(model, "ptLst"), "pt")}
    edges = [edge for edge in children(child(model, "cxnLst"), "cxn") if attribute(edge, "type", "parOf") == "parOf"]
    below: dict[str, list[str]] = {}
    for edge in sorted(edges, key=lambda edge: integer(attribute(edge, "srcOrd"))):
        below.setdefault(attribute(edge, "srcId"), []).append(attribute(edge, "destId"))
    # From the root down, and then whatever no edge reaches.
    starts = sorted(points, key=lambda identifier: attribute(points[identifier], "type") != "doc")
    waiting = [(identifier, 0) for identifier in reversed(starts)]
    while waiting:
        identifier, depth = waiting.pop()
        if (point := points.pop(identifier, None)) is not None:
            yield point, depth
            waiting += [(lower, depth + 1) for lower in reversed(below.get(identifier, []))]
