"""The paragraphs, tables and drawings of one Word part, as blocks."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from rungs.document.blocks import (
    AnyBlock,
    Code,
    Heading,
    Paragraph,
)
from rungs.office import blocks, paragraph_styles, tables
from rungs.office.blocks import STRUCK, SUBSCRIPT, SUPERSCRIPT, Blocks, Line
from rungs.office.inferred_headings import Looks
from rungs.office.ledger import DELETIONS, HIDDEN, Ledger
from rungs.office.opc import Part
from rungs.office.redaction import redacted
from rungs.office.symbols import from_symbol_code, from_symbol_font
from rungs.office.xml import Element, attribute, child, children, descendant, integer, is_true, listed, name, value
from rungs.prose import docx_fields
from rungs.prose.docx_colours import Colours
from rungs.prose.docx_imports import imported_blocks
from rungs.prose.docx_styles import Numbering, RunFormat, Style, Styles, outline_level

if TYPE_CHECKING:
    from rungs.office.drawingml import Drawings

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SCRIPTS = {"superscript": SUPERSCRIPT, "subscript": SUBSCRIPT}
_REFERENCES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}
_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo", "smartTag")
_WIDEST_TABLE = 63
"""Word's own limit on columns."""


class Document:
    """What the parts of one document share."""

    def __init__(self, main: Part, ledger: Ledger) -> None:
        self.main = main
        self.ledger = ledger
        self.title = ""
        """The first paragraph in the Title style."""
        self.looks = Looks()
        self.styles = Styles(self._optional("styles"))
        self.colours = Colours(main, self.styles)
        self.numbering = Numbering(self._optional("numbering"))
        self._notes: dict[str, tuple[Part, dict[str, Element]]] = {}
        self._counts = {"footnotes": 0, "endnotes": 0}

    def _optional(self, kind: str) -> Element | None:
        with self.ledger.attempt(kind):
            return part.root if (part := self.main.related(kind)) else None
        return None

    def add_note(self, kind: str, identifier: str, line: Line) -> None:
        with self.ledger.attempt(kind):
            if kind not in self._notes and (part := self.main.related(kind)):
                self._notes[kind] = part, {attribute(note, "id"): note for note in part.root}
            part, waiting = self._notes.get(kind, (self.main, {}))
            # Taking it out keeps a note that refers to itself from being read for ever.
            if (note := waiting.pop(identifier, None)) is None:
                self.ledger.miss(f"{kind}, number {identifier}", "it is missing, or is referred to more than once")
            elif kind == "comments":
                line.anchored += blocks.comment(attribute(note, "author"), WordText(part, self).blocks(note))
            else:
                self._counts[kind] += 1
                label = f"{'e' if kind == 'endnotes' else ''}{self._counts[kind]}"
                line.note(label, WordText(part, self).blocks(note))


class WordText:
    def __init__(self, part: Part, document: Document, in_body: bool = False) -> None:
        self._in_body = in_body
        self._part = part
        self._document = document
        self._ledger = document.ledger
        self._fields = docx_fields.Fields()

    @cached_property
    def _drawings(self) -> "Drawings":
        from rungs.office.drawingml import Drawings

        return Drawings(self._part, self._ledger)

    def blocks(self, container: Iterable[Element]) -> Blocks:
        found: Blocks = []
        line = Line()
        for element in _unwrapped(container):
            kind = name(element)
            if kind == "p":
                properties = child(element, "pPr")
                style = self._document.styles[value(properties, "pStyle", self._document.styles.default)]
                self._inline(element, line, style)
                if not _runs_on(properties):
                    found += line.ended(self._paragraph(line, properties, style))
                    line = Line()
            elif kind == "tbl":
                found += _unfinished(line) + self._table(element)
                line = Line()
            elif kind == "altChunk":
                found += imported_blocks(self._part, element, self._ledger)
            elif kind in ("oMath", "oMathPara", "r", "del", "moveFrom"):
                self._inline([element], line, self._document.styles[""])
        return found + _unfinished(line)

    def _paragraph(self, line: Line, properties: Element | None, style: Style) -> AnyBlock | None:
        marker, depth = self._document.numbering.next_marker(properties, style)
        if style.role == "code" and not marker:
            return Code(line.text())
        if not (text := line.prose()):
            return None
        stated = value(properties, "outlineLvl")
        if level := outline_level(stated) if stated else style.level:
            return Heading(text, level, None if marker == "-" else marker)
        if style.role == "title":
            self._document.title = self._document.title or blocks.plain(text)
        block = paragraph_styles.block(text, style.role, marker, depth)
        if style.role == "body" and self._in_body:
            self._document.looks.add(block, line.runs, value(properties, "jc", style.alignment) == "center")
        return block

    def _table(self, table: Element) -> Blocks:
        self._ledger.request.heartbeat()
        rows: tables.Cells = []
        starts: list[tuple[int, int, int, bool]] = []
        header_rows = 0
        for row in _unwrapped(table):
            if name(row) != "tr":
                continue
            if child(row, "trPr/del") is not None:
                self._ledger.left_out.add(DELETIONS)
                continue
            if header_rows == len(rows) and _is_on(child(row, "trPr/tblHeader")):
                header_rows += 1
            cells = _blank_cells(integer(value(row, "trPr/gridBefore")))
            for cell in _unwrapped(row):
                if name(cell) == "tc":
                    own = child(cell, "tcPr")
                    covered = _blank_cells(integer(value(own, "gridSpan"), 1) - 1)
                    merge, content = child(own, "vMerge"), self.blocks(cell)
                    continues = merge is not None and attribute(merge, "val") != "restart" and not content
                    starts.append((len(rows), len(cells), 1 + len(covered), continues))
                    cells += [content, *covered]
            rows.append(cells)
        return tables.table(rows, tables.merged_down(starts), header_rows or None)

    def _inline(self, parent: Iterable[Element], line: Line, style: Style) -> None:
        for element in parent:
            kind, start = name(element), len(line.parts)
            if kind == "r":
                self._run(element, line, style)
            elif kind in ("del", "moveFrom"):
                self._ledger.left_out.add(DELETIONS)
            elif kind == "subDoc":
                self._ledger.miss(f"subdocument {self._part.address(element)}", "it is another file; ingest that too")
            elif kind == "oMath":
                from rungs.office.equations import from_omml

                line.formula(from_omml(element))
            elif not kind.endswith("Pr"):
                self._inline(element, line, style)
                if kind == "hyperlink" and (address := self._part.address(element)):
                    anchor = attribute(element, "anchor")
                    line.link(start, f"{address}#{anchor}" if anchor else address)
                elif kind == "fldSimple":
                    docx_fields.finish(attribute(element, "instr"), line, start)

    def _run(self, run: Element, line: Line, style: Style) -> None:
        form = style.plain_run
        for element in listed(run):
            kind = name(element)
            if kind == "t" and form.is_plain and self._fields.showing(line):
                line.parts.append(text := _characters(element.text or "", form.settings))
                line.runs.append((form.look, text))
            elif kind == "rPr":
                form = self._document.styles.run_format(style, element)
            elif kind == "fldChar":
                self._fields.boundary(element, line)
            elif kind == "instrText":
                self._fields.instruct(element.text or "")
            elif kind in _REFERENCES:
                self._document.add_note(_REFERENCES[kind], attribute(element, "id"), line)
            elif not self._fields.showing(line):
                continue
            elif is_true(form.settings.get("vanish", "")):
                self._ledger.left_out.add(HIDDEN)
            elif kind == "t" and (shade := self._document.colours.hiding(run, form.settings)):
                line.parts.append(redacted(element.text or "", shade, self._ledger, "".join(line.parts)))
            elif kind == "t":
                _add_text(line, _characters(element.text or "", form.settings), form)
            elif kind == "sym":
                _add_text(line, from_symbol_code(attribute(element, "char"), attribute(element, "font")), form)
            elif kind in _CHARACTERS:
                line.parts.append(_CHARACTERS[kind])
            elif kind == "ruby":
                self._inline(children(element, "rubyBase"), line, style)
                start = len(line.parts)
                self._inline(children(element, "rt"), line, style)
                line.mark(start, ("(", ")"))
            elif kind in ("drawing", "pict", "object"):
                self._drawing(element, line)

    def _drawing(self, drawing: Element, line: Line) -> None:
        line.anchored += self._drawn(drawing, None)
        if attribute(child(drawing, "OLEObject"), "ProgID").startswith("Equation."):
            line.unread_formula("It was made with Equation Editor or MathType, whose data is not read.")

    def _drawn(self, parent: Element, description: Element | None) -> Iterator[AnyBlock]:
        """Whatever a drawing holds, in DrawingML or in the older VML, however deep its groups."""
        for element in parent:
            kind = name(element)
            if kind == "docPr" or (kind == "cNvPr" and element.get("descr")):
                description = element
            elif kind == "nvPicPr" and attribute(own := child(element, "cNvPr"), "descr"):
                description = description if attribute(description, "descr") else own
            elif kind == "txbxContent":
                yield from blocks.aside(WordText(self._part, self._document).blocks(element))
            elif kind == "txBody":
                yield from self._drawings.text(element)
            elif kind == "blip":
                yield from self._drawings.picture(element, description)
            elif kind == "imagedata" and self._part.reference(element):
                yield from self._drawings.picture(element, parent)
            elif kind == "textpath" and (words := attribute(element, "string").strip()):
                yield Paragraph(words)
            elif kind == "OLEObject":
                self._ledger.miss_object(attribute(element, "ProgID"))
            elif kind == "graphicData" and any(name(content) in ("chart", "relIds") for content in element):
                yield from self._drawings.graphic(element, description)
            else:
                yield from self._drawn(element, description)


def _is_on(switch: Element | None) -> bool:
    return switch is not None and is_true(attribute(switch, "val", "1"))


def _characters(text: str, settings: dict[str, str]) -> str:
    """Word takes the first 128 characters from one font, and the rest from another."""
    low, high = settings.get("ascii", ""), settings.get("hAnsi", "")
    if text.isascii() or low == high:
        return from_symbol_font(text, low)
    # The codes of symbol fonts come from whichever font has them.
    return "".join(from_symbol_font(one, low if one.isascii() else _symbolic(high, low, one)) for one in text)


def _symbolic(high: str, low: str, character: str) -> str:
    return low if from_symbol_font(character, high) == blocks.UNKNOWN or not high else high


def _add_text(line: Line, text: str, form: RunFormat) -> None:
    settings = form.settings
    line.parts.append(text)
    line.runs.append((form.look, text))
    if script := _SCRIPTS.get(settings.get("vertAlign", "")):
        line.mark(len(line.parts) - 1, script)
    if is_true(settings.get("strike", "")) or is_true(settings.get("dstrike", "")):
        line.mark(len(line.parts) - 1, STRUCK)


def _unwrapped(container: Iterable[Element]) -> Iterator[Element]:
    for element in container:
        if name(element) in _WRAPPERS:
            yield from _unwrapped(element)
        else:
            yield element


def _runs_on(properties: Element | None) -> bool:
    """Whether the paragraph is only the start of the next: its end was deleted, or it is a dropped capital."""
    if properties is None or (mark := descendant(properties, "del", "moveFrom", "framePr")) is None:
        return False
    return name(mark) != "framePr" or attribute(mark, "dropCap", "none") != "none"


def _unfinished(line: Line) -> Blocks:
    return line.ended(Paragraph(line.prose()))


def _blank_cells(count: int) -> list[Blocks]:
    return [[] for _ in range(min(count, _WIDEST_TABLE))]
