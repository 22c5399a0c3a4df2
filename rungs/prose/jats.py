"""Journal articles in JATS, the XML of PubMed Central and most publishers, and in the NLM formats before it."""

import re
from collections.abc import Iterable, Iterator

from rungs.document.blocks import AnyBlock, Caption, Code, Doubt, Heading, ListItem, Paragraph
from rungs.document.characters import one_line
from rungs.document.marking import CLOSE
from rungs.facts import Prose
from rungs.lexicon import BULLETS
from rungs.numerals import numeral
from rungs.office import blocks, xml
from rungs.office.blocks import STRUCK, SUBSCRIPT, SUPERSCRIPT, Blocks, Line
from rungs.office.equations import from_mathml, from_tex
from rungs.office.ledger import Ledger
from rungs.office.xml import DamagedError, Element, attribute, child, children, descendant, descendants, name, text_of
from rungs.prose import html_tables, jats_metadata, sections
from rungs.reading import Reading
from rungs.request import Request

_SECTIONS = {
    "abstract": "Abstract",
    "trans-abstract": "Abstract",
    "ack": "Acknowledgements",
    "ref-list": "References",
    "glossary": "Glossary",
    "fn-group": "Notes",
    "floats-group": "Figures and tables",
    "app": "Appendix",
    **dict.fromkeys(["sec", "notes", "bio", "app-group"], ""),
}
"""Each with the title that it takes where it has none."""
_FLOATS = ("fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media", "chem-struct-wrap")
_CONTAINERS = (
    *("p", "title", "license-p", "attrib", "verse-line", "list-item", "def", "def-list", "def-item", "statement"),
    *("caption", "table-wrap-foot", "speech", "verse-group", "disp-formula-group", "array", "note", "aff", "corresp"),
)
_UNSEEN = ("object-id", "alt-text", "long-desc", "index-term", "sec-meta", "institution-id", "target")
_ADDRESS_PARTS = ("institution", "institution-wrap", "addr-line", "city", "state", "country")
_MARKS = {"sup": SUPERSCRIPT, "sub": SUBSCRIPT, "strike": STRUCK}
_NUMERALS = {"order": "1", "alpha-lower": "a", "alpha-upper": "A", "roman-lower": "i", "roman-upper": "I"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_NAMED_CHARACTER = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")


def read(request: Request) -> Reading:
    ledger = Ledger(request)
    root = xml.parse(_with_characters(request.path.read_bytes()), "the article", request.limits)
    articles = [root] if name(root) == "article" else list(children(root, "article"))
    if not articles:
        raise DamagedError("it holds no article")
    found: Blocks = []
    with xml.room_to_nest(request.limits):
        for article in articles:
            found += _Article(article, ledger).blocks(level=1 if len(articles) > 1 else 0)
        title = _Article(root, ledger).title() if len(articles) > 1 else _Article(articles[0], ledger).title()
    return sections.reading(Prose("jats"), found, ledger, blocks.plain(title), attribute(articles[0], "lang"))


def _with_characters(data: bytes) -> bytes:
    """The DTD, which is never fetched, defines the same names for characters as HTML does."""
    from html.entities import html5

    def numbered(found: re.Match[bytes]) -> bytes:
        return "".join(f"&#{ord(one)};" for one in html5.get(found[1].decode(), "\ufffd")).encode()

    return _NAMED_CHARACTER.sub(numbered, data)


class _Article:
    def __init__(self, article: Element, ledger: Ledger) -> None:
        self._article = article
        self._ledger = ledger
        stub = child(article, "front-stub")
        self._meta = child(article, "front/article-meta") if stub is None else stub
        self._found: Blocks = []
        self._line = Line()
        self._level = 0
        self._notes = 0

    def title(self) -> str:
        parts = (child(self._meta, f"title-group/{kind}") for kind in ("article-title", "subtitle"))
        return ": ".join(filter(None, map(self._text, parts)))

    def blocks(self, level: int) -> Blocks:
        """At level 0 the article is the whole document, and its title is no heading."""
        self._level = level
        if title := self.title():
            self._found.append(Heading(title, level) if level else Paragraph(title))
        self._found += map(Paragraph, jats_metadata.credits(self._article, self._meta, self._text))
        self._content(descendants(self._meta, "aff", "copyright-statement", "license-p", "funding-statement"))
        self._content(children(child(self._meta, "author-notes")))
        self._content(part for part in children(self._meta) if name(part).endswith("abstract"))
        self._found += map(Paragraph, jats_metadata.keywords(self._meta, self._text))
        opening = next(children(child(self._article, "body")), None)
        if opening is not None and name(opening) != "sec" and child(self._meta, "abstract") is not None:
            self._found.append(Heading("Main text", level + 1))
        for part in self._article:
            if name(part) in ("sub-article", "response"):
                self._found += _Article(part, self._ledger).blocks(level + 1)
            elif name(part) not in ("front", "front-stub", "processing-meta"):
                self._content([part])
        return self._found

    def _content(self, elements: Iterable[Element]) -> None:
        for element in elements:
            self._element(element)
            self._end_paragraph()

    def _apart(self, element: Element | None, without: tuple[str, ...] = ()) -> Blocks:
        outer = self._found, self._line
        self._found, self._line = [], Line()
        if element is not None:
            self._children(element, without)
        self._end_paragraph()
        found = self._found
        self._found, self._line = outer
        return found

    def _text(self, element: Element | None) -> str:
        return blocks.flatten(self._apart(element))[0]

    def _end_paragraph(self) -> None:
        self._found += self._line.ended(Paragraph(self._line.prose()))
        self._line = Line()

    def _children(self, parent: Element, without: tuple[str, ...] = ()) -> None:
        self._line.parts.append(_WHITE_SPACE.sub(" ", parent.text or ""))
        for element in parent:
            if name(element) not in without:
                self._element(element)
            self._line.parts.append(_WHITE_SPACE.sub(" ", element.tail or ""))

    def _element(self, element: Element) -> None:
        kind = name(element)
        if kind in _FLOATS:
            # A float inside a paragraph follows it, so that the sentence stays whole.
            self._line.anchored += self._float(element)
        elif kind in _SECTIONS:
            self._section(element, kind)
        elif (found := self._block(element, kind)) is not None:
            self._end_paragraph()
            self._found += found
        elif kind not in _UNSEEN:
            self._inline(element, kind)

    def _section(self, section: Element, kind: str) -> None:
        self._end_paragraph()
        title, loose = blocks.flatten(self._apart(child(section, "title")))
        number = self._text(child(section, "label"))
        heading = Heading(title or number or _SECTIONS[kind], self._level + 1, (title and number) or None)
        self._found += [heading, *loose]
        self._level += bool(heading.text)
        self._content(part for part in section if name(part) not in ("title", "label"))
        self._level -= bool(heading.text)

    def _block(self, element: Element, kind: str) -> Blocks | None:
        """None for an element that is part of its paragraph."""
        match kind:
            case "list":
                return list(self._list(element))
            case "ref":
                text, loose = blocks.flatten(self._apart(element, ("label",)))
                label = self._text(child(element, "label"))
                return [ListItem(text, 0, label + "." * label.isdecimal() or "-"), *loose]
            case "table":
                return html_tables.from_xml(element, self._apart, self._ledger.request)
            case "disp-formula":
                return self._displayed(element)
            case "preformat" | "code":
                return [Code(text_of(element), attribute(element, "language")), Paragraph("")]
            case "disp-quote":
                inside = self._apart(element)
                return [Paragraph(one.text, True) if isinstance(one, Paragraph) else one for one in inside]
            case "boxed-text":
                return blocks.aside(self._apart(element))
            case "def-item":
                return blocks.labelled(self._text(child(element, "term")), self._apart(element, ("term",)))
            case "fn" if not self._line.prose():
                text, loose = blocks.flatten(self._apart(element))
                return [Paragraph(text), *loose]
        return self._apart(element) if kind in _CONTAINERS else None

    def _inline(self, element: Element, kind: str) -> None:
        line, start = self._line, len(self._line.parts)
        if kind in ("inline-formula", "math", "tex-math"):
            self._formula(element, line)
        elif kind in ("graphic", "inline-graphic"):
            line.anchored += self._picture(element)
        elif kind == "alternatives":
            for best in sorted(element, key=lambda one: name(one).endswith(("graphic", "media")))[:1]:
                self._element(best)
        elif kind == "fn":
            self._notes += 1
            line.note(str(self._notes), self._apart(element, ("label",)))
        elif kind in ("element-citation", "nlm-citation", "mixed-citation", "citation"):
            line.parts.append(jats_metadata.citation(element, self._text))
        elif kind == "break":
            line.parts.append("\n")
        else:
            self._children(element)
            self._marked(element, kind, line, start)

    def _marked(self, element: Element, kind: str, line: Line, start: int) -> None:
        if kind in _MARKS and line is self._line:
            line.mark(start, _MARKS[kind])
        elif kind in ("ext-link", "uri"):
            line.link(start, attribute(element, "href"))
        elif kind == "xref" and _is_raised(element, "".join(line.parts[:start])):
            line.mark(start, SUPERSCRIPT)
        elif kind == "label":
            self._line.parts.append(" ")
        elif kind in _ADDRESS_PARTS and element.getnext() is not None and not (element.tail or "").strip():
            self._line.parts.append(" " if text_of(element).rstrip().endswith(",") else ", ")

    def _formula(self, holder: Element, line: Line) -> None:
        source, math = descendant(holder, "tex-math"), descendant(holder, "math")
        if latex := from_tex(text_of(source)) or ("" if math is None else from_mathml(math)):
            line.formula(latex)
        elif (picture := descendant(holder, "graphic", "inline-graphic")) is not None:
            line.unread_formula("The article has only a picture of this formula.")
            line.anchored += self._picture(picture)
        elif name(holder).endswith("formula"):
            line.parts.append(blocks.flatten(self._apart(holder, ("label",)))[0])

    def _displayed(self, formula: Element) -> Blocks:
        line = Line()
        self._formula(formula, line)
        if label := one_line(text_of(child(formula, "label"))).strip("()"):
            line.parts.append(f" ({label})")
        return line.ended(Paragraph(line.prose()))

    def _picture(self, graphic: Element) -> Blocks:
        alt = text_of(descendant(graphic, "alt-text")) or text_of(child(graphic.getparent(), "alt-text"))
        return self._ledger.linked_picture(attribute(graphic, "href"), alt)

    def _float(self, element: Element) -> Blocks:
        label = self._text(child(element, "label"))
        words, loose = blocks.flatten(self._apart(child(element, "caption")))
        caption: Blocks = [Caption(f"{label} {words}".strip()), *loose]
        content = self._apart(element, ("label", "caption"))
        if name(element) == "media":
            self._ledger.left_out.add("supplementary files, which are not in the XML")
        if name(element) == "table-wrap" and descendant(element, "table") is None:
            caption[0].doubts = [Doubt("table", "The article has only a picture of this table.")]
        return content + caption if name(element) == "fig" else caption + content

    def _list(self, element: Element) -> Iterator[AnyBlock]:
        style = _NUMERALS.get(attribute(element, "list-type"))
        yield from self._apart(child(element, "title"))
        for number, item in enumerate(children(element, "list-item"), 1):
            marker = self._text(child(item, "label")).strip(BULLETS) or (f"{numeral(number, style)}." if style else "-")
            for block in self._apart(item, ("label",)):
                if isinstance(block, Paragraph):
                    yield ListItem(block.text, 0, marker, doubts=block.doubts)
                    marker = ""
                elif isinstance(block, ListItem):
                    yield ListItem(block.text, block.depth + 1, block.marker, doubts=block.doubts)
                else:
                    yield block


def _is_raised(reference: Element, before: str) -> bool:
    """Journals raise a citation or note number by style sheet. Left level, it would join the word before it."""
    parent = reference.getparent()
    if len(reference) or parent is None or name(parent) == "sup" or len(text_of(reference)) > 3:
        return False
    joined = before[-1:].isalnum() or before[-1:] in tuple(".)%") or before[-2:] in (CLOSE + ",", CLOSE + "–")
    return joined and attribute(reference, "ref-type") in ("bibr", "fn", "table-fn", "aff")
