"""Every page of a document as plain data: without furniture, and in reading order."""

import pymupdf

from rungs.pdf.extract import FLAGS, extract
from rungs.pdf.page import Page
from rungs.request import Request


def read_pages(document: pymupdf.Document, request: Request) -> list[Page]:
    return [extract(source, source.get_textpage(flags=FLAGS)) for source in document]
