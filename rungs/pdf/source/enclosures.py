"""What a PDF holds besides its pages. It is not read, so it is reported."""

import pymupdf
from pymupdf import mupdf

from rungs.document.characters import one_line
from rungs.pdf.source.opening import MUPDF_ERRORS, in_catalog
from rungs.reading import Unread

ATTACHED = "attached files are not read; save it from a PDF viewer, and ingest it by itself"
_XFA = "its fields and values are not on its pages; print it to a new PDF from Adobe Reader, and ingest that"


def unread_enclosures(document: pymupdf.Document) -> list[Unread]:
    unread = [Unread(f"the attachment {name}", ATTACHED) for name in _attachments(document)]
    is_drawn_by_viewer = mupdf.pdf_to_bool(in_catalog(document, "NeedsRendering"))
    has_fields = mupdf.pdf_array_len(in_catalog(document, "AcroForm/Fields"))
    if in_catalog(document, "AcroForm/XFA").m_internal and (is_drawn_by_viewer or not has_fields):
        unread.append(Unread("the XFA form", _XFA))
    return unread


def _attachments(document: pymupdf.Document) -> list[str]:
    if not in_catalog(document, "Names/EmbeddedFiles").m_internal:
        return []
    try:
        files = mupdf.pdf_load_name_tree(mupdf.pdf_specifics(document.this), mupdf.pdf_new_name("EmbeddedFiles"))
    except MUPDF_ERRORS:
        return ["list, which is damaged"]
    return [file_name(mupdf.pdf_dict_get_val(files, index)) for index in range(mupdf.pdf_dict_len(files))]


def file_name(specification: mupdf.PdfObj) -> str:
    names = [mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(specification, key)) for key in ("UF", "F")]
    return one_line(names[0] or names[1]) or "with no name"
