"""OpenDocument text and drawings as blocks. Text documents, slides and embedded objects use the same elements."""

import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rungs.document.blocks import (
    AnyBlock,
    Code,
    Formula,
    Heading,
    Paragraph,
)
from rungs.office import blocks, odf_tables, paragraph_styles
from rungs.office.blocks import STRUCK, SUBSCRIPT, SUPERSCRIPT, Blocks, Line, Look
from rungs.office.equations import from_mathml
from rungs.office.inferred_headings import Looks
from rungs.office.ledger import DELETIONS, HIDDEN, Ledger
from rungs.office.odf import Styles
from rungs.office.odf_colours import Colours
from rungs.office.odf_lists import Lists, Numbering
from rungs.office.package import Package, resolve
from rungs.office.redaction import WHITE, hiding_colour, redacted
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

_DRAWING = "drawing:1.0}"
_NOT_TEXT = ("forms", "event-listeners", "script", "number", "page-number", "page-count", "binary-data")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_OUTSIDE = re.compile(r"[a-zA-Z][\w+.-]*:|\.\./|/")
_UNSEEN = "unseen"
"""Our own key among a style's properties."""
_LONGEST_GAP = 200
"""More spaces than fit on a line say nothing more."""


class OdfText:
    def __init__(self, package: Package, ledger: Ledger, styles: Styles, folder: str = "") -> None:
        self.title = ""
        """The first paragraph in the Title style."""
        self._package = package
        self._ledger = ledger
        self._styles = styles
        self._folder = folder
        self._lists = Lists(styles)
        self._colours = Colours(styles)
        self._notes = 0
        self.looks = Looks()

    def blocks(self, elements: Iterable[Element]) -> Blocks:
        return [block for element in elements for block in self._block(element)]

    def _block(self, element: Element) -> Blocks:
        kind = name(element)
        match kind:
            case "p" | "h":
                return self._paragraph(element)
            case "list" | "numbered-paragraph":
                return list(self._list(element, integer(attribute(element, "level"), 1) - 1, None))
            case "table":
                return self._table(element)
            case "annotation":
                return blocks.comment(text_of(child(element, "creator")), self.blocks(element))
            case "tracked-changes":
                if descendant(element, "deletion") is not None:
                    self._ledger.left_out.add(DELETIONS)
                return []
            case "section" if attribute(element, "display") == "none":
                self._ledger.left_out.add(HIDDEN)
                return []
        if kind in _NOT_TEXT or kind.endswith("-source"):
            return []
        return self.drawing(element) if _DRAWING in element.tag else self.blocks(element)

    def _paragraph(self, element: Element, marker: str | None = None, depth: int = 0) -> Blocks:
        style_name = attribute(element, "style-name")
        line = Line()
        self._styled(element, "paragraph", line, {})
        lineage = [style_name, *(attribute(style, "name") for style in self._styles.lineage("paragraph", style_name))]
        role, text = paragraph_styles.role(lineage), line.prose()
        if level := self._heading_level(element, lineage):
            number = marker if marker not in (None, "", "-") else self._outline_number(element, level)
            return line.ended(Heading(text, level, number))
        if role == "code" and marker is None:
            return line.ended(Code(line.text()))
        if role == "title":
            self.title = self.title or blocks.plain(text)
        block = paragraph_styles.block(text, role, marker, depth)
        centred = self._styles.properties("paragraph", style_name).get("text-align") == "center"
        self.looks.add(block, line.runs if role == "body" else [], centred)
        return line.ended(block)

    def _heading_level(self, element: Element, lineage: list[str]) -> int | None:
        styled = self._styles.properties("paragraph", lineage[0]).get("default-outline-level")
        if name(element) == "h":
            return max(integer(attribute(element, "outline-level") or styled or "", 1), 1)
        if styled is not None:
            return max(integer(styled), 0)
        return next(filter(None, map(paragraph_styles.heading_level, lineage)), None)

    def _outline_number(self, heading: Element, level: int) -> str | None:
        unlisted = self._styles.properties("paragraph", attribute(heading, "style-name")).get("list-style-name") == ""
        if unlisted or is_true(attribute(heading, "is-list-header")):
            return None
        return self._lists.outline.next_label(level - 1, attribute(heading, "start-value"))

    def _list(self, element: Element, depth: int, outer: Numbering | None) -> Iterator[AnyBlock]:
        first_style = attribute(descendant(element, "p", "h"), "style-name")
        implied = self._styles.properties("paragraph", first_style).get("list-style-name", "")
        numbering = self._lists.begin(element, outer, implied)
        for item in element if name(element) == "list" else [element]:
            unlabelled = name(item) != "list-header"
            for content in item:
                if name(content) == "list":
                    yield from self._list(content, depth + 1, numbering)
                elif name(content) in ("p", "h"):
                    marker = (numbering.next_label(depth, attribute(item, "start-value")) or "-") if unlabelled else ""
                    unlabelled = False
                    yield from self._paragraph(content, marker, depth)
                else:
                    yield from self._block(content)

    def _table(self, table: Element) -> Blocks:
        return odf_tables.read(table, self.blocks, self._package)

    def _styled(self, element: Element, family: str, line: Line, outer: dict[str, str]) -> None:
        properties = self._styles.properties(family, attribute(element, "style-name"))
        if properties.get("display") == "none":
            self._ledger.left_out.add(HIDDEN)
            return
        start = len(line.parts)
        style = outer | properties if outer else properties
        if "color" in style or "opacity" in style:
            style = style | {_UNSEEN: WHITE if self._colours.is_unseen(element, family, style) else ""}
        self._inline(element, line, style)
        position = properties.get("text-position", "0").partition(" ")[0]
        if position.strip("0.%"):
            line.mark(start, SUBSCRIPT if position.startswith(("sub", "-")) else SUPERSCRIPT)
        if properties.get("text-line-through-style", "none") != "none":
            line.mark(start, STRUCK)

    def _inline(self, parent: Element, line: Line, style: dict[str, str]) -> None:
        self._text(parent.text, line, style)
        for element in parent:
            self._inline_element(element, line, style)
            self._text(element.tail, line, style)

    def _text(self, text: str | None, line: Line, style: dict[str, str]) -> None:
        ink = "" if is_true(style.get("use-window-font-color", "")) else style.get("color", "")
        if text and (shade := style.get(_UNSEEN) or hiding_colour(ink, style.get("background-color", ""))):
            line.parts.append(redacted(text, shade, self._ledger, "".join(line.parts)))
        elif text:
            line.parts.append(from_symbol_font(_WHITE_SPACE.sub(" ", text), self._styles.font(style)))
            line.runs.append((_look(style), text))

    def _inline_element(self, element: Element, line: Line, style: dict[str, str]) -> None:
        kind, start = name(element), len(line.parts)
        if _DRAWING in element.tag:
            self._anchor(self.drawing(element), line)
        elif kind == "span":
            self._styled(element, "text", line, style)
        elif kind == "s":
            line.parts.append(" " * min(integer(attribute(element, "c"), 1), _LONGEST_GAP))
        elif kind in ("tab", "line-break"):
            line.parts.append("\t" if kind == "tab" else "\n")
        elif kind == "note":
            self._notes += 1
            line.note(str(self._notes), self.blocks(children(child(element, "note-body"))))
        elif kind == "annotation":
            line.anchored += self._block(element)
        elif kind not in _NOT_TEXT:
            self._inline(element, line, style)
            if kind == "a":
                line.link(start, attribute(element, "href"))
            elif kind == "ruby-text":
                line.mark(start, ("(", ")"))

    @staticmethod
    def _anchor(drawn: Blocks, line: Line) -> None:
        """An equation is part of its sentence; any other drawing follows the paragraph."""
        match drawn:
            case [Formula(latex)]:
                line.formula(latex)
            case _:
                line.anchored += drawn

    def drawing(self, shape: Element) -> Blocks:
        if name(shape) != "frame":
            return blocks.aside(self.blocks(shape))
        # A frame's children are renderings of one thing, best first.
        for content in shape:
            kind = name(content)
            if kind == "image":
                return self._picture(content, shape) + self.blocks(content)
            if kind in ("text-box", "table"):
                return blocks.aside(self._table(content) if kind == "table" else self.blocks(content))
            if kind == "object" and (found := self._object(content)):
                return found
            if kind in ("object", "object-ole", "plugin", "applet", "floating-frame"):
                self._ledger.miss_object(attribute(shape, "name") or attribute(content, "href"))
        return []

    def _picture(self, image: Element, frame: Element) -> Blocks:
        alt = text_of(child(frame, "desc")) or text_of(child(frame, "title"))
        style = self._styles.properties("graphic", attribute(frame, "style-name"))
        decorative = is_true(attribute(frame, "decorative") or style.get("decorative", ""))
        address = attribute(image, "href")
        if _OUTSIDE.match(address):
            return self._ledger.linked_picture(address, alt, decorative)
        if address:
            return self._ledger.packed_picture(self._package, resolve(self._folder, address), alt, decorative)
        with suppress(ValueError):
            data = b64decode(text_of(child(image, "binary-data")))
            media = attribute(image, "mime-type").replace("/", ".")
            return [self._ledger.picture(media, data, alt, decorative)] if data else []
        self._ledger.miss("picture", "its bytes cannot be decoded")
        return []

    def _object(self, holder: Element) -> Blocks:
        """An embedded equation, chart, sheet or text."""
        folder = resolve(self._folder, attribute(holder, "href")) + "/"
        with self._ledger.attempt("embedded object"):
            if len(holder):
                root = holder[0]
            elif len(folder) > len(self._folder) + 1 and folder.startswith(self._folder):
                root = self._package.xml(folder + "content.xml")
            else:
                return []
            if name(root) == "math":
                return [Formula(from_mathml(root))]
            inner = OdfText(self._package, self._ledger, Styles(None, root), folder)
            if (chart := child(root, "body/chart/chart")) is not None:
                return inner._chart(chart)
            return blocks.aside(inner.blocks(children(child(root, "body"))))
        return []

    def _chart(self, chart: Element) -> Blocks:
        titles = [title for title in chart if name(title) in ("title", "subtitle", "footer")]
        found = blocks.labelled("Chart", self.blocks(titles)) or [Paragraph("Chart")]
        for axis in descendants(chart, "axis"):
            found += blocks.labelled("Axis", self.blocks(children(axis, "title")))
        return found + self.blocks(children(chart, "table"))


def _look(style: dict[str, str]) -> Look:
    points, unit, _ = style.get("font-size", "").partition("pt")
    size = integer(points.partition(".")[0]) if unit else 0
    bold = style.get("font-weight") in ("bold", "600", "700", "800", "900")
    return Look(bold, size, style.get("text-underline-style", "none") != "none", style.get("font-style") == "italic")
