"""The body of an HTML page as blocks."""

import re
from collections.abc import Callable, Mapping
from typing import Protocol

from turbohtml import Element, Html, Node, Text

from rungs.document.blocks import (
    Caption,
    Code,
    Formula,
    Heading,
    ListItem,
    Paragraph,
)
from rungs.document.marking import marked
from rungs.numerals import numeral
from rungs.office import blocks, xml
from rungs.office.blocks import STRUCK, SUBSCRIPT, SUPERSCRIPT, Blocks, Line
from rungs.office.equations import from_mathml, from_tex
from rungs.office.ledger import Ledger
from rungs.office.xml import integer
from rungs.prose import html_math, html_notes, html_tables

_BLOCK = re.compile(
    "address|article|aside|blockquote|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|hgroup|legend|li|main|p|pre|section|summary|t[dhr]|table|tbody|text|tfoot|thead|[ou]l|menu|dir"
)
_LISTS = ("ul", "ol", "menu", "dir")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_MARKS = {
    "sup": SUPERSCRIPT,
    "sub": SUBSCRIPT,
    "s": STRUCK,
    "strike": STRUCK,
    "del": STRUCK,
    "rt": ("(", ")"),
    "q": ("“", "”"),
}
_EMBEDS = ("iframe", "frame", "embed", "video", "audio")
_CONTROLS = ("button", "label", "option", "textarea")
_TABLE_DEPTH = len(("table", "tbody", "tr"))
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")


class Source(Protocol):
    """Where a page's addresses lead."""

    def picture(self, address: str, alt: str, decorative: bool) -> Blocks: ...

    def link(self, address: str) -> str: ...


class HtmlText:
    def __init__(
        self, source: Source, ledger: Ledger, anchors: Mapping[str, Heading] = {}, notes: Mapping[str, Element] = {}
    ) -> None:
        """`anchors` are headings to put before the elements with those ids; `notes` are from `html_notes.take`."""
        self._notes = notes
        self._notes_read: set[str] = set()
        self._source = source
        self._ledger = ledger
        self._anchors = anchors
        self._found: Blocks = []
        self._line = Line()
        self._depth = 0
        self._quotes = 0
        self._lists: list[Callable[[Element], str]] = []
        self._marker = ""
        """Of the list item whose first paragraph is still to come."""

    def blocks(self, container: Element) -> Blocks:
        outer = self._found, self._line, self._lists, self._marker
        self._found, self._line, self._lists, self._marker = [], Line(), [], ""
        self._children(container)
        self._end_paragraph()
        found = self._found
        self._found, self._line, self._lists, self._marker = outer
        return found

    def _end_paragraph(self) -> None:
        if not (self._line.parts or self._line.anchored):
            return
        if text := self._line.prose():
            in_list = ListItem(text, len(self._lists) - 1, self._marker)
            self._found.append(in_list if self._lists or self._marker else Paragraph(text, self._quotes > 0))
            self._found[-1].doubts = self._line.doubts
            self._marker = ""
        self._found += self._line.anchored
        self._line = Line()

    def _children(self, parent: Node) -> None:
        self._depth += 1
        self._ledger.request.limits.check("xml_depth", self._depth)
        for node in parent:
            if isinstance(node, Text):
                self._line.parts.append(_WHITE_SPACE.sub(" ", node.data))
            elif isinstance(node, Element):
                self._element(node)
        self._depth -= 1

    def _element(self, element: Element) -> None:
        tag = element.tag
        if self._anchors and (anchor := element.attr("id") or element.attr("name")) and anchor in self._anchors:
            self._end_paragraph()
            self._found.append(self._anchors[anchor])
        if _BLOCK.fullmatch(tag):
            self._end_paragraph()
            self._block(element, tag)
            self._end_paragraph()
        else:
            self._inline(element, tag)

    def _block(self, element: Element, tag: str) -> None:
        if tag in _HEADINGS or element.attr("role") == "heading":
            self._heading(element, max(integer(element.attr("aria-level") or "", _HEADINGS.get(tag, 2)), 1))
        elif tag == "figcaption":
            words, loose = blocks.flatten(content := self.blocks(element))
            self._found += [Caption(words, doubts=blocks.doubts_of(content)), *loose]
        elif tag == "pre":
            self._code(element)
        elif tag == "table" and not html_tables.is_layout(element):
            self._depth += _TABLE_DEPTH
            self._found += html_tables.read(element, self.blocks, self._ledger.request)
            self._depth -= _TABLE_DEPTH
        elif tag in _LISTS:
            self._lists.append(_markers(element))
            self._children(element)
            self._end_paragraph()
            self._lists.pop()
        else:
            if tag == "li":
                self._marker = self._lists[-1](element) if self._lists else "-"
            self._quotes += tag == "blockquote"
            self._children(element)
            self._end_paragraph()
            self._quotes -= tag == "blockquote"
            if tag == "li":
                self._marker = ""

    def _heading(self, element: Element, level: int) -> None:
        """A heading left unclosed swallows the paragraphs after it, which are no part of its title."""
        content = self.blocks(element)
        swallowed = element.select_one("p, table, ul, ol") is not None
        end = next((index + 1 for index, block in enumerate(content) if isinstance(block, Paragraph)), 0)
        title, loose = blocks.flatten(content[:end] if swallowed else content)
        rest = loose + (content[end:] if swallowed else [])
        self._found += [Heading(title, level), *rest] if title else rest

    def _code(self, element: Element) -> None:
        for line_break in element.select("br"):
            line_break.replace_with(Text("\n"))
        classes = " ".join(part.attr("class") or "" for part in (element, *element.select("code")))
        language = _LANGUAGE.search(classes)
        # The empty paragraph keeps neighbouring listings apart.
        self._found += [Code(element.text, language[1] if language else ""), Paragraph("")]

    def _inline(self, element: Element, tag: str) -> None:
        line, start = self._line, len(self._line.parts)
        if tag == "br" and "".join(line.parts[-2:]).rstrip(" ").endswith("\n"):
            self._end_paragraph()
        elif tag == "br":
            line.parts.append("\n")
        elif tag in ("img", "image"):
            line.anchored += self._picture(element)
        elif tag == "math":
            self._formula(element)
        elif tag == "a" and (key := element.attr(html_notes.NOTE)) is not None:
            self._note(element, key)
        elif tag == "input":
            line.parts.append(_input_value(element))
        elif tag in _EMBEDS:
            self._miss_embedded(element)
        else:
            self._children(element)
            if tag == "a":
                self._line.anchored += blocks.link(element.text, self._source.link(element.attr("href") or ""))
            elif tag in _MARKS and line is self._line:
                line.mark(start, _MARKS[tag])
            elif tag == "object":
                self._miss_embedded(element)
            elif tag == "svg":
                self._ledger.left_out.add("the shapes of inline SVG drawings")
            elif tag in _CONTROLS:
                self._line.parts.append(" ")

    def _miss_embedded(self, element: Element) -> None:
        addresses = (part.attr("src") or part.attr("data") for part in (element, *element.select("source")))
        address = next(filter(None, addresses), "").partition(",")[0]
        self._ledger.miss(f"{element.tag} {address}", "embedded pages, sound and video are not read")

    def _picture(self, element: Element) -> Blocks:
        addresses = (element.attr(key) for key in ("data-src", "src", "href", "xlink:href", "srcset"))
        alt = element.attr("alt")
        decorative = alt == "" or element.attr("role") in ("presentation", "none")
        return self._source.picture((next(filter(None, addresses), "")).strip(), alt or "", decorative)

    def _note(self, link: Element, key: str) -> None:
        line, start = self._line, len(self._line.parts)
        if not key:
            line.parts.append(link.text.strip())
            if link.closest("sup") is None:
                line.mark(start, SUPERSCRIPT)
        elif key in self._notes_read:
            line.parts.append(marked("note", target=key))
        else:
            self._notes_read.add(key)
            line.note(key, self.blocks(self._notes[key]))

    def _formula(self, element: Element) -> None:
        latex = from_tex(element.attr(html_math.TEX) or "") or self._mathml(element)
        in_sentence = element.attr("display") != "block" or self._lists or self._marker
        if latex is None:
            remains = " ".join(element.text.split())
            self._line.unread_formula("The page holds neither TeX nor MathML for it.", remains)
        elif in_sentence:
            self._line.formula(latex)
        else:
            self._end_paragraph()
            self._found.append(Formula(latex))

    def _mathml(self, element: Element) -> str | None:
        if element.attr(html_math.UNREAD) is not None:
            return None
        try:
            return from_mathml(xml.parse(element.encode(options=Html(xml=True)), "math", self._ledger.request.limits))
        except xml.DamagedError:
            return from_tex(element.attr("alttext") or "") or None


def _markers(container: Element) -> Callable[[Element], str]:
    """Gives each item of a list, in turn, its bullet or number."""
    if container.tag != "ol":
        return lambda item: "-"
    step = 1 if container.attr("reversed") is None else -1
    first = 1 if step > 0 else len(container.select(":scope > li"))
    number = integer(container.attr("start") or "", first) - step

    def marker(item: Element) -> str:
        nonlocal number
        number = integer(item.attr("value") or "", number + step)
        return numeral(number, container.attr("type") or "1", doubled=False) + "."

    return marker


def _input_value(element: Element) -> str:
    kind = (element.attr("type") or "text").lower()
    if kind in ("checkbox", "radio"):
        return "☐ " if element.attr("checked") is None else "☒ "
    return "" if kind in ("hidden", "password") else f" {element.attr('value') or ''} "
