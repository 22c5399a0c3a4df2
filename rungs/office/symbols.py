"""Symbol fonts draw their own glyphs at other characters' codes, which Office may also store from U+F000 up."""

import re
from contextlib import suppress
from functools import cache

from rungs.lexicon import DINGBAT_FONTS, SYMBOL_FONT

_PRIVATE = 0xF000
_UNKNOWN = "\ufffd"
_PRIVATE_CODE = re.compile("[\uf020-\uf0ff]")
_FONTS = {"symbol": SYMBOL_FONT, "symbolmt": SYMBOL_FONT, **DINGBAT_FONTS}


@cache
def _glyphs(font: str) -> dict[int, str]:
    if (glyphs := _FONTS.get(font.strip("'\" ").lower())) is None:
        return {}
    table: dict[int, str] = {}
    for code in range(0x20, 0x100):
        # Codes from 0x80 to 0x9F are typed as the characters that Windows has there.
        typed = ord(bytes([code]).decode("cp1252", "ignore") or chr(code))
        table |= dict.fromkeys([code, typed, _PRIVATE + code], glyphs.get(code, _UNKNOWN))
    return table | {0xA0: " "}


def from_symbol_font(text: str, font: str) -> str:
    """What `text` shows when it is set in `font`. A glyph that we cannot name is U+FFFD."""
    if font and (glyphs := _glyphs(font)):
        return text.translate(glyphs)
    return text if text.isascii() else _PRIVATE_CODE.sub(_UNKNOWN, text)


def from_symbol_code(code: str, font: str) -> str:
    with suppress(ValueError, OverflowError):
        return from_symbol_font(chr(int(code, 16)), font)
    return _UNKNOWN
