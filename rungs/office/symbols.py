"""Symbol fonts draw their own glyphs at other characters' codes, which Office stores from U+F000 up."""

from contextlib import suppress

from rungs.lexicon import SYMBOL_FONT

_PRIVATE = 0xF000


def _from(first: int, glyphs: str) -> dict[int, str]:
    return dict(enumerate(glyphs, _PRIVATE + first))


_FONTS = {
    "symbol": {_PRIVATE + code: glyph for code, glyph in SYMBOL_FONT.items()},
    # The ones that AutoCorrect and check lists insert.
    "wingdings": _from(0x4A, "☺😐☹")
    | _from(0x6C, "●❍■□")
    | _from(0xA7, "▪☐")
    | _from(0xDF, "←→↑↓")
    | _from(0xE7, "←→")
    | _from(0xFB, "✗✓☒☑"),
}


def from_symbol_font(text: str, font: str) -> str:
    """A glyph that we cannot name keeps its private code."""
    return text.translate(_FONTS.get(font.lower(), {}))


def from_symbol_code(code: str, font: str) -> str:
    with suppress(ValueError, OverflowError):
        number = int(code, 16)
        return from_symbol_font(chr(number | _PRIVATE if number < 0x100 and font.lower() in _FONTS else number), font)
    return "\ufffd"
