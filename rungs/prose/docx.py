"""Word documents and templates."""

from rungs.facts import Prose
from rungs.office import opc
from rungs.office.blocks import Blocks, labelled
from rungs.office.ledger import Ledger
from rungs.office.package import Package, open_package
from rungs.office.xml import DamagedError, child, descendants, name
from rungs.prose import sections
from rungs.prose.docx_text import Document, WordText
from rungs.reading import Reading
from rungs.request import Request


def read(request: Request) -> Reading:
    with open_package(request) as package:
        return read_package(package)


def read_package(package: Package) -> Reading:
    ledger = Ledger(package.request)
    main = opc.main_part(package, "word/document.xml")
    body = child(main.root, "body")
    if body is None:
        raise DamagedError(f"{main.path} holds no document")
    document = Document(main, ledger)
    blocks = WordText(main, document, in_body=True).blocks(body)
    margins = _margins(document)
    properties = opc.core_properties(package, ledger)
    title = properties.get("title") or document.title
    language = properties.get("language") or document.styles.language
    headed = document.looks.with_headings(blocks)
    return sections.reading(Prose("docx"), headed or blocks, ledger, title, language, margins, inferred=bool(headed))


def _margins(document: Document) -> Blocks:
    found: Blocks = []
    for reference in descendants(document.main.root, "headerReference", "footerReference"):
        label = "Page " + name(reference).removesuffix("Reference")
        with document.ledger.attempt(label.lower()):
            part = document.main.follow(reference)
            found += labelled(label, WordText(part, document).blocks(part.root))
    return found
