"""Which lines a tagged PDF itself calls headings, and which tables it states."""

import re

import pymupdf
from pymupdf import mupdf

from rungs.pdf.page import Page, TaggedCell
from rungs.pdf.source.opening import in_catalog
from rungs.pdf.source.textpage import text_page

_HEADING = re.compile(rb'<struct [^>]*bbox="([^"]+)"[^>]* std="(H[1-6]?|Title)"')
_ELEMENT = re.compile(rb'<struct [^>]*bbox="([^"]+)"[^>]* std="([^"]*)"|</struct>')


def is_tagged(document: pymupdf.Document) -> bool:
    return bool(in_catalog(document, "StructTreeRoot").m_internal)


def read_tags(source: pymupdf.Page, page: Page) -> None:
    """This is a pass of its own, as MuPDF breaks lines and even words at every tag when it collects them."""
    tagged = text_page(source, page.turn, mupdf.FZ_STEXT_COLLECT_STRUCTURE)
    buffer = mupdf.fz_new_buffer(4096)
    output = mupdf.FzOutput(buffer)
    mupdf.fz_print_stext_page_as_xml_with_flags(output, tagged.this, 0, 0)
    output.fz_close_output()
    xml = mupdf.fz_buffer_extract(buffer)
    if b' std="Table"' in xml:
        page.tagged_tables = _tables(xml)
    for box, name in _HEADING.findall(xml):
        x0, y0, x1, y1 = map(float, box.split())
        for line in page.lines:
            if y0 < (line.y0 + line.y1) / 2 < y1 and x0 < (line.x0 + line.x1) / 2 < x1:
                line.tag = name.decode()


def _tables(xml: bytes) -> list[list[list[TaggedCell]]]:
    """Only the innermost: a table that holds another is there to place it."""
    tables: list[list[list[TaggedCell]]] = []
    rows: list[list[TaggedCell]] | None = None
    opened: list[bytes] = []
    for box, name in _ELEMENT.findall(xml):
        if box:
            opened.append(name)
        elif opened and opened.pop() == b"Table" and rows is not None:
            tables.append([row for row in rows if row])
            rows = None
        if name == b"Table":
            rows = []
        elif name == b"TR" and rows is not None:
            rows.append([])
        elif name in (b"TD", b"TH") and rows:
            x0, y0, x1, y1 = map(float, box.split())
            if x0 < x1:
                rows[-1].append(TaggedCell((x0, y0, x1, y1), name == b"TH"))
    return [table for table in tables if len(table) > 1]
