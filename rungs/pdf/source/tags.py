"""Which lines a tagged PDF itself calls headings."""

import re

import pymupdf
from pymupdf import mupdf

from rungs.pdf.page import Page
from rungs.pdf.source.opening import in_catalog
from rungs.pdf.source.textpage import text_page

_HEADING = re.compile(rb'<struct [^>]*bbox="([^"]+)"[^>]* std="(H[1-6]?|Title)"')


def is_tagged(document: pymupdf.Document) -> bool:
    return bool(in_catalog(document, "StructTreeRoot").m_internal)


def tag_headings(source: pymupdf.Page, page: Page) -> None:
    """This is a pass of its own, as MuPDF breaks lines and even words at every tag when it collects them."""
    tagged = text_page(source, page.turn, mupdf.FZ_STEXT_COLLECT_STRUCTURE)
    buffer = mupdf.fz_new_buffer(4096)
    output = mupdf.FzOutput(buffer)
    mupdf.fz_print_stext_page_as_xml_with_flags(output, tagged.this, 0, 0)
    output.fz_close_output()
    for box, name in _HEADING.findall(mupdf.fz_buffer_extract(buffer)):
        x0, y0, x1, y1 = map(float, box.split())
        for line in page.lines:
            if y0 < (line.y0 + line.y1) / 2 < y1 and x0 < (line.x0 + line.x1) / 2 < x1:
                line.tag = name.decode()
