"""Open a PDF, or say why it cannot be read."""

from mmap import ACCESS_READ, mmap
from pathlib import Path

import pymupdf
from pymupdf import mupdf

from rungs.limits import Limits
from rungs.refusal import RefusalError
from rungs.request import as_text

MUPDF_ERRORS = (RuntimeError, mupdf.FzErrorBase)
HELD_WHOLE = 8 * 2**20
"""Bytes. A smaller file is read at once, which spares a seek and a read for each of its objects."""
_FETCH_AGAIN = "download or export it again"


def open_pdf(path: Path, limits: Limits) -> pymupdf.Document:
    _set_up_mupdf()
    try:
        # MuPDF takes only names that are UTF-8.
        by_name = path.stat().st_size > HELD_WHOLE and as_text(str(path)) == str(path)
        document = pymupdf.open(path, filetype="pdf") if by_name else pymupdf.open("pdf", path.read_bytes())
        _check(document, path, limits)
    except pymupdf.EmptyFileError:
        raise RefusalError(f"it is empty; {_FETCH_AGAIN}") from None
    except (ValueError, *MUPDF_ERRORS) as error:
        raise RefusalError(_why_unopened(path, error.__cause__ or error)) from None
    return document


def in_catalog(document: pymupdf.Document, key: str) -> mupdf.PdfObj:
    return mupdf.pdf_dict_getp(mupdf.pdf_trailer(mupdf.pdf_specifics(document.this)), f"Root/{key}")


def _set_up_mupdf() -> None:
    pymupdf.TOOLS.mupdf_display_errors(False)
    # We box each line from its baseline, and PyMuPDF's own mending of boxes takes a third of its extraction time.
    pymupdf.TOOLS.unset_quad_corrections(True)


def _check(document: pymupdf.Document, path: Path, limits: Limits) -> None:
    if document.needs_pass:
        raise RefusalError("it is protected by a password; save a copy without the password, and ingest that")
    # MuPDF rebuilds what it can of a truncated file, and the pages that were lost then look blank.
    if document.is_repaired and _is_cut_short(path):
        raise RefusalError(f"it is truncated; {_FETCH_AGAIN}")
    if not document.page_count:
        raise RefusalError(f"it has no pages; {_FETCH_AGAIN}")
    limits.check("pages", document.page_count)


def _why_unopened(path: Path, error: BaseException) -> str:
    if _is_cut_short(path):
        return f"it is truncated; {_FETCH_AGAIN}"
    if "encryption" in str(error):
        return "it is encrypted with a certificate or rights management; save an unprotected copy, and ingest that"
    return f"it is damaged beyond repair; {_FETCH_AGAIN}"


def _is_cut_short(path: Path) -> bool:
    """Whether no trailer follows the last object. Padding, or even a web page, may follow a whole PDF."""
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        return max(data.rfind(b"%%EOF"), data.rfind(b"trailer")) <= data.rfind(b" obj")
