"""OpenDocument text."""

from rungs.facts import Prose
from rungs.office import odf
from rungs.office.blocks import Blocks, labelled
from rungs.office.ledger import Ledger
from rungs.office.odf import Styles
from rungs.office.odf_text import OdfText
from rungs.office.package import open_package
from rungs.office.xml import attribute, is_true, name
from rungs.prose import sections
from rungs.reading import Reading
from rungs.request import Request


def read(request: Request) -> Reading:
    ledger = Ledger(request)
    with open_package(request) as package:
        document = odf.load(package, ledger, "text")
        text = OdfText(package, ledger, Styles(document.shared, document.content))
        blocks = text.blocks(document.body)
        margins = _margins(document, OdfText(package, ledger, Styles(document.shared, document.shared)))
    title = document.metadata.get("title") or text.title
    headed = text.looks.with_headings(blocks)
    language = document.default_language()
    return sections.reading(Prose("odt"), headed or blocks, ledger, title, language, margins, inferred=bool(headed))


def _margins(document: odf.Document, text: OdfText) -> Blocks:
    found: Blocks = []
    for master in document.master_pages().values():
        for margin in master:
            side = name(margin).partition("-")[0]
            if side in ("header", "footer") and is_true(attribute(margin, "display", "true")):
                found += labelled(f"Page {side}", text.blocks(margin))
    return found
