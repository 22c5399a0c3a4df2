"""OpenDocument presentations."""

import re
from collections.abc import Iterator

from rungs.document.blocks import (
    Figure,
    Formula,
    ListItem,
    Paragraph,
)
from rungs.office import odf
from rungs.office.ledger import Ledger
from rungs.office.odf import Styles
from rungs.office.odf_text import OdfText
from rungs.office.package import Package, open_package
from rungs.office.xml import Element, attribute, child, children, descendant, descendants, is_true, name, text_of
from rungs.reading import Box, Reading
from rungs.request import Request
from rungs.slides import deck
from rungs.slides.slide import DeckContent, Shape, SlideContent

_LENGTH = re.compile(r"(-?\d*\.?\d+)(cm|mm|in|pt|pc|px)")
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "pc": 12, "px": 0.75}
_FURNITURE = ("page-number", "header", "footer", "date-time")


def read(request: Request) -> Reading:
    ledger = Ledger(request)
    with open_package(request) as package:
        document = odf.load(package, ledger, "presentation")
        pages = list(children(document.body, "page"))
        request.limits.check("pages", len(pages))
        reader = _Slides(package, ledger, document)
        slides = [reader.slide(number, page) for number, page in enumerate(pages, 1)]
    docinfo = deck.docinfo(
        document.metadata, Title="title", Author="initial-creator", Producer="generator", CreationDate="creation-date"
    )
    run_styles = descendants(child(document.content, "automatic-styles"), "text-properties")
    languages = set(filter(None, map(odf.language, run_styles)))
    content = DeckContent(slides, _slide_size(document), docinfo, languages, document.default_language())
    return deck.reading("odp", content, ledger)


class _Slides:
    def __init__(self, package: Package, ledger: Ledger, document: odf.Document) -> None:
        self._ledger = ledger
        self._styles = Styles(document.shared, document.content)
        self._text = OdfText(package, ledger, self._styles)
        self._master_text = OdfText(package, ledger, Styles(document.shared, document.shared))
        self._masters_to_show = document.master_pages()
        self._declared = {
            attribute(entry, "name"): text_of(entry).strip() for entry in document.body if name(entry).endswith("-decl")
        }

    def slide(self, number: int, page: Element) -> SlideContent:
        self._ledger.place = f"slide {number}"
        self._ledger.request.heartbeat()
        settings = self._styles.properties("drawing-page", attribute(page, "style-name"))
        slide = SlideContent(hidden=settings.get("visibility") == "hidden")
        for element in _leaves(page):
            kind, content = attribute(element, "class"), self._text.blocks([element])
            if kind == "title" and not slide.title:
                content = slide.take_title(content, _box(element))
            has_text = name(element) != "annotation" and any(
                isinstance(block, Paragraph | ListItem | Formula) for block in content
            )
            slide.shapes.append(Shape(content, _box(element), loose=has_text and not kind))
        for kind in ("header", "footer", "date-time"):
            text = self._declared.get(attribute(page, f"use-{kind}-name"))
            if text and is_true(settings.get(f"display-{kind}", "true")):
                slide.shapes.append(Shape([Paragraph(text)]))
            if text := self._declared.get(attribute(child(page, "notes"), f"use-{kind}-name")):
                slide.template_shapes.append(Shape([Paragraph(f"Notes page {kind}: {text}")]))
        slide.template_shapes += self._master_shapes(
            self._masters_to_show.pop(attribute(page, "master-page-name"), None)
        )
        notes = _leaves(child(page, "notes"))
        slide.notes = self._text.blocks(shape for shape in notes if attribute(shape, "class") not in _FURNITURE)
        return slide

    def _master_shapes(self, master: Element | None) -> Iterator[Shape]:
        """A master's fixed text, without the prompts in its placeholders."""
        for element in _leaves(master):
            if descendant(element, "image") is not None:
                self._ledger.left_out.add("pictures on masters")
            elif attribute(element, "class") in ("", "header", "footer"):
                content = self._master_text.blocks([element])
                yield Shape([block for block in content if not isinstance(block, Figure)], _box(element))


def _leaves(group: Element | None) -> Iterator[Element]:
    for element in children(group):
        if name(element) in ("g", "a"):
            yield from _leaves(element)
        elif name(element) != "notes" and not (
            is_true(attribute(element, "placeholder")) and not text_of(element).strip()
        ):
            yield element


def _points(length: str) -> float | None:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _POINTS[found[2]] if found else None


def _box(shape: Element) -> Box | None:
    x, y, width, height = (_points(attribute(shape, key)) for key in ("x", "y", "width", "height"))
    if x is None or y is None or width is None or height is None:
        return None
    return round(x, 1), round(y, 1), round(x + width, 1), round(y + height, 1)


def _slide_size(document: odf.Document) -> tuple[float, float]:
    master = document.master_pages().get(attribute(child(document.body, "page"), "master-page-name"))
    layouts = {attribute(layout, "name"): layout for layout in descendants(document.shared, "page-layout")}
    page = child(layouts.get(attribute(master, "page-layout-name")), "page-layout-properties")
    return _points(attribute(page, "page-width")) or 0, _points(attribute(page, "page-height")) or 0
