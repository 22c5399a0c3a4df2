"""Rich Text Format."""

import re
from collections.abc import Callable
from copy import copy
from functools import partial

from msgspec import Struct, field
from msgspec.structs import replace

from rungs.facts import Prose
from rungs.legacy import rtf_tables
from rungs.legacy.package import escaped
from rungs.legacy.rtf_scanner import CLOSE, OPEN, TEXT, Scanner
from rungs.legacy.wordml import BULLET, ListLevel, ParagraphFormat, RowFormat, Run, Story, WordDocument
from rungs.reading import Reading, Unread
from rungs.request import Request

_SWITCHES = {"b": "bold", "i": "italic", "strike": "struck", "striked": "struck", "v": "hidden", "deleted": "deleted"}
_SCRIPTS = {"super": "superscript", "up": "superscript", "sub": "subscript", "dn": "subscript", "nosupersub": ""}
_COLOURS = {"cf": "ink", "highlight": "highlight", "chcbpat": "shading"}
_PARAGRAPH_NUMBERS = {"s": "style", "outlinelevel": "outline_level", "ls": "list_id", "ilvl": "list_level"}
_PARAGRAPH_NUMBERS["itap"] = "table_depth"
_BREAKS = {"tab": "<w:tab/>", "line": "<w:br/>", "column": "<w:br/>", "page": "<w:br/>"}
_MARGINS = {f"{kind}{side}": kind for kind in ("header", "footer") for side in ("", "l", "r", "f")}
# Groups that repeat their neighbour for older readers, or hold no text, and that need not be marked with \*.
_SKIPPED = {
    *("nonshppict", "nonesttables", "shprslt", "xe", "tc", "txe", "rxe", "pn", "revtbl", "filetbl"),
    *("ftnsep", "ftnsepc", "ftncn", "aftnsep", "aftnsepc", "aftncn", "mmathPict", "objdata", "template", "private"),
}
_READ_THROUGH = {"shppict", "shpinst", "do", "nesttableprops", "ud", "cs"}
"""Marked with \\* for older readers, and ordinary content to us."""
_MATH_ELEMENTS = (
    "oMath oMathPara acc bar borderBox box d e deg den eqArr f fName func groupChr lim limLow limUpp m mr nary num "
    "phant rad r sPre sSub sSubSup sSup sub sup accPr barPr dPr fPr groupChrPr naryPr radPr"
)
_MATH = {f"m{name}": name for name in _MATH_ELEMENTS.split()}
_MATH_SETTINGS = {f"m{name}": name for name in ("chr", "begChr", "endChr", "sepChr", "pos", "type", "degHide")}
_FIRST_TYPED_LIST = 100_000
"""Lists made from the markers in the text are numbered from here, clear of the file's own."""
_COUNTS = re.compile(r"[^\W_]")
_DEFAULT_HALF_POINTS = 24


class _Group(Struct):
    story: Story
    run: Run = Run(half_points=_DEFAULT_HALF_POINTS)
    paragraph: ParagraphFormat = ParagraphFormat()
    on_close: Callable[[], object] | None = None
    note_kind: list[str] = field(default_factory=list)
    """Shared with the note's own group, which learns from a later word that it is an endnote."""


def read(request: Request) -> Reading:
    return translate(request.path.read_bytes(), request).read(request, Prose("rtf"))


def translate(data: bytes, request: Request) -> WordDocument:
    translator = _Translator(Scanner(data), request)
    translator.run()
    return translator.document


class _Translator:
    def __init__(self, scanner: Scanner, request: Request) -> None:
        self.document = document = WordDocument()
        self._scanner, self._request = scanner, request
        self._group = _Group(document.body)
        self._outer: list[_Group] = []
        self._text: list[str] = []
        self._text_font = ""
        self._rows = {False: RowFormat([0]), True: RowFormat([0])}
        """The row being defined, of the outer table and of a nested one."""
        self._in_nested_row = False
        self._outline_levels: dict[int, int] = {}
        self._markers: dict[Story, str] = {}
        self._typed_lists: dict[tuple[str, int], int] = {}
        self._form_value = self._author = ""
        self._math: list[str] = []
        """The formula that is open, so far."""
        self._words = self._vocabulary()
        self._groups = self._whole_groups()

    def run(self) -> None:
        scanner, optional = self._scanner, False
        for word, value, text in scanner:
            if word == TEXT:
                if self._text and scanner.font != self._text_font:
                    self._flush()
                self._text.append(text)
                self._text_font = scanner.font
                continue
            known = self._words.get(word)
            if self._text and (known or word in self._groups or word == "*"):
                self._flush()
            if known:
                known(value)
            elif word in self._groups:
                self._groups[word]()
                self._close(None)
            elif word in _SKIPPED or (optional and word not in _READ_THROUGH):
                scanner.skip_group()
                self._close(None)
            optional = word == "*"
            # Some writers close one group too many and go on, and mail gateways append text after the end.
            if word == CLOSE and not self._outer and not scanner.has_more_paragraphs():
                break
        self._flush()
        if self._outer:
            self.document.package.unread.append(Unread("its end", "the file is cut short; get a fresh copy"))
        while self._outer:
            self._close(None)
        self._close(None)

    def _vocabulary(self) -> dict[str, Callable[[int | None], object]]:
        words: dict[str, Callable[[int | None], object]] = {
            OPEN: self._open,
            CLOSE: self._close,
            "plain": lambda _: setattr(self._group, "run", Run(half_points=_DEFAULT_HALF_POINTS)),
            "fs": lambda size: self._set_run(half_points=size or 0),
            "pard": lambda _: setattr(self._group, "paragraph", ParagraphFormat()),
            "intbl": lambda _: self._set_paragraph(table_depth=self._group.paragraph.table_depth or 1),
            "qc": lambda _: self._set_paragraph(centred=True),
            "ql": lambda _: self._set_paragraph(centred=False),
            "dropcapt": lambda kind: self._set_paragraph(drop_cap=bool(kind)),
            "par": self._end_paragraph,
            "sect": self._end_paragraph,
            "cell": lambda _: self._group.story.end_cell(self._paragraph_format(table_depth=1)),
            "nestcell": lambda _: self._group.story.end_cell(self._paragraph_format(table_depth=self._nested_depth)),
            "row": lambda _: self._group.story.end_row(1, self._rows[False]),
            "nestrow": lambda _: self._group.story.end_row(self._nested_depth, self._rows[True]),
            "nesttableprops": self._nested_row,
            "trowd": lambda _: self._rows.update({self._in_nested_row: RowFormat([0])}),
            "trleft": lambda edge: self._row.edges.__setitem__(0, edge or 0),
            "cellx": lambda edge: self._row.edges.append(edge or 0),
            "trhdr": lambda _: setattr(self._row, "header", True),
            "clmrg": lambda _: self._row.joins_left.add(len(self._row.edges) - 1),
            "clvmrg": lambda _: self._row.joins_above.add(len(self._row.edges) - 1),
            "clvmgf": lambda _: self._row.heads_merge.add(len(self._row.edges) - 1),
            "field": self._field,
            "fldinst": lambda _: None,
            "fldrslt": lambda _: self._group.story.separate_field(self._group.run),
            "footnote": partial(self._note, "footnote"),
            "annotation": partial(self._note, "comment"),
            "ftnalt": lambda _: self._group.note_kind.append("endnote"),
            "shptxt": self._text_box,
            "dptxbxtext": self._text_box,
            "upr": self._unicode_version,
            "mmath": lambda _: None,
        }
        for table, action in (
            (_SWITCHES, self._switch),
            (_COLOURS, self._colour),
            (_SCRIPTS, self._script),
            (_PARAGRAPH_NUMBERS, self._paragraph_number),
            (_BREAKS, self._break),
            (_MARGINS, self._margin),
            (_MATH, self._math_element),
        ):
            words |= {word: partial(action, meaning) for word, meaning in table.items()}
        return words

    def _whole_groups(self) -> dict[str, Callable[[], object]]:
        """By control word, the handlers that read on to the end of their group."""
        scanner, document = self._scanner, self.document
        return {
            "stylesheet": lambda: self._outline_levels.update(rtf_tables.read_styles(scanner, document)),
            "listtable": partial(rtf_tables.read_lists, scanner, document),
            "listoverridetable": partial(rtf_tables.read_list_uses, scanner, document),
            "info": lambda: document.properties.update(rtf_tables.read_info(scanner)),
            "title": lambda: document.properties.update(title=scanner.text_of_group()),
            "pict": self._picture,
            "sp": self._shape_property,
            "listtext": self._marker,
            "pntext": self._marker,
            "formfield": lambda: setattr(self, "_form_value", rtf_tables.read_form_value(scanner)),
            "atnauthor": lambda: setattr(self, "_author", scanner.text_of_group()),
            "objclass": lambda: self._group.story.embedded_object(scanner.text_of_group(), self._group.run),
            "NeXTGraphic": self._outside_picture,
            **{word: partial(self._math_setting, name) for word, name in _MATH_SETTINGS.items()},
        }

    def _flush(self) -> None:
        text, group = "".join(self._text), self._group
        self._text = []
        if text and self._math:
            self._math.append(f"<m:r><m:t>{escaped(text)}</m:t></m:r>")
        elif text:
            group.story.text(text, replace(group.run, font=self._text_font))

    def _open(self, _: object) -> None:
        self._outer.append(self._group)
        self._group = copy(self._group)
        self._group.on_close = None

    def _close(self, _: object) -> None:
        if self._group.on_close:
            self._group.on_close()
            self._group.on_close = None
        if len(self._outer) == 1 and self._group.story.has_open_paragraph:
            self._end_paragraph(None)
        if self._outer:
            self._group = self._outer.pop()

    def _when_closed(self, action: Callable[[], object]) -> None:
        earlier = self._group.on_close
        self._group.on_close = (lambda: (action(), earlier())) if earlier else action

    def _set_run(self, **changes: object) -> None:
        self._group.run = replace(self._group.run, **changes)

    def _set_paragraph(self, **changes: object) -> None:
        self._group.paragraph = replace(self._group.paragraph, **changes)

    def _switch(self, name: str, value: int | None) -> None:
        self._set_run(**{name: value != 0})

    def _colour(self, name: str, number: int | None) -> None:
        self._set_run(**{name: self._scanner.colours.get(number or 0, "") if number or name == "ink" else ""})

    def _script(self, script: str, value: int | None) -> None:
        self._set_run(script="" if value == 0 else script)

    def _paragraph_number(self, name: str, value: int | None) -> None:
        self._set_paragraph(**{name: value or 0})

    def _break(self, xml: str, _: object) -> None:
        self._group.story.add(xml, self._group.run)

    def _end_paragraph(self, _: object) -> None:
        self._group.story.end_paragraph(self._paragraph_format(), self._group.run.deleted)
        self._request.heartbeat()

    def _paragraph_format(self, **changes: object) -> ParagraphFormat:
        form = self._group.paragraph
        if form.outline_level is None and form.style in self._outline_levels:
            changes["outline_level"] = self._outline_levels[form.style]
        if marker := self._markers.pop(self._group.story, ""):
            changes["list_id"] = self._typed_list(marker, form.list_level)
        return replace(form, **changes)

    def _marker(self) -> None:
        self._markers[self._group.story] = self._scanner.text_of_group().strip()

    def _typed_list(self, marker: str, depth: int) -> int:
        """The writer has worked out each item's marker, which is surer than counting again."""
        counts = marker != "o" and marker not in "·§Øü" and _COUNTS.search(marker)
        key = marker if counts else "•", depth
        if key not in self._typed_lists:
            identifier = self._typed_lists[key] = _FIRST_TYPED_LIST + len(self._typed_lists)
            self.document.define_list(identifier, {depth: ListLevel(form=0 if counts else BULLET, text=key[0])})
            self.document.add_list(identifier, identifier, {})
        return self._typed_lists[key]

    @property
    def _row(self) -> RowFormat:
        return self._rows[self._in_nested_row]

    @property
    def _nested_depth(self) -> int:
        return max(self._group.paragraph.table_depth, 2)

    def _nested_row(self, _: object) -> None:
        self._in_nested_row = True
        self._when_closed(lambda: setattr(self, "_in_nested_row", False))

    def _field(self, _: object) -> None:
        story, run = self._group.story, self._group.run
        story.begin_field(run)

        def end() -> None:
            story.end_field(run, self._form_value)
            self._form_value = ""

        self._when_closed(end)

    def _enter(self, story: Story, on_close: Callable[[], object]) -> None:
        """The rest of this group is another story. A table in it must not disturb the one around it."""
        rows = dict(self._rows)
        self._group.story, self._group.paragraph, self._group.run = story, ParagraphFormat(), Run()
        self._when_closed(lambda: (on_close(), self._rows.update(rows)))

    def _note(self, kind: str, _: object) -> None:
        outer, run, note = self._group.story, self._group.run, self.document.note_story(kind)
        kinds = self._group.note_kind = [kind]
        author = self._author if kind == "comment" else ""
        self._enter(note, lambda: outer.add(self.document.add_note(kinds[-1], note, author), run))

    def _margin(self, kind: str, _: object) -> None:
        margin = self.document.margin_story()
        self._enter(margin, partial(self.document.add_margin, kind, margin))

    def _text_box(self, _: object) -> None:
        outer = self._group.story
        box = Story(self.document, outer.part)
        self._enter(box, partial(outer.text_box, box, self._group.run))

    def _unicode_version(self, _: object) -> None:
        """The first of two groups is for readers without Unicode."""
        for word, _, _ in self._scanner:
            if word == OPEN:
                self._scanner.skip_group()
            elif word == CLOSE:
                self._close(None)
            if word != TEXT:
                return

    def _picture(self) -> None:
        found, alt = rtf_tables.read_picture(self._scanner)
        self._group.story.picture(found, alt, self._group.run)

    def _outside_picture(self) -> None:
        """TextEdit keeps its pictures beside the file."""
        self._scanner.skip_group()
        self._group.story.picture(None, "", self._group.run)

    def _shape_property(self) -> None:
        name = ""
        for word, _, _ in self._scanner.group():
            if word == "sn":
                name = self._scanner.text_of_group()
            elif word == "pict" and name == "pib":
                self._picture()
            elif word == "sv" and name == "gtextUNICODE":
                box = Story(self.document, self._group.story.part)
                box.text(self._scanner.text_of_group(), Run())
                self._group.story.text_box(box, self._group.run)

    def _math_element(self, name: str, _: object) -> None:
        """RTF spells Office Math's elements with an m in front. Its runs are written as their text arrives."""
        story, is_outermost = self._group.story, not self._math
        if name == "r" or (is_outermost and not name.startswith("oMath")):
            return
        self._math.append(f"<m:{name}>")

        def end() -> None:
            self._math.append(f"</m:{name}>")
            if is_outermost:
                story.add_between_runs("".join(self._math))
                self._math.clear()

        self._when_closed(end)

    def _math_setting(self, name: str) -> None:
        value = escaped(self._scanner.text_of_group().strip())
        if self._math:
            self._math.append(f'<m:{name} m:val="{value}"/>')
