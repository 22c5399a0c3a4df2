"""Web pages. Nothing that a page refers to is fetched or opened."""

from base64 import b64decode
from urllib.parse import unquote_to_bytes

import turbohtml
from turbohtml import Document, Element

from rungs.facts import Prose
from rungs.office.blocks import Block
from rungs.office.ledger import HIDDEN, Ledger
from rungs.office.xml import room_to_nest
from rungs.prose import sections
from rungs.prose.html_text import HtmlText
from rungs.reading import Reading
from rungs.request import Request

_NEVER_SHOWN = "script, style, template, title, desc, metadata, rp, datalist, noembed, noframes"
_STYLED_AWAY = ", ".join(
    f'[style*="{rule}" i]' for rule in ("display:none", "display: none", "visibility:hidden", "visibility: hidden")
)
_SHOWN_ON_DEMAND = '[hidden="until-found"], [role="tabpanel"], [epub\\:type*="note"], :has(> math), :has(main)'
"""Folded text, other tabs, pop-up notes, the MathML behind a picture of it, and a page that waits for its script."""
_LEFT_OUT = {
    HIDDEN: f":is([hidden], {_STYLED_AWAY}):not({_SHOWN_ON_DEMAND})",
    "navigation menus": 'nav, [role="navigation"], [role="menu"], [role="search"], .mw-portlet',
    "edit and permanent links in headings": ".mw-editsection, a.headerlink, a.hash-link, a.anchor-link",
    "the page numbers of a printed edition": 'span:is(.pagenum, [role="doc-pagebreak"], [epub\\:type="pagebreak"])',
}
_SECOND_RENDERINGS = ".katex-html, img.mwe-math-fallback-image-inline, img.mwe-math-fallback-image-display"
_ONLY_FORMATTING = "font, b, i, u, em, strong, big, small, span:not([id])"
"""Old pages open these and never close them, which would nest past any limit on depth."""


def read(request: Request) -> Reading:
    ledger = Ledger(request)
    page = parse(request.path.read_bytes())
    title = page.select_one("head > title")
    language = None if page.root is None else page.root.attr("lang")
    return sections.reading(Prose("html"), page_blocks(page, ledger), ledger, title.text if title else "", language)


def parse(markup: bytes | str) -> Document:
    return turbohtml.parse(markup, detect_encoding=True, positions=False)


def page_blocks(page: Document, ledger: Ledger) -> list[Block]:
    with room_to_nest(ledger.request.limits):
        return HtmlText(Web(ledger), ledger).blocks(shown_body(page, ledger))


def shown_body(page: Document, ledger: Ledger) -> Element:
    """The body, without what is not the document's text."""
    body = page.select_one("body, frameset") or Element("body")
    body.remove(_NEVER_SHOWN).remove(_SECOND_RENDERINGS)
    for what, selector in _LEFT_OUT.items():
        for element in body.select(selector):
            if element.text.strip():
                ledger.left_out.add(what)
            element.extract()
    return body.strip_tags(_ONLY_FORMATTING)


class Web:
    """The addresses of a page that stands alone: only a data: address holds its own content."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def link(self, address: str) -> str:
        return address

    def picture(self, address: str, alt: str, decorative: bool) -> list[Block]:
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
