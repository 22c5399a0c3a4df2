"""Text from bytes whose character set a message names, wrongly or not at all."""

import codecs
import re
from email.errors import HeaderParseError
from email.header import decode_header

from rungs import decoding

# Mail programs name the smaller set and write the larger.
_WIDER = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "big5": "cp950",
    "tis-620": "cp874",
    "iso2022_jp": "iso2022_jp_ext",
    "ascii": "utf-8",
}
_ENOUGH_TO_DETECT = 200
"""Bytes. In less, an accent here and there fits any code page, and Western is the likeliest."""
_ENCODED_WORD = r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")


def _codec(charset: str) -> str | None:
    name = re.sub(r"^(?:x-|3d)|-[ie]$|\*.*", "", charset.strip("\"' ").lower()).replace("windows-", "cp")
    try:
        found = codecs.lookup(name).name
        b"a".decode(found, "ignore")
    except (LookupError, ValueError):
        return None
    return _WIDER.get(found, found)


def decoded(data: bytes, charset: str | None) -> str:
    stated = _codec(charset) if charset else None
    # Other text is almost never valid UTF-8 by chance, and UTF-8 is often sent under an old label.
    for encoding in (stated or "utf-8",) if data.isascii() else ("utf-8-sig", stated):
        try:
            if encoding:
                return data.decode(encoding).encode(errors="replace").decode()
        except UnicodeError:
            continue
    if stated and (text := data.decode(stated, "replace")).count("\ufffd") * 10 < len(re.sub("[\0-\x7f]", "", text)):
        return text  # The right set, with a character cut in two.
    if len(data) < _ENOUGH_TO_DETECT and not re.search(rb"[\x80-\xff]{4}", data):
        return data.decode("cp1252", "replace")
    return data.decode(decoding.encoding_of(data) or "cp1252", "replace")


def header_text(raw: str, charset: str | None) -> str:
    """`raw` is as the parser keeps it, with any 8-bit bytes escaped. Those are usually in the body's `charset`."""
    if not raw.isascii() or "\x1b" in raw:
        raw = decoded(raw.encode("utf-8", "surrogateescape"), charset)
    return " ".join(_ENCODED_WORDS.sub(_decoded_words, " ".join(raw.split())).split())


def _decoded_words(found: re.Match[str]) -> str:
    try:
        pieces = decode_header(found[0])
    except (HeaderParseError, ValueError):
        return found[0]
    return "".join(piece if isinstance(piece, str) else decoded(piece, charset) for piece, charset in pieces)
