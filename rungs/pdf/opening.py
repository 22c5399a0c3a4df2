"""Open a PDF, or say why it cannot be read."""

from pathlib import Path

import pymupdf

from rungs.limits import Limits
from rungs.refusal import RefusalError


def open_pdf(path: Path, limits: Limits) -> pymupdf.Document:
    pymupdf.TOOLS.mupdf_display_errors(False)
    document = pymupdf.open(path, filetype="pdf")
    if document.needs_pass:
        raise RefusalError("it is protected by a password; save a copy without one, and ingest that")
    limits.check("pages", document.page_count)
    return document
