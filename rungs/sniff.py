"""What type a file is, judged by its bytes and never by its name."""

import re
from pathlib import Path

from rungs.refusal import RefusalError

HEAD_BYTES = 8192
SAMPLE_BYTES = 2**18
"""For types with no signature: enough to see past a title block or a long first record."""
PASSWORD_PROTECTED = "it is password-protected; open it and save a copy without the password"

PDF = "application/pdf"
HTML = "text/html"
ZIP = "application/zip"
TAR = "application/x-tar"
SEVEN_ZIP = "application/x-7z-compressed"
GZIP = "application/gzip"
BZIP2 = "application/x-bzip2"
XZ = "application/x-xz"
ZSTD = "application/zstd"
RAR = "application/vnd.rar"
RTF = "application/rtf"
OLE = "application/x-ole-storage"
DOC = "application/msword"
PPT = "application/vnd.ms-powerpoint"
XLS = "application/vnd.ms-excel"
OUTLOOK = "application/vnd.ms-outlook"
MHTML = "multipart/related"
JATS = "application/jats+xml"
MESSAGE = "message/rfc822"
MBOX = "application/mbox"
ENCRYPTED_OFFICE = "application/x-ooxml-encrypted"
EPUB = "application/epub+zip"
OOXML = "application/vnd.openxmlformats-officedocument."
ODF = "application/vnd.oasis.opendocument."

# Tar comes first because it opens with a member's name, which can spell any other signature.
_SIGNATURES = {
    TAR: rb".{257}ustar(?:\x00|  \x00)",
    PDF: rb"%PDF-",
    ZIP: rb"PK(?:\x03\x04|\x05\x06|\x07\x08|00PK)",
    OLE: rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    SEVEN_ZIP: rb"7z\xbc\xaf\x27\x1c",
    GZIP: rb"\x1f\x8b\x08",
    BZIP2: rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
    XZ: rb"\xfd7zXZ\x00",
    ZSTD: rb"\x28\xb5\x2f\xfd",
    RAR: rb"Rar!\x1a\x07",
    RTF: rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/tiff": rb"II[*+]\x00|MM\x00[*+]",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF.{4}WEBP",
    "image/bmp": rb"BM.{4}\x00{4}.{4}[\x0c\x28\x38\x40\x6c\x7c]\x00{3}",
    "image/heic": rb"\x00.{3}ftyp(?:hei[cx]|mif1)",
    "audio/wav": rb"RIFF.{4}WAVE",
    "audio/mpeg": rb"ID3[\x02-\x04]\x00",
    "audio/flac": rb"fLaC[\x00\x80]",
    "application/ogg": rb"OggS\x00",
    "video/mp4": rb"\x00.{3}ftyp",
    "application/vnd.sqlite3": rb"SQLite format 3\x00",
    "application/x-executable": rb"\x7fELF",
}
_SIGNATURE = re.compile(b"|".join(b"(%s)" % pattern for pattern in _SIGNATURES.values()), re.S)
_SIGNED_TYPES = list(_SIGNATURES)
# A first object must follow, or any note that mentions the header would be a PDF.
_LATE_PDF_HEADER = re.compile(rb"%PDF-\d\.\d[^\r\n]{0,80}(?:[\r\n]\s*+%[^\r\n]*+)*+\s*+\d+\s+\d+\s+obj")
_BOM = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?"
_PROLOGUE = _BOM + rb"(?:\s|<\?.*?>|<!--.*?-->)*+"
_HTML_DOCUMENT = re.compile(_PROLOGUE + rb"<(?:!doctype\s+html|html|head|body|title|meta)[\s>]", re.I | re.S)
_JATS = re.compile(
    _PROLOGUE
    + rb"(?:<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)?"
    + _PROLOGUE
    + rb"(?:<pmc-articleset>\s*)?<article(?:\s[^>]*)?>"
    + _PROLOGUE
    + rb"<(?:front|processing-meta)[\s>]",
    re.S,
)
_HTML_FRAGMENT = re.compile(
    _PROLOGUE + rb"<(?:h[1-6]|p|div|table|[uod]l|article|section|main|header|nav|script|style|link|center)[\s>]",
    re.I | re.S,
)
_MARKDOWN_SYNTAX = re.compile(rb"^(?:#{1,6} |```|===+\s*$|---+\s*$)|\]\(", re.M)
_MAIN_PART = re.compile(rb"""ContentType\s*=\s*["']([\w./+-]+)\.main(?:\+xml)?["']""")
# For the hand-rolled writers that leave the main part undeclared.
_USUAL_MAIN_PARTS = {
    "xl/workbook.xml": "spreadsheetml.sheet",
    "word/document.xml": "wordprocessingml.document",
    "ppt/presentation.xml": "presentationml.presentation",
}
_DECLARATION_BYTES = 2**22
_OLE_STREAMS = {
    "encryptedpackage": ENCRYPTED_OFFICE,
    "worddocument": DOC,
    "powerpoint document": PPT,
    "workbook": XLS,
    "book": XLS,
    "__properties_version1.0": OUTLOOK,
}
MBOX_SEPARATOR = rb"From (?:[^\n]{0,300}\d:\d\d[^\n]{0,80}|\S{0,300} *\r?)\n(?=[!-9;-~]{1,80}:|>From )"
"""A sender and a time, and then a header. Not every program escapes a line of text that starts with "From"."""
_MAIL_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:(%s)|\d+ *\n)?" % MBOX_SEPARATOR)
_MAIL_HEADERS = re.compile(rb"(?:(?:>From |[!-9;-~]+ ?:).*\n(?:[ \t].*\n)*)+")
_ADDRESS_HEADER = re.compile(rb"^(?:from|to|sender) ?:(?:.|\n[ \t])*@", re.I | re.M)
_MAIL_HEADER = re.compile(
    rb"^(from|to|cc|subject|date|(received|return-path|delivered-to|message-id|mime-version|dkim-signature"
    rb"|content-transfer-encoding|arc-seal|x-mozilla-status|x-gm-thrid|content-type(?=: *multipart/))) ?:",
    re.I | re.M,
)


def read_head(path: Path, size: int = HEAD_BYTES) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def read_tail(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - HEAD_BYTES))
        return file.read()


def magic(head: bytes) -> str | None:
    """The type that a file's leading bytes declare."""
    if found := _SIGNATURE.match(head):
        return _SIGNED_TYPES[(found.lastindex or 0) - 1]
    if _is_old_tar(head):
        return TAR
    if _LATE_PDF_HEADER.search(head):
        return PDF
    if _JATS.match(head):
        return JATS
    # Dropping the zero bytes lets one pattern see UTF-16 too.
    return HTML if _HTML_DOCUMENT.match(head.replace(b"\0", b"")) else None


def _is_old_tar(head: bytes) -> bool:
    """Tar before POSIX has no signature, only a checksum of its first block, taken with that field blank."""
    stated = re.fullmatch(rb" *([0-7]+)[ \0]+", head[148:156])
    return bool(stated and len(head) >= 512 and int(stated[1], 8) == sum(head[:148] + b" " * 8 + head[156:512]))


def web_archive(head: bytes) -> str | None:
    """A saved page is a MIME message too, but one that was sent to nobody."""
    headers = head.removeprefix(b"\xef\xbb\xbf").lstrip().replace(b"\r", b"").partition(b"\n\n")[0].lower()
    names = set(re.findall(rb"^([\w-]+):", headers, re.M))
    if not re.match(rb"[\w-]+:", headers) or names & {b"to", b"cc", b"received", b"message-id"}:
        return None
    is_page = re.search(rb"^content-type:\s*(?:multipart/related|text/html)", headers, re.M)
    return MHTML if is_page and b"mime-version" in names and not re.search(rb"^from:.*@", headers, re.M) else None


def mail(head: bytes) -> str | None:
    """A mailbox or a message, by its opening headers. A memo that only starts "To: All staff" is neither."""
    if head[:2] in (b"\xff\xfe", b"\xfe\xff"):
        head = head.decode("utf-16", "replace").encode()
    head = head.replace(b"\r\n", b"\n").replace(b"\r", b"\n") + b"\n"
    start = _MAIL_START.match(head)
    if not start or not (headers := _MAIL_HEADERS.match(head, start.end())):
        return None
    if start[1]:
        return MBOX
    # A stray line may stand among the headers, so all up to the first empty line count.
    block = head[headers.start() :].partition(b"\n\n")[0]
    found = {name.lower(): bool(by_a_program) for name, by_a_program in _MAIL_HEADER.findall(block)}
    return MESSAGE if len(found) > 1 and (any(found.values()) or _ADDRESS_HEADER.search(block)) else None


def is_html(sample: bytes, complete: bool) -> bool:
    """A page, or a fragment that is markup from end to end. Markdown may open with a tag, but does not go on so."""
    if _HTML_DOCUMENT.match(sample):
        return True
    closes = sample.rstrip().endswith(b">") or not complete
    return bool(_HTML_FRAGMENT.match(sample)) and closes and not _MARKDOWN_SYNTAX.search(sample)


def is_notebook(sample: bytes, tail: bytes) -> bool:
    """By its keys rather than by parsing, so that a truncated notebook is refused as one."""
    sample, tail = sample.replace(b"\0", b""), tail.replace(b"\0", b"")
    if not re.match(_BOM + rb"\s*\{", sample) or not re.search(rb'"(?:cells|worksheets)"\s*:\s*\[', sample + tail):
        return False
    return bool(re.search(rb'"nbformat"\s*:\s*"?\d|"cell_type"\s*:\s*"(?:code|markdown)"', sample + tail))


def zip_package(path: Path) -> str | None:
    """The type that a zip declares for itself, as ODF, EPUB and Office Open XML do."""
    import zipfile

    try:
        with zipfile.ZipFile(path) as package:
            names = {name.lower(): name for name in package.namelist()}

            def part(name: str) -> bytes:
                if name not in names:
                    return b""
                with package.open(names[name]) as member:
                    return member.read(_DECLARATION_BYTES)

            declared = part("mimetype").strip().decode("ascii", "replace")
            manifest, content_types = part("meta-inf/manifest.xml"), part("[content_types].xml")
    except Exception:  # Whatever is wrong with the zip, the archive rung meets it again and names it.
        return None
    if b"encryption-data" in manifest and declared.startswith(ODF):
        return ENCRYPTED_OFFICE
    if declared.startswith(ODF) or declared == EPUB:
        return declared
    if main := _MAIN_PART.search(content_types.replace(b"\0", b"")):
        return main[1].decode()
    if "content.xml" in names and (listed := re.search(re.escape(ODF).encode() + rb"[a-z-]+", manifest)):
        return listed[0].decode()
    if "meta-inf/container.xml" in names and any(name.endswith(".opf") for name in names):
        return EPUB
    return next((OOXML + kind for name, kind in _USUAL_MAIN_PARTS.items() if name in names), None)


def ole_document(path: Path) -> str:
    """Which program's compound file this is. Only top-level streams count: any of them can embed another."""
    import olefile

    try:
        with olefile.OleFileIO(str(path)) as storage:
            streams = {entry[0].lower() for entry in storage.listdir() if len(entry) == 1}
    except Exception as error:  # olefile raises whatever its arithmetic on a damaged sector table does.
        raise RefusalError("it is a damaged or truncated Office file; get a fresh copy") from error
    return next((mimetype for stream, mimetype in _OLE_STREAMS.items() if stream in streams), OLE)
