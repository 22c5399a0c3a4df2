"""The PDF rungs: lines, tables, furniture, columns, headings, then sections."""

from rungs.facts import Paged
from rungs.pdf.opening import open_pdf
from rungs.pdf.pages import read_pages
from rungs.reading import Pages, Reading, Section
from rungs.request import Request


def read(request: Request) -> Reading:
    with open_pdf(request.path, request.limits) as document:
        pages = read_pages(document, request)
    sections = [
        Section(f"Page {p.number}", "\n".join(line.text for line in p.lines), Pages(p.number, p.number), "page")
        for p in pages
    ]
    return Reading(Paged(len(pages), "none"), sections)
