"""Content in another format that a report generator left in a Word file, for Word to convert on opening."""

from rungs.office.blocks import Blocks
from rungs.office.ledger import Ledger
from rungs.office.opc import Part
from rungs.office.xml import Element


def imported_blocks(part: Part, chunk: Element, ledger: Ledger) -> Blocks:
    from rungs.prose import html, mhtml

    with ledger.attempt("imported content"):
        path = part.follow(chunk).path
        if path.lower().endswith((".htm", ".html", ".xhtml")):
            return html.page_blocks(html.parse(part.package.read(path)), ledger)
        if path.lower().endswith((".mht", ".mhtml")):
            archive = mhtml.WebArchive(part.package.read(path), ledger)
            return html.page_blocks(archive.page(), ledger, archive)
        ledger.miss(f"imported content {path}", "only Word converts it; open the file in Word and save it again")
    return []
