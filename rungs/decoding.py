"""The one place where bytes of unstated encoding become text."""

import re
import unicodedata
from collections.abc import Sequence

from rungs.document.blocks import Doubt
from rungs.document.characters import clean
from rungs.document.marking import without_delimiters
from rungs.refusal import RefusalError

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
EAST_ASIAN = ("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949")
_WINDOWS = ("cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257")
# What people's programs save in. Given every code page ever made, a short file fits an exotic one by chance.
_DOCUMENTS = (*UNICODE, *EAST_ASIAN, *_WINDOWS, "koi8-r", "mac-roman")
# Backspace, the DOS end mark and terminal colours occur in text, so they must not count towards "binary".
_HARMLESS_CONTROLS = bytes.maketrans(b"\x08\x1a\x1b", b"   ")
_CONTROLS = re.compile(r"[\x00-\x07]")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def encoding_of(data: bytes, among: Sequence[str] = _DOCUMENTS) -> str | None:
    """The codec that reads all of `data`, or None if it is not text."""
    import chardet

    sample = data.translate(_HARMLESS_CONTROLS)
    found = chardet.detect(sample, max_bytes=len(sample) or 1, include_encodings=among)["encoding"]
    # Any bytes at all are valid UTF-16, so what it yields has to be free of control characters too.
    if found is None or (found.startswith("utf-16-") and _CONTROLS.search(sample.decode(found, "replace"))):
        return None
    return found.lower()


def decode(data: bytes) -> str:
    return decode_with_doubts(data)[0]


def decode_with_doubts(data: bytes) -> tuple[str, list[Doubt]]:
    if (encoding := encoding_of(data)) is None:
        raise RefusalError("it is binary, not text; ingest it without --text, or save it as UTF-8 text")
    return data.decode(encoding, "replace"), [] if data.isascii() else encoding_doubts(encoding)


def encoding_doubts(detected: str) -> list[Doubt]:
    """Unicode shows in the bytes. Any other encoding is a statistical guess."""
    reason = f"The encoding is not stated and was guessed as {detected}; if letters are wrong, save the file as UTF-8."
    return [] if detected in UNICODE else [Doubt("glyph", reason)]


def plain(text: str) -> str:
    """One kind of line end, accents composed so that grep finds them, and no terminal codes or controls."""
    lines = _TERMINAL_CODES.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", without_delimiters(clean(lines)))
