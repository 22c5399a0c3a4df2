"""What a PDF says about itself: its Info dictionary, its DOI and its arXiv stamp."""

import html
import re
from itertools import groupby
from pathlib import Path

import pymupdf
from pymupdf import mupdf

from rungs import doi as dois
from rungs.document.marking import plain
from rungs.facts import Arxiv
from rungs.limits import Limits
from rungs.pdf.page import Page
from rungs.pdf.source.opening import MUPDF_ERRORS, open_pdf
from rungs.pdf.source.textpage import text_page

INFO_KEYS = {
    "Title": "title",
    "Author": "author",
    "Producer": "producer",
    "Creator": "creator",
    "CreationDate": "creationDate",
}
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\ufeff]")
XMP_TITLE = re.compile(r"<dc:title\b[^>]*>(?:\s*<rdf:(?:Alt|li)\b[^>]*>)*([^<]*)")

# The stamp is a line of its own that ends in a date, which tells it from a citation of some other paper.
ARXIV_STAMP = re.compile(
    r"^\s*arXiv:(?P<id>\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v(?P<version>\d+))?"
    r"\s+(?:\[(?P<subject>[\w.-]+)\]\s+)?(?P<date>\d{1,2} [A-Z][a-z]{2} \d{4})\s*$",
    re.MULTILINE | re.ASCII,
)


def identify(path: Path) -> tuple[dict[str, str], Arxiv | None]:
    """The Info dictionary and the arXiv stamp, for the cost of the first page's plain text."""
    with open_pdf(path, Limits()) as document:
        try:
            text = text_page(document[0], flags=mupdf.FZ_STEXT_CLIP).extractText()
        except MUPDF_ERRORS:
            text = ""  # Reading the document records the damaged page.
        return docinfo(document), arxiv_stamp(text)


def docinfo(document: pymupdf.Document) -> dict[str, str]:
    stated = document.metadata or {}
    values = {key: " ".join(UNPRINTABLE.sub(" ", stated.get(name) or "").split()) for key, name in INFO_KEYS.items()}
    return {key: value for key, value in values.items() if value}


def xmp_title(document: pymupdf.Document) -> str:
    try:
        stated = XMP_TITLE.search(document.get_xml_metadata())
    except MUPDF_ERRORS:
        return ""
    return html.unescape(stated[1]) if stated else ""


def is_web_capture(info: dict[str, str]) -> bool:
    return "Skia/PDF" in info.get("Producer", "") and info.get("Creator", "").startswith("Mozilla/")


def first_page_text(page: Page) -> str:
    return "\n".join(line.text for line in (*page.furniture, *page.lines))


def arxiv_stamp(first_page_text: str) -> Arxiv | None:
    stamp = ARXIV_STAMP.search(first_page_text)
    return Arxiv(stamp["id"], stamp["version"], stamp["subject"], stamp["date"]) if stamp else None


def doi(first_page: Page, info: dict[str, str]) -> str | None:
    """The document's own, from the title field or the first page."""
    paragraphs = [line.text for line in first_page.furniture]
    paragraphs += (
        "\n".join(one.text for one in lines) for _, lines in groupby(first_page.lines, lambda one: one.block)
    )
    return dois.own([info.get("Title", "")]) or dois.own(list(map(plain, paragraphs)))
