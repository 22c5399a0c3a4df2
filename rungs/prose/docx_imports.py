"""Content in another format that a report generator left in a Word file, for Word to convert on opening."""

from rungs.office.blocks import Block
from rungs.office.ledger import Ledger
from rungs.office.opc import Part
from rungs.office.xml import Element


def imported_blocks(part: Part, chunk: Element, ledger: Ledger) -> list[Block]:
    from rungs.prose import html

    with ledger.attempt("imported content"):
        path = part.follow(chunk).path
        if markup := _web_page(path.lower(), part.package.read(path)):
            return html.page_blocks(html.parse(markup), ledger)
        ledger.miss(f"imported content {path}", "only Word converts it; open the file in Word and save it again")
    return []


def _web_page(path: str, data: bytes) -> bytes | None:
    if path.endswith((".htm", ".html", ".xhtml")):
        return data
    if path.endswith((".mht", ".mhtml")):
        from email import message_from_bytes

        pages = (entry for entry in message_from_bytes(data).walk() if entry.get_content_type() == "text/html")
        if (page := next(pages, None)) and isinstance(markup := page.get_payload(decode=True), bytes):
            return markup
    return None
