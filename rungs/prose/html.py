"""Web pages. Nothing that a page refers to is fetched or opened."""

import re
from base64 import b64decode
from typing import Literal
from urllib.parse import unquote, unquote_to_bytes

import turbohtml
from turbohtml import Document, Element, Text

from rungs.decoding import encoding_doubts
from rungs.document.blocks import (
    Doubt,
)
from rungs.document.marking import has_marks, may_hold_delimiters, without_delimiters
from rungs.facts import Prose
from rungs.office.blocks import Blocks
from rungs.office.ledger import HIDDEN, Ledger
from rungs.office.redaction import BLACK, hiding_colour, redacted
from rungs.office.symbols import from_symbol_font
from rungs.office.xml import room_to_nest
from rungs.prose import html_math, html_notes, sections
from rungs.prose.html_styles import drop_unseen
from rungs.prose.html_text import HtmlText, Source
from rungs.reading import Reading
from rungs.request import Request

_NEVER_SHOWN = "script, style, template, title, desc, metadata, rp, datalist, noembed, noframes"
_STYLED_AWAY = ", ".join(
    f'[style*="{rule}" i]' for rule in ("display:none", "display: none", "visibility:hidden", "visibility: hidden")
)
_SHOWN_ON_DEMAND = '[hidden="until-found"], [role="tabpanel"], [epub\\:type*="note"], :has(> math), :has(main)'
"""Folded text, other tabs, pop-up notes, the MathML behind a picture of it, and a page that waits for its script."""
_MENUS = "navigation menus"
_LEFT_OUT = {
    HIDDEN: f":is([hidden], {_STYLED_AWAY}):not({_SHOWN_ON_DEMAND})",
    _MENUS: 'nav, [role="navigation"], [role="menu"], [role="search"], .mw-portlet',
    "edit and permanent links in headings": ".mw-editsection, a.headerlink, a.hash-link, a.anchor-link",
    "the page numbers of a printed edition": 'span:is(.pagenum, [role="doc-pagebreak"], [epub\\:type="pagebreak"])',
}
_IN_SYMBOL_FONT = ", ".join(f'[{key}*="{font}" i]' for key in ("face", "style") for font in ("symbol", "dings"))
_FONT_FAMILY = re.compile(r"(?<![\w-])font(?:-family)?:([^;,]*)", re.I)
_COLOUR_RULE = re.compile(r"(?<![\w-])(color|mso-highlight|background(?:-color)?)\s*:([^;!]*)", re.I)
_ONLY_FORMATTING = "font, b, i, u, em, strong, big, small, span:not([id])"
"""Old pages open these and never close them, which would nest past any limit on depth."""


def read(request: Request) -> Reading:
    ledger = Ledger(request)
    data = request.path.read_bytes()
    page = parse(data)
    if page.encoding_confidence == "tentative" and not data.isascii():
        ledger.doubts += encoding_doubts((page.encoding or "utf-8").lower())
    return page_reading("html", page, Web(ledger), ledger)


def parse(markup: bytes | str) -> Document:
    page = turbohtml.parse(markup, detect_encoding=True, positions=False)
    data = markup if isinstance(markup, bytes) else markup.encode(errors="replace")
    if may_hold_delimiters(data, page.encoding or "") and has_marks(written := page.html):
        return turbohtml.parse(without_delimiters(written), positions=False)
    return page


def page_reading(kind: Literal["html", "mhtml"], page: Document, source: Source, ledger: Ledger) -> Reading:
    title = page.select_one("head > title")
    language = None if page.root is None else page.root.attr("lang")
    whole = ledger.request.options.whole_page
    body = shown_body(page, ledger, menus=whole)
    with room_to_nest(ledger.request.limits):
        notes = _notes(body)
        remark = "" if whole else _keep_article(body, ledger)
        blocks = HtmlText(source, ledger, notes=notes).blocks(body)
    reading = sections.reading(Prose(kind), blocks, ledger, title.text if title else "", language)
    reading.note = f"{reading.note}{remark}"
    return reading


def _keep_article(body: Element, ledger: Ledger) -> str:
    """Return what the entry's note is to say of it."""
    from rungs.prose.article import keep_article

    left_out = keep_article(body, ledger.request.limits)
    if left_out is None or not left_out.kinds:
        return ""
    ledger.left_out |= left_out.kinds
    if left_out.prose:
        ledger.doubts.append(Doubt("text", "Paragraphs beside the article were left out; --whole-page keeps them."))
    return " Only the article was kept; --whole-page keeps all."


def page_blocks(page: Document, ledger: Ledger, source: Source | None = None) -> Blocks:
    """All of a page that is part of something else, such as a mail's body."""
    body = shown_body(page, ledger)
    with room_to_nest(ledger.request.limits):
        text = HtmlText(source or Web(ledger), ledger, notes=_notes(body))
        return text.blocks(body)


def _notes(body: Element) -> dict[str, Element]:
    notes: dict[str, Element] = {}
    if links := html_notes.references(body):
        targets = html_notes.targets(body)
        html_notes.take(links, lambda address: targets.get(unquote(address)), notes)
    return notes


def shown_body(page: Document, ledger: Ledger, menus: bool = False) -> Element:
    """The body, without what is not the document's text."""
    body = page.select_one("body, frameset") or Element("body")
    html_math.gather(page, body)
    drop_unseen(page, body, ledger, _SHOWN_ON_DEMAND)
    body.remove(_NEVER_SHOWN)
    # A page saved from a browser's memory holds the markup of these as text.
    for fallback in body.select("noscript:not(:has(*))"):
        if fallback.text.lstrip().startswith("<"):
            fallback.extract()
    for what, selector in _LEFT_OUT.items():
        for element in () if menus and what == _MENUS else body.select(selector):
            if element.text.strip():
                ledger.left_out.add(what)
            element.extract()
    _redact(body, ledger)
    _spell_out_styles(body)
    return body.strip_tags(_ONLY_FORMATTING)


def _redact(body: Element, ledger: Ledger) -> None:
    """Only an element that states both colours. What it holds may be given another ink by a style sheet or a link."""
    for element in body.select('[style*="background" i]:is([style*="color" i], [style*="mso-highlight" i])'):
        rules = {name.lower(): value for name, value in _COLOUR_RULE.findall(element.attr("style") or "")}
        ground = rules.get("background-color") or rules.get("background", "")
        # Word and Outlook leave automatic ink black under a highlight.
        if shade := hiding_colour(rules.get("color", BLACK if "mso-highlight" in rules else ""), ground):
            for node in [node for node in element if isinstance(node, Text)]:
                node.replace_with(Text(redacted(node.data, shade, ledger)))


def _spell_out_styles(body: Element) -> None:
    """Word and Outlook write Greek letters and ticks as Latin ones in a symbol font, and raise text by its style."""
    for element in body.select(_IN_SYMBOL_FONT):
        font = _font(element)
        waiting = [element] if font else []
        while waiting:
            for node in list(waiting.pop()):
                if isinstance(node, Text):
                    node.replace_with(Text(from_symbol_font(node.data, font)))
                # A class may name another font.
                elif isinstance(node, Element) and not _font(node) and not node.attr("class"):
                    waiting += [node] if node.matches(_ONLY_FORMATTING) else []
    for tag, rule in (("sup", "super"), ("sub", "sub")):
        for element in body.select(f'span:is([style*="vertical-align:{rule}"], [style*="vertical-align: {rule}"])'):
            element.wrap(Element(tag))


def _font(element: Element) -> str:
    stated = _FONT_FAMILY.search(element.attr("style") or "")
    return stated[1] if stated else (element.attr("face") or "").partition(",")[0]


class Web:
    """The addresses of a page that stands alone: only a data: address holds its own content."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def link(self, address: str) -> str:
        return address

    def picture(self, address: str, alt: str, decorative: bool) -> Blocks:
        if not address.lower().startswith("data:"):
            return self._ledger.linked_picture(address, alt, decorative) if address or alt else []
        header, _, payload = address.partition(",")
        data = unquote_to_bytes(payload)
        try:
            data = b64decode(data + b"==") if header.lower().endswith(";base64") else data
        except ValueError:
            self._ledger.miss("picture", "its bytes cannot be decoded")
            return []
        media = header.partition(";")[0].partition("+")[0].replace("/", ".")
        return [self._ledger.picture(media, data, alt, decorative)]
