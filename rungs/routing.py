"""Which rung reads a file. A new format is one row here; a rung is imported only when it is needed."""

from importlib import import_module
from pathlib import Path

from msgspec import Struct

from rungs import sniff
from rungs.reading import Reading
from rungs.refusal import RefusalError, UnrecognisedError
from rungs.request import Request
from rungs.sniff import ODF, OOXML

_TEXT = "text/plain"
_DELIMITED = "text/csv"
_NOTEBOOK = "application/x-ipynb+json"

# Each rung's module and the beginnings of the types that it reads, which take in template and macro forms.
_RUNGS: dict[str, tuple[str, tuple[str, ...]]] = {
    "pdf": ("rungs.pdf.pipeline", (sniff.PDF,)),
    "image": ("rungs.image", ("image/png", "image/jpeg", "image/tiff", "image/webp", "image/heic")),
    "pptx": ("rungs.slides.pptx", (OOXML + "presentationml.", sniff.PPT + ".")),
    "odp": ("rungs.slides.odp", (ODF + "presentation",)),
    "docx": ("rungs.prose.docx", (OOXML + "wordprocessingml.", "application/vnd.ms-word.")),
    "odt": ("rungs.prose.odt", (ODF + "text",)),
    "html": ("rungs.prose.html", (sniff.HTML,)),
    "mhtml": ("rungs.prose.mhtml", (sniff.MHTML,)),
    "jats": ("rungs.prose.jats", (sniff.JATS,)),
    "epub": ("rungs.prose.epub", (sniff.EPUB,)),
    "doc": ("rungs.legacy.doc", (sniff.DOC,)),
    "ppt": ("rungs.legacy.ppt", (sniff.PPT,)),
    "rtf": ("rungs.legacy.rtf", (sniff.RTF,)),
    "mail": ("rungs.mail.rung", (sniff.MESSAGE, sniff.MBOX, sniff.OUTLOOK)),
    "workbook": ("rungs.tabular.workbook", (OOXML + "spreadsheetml.", ODF + "spreadsheet", sniff.XLS)),
    "delimited": ("rungs.tabular.delimited", (_DELIMITED,)),
    "notebook": ("rungs.notebook", (_NOTEBOOK,)),
    "text": ("rungs.text", (_TEXT,)),
    "archive": (
        "rungs.archive",
        (sniff.ZIP, sniff.TAR, sniff.SEVEN_ZIP, sniff.GZIP, sniff.BZIP2, sniff.XZ, sniff.ZSTD),
    ),
}
# Not .doc and .xls: programs really do export HTML under those.
_NEVER_TEXT = (".pdf", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".zip", ".png", ".jpg")


class Route(Struct, frozen=True):
    rung: str
    mimetype: str
    mimetype_source: str


def route(request: Request) -> Route:
    path = request.path
    request.limits.check("file_bytes", path.stat().st_size)
    head = sniff.read_head(path)
    if not head:
        raise RefusalError("the file is empty (0 bytes); download or copy it again")
    if request.options.text:
        return Route("text", _TEXT, "content")
    mimetype, source = _identify(path, head)
    if mimetype == sniff.HTML:
        _refuse_failed_download(path, "an HTML page", ".html")
    if rung := _rung_for(mimetype):
        return Route(rung, mimetype, source)
    raise _refusal(path, mimetype)


def route_or_text(request: Request) -> Route:
    """Where text is welcome too, a file that is named and written as text is no table."""
    found = route(request)
    if found.rung == "delimited" and import_module("rungs.text").is_rather_text(request.path):
        return Route("text", _TEXT, "content")
    return found


def read(request: Request, route: Route) -> Reading:
    reading: Reading = import_module(_RUNGS[route.rung][0]).read(request)
    reading.share_doubts()
    return reading


def _rung_for(mimetype: str) -> str | None:
    return next((rung for rung, (_, types) in _RUNGS.items() if mimetype.startswith(types)), None)


def _identify(path: Path, head: bytes) -> tuple[str, str]:
    # First, because a message may quote the start of any other file.
    mimetype = sniff.web_archive(head) or sniff.mail(head) or sniff.magic(head)
    if mimetype is None:
        return _identify_unsigned(path)
    declared = sniff.zip_package(path) if mimetype == sniff.ZIP else None
    # A package of some other kind, such as a drawing, can still be listed as the zip that it is.
    if declared and (_rung_for(declared) or declared == sniff.ENCRYPTED_OFFICE):
        return declared, "zip-package"
    return sniff.ole_document(path) if mimetype == sniff.OLE else mimetype, "magic-bytes"


def _identify_unsigned(path: Path) -> tuple[str, str]:
    """The types that have no signature."""
    import zipfile

    from rungs import decoding
    from rungs.tabular.dialect import sniff_dialect

    sample = sniff.read_head(path, sniff.SAMPLE_BYTES)
    if sniff.is_html(sample, complete=len(sample) < sniff.SAMPLE_BYTES):
        return sniff.HTML, "magic-bytes"
    if sniff.is_notebook(sample, sniff.read_tail(path)):
        return _NOTEBOOK, "content"
    if (encoding := decoding.encoding_of(sample)) is None:
        if zipfile.is_zipfile(path):  # Behind a self-extracting stub: a zip's index is at its end.
            return sniff.ZIP, "magic-bytes"
        raise UnrecognisedError("its bytes are of no type that can be read; save it as a PDF or an office file")
    if sniff_dialect(sample.decode(encoding, "replace")):
        return _DELIMITED, "content"
    _refuse_failed_download(path, "plain text", ".txt")
    raise UnrecognisedError(
        "it is text, but no notebook, web page or table of two or more columns; add --text to ingest it"
    )


def _refuse_failed_download(path: Path, found: str, fitting: str) -> None:
    """A name does not choose the rung, but it does say what the user believes they have."""
    if (suffix := path.suffix.lower()) in _NEVER_TEXT:
        raise RefusalError(
            f"it is {found}, not a {suffix} file, which usually means a failed download; "
            f"download it again, or rename it to {fitting} if that is what you want"
        )


def _refusal(path: Path, mimetype: str) -> RefusalError:
    if mimetype == sniff.ENCRYPTED_OFFICE:
        return RefusalError(sniff.PASSWORD_PROTECTED)
    step = "repack it as a zip" if mimetype == sniff.RAR else "save it as a PDF or an office file"
    return UnrecognisedError(f"its type, {mimetype}, is not one that can be read; {step}")
