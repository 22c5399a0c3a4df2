"""Know each glyph of a font: by its name, its Unicode value, its place in a TeX encoding, or its shape."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from pymupdf import mupdf

from rungs import latex
from rungs.pdf.math import atoms, names
from rungs.pdf.math.atoms import UNKNOWN, Glyph
from rungs.pdf.math.families import family_of
from rungs.pdf.text.fonts import face_of, pictured

_SUBSET = re.compile(r"^[A-Z]{6}\+")
_NO_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ue008-\uf8ff\ufffd]")
_ITALIC_FLAG, _MONO_FLAG, _BOLD_FLAG = 2, 8, 16
_IN_FORMULAS = str.maketrans("\xb5\u2126\u2206ϒ∶\u2329\u232a\u3008\u3009⧵⁄∕∣∥∊", "μΩΔΥ:⟨⟩⟨⟩∖//|‖∈")
_IN_MATH_FONTS = str.maketrans("-·•◦~", "−⋅∙∘∼")
_TALL = 1.15
"""Ems. An ordinary bracket is one em high, and the next size 1.2."""


class Font:
    def __init__(self, font: mupdf.FzFont, is_slanted: bool, is_flipped: bool) -> None:
        self._font, self._is_flipped = font, is_flipped
        name = _SUBSET.sub("", mupdf.fz_font_name(font))
        flags = _ITALIC_FLAG * (is_slanted or mupdf.fz_font_is_italic(font))
        flags |= _MONO_FLAG * mupdf.fz_font_is_monospaced(font) | _BOLD_FLAG * mupdf.fz_font_is_bold(font)
        self._face, self._family = face_of(name, flags), family_of(name)
        self.glyphs: dict[int, Glyph] = {}
        self.em = 1.0
        """How many of the font's own units make an em. Only bitmap fonts have others than 1."""
        self.needs_study = False

    def letter(self, unicode: int) -> Glyph:
        return self.glyphs.get(-unicode) or self.glyphs.setdefault(-unicode, self._made(chr(unicode), None, "", 0))

    def glyph(self, number: int, unicode: int) -> Glyph:
        given = chr(unicode) if 0 < unicode < 0x110000 and not 0xD800 <= unicode < 0xE000 else UNKNOWN
        text, alphabet = self._identity(number, given)
        glyph = self.glyphs[number] = self._made(text, alphabet, given, number)
        return glyph

    def _identity(self, number: int, given: str) -> tuple[str, str | None]:
        family = self._family
        if family.is_tex or _NO_CHARACTER.match(given):
            name = mupdf.fz_get_glyph_name2(self._font, number)
            text, alphabet = names.named(name)
            if text and not _NO_CHARACTER.match(text):
                return text, alphabet
        if self._face.pictorial and not family.is_tex:
            given = pictured(given, self._face.name)
        given = names.ADOBE_PIECES.get(given, given)
        return (UNKNOWN if _NO_CHARACTER.match(given) else given), None

    def _made(self, text: str, alphabet: str | None, given: str, number: int) -> Glyph:
        family = self._family
        is_corrected = bool(given) and text != given and (not self._face.pictorial or family.is_math or text != pictured(given, self._face.name))
        if "\ufb00" <= text <= "\ufb06":
            text = unicodedata.normalize("NFKC", text)
        elif len(text) == 1:
            text, own = latex.unstyled(text)
            alphabet = alphabet if own is None else own
        text = text.translate(_IN_FORMULAS)
        if family.is_math:
            text = text.translate(_IN_MATH_FONTS)
        if alphabet is None and family.alphabet is not None and text.isalpha():
            is_latin = text.isascii()
            alphabet = family.alphabet if is_latin or family.alphabet == "boldsymbol" else ""
        is_greek_sign = text in latex.GREEK and (family.is_math or family.has_signs)
        kind = atoms.kind_of(text, alphabet is not None or is_greek_sign)
        box = mupdf.fz_bound_glyph(self._font, number, mupdf.FzMatrix())
        left, top, right, bottom = (value / self.em for value in (box.x0, -box.y1, box.x1, -box.y0))
        if self._is_flipped:
            top, bottom = -bottom, -top
        if not given or bottom - top > 10 or bottom < top:
            left, top, right, bottom = 0, -0.45, 0, 0
        is_stretched = kind in atoms.DELIMITERS and bottom - top > _TALL
        floats = kind in (atoms.LARGE, atoms.PIECE) or is_stretched or (family.is_extension and kind != atoms.ACCENT and top > -0.2)
        if alphabet is None:
            alphabet = self._text_alphabet(text)
        is_math = family.is_math or kind == atoms.LETTER and not is_greek_sign
        return Glyph(text, kind, self._face, alphabet, is_math, is_corrected, floats, left, top, right, bottom)

    def _text_alphabet(self, text: str) -> str:
        face = self._face
        if face.bold and text.isalnum():
            return "boldsymbol" if face.italic else "mathbf"
        if not (text.isalpha() and text not in latex.SYMBOLS) or face.italic:
            return ""
        return "mathtt" if face.mono and not self._family.is_math else "mathrm"


class Fonts:
    """The fonts of one document. Each is held, so that its address stays its own."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, bool, bool], Font] = {}

    def of(self, font: Any, is_slanted: bool, is_flipped: bool) -> Font:
        key = int(font.this), is_slanted, is_flipped
        if (known := self._known.get(key)) is None:
            known = self._known[key] = Font(mupdf.FzFont(mupdf.ll_fz_keep_font(font)), is_slanted, is_flipped)
        return known

    def study(self, runs: Iterable[Any]) -> None:
        pass
