"""The descriptions that a tagged PDF's author gave its pictures."""

import re
from collections.abc import Iterator

import pymupdf
from pymupdf import mupdf

DRAWS_OBJECT = re.compile(rb"/([!-.0-~]+)\s+Do\b")
MARK = re.compile(rb"/MCID\s+(\d{1,9})")


def descriptions(source: pymupdf.Page) -> dict[int, str]:
    """By the address of the picture, which MuPDF loads only once while it is in use."""
    page = mupdf.pdf_page_from_fz_page(source.this)
    key = mupdf.pdf_dict_gets(page.obj(), "StructParents")
    if not mupdf.pdf_is_int(key):
        return {}
    parents = mupdf.pdf_dict_getp(mupdf.pdf_trailer(page.doc()), "Root/StructTreeRoot/ParentTree")
    elements = mupdf.pdf_lookup_number(parents, mupdf.pdf_to_int(key))
    objects = mupdf.pdf_dict_gets(mupdf.pdf_page_resources(page), "XObject")
    found = {}
    for mark, name in _marked_objects(source.read_contents()):
        alt = mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(mupdf.pdf_array_get(elements, mark), "Alt"))
        drawn = mupdf.pdf_dict_gets(objects, name)
        if alt and mupdf.pdf_to_name(mupdf.pdf_dict_gets(drawn, "Subtype")) == "Image" and (alt := _authored(alt)):
            found[mupdf.pdf_load_image(page.doc(), drawn).m_internal_value()] = alt
    return found


def _marked_objects(content: bytes) -> Iterator[tuple[int, str]]:
    """Each object that is the first one drawn in a stretch of marked content, with that stretch's number."""
    searched = 0
    for drawing in DRAWS_OBJECT.finditer(content):
        start = content.rfind(b"/MCID", searched, drawing.start())
        if start >= 0 and content.find(b"EMC", start, drawing.start()) < 0 and (mark := MARK.match(content, start)):
            yield int(mark[1]), drawing[1].decode()
        searched = drawing.end()


def _authored(alt: str) -> str:
    from rungs.office.pictures import is_authored

    alt = " ".join("".join(filter(str.isprintable, word)) for word in alt.split())
    return alt if is_authored(alt) else ""
