"""WordprocessingML from the flat stream of text, paragraph ends, cell ends and row ends that .doc and RTF both are."""

import re
from bisect import bisect_right
from functools import lru_cache

from msgspec import Struct

from rungs.facts import Prose
from rungs.legacy.package import Translation, escaped
from rungs.reading import Reading
from rungs.request import Request

MAIN = "document.xml"
BULLET = 23
_NUMBER_FORMATS = {
    1: "upperRoman",
    2: "lowerRoman",
    3: "upperLetter",
    4: "lowerLetter",
    5: "ordinal",
    11: "japaneseCounting",
    18: "decimalEnclosedCircle",
    22: "decimalZero",
    BULLET: "bullet",
    35: "taiwaneseCountingThousand",
    37: "chineseCounting",
    39: "chineseCountingThousand",
    58: "russianLower",
    59: "russianUpper",
    255: "none",
}
_SAME_EDGE_TWIPS = 60
"""Rows of one table disagree on an edge by up to a millimetre."""
_DEEPEST_TABLE = 20
_LEVEL_SLOT = re.compile("[\0-\x08]")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,5})\b(?:.*?\\f\s*"([^"]*)")?', re.I)
_EMBED_FIELD = re.compile(r"\s*EMBED\b\s*(\S*)", re.I)


class Run(Struct, frozen=True):
    bold: bool = False
    italic: bool = False
    struck: bool = False
    hidden: bool = False
    deleted: bool = False
    script: str = ""
    font: str = ""
    half_points: int = 0
    ink: str = ""
    """Six hexadecimal digits, as are the next two. Empty if automatic."""
    highlight: str = ""
    shading: str = ""


class ParagraphFormat(Struct, frozen=True):
    style: int = 0
    outline_level: int | None = None
    list_id: int = 0
    list_level: int = 0
    centred: bool = False
    drop_cap: bool = False
    table_depth: int = 0


class RowFormat(Struct):
    edges: list[int] = []
    """In twips: the left edge of the first cell, then the right edge of each."""
    joins_left: set[int] = set()
    joins_above: set[int] = set()
    heads_merge: set[int] = set()
    header: bool = False


class ListLevel(Struct):
    start: int = 1
    form: int = 0
    text: str = ""
    """The characters U+0000 to U+0008 stand for each level's number."""
    legal: bool = False
    restart_after: int | None = None


class _Table(Struct):
    rows: list[tuple[list[str], RowFormat]] = []
    cells: list[str] = []
    blocks: list[str] = []


class _Field(Struct):
    instruction: str = ""
    separated: bool = False
    shown: bool = False


class Story:
    """One run of paragraphs: the body, a note, a header or a text box."""

    def __init__(self, document: "WordDocument", part: str = MAIN) -> None:
        self.document, self.part = document, part
        self._blocks: list[str] = []
        self._runs: list[str] = []
        self._tables: list[_Table] = []
        self._fields: list[_Field] = []
        self._open_text: Run | None = None
        """The format of what was added last, if that was text."""

    @property
    def instruction(self) -> str:
        return self._fields[-1].instruction if self._fields else ""

    @property
    def has_open_paragraph(self) -> bool:
        return bool(self._runs)

    def text(self, text: str, run: Run) -> None:
        if self._fields:
            field = self._fields[-1]
            if not field.separated:
                field.instruction += text
                self.add(f"<w:instrText>{escaped(text)}</w:instrText>", run)
                return
            field.shown = True
        # Word cuts a run at every edit, though nothing that we read changes there.
        if run == self._open_text and self._runs:
            self._runs.insert(-1, escaped(text))
        else:
            opening, closing = _run_tags(run)
            self._runs += f"{opening}<w:t>{escaped(text)}", f"</w:t>{closing}"
            self._open_text = run

    def add(self, content: str, run: Run) -> None:
        opening, closing = _run_tags(run)
        self.add_between_runs(opening + content + closing)

    def add_between_runs(self, content: str) -> None:
        self._runs.append(content)
        self._open_text = None

    def symbol(self, code: int, font: str, run: Run) -> None:
        self.add(f'<w:sym w:font="{escaped(font)}" w:char="{code:04X}"/>', run)

    def picture(self, found: tuple[str, bytes] | None, alt: str, run: Run) -> None:
        blip = self.document.package.blip(self.part, *found) if found else "<a:blip/>"
        self.add(f'<w:drawing><wp:docPr descr="{escaped(alt)}"/>{blip}</w:drawing>', run)

    def embedded_object(self, program: str, run: Run) -> None:
        self.add(f'<w:object><o:OLEObject ProgID="{escaped(program)}"/></w:object>', run)

    def text_box(self, box: "Story", run: Run) -> None:
        self.add(f"<w:pict><w:txbxContent>{box.finish()}</w:txbxContent></w:pict>", run)

    def begin_field(self, run: Run) -> None:
        self._fields.append(_Field())
        self.add('<w:fldChar w:fldCharType="begin"/>', run)

    def separate_field(self, run: Run) -> None:
        if self._fields and not self._fields[-1].separated:
            self._fields[-1].separated = True
            self.add('<w:fldChar w:fldCharType="separate"/>', run)

    def end_field(self, run: Run, value: str = "") -> None:
        """`value` is what a check box or a menu shows, which is not stored as the field's result."""
        if not self._fields:
            return
        field = self._fields.pop()
        self.add('<w:fldChar w:fldCharType="end"/>', run)
        if field.shown:
            return
        if value:
            self.text(value, run)
        elif symbol := _SYMBOL_FIELD.match(field.instruction):
            self.symbol(int(symbol[1]), symbol[2] or run.font, run)
        elif embedded := _EMBED_FIELD.match(field.instruction):
            self.embedded_object(embedded[1], run)

    def end_paragraph(self, form: ParagraphFormat, deleted: bool = False) -> None:
        properties = _paragraph_properties(form) + ("<w:rPr><w:del/></w:rPr>" if deleted else "")
        self._container(form.table_depth).append(f"<w:p><w:pPr>{properties}</w:pPr>{''.join(self._runs)}</w:p>")
        self._runs = []

    def end_cell(self, form: ParagraphFormat) -> None:
        self.end_paragraph(form)
        if self._tables:
            table = self._tables[-1]
            table.cells.append("".join(table.blocks))
            table.blocks = []

    def end_row(self, depth: int, form: RowFormat) -> None:
        self._container(max(depth, 1))
        table = self._tables[-1]
        table.rows.append((table.cells, form))
        table.cells = []

    def finish(self) -> str:
        if self._runs:
            self.end_paragraph(ParagraphFormat())
        return "".join(self._container(0))

    def _container(self, depth: int) -> list[str]:
        """Where a paragraph at this depth goes, once tables have been opened or closed to reach it."""
        depth = min(max(depth, 0), _DEEPEST_TABLE)
        while len(self._tables) > depth:
            closed = _table(self._tables.pop())
            (self._tables[-1].blocks if self._tables else self._blocks).append(closed)
        while len(self._tables) < depth:
            self._tables.append(_Table())
        return self._tables[-1].blocks if self._tables else self._blocks


class WordDocument:
    def __init__(self) -> None:
        self.package = Translation()
        self.body = Story(self)
        self.properties: dict[str, str] = {}
        self._styles: list[str] = []
        self._numbering: list[str] = []
        self._notes: dict[str, list[str]] = {}
        self._margins: list[str] = []
        self._margin_parts = 0

    def add_style(self, identifier: int, name: str, based_on: int | None) -> None:
        base = "" if based_on is None else f'<w:basedOn w:val="s{based_on}"/>'
        self._styles.append(f'<w:style w:styleId="s{identifier}"><w:name w:val="{escaped(name)}"/>{base}</w:style>')

    def define_list(self, definition: int, levels: dict[int, ListLevel]) -> None:
        content = "".join(_list_level(depth, level) for depth, level in levels.items())
        self._numbering.append(f'<w:abstractNum w:abstractNumId="{definition}">{content}</w:abstractNum>')

    def add_list(
        self, identifier: int, definition: int, overrides: dict[int, tuple[int | None, ListLevel | None]]
    ) -> None:
        """`overrides` has, by depth, a number to start again at and a level to use instead."""
        content = f'<w:abstractNumId w:val="{definition}"/>'
        for depth, (start, level) in overrides.items():
            restart = "" if start is None else f'<w:startOverride w:val="{start}"/>'
            own = _list_level(depth, level) if level else ""
            content += f'<w:lvlOverride w:ilvl="{depth}">{restart}{own}</w:lvlOverride>'
        self._numbering.append(f'<w:num w:numId="{identifier}">{content}</w:num>')

    def note_story(self, kind: str) -> Story:
        """`kind` is footnote, endnote or comment."""
        return Story(self, f"{kind}s.xml")

    def add_note(self, kind: str, note: Story, author: str = "") -> str:
        """Returns the reference to put in the text."""
        notes = self._notes.setdefault(kind, [])
        notes.append(f'<w:{kind} w:id="{len(notes) + 1}" w:author="{escaped(author)}">{note.finish()}</w:{kind}>')
        return f'<w:{kind}Reference w:id="{len(notes)}"/>'

    def margin_story(self) -> Story:
        self._margin_parts += 1
        return Story(self, f"margin{self._margin_parts}.xml")

    def add_margin(self, kind: str, margin: Story) -> None:
        """`kind` is header or footer."""
        self.package.add(margin.part, "w:hdr", margin.finish())
        self._margins.append(f'<w:{kind}Reference r:id="{self.package.relate(MAIN, kind, margin.part)}"/>')

    def read(self, request: Request, facts: Prose) -> Reading:
        from rungs.prose import docx

        # The shading of cells and paragraphs is not carried over, so the ground is given as unknown.
        body = f"<w:background/><w:body>{self.body.finish()}<w:sectPr>{''.join(self._margins)}</w:sectPr></w:body>"
        self.package.add(MAIN, "w:document", body)
        notes = {f"{kind}s": notes for kind, notes in self._notes.items()}
        for kind, entries in {"styles": self._styles, "numbering": self._numbering, **notes}.items():
            self.package.add(f"{kind}.xml", f"w:{kind}", "".join(entries))
            self.package.relate(MAIN, kind, f"{kind}.xml")
        reading = self.package.read(request, MAIN, self.properties, docx.read_package)
        reading.facts = facts
        return reading


@lru_cache(maxsize=1024)
def _run_tags(run: Run) -> tuple[str, str]:
    font = escaped(run.font)
    settings = {
        f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"/>': run.font,
        "<w:b/>": run.bold,
        "<w:i/>": run.italic,
        "<w:strike/>": run.struck,
        "<w:vanish/>": run.hidden,
        f'<w:sz w:val="{run.half_points}"/>': run.half_points,
        f'<w:color w:val="{run.ink}"/>': run.ink,
        f'<w:highlight w:val="{run.highlight}"/>': run.highlight,
        f'<w:shd w:fill="{run.shading}"/>': run.shading,
        f'<w:vertAlign w:val="{run.script}"/>': run.script,
    }
    opening = f"<w:r><w:rPr>{''.join(tag for tag, on in settings.items() if on)}</w:rPr>"
    return (f"<w:del>{opening}", "</w:r></w:del>") if run.deleted else (opening, "</w:r>")


@lru_cache(maxsize=1024)
def _paragraph_properties(form: ParagraphFormat) -> str:
    settings = {
        f'<w:pStyle w:val="s{form.style}"/>': True,
        '<w:framePr w:dropCap="drop"/>': form.drop_cap,
        f'<w:numPr><w:ilvl w:val="{form.list_level}"/><w:numId w:val="{form.list_id}"/></w:numPr>': form.list_id,
        '<w:jc w:val="center"/>': form.centred,
        f'<w:outlineLvl w:val="{form.outline_level}"/>': form.outline_level is not None,
    }
    return "".join(tag for tag, on in settings.items() if on)


def _list_level(depth: int, level: ListLevel) -> str:
    text = escaped(_LEVEL_SLOT.sub(lambda slot: f"%{ord(slot[0]) + 1}", level.text))
    restart = "" if level.restart_after is None else f'<w:lvlRestart w:val="{level.restart_after}"/>'
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{level.start}"/>'
        f'<w:numFmt w:val="{_NUMBER_FORMATS.get(level.form, "decimal")}"/>{restart}'
        f'{"<w:isLgl/>" if level.legal else ""}<w:lvlText w:val="{text}"/></w:lvl>'
    )


def _table(table: _Table) -> str:
    """Each row states its own edges, so the columns that a cell spans follow from where its edges fall."""
    rows = [(cells, form) for cells, form in [*table.rows, (table.cells, RowFormat())] if cells]
    columns: list[int] = []
    for edge in sorted({edge for _, form in rows for edge in form.edges}):
        if not columns or edge - columns[-1] > _SAME_EDGE_TWIPS:
            columns.append(edge)
    # Rows with equally many cells are read column under column, however unevenly they were drawn.
    even = len({len(cells) for cells, _ in rows}) == 1
    content = "".join(_row(cells, form, [] if even else columns) for cells, form in rows)
    return (f"<w:tbl>{content}</w:tbl>" if rows else "") + "".join(table.blocks)


def _row(cells: list[str], form: RowFormat, columns: list[int]) -> str:
    places = list(range(len(cells) + 1))
    if columns and len(form.edges) > len(cells):
        places = [bisect_right(columns, edge) - 1 for edge in form.edges]
    starts = [index for index in range(len(cells)) if not (index and index in form.joins_left)]
    written = []
    for start, end in zip(starts, [*starts[1:], len(cells)], strict=True):
        merge = "<w:vMerge/>" if start in form.joins_above else ""
        merge = '<w:vMerge w:val="restart"/>' if start in form.heads_merge else merge
        span = f'<w:gridSpan w:val="{max(places[end] - places[start], 1)}"/>'
        written.append(f"<w:tc><w:tcPr>{span}{merge}</w:tcPr>{''.join(cells[start:end])}</w:tc>")
    header = "<w:tblHeader/>" if form.header else ""
    return f'<w:tr><w:trPr><w:gridBefore w:val="{places[0]}"/>{header}</w:trPr>{"".join(written)}</w:tr>'
