"""Know each glyph of a font: by its name, its Unicode value, its place in a TeX encoding, or its shape."""

import re
import sys
import unicodedata
from typing import Any

from pymupdf import mupdf

from rungs import latex
from rungs.document.marking import without_delimiters
from rungs.pdf.math import atoms, names
from rungs.pdf.math.atoms import UNKNOWN, Glyph
from rungs.pdf.math.families import family_of
from rungs.pdf.text.bitmap_fonts import MISSTATED
from rungs.pdf.text.fonts import BOLD_FLAG, ITALIC_FLAG, MONO_FLAG, face_of, pictured

_SUBSET = re.compile(r"^[A-Z]{6}\+")
_NO_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ue008-\uf8ff\ufffd]")
_GLYPH_NUMBER = re.compile("[\u0500-\u1cff]")
"""Printer drivers give Cambria Math's glyph numbers as characters, which fall among the scripts of Asia."""
_IN_FORMULAS = str.maketrans("\xb5\u2126\u2206ϒ∶\u2329\u232a\u3008\u3009⧵⁄∕∣∥∊", "μΩΔΥ:⟨⟩⟨⟩∖//|‖∈")
_IN_MATH_FONTS = str.maketrans("-·•◦~", "−⋅∙∘∼")
_TALL = 1.15
"""Ems. An ordinary bracket is one em high, and the next size 1.2."""
_SAMPLE = 10
"""Glyphs of a bitmap font that are looked at to find its encoding."""
_TELLING_CODES = b'"$<>\\{|'
"""T1 has these signs under their own codes, and OT1 has quotes, dashes and others there."""
_COMMON_LETTERS = frozenset(b"acdehilmnorstu")
"""A bitmap font that has them all is one for text, even in a face that we do not know."""
_LETTER_WIDTH = 0.48
"""Their mean width in ems."""
_OT1_FI = 12
_MOST_FONTS = 256
_UNSCALED = mupdf.FzMatrix()
TALLEST_GLYPH = 10
"""Ems. A taller box is one that the font states wrongly."""
LEAST_INK = 0.01
"""Ems. A glyph whose box rises no higher is a space."""
HANGING = 0.2
"""Ems. A sign of TeX's extension font that rises less above its origin hangs from it."""
LAST_CODE = 255
"""A value up to this may be only the glyph's one-byte code, not its character."""


class Font:
    def __init__(self, font: mupdf.FzFont, is_slanted: bool, is_flipped: bool) -> None:
        self._font, self._is_flipped = font, is_flipped
        name = _SUBSET.sub("", mupdf.fz_font_name(font))
        self._family = family_of(name)
        self.glyphs: dict[int, Glyph] = {}
        self.em = 1.0
        """How many of the font's own units make an em. Only bitmap fonts have others than 1."""
        self._encoding, self._is_suspect = "", self._family.is_mislabelled
        is_italic = is_slanted or bool(mupdf.fz_font_is_italic(font))
        is_mono = bool(mupdf.fz_font_is_monospaced(font))
        if font.m_internal.t3procs:
            stated = font.m_internal.t3widths
            widths = {code: width for code in range(256) if (width := mupdf.floats_getitem(stated, code))}
            is_italic |= self._study_bitmaps(widths)
            is_mono = len(widths) > _SAMPLE and len(set(widths.values())) == 1
        elif self._is_suspect:
            is_italic |= self._study_letters()
        flags = ITALIC_FLAG * is_italic | MONO_FLAG * is_mono
        self.face = face_of(name, flags | BOLD_FLAG * mupdf.fz_font_is_bold(font))
        is_for_signs = self._family.is_math or self._family.has_signs or self._is_suspect
        self.is_plain = not (is_for_signs or self.face.pictorial or font.m_internal.t3procs)
        """For text, and read as MuPDF reads it."""

    @property
    def is_em_guessed(self) -> bool:
        """From the likeness of its glyphs alone, since it fits no encoding."""
        return self.em != 1 and not self._encoding

    def _study_bitmaps(self, widths: dict[int, float]) -> bool:
        """A Type 3 font names no characters and no size, but TeX's keep them under known codes. Is it italic?"""
        from rungs.pdf.math.shapes import TEXT_ENCODINGS, known_shapes, shape_of

        codes = list(widths)
        sample = codes[:: len(codes) // _SAMPLE + 1] + [code for code in codes if code in _TELLING_CODES][:3]
        shapes = {code: shape for code in sample if (shape := shape_of(self._font, code, self._is_flipped))}
        if not shapes:
            return False
        known = known_shapes()
        self._encoding, em = known.encoding_of(shapes)
        if not self._encoding and set(codes) >= _COMMON_LETTERS:
            t1, ot1 = known.encodings[:2]
            self._encoding = ot1 if _OT1_FI in codes else t1
            em = sum([widths[code] for code in _COMMON_LETTERS]) / len(_COMMON_LETTERS) / _LETTER_WIDTH
        # An em that is measured from shapes is only rough, above all in a font of one bullet.
        self.em = 1.0 if 1 / MISSTATED < em < MISSTATED else em
        self._is_suspect = not self._encoding
        if self._encoding and self._encoding not in known.encodings[:TEXT_ENCODINGS]:
            self._family = family_of("cmex" if self._encoding[80] == "∑" else "math")
        return self._encoding[97:98] == "𝑎" and not self._family.is_math

    def _study_letters(self) -> bool:
        """A publisher's font whose commonest letters look as they should is one for text. Is it italic?"""
        from rungs.pdf.math.shapes import known_shapes, shape_of

        seen = []
        for letter in "aenrt":
            number = mupdf.fz_encode_character(self._font, ord(letter))
            if number and (shape := shape_of(self._font, number)):
                plain, alphabet = latex.unstyled(known_shapes().nearest(shape, 1, letter) or UNKNOWN)
                seen.append((plain == letter, alphabet == ""))
        self._is_suspect = len(seen) < 2 or not all(agrees for agrees, _ in seen)
        return not self._is_suspect and 2 * sum(is_italic for _, is_italic in seen) > len(seen)

    def phrase(self, text: str) -> Glyph:
        """A whole line of prose, which is as high and deep as its tallest letters."""
        return Glyph(text, atoms.WORD, self.face, "mathrm", False, False, False, False, 0, -0.7, 0, 0.2)

    def letter(self, unicode: int) -> Glyph:
        """A further letter of a ligature, which has no glyph of its own."""
        if -unicode not in self.glyphs:
            text = _character(unicode)
            self.glyphs[-unicode] = self._made(text, None, text, (0, -0.45, 0, 0))
        return self.glyphs[-unicode]

    def glyph(self, number: int, unicode: int, advance: float) -> Glyph:
        given = _character(unicode)
        read = pictured(given, self.face.name) if self.face.pictorial else given
        box = mupdf.fz_bound_glyph(self._font, number, _UNSCALED)
        top, bottom = (box.y0, box.y1) if self._is_flipped else (-box.y1, -box.y0)
        ink = box.x0 / self.em, top / self.em, box.x1 / self.em, bottom / self.em
        if not 0 < ink[3] - ink[1] < TALLEST_GLYPH:
            ink = 0, -0.45, advance / self.em, 0
        glyph = self.glyphs[number] = self._made(*self._identity(number, given, read), read, ink)
        return glyph

    def _identity(self, number: int, given: str, read: str) -> tuple[str, str | None]:
        """`given` is the Unicode value that the file gives, and `read` what the page's lines have for it."""
        family = self._family
        if self._encoding:
            is_mapped = ord(given) > LAST_CODE and not _NO_CHARACTER.match(given)
            text = given if is_mapped else self._encoding[number % 256]
            text = given if text == given.upper() else text  # A small capital stands for its small letter.
            return (text, None) if family.is_math else (latex.unstyled(text)[0], None)
        text = names.ADOBE_PIECES.get(given, read) if family.has_signs or given > "\uf8e5" else read
        is_unknown = bool(_NO_CHARACTER.match(text) or (family.is_math and _GLYPH_NUMBER.match(text)))
        if family.is_tex or is_unknown:
            named, alphabet = names.named(mupdf.fz_get_glyph_name2(self._font, number))
            if named and not _NO_CHARACTER.match(named):
                return named, alphabet
        if (
            is_unknown
            and "Cambria" in self.face.name
            and (likely := names.CAMBRIA.get(number if text == UNKNOWN else ord(text)))
        ):
            plain = latex.unstyled(likely)[0]
            seen = self._by_shape(number, plain)
            return likely if latex.unstyled(seen)[0] == plain else seen, None
        # Word for the Mac numbers the glyphs that it has no character for from "!" on.
        is_numbered = "Cambria" in self.face.name and family.is_math and text in "!\"#$%&'"
        if is_unknown or is_numbered or (self._is_suspect and ord(text) <= LAST_CODE):
            return self._by_shape(number, "" if is_unknown else text), None
        return text, None

    def _by_shape(self, number: int, claimed: str) -> str:
        from rungs.pdf.math.shapes import NEAR, known_shapes, shape_of

        if not (shape := shape_of(self._font, number, self._is_flipped)):
            # Glyph 0 stands in for whatever the font lacks, such as a minus, even where it is blank.
            is_blank = number and mupdf.fz_bound_glyph(self._font, number, _UNSCALED).y1 <= LEAST_INK
            return " " if is_blank or claimed == " " else UNKNOWN
        if self._is_suspect or self._family.is_math or self._family.has_signs:
            return known_shapes().nearest(shape, self.em, claimed) or UNKNOWN
        # In a font for text it may be any ligature or letter of any script, so only a very like sign is believed.
        sign = known_shapes().nearest(shape, self.em, within=NEAR)
        return sign if sign in latex.SYMBOLS else UNKNOWN

    def _made(self, text: str, alphabet: str | None, read: str, ink: tuple[float, float, float, float]) -> Glyph:
        family = self._family
        text, own = (
            (unicodedata.normalize("NFKC", text), None) if "\ufb00" <= text <= "\ufb06" else latex.unstyled(text)
        )
        is_misread = text not in (read, unicodedata.normalize("NFKC", read))
        is_corrected = (is_misread or self.em != 1) and not text.isspace()
        alphabet = alphabet if own is None else own
        text = text.translate(_IN_FORMULAS)
        if family.is_math:
            text = text.translate(_IN_MATH_FONTS)
        if alphabet is None and family.alphabet is not None and text.isalpha():
            alphabet = family.alphabet if text.isascii() or family.alphabet == "boldsymbol" else ""
        is_greek_sign = text in latex.GREEK and (family.is_math or family.has_signs or self._is_suspect)
        kind = atoms.kind_of(text, alphabet is not None or is_greek_sign)
        _, top, _, bottom = ink
        hangs = family.is_extension and kind != atoms.ACCENT and top > -HANGING
        floats = kind in (atoms.LARGE, atoms.PIECE) or (kind in atoms.DELIMITERS and bottom - top > _TALL) or hangs
        is_math = family.is_math or (kind == atoms.LETTER and not is_greek_sign and not self._is_suspect)
        is_scalable = family.has_signs or self._is_suspect
        alphabet = self._text_alphabet(text) if alphabet is None else alphabet
        return Glyph(text, kind, self.face, alphabet, is_math, is_corrected, floats, is_scalable, *ink)

    def _text_alphabet(self, text: str) -> str:
        face = self.face
        if face.bold and text.isalnum():
            return "boldsymbol" if face.italic else "mathbf"
        if not (text.isalpha() and text not in latex.SYMBOLS) or face.italic:
            return ""
        return "mathtt" if face.mono and not self._family.is_math else "mathrm"


def _character(unicode: int) -> str:
    is_character = 0 < unicode <= sys.maxunicode and unicode not in names.SURROGATES
    return (is_character and without_delimiters(chr(unicode))) or UNKNOWN


class Fonts:
    """The fonts of one document. Each is held, so that its address stays its own."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, bool, bool], Font] = {}

    def of(self, span: Any, address: int, is_slanted: bool, is_flipped: bool) -> Font:
        """The font of a span of MuPDF's, which lies at `address`."""
        key = address, is_slanted, is_flipped
        if (known := self._known.get(key)) is None:
            if len(self._known) > _MOST_FONTS:
                self._known.clear()
            known = self._known[key] = Font(mupdf.FzFont(mupdf.ll_fz_keep_font(span.font)), is_slanted, is_flipped)
        return known
