"""What a font looks like. Many fonts say so only in their names."""

import re
from functools import lru_cache
from sys import intern

from msgspec import Struct

from rungs.lexicon import DINGBAT_FONTS, SYMBOL_FONT
from rungs.pdf.text import tex_codes

ITALIC_FLAG, MONO_FLAG, BOLD_FLAG = 2, 8, 16
"""MuPDF's flags for a font."""
_BOLD = re.compile(
    r"bold|black|heavy|demi(?!light)|-medi(?:ital)?$|[-.,](?:bd|blk|sb|b)(?:cn|it|i)?$|^(?:cm|sf|ec)s*bx|^Kp-\w*-?Medium",
    re.I,
)
_ITALIC = re.compile(r"ital|obli|-\w*it$|^(?:cm|sf|ec)(?:bx)?(?:ti|sl)\d", re.I)
_MONO = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|(?<!american)typewriter|nimbusmon|(?<!uni)code(?:pro|-|$)"
    r"|^(?:cm|sf|ec)(?:i|sl)?tt|^t1?xtt|^txtt",
    re.I,
)
# These have Latin letters of one width, and are what Chinese, Japanese and Korean prose, or an OCR layer, is set in.
_PROSE_OF_FIXED_WIDTH = re.compile(r"sim|song|hei|kai|ming|mincho|gothic|batang|gulim|dotum|cjk|glyphless|[^ -~]", re.I)
_OF_SIGNS = re.compile("symbol(?!a)|wingding|webding|dingbats|rupee", re.I)
OF_STROKES = re.compile(r"(?:line|lcircle)w?10$|xy(?:dash|circ|line|qc|bsql|[a-z]+tip|cm[ab]t)", re.I)
"""TeX draws slanted lines, arrows and the round corners of frames with these, under the codes of letters."""

_MEANINGFUL = dict(zip("✗✓☒☑☐←→↑↓⌧□❑", "✗✓☒☑☐←→↑↓☒☐☐", strict=True))
_WINGDINGS = re.compile(r"(w(?:ing|eb)dings)[ -]?([23]?)", re.I)
_DINGBATS = dict.fromkeys([*range(1, 32), *range(33, 207)], "•") | str.maketrans(
    "\x13\x14\x15\x16\x17\x18JK", "✓✓✗✗✗✗☐☐"
)
"""Zapf Dingbats names its glyphs a1 to a206, and MuPDF takes the number for the character."""
_SYMBOL = {0xF000 + code: glyph for code, glyph in SYMBOL_FONT.items()}
"""Word processors store the Symbol font's characters under private codes: 0xF000 plus Adobe's encoding."""


class Face(Struct, gc=False):
    name: str
    bold: bool
    italic: bool
    mono: bool
    pictorial: bool
    """Its codes are not the characters that it shows."""


@lru_cache(maxsize=4096)
def face_of(font: str, flags: int) -> Face:
    """From a font's name and MuPDF's flags for it."""
    return Face(
        intern(font),
        bool(flags & BOLD_FLAG or _BOLD.search(font)),
        bool(flags & ITALIC_FLAG or _ITALIC.search(font)),
        bool((flags & MONO_FLAG or _MONO.search(font)) and not _PROSE_OF_FIXED_WIDTH.search(font)),
        bool(_OF_SIGNS.search(font) or OF_STROKES.match(font) or tex_codes.is_nameless(font)),
    )


def pictured(text: str, font: str) -> str:
    """The characters that a font of signs shows. A lone ornament that has no meaning of its own is a bullet."""
    if tex_codes.is_nameless(font):
        return tex_codes.decoded(text)
    if OF_STROKES.match(font):
        return re.sub(r"\S", "\ufffd", text)
    if "rupee" in font.lower():
        return text.replace("`", "₹")  # Fonts made before Unicode had the sign keep it under this key.
    if "symbol" in font.lower():
        return text.translate(_SYMBOL)
    if "dingbats" in font.lower():
        return text.translate(_DINGBATS)
    sign = text.strip()
    if len(sign) != 1 or "\xff" < sign < "\uf000":
        return text
    family = _WINGDINGS.search(font)
    shown = DINGBAT_FONTS.get(" ".join(family.groups()).strip().lower(), {}) if family else {}
    return text.replace(sign, _MEANINGFUL.get(shown.get(ord(sign) % 256, ""), "•"))
