"""Make rungs/pdf/math/shapes.npz: small pictures of the glyphs of well-known fonts, and TeX's encodings.

Needs Debian's texlive-fonts-recommended, lmodern and fonts-texgyre-math, whose fonts are free to use in this way.
With --check it writes nothing, and says how well each family's glyphs are known from the other families alone.
"""

import re
import string
import subprocess
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from pymupdf import mupdf

from rungs import latex
from rungs.pdf.math import names, shapes
from rungs.pdf.math.families import family_of

TEX_FONTS = {
    "cm": "cmr10 cmr7 cmbx10 cmti10 cmss10 cmtt10 cmmi10 cmmi7 cmmib10 cmsy10 cmsy7 cmbsy10 cmex10 msam10 msbm10",
    "euler": "eufm10 eusm10 eurm10 euex10 rsfs10",
    "times": "utmr8a utmri8a utmb8a utmbi8a rtxmi txsy txex txsya txsyb usyr",
    "palatino": "uplr8a uplri8a uplb8a rpxmi pxsy pxex",
    "others": "uncr8a uncri8a bchr8a bchri8a putr8a putri8a uhvr8a uhvb8a",
}
OPENTYPE_FONTS = {
    "cm": "latinmodern-math",
    "times": "texgyretermes-math",
    "palatino": "texgyrepagella-math",
    "schola": "texgyreschola-math",
    "bonum": "texgyrebonum-math",
    "dejavu": "texgyredejavu-math",
}
ENCODED_FONTS = ("cmr10", "cmti10", "cmmi10", "cmsy10", "cmex10", "msam10", "msbm10", "eufm10", "rsfs10")
"""Text encodings come first. The one for T1 is put before these."""
_STYLES = {"": "ITALIC", "mathbb": "DOUBLE-STRUCK", "mathcal": "SCRIPT", "mathfrak": "FRAKTUR", "boldsymbol": "ITALIC"}
_SIGNS = "".join(latex.SYMBOLS) + string.printable[:94] + "–—“”‘’•°©®ﬀﬁﬂﬃﬄˆ˜¯˙¨ˇ˘´\u20d7"
_RARE = "ϝ℧ð∁⨿⊺∔⊻≀⋐⊸↾ℶ♭♮¶_`″‴⟂∣∥⊲⊳◯⋘⋙≊⪅⪆⌣⌢↼↽⇁∯ıȷ"
"""Left out, as each is far less common than a sign that looks like it."""
_PIECES = "⎛⎝⎞⎠⎡⎣⎤⎦⎧⎨⎩⎫⎬⎭⏐⎷"


def path_of(name: str) -> str:
    return subprocess.run(["kpsewhich", name], capture_output=True, text=True, check=True).stdout.strip()


@cache
def in_alphabet(letter: str, alphabet: str | None) -> str:
    """Unicode's mathematical letter, where it has one."""
    if alphabet is None or not (letter.isascii() and letter.isalpha()):
        return letter
    case = "CAPITAL" if letter.isupper() else "SMALL"
    style = _STYLES[alphabet]
    for name in (f"MATHEMATICAL {style}", style.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{name} {case} {letter.upper()}")
        except KeyError:
            continue
    return "ℎ" if not alphabet else letter


def label_of(font: str, glyph_name: str) -> str:
    text, alphabet = names.named(glyph_name)
    is_italic = re.search(r"[rb]i8a|cmti", font)
    if font == "usyr":
        text = {"ϕ": "φ", "φ": "ϕ"}.get(text, text)
    elif not family_of(font).is_math and glyph_name in ("bullet", "tilde"):
        text = {"bullet": "•", "tilde": "˜"}[glyph_name]
    text = text.translate(str.maketrans("\xb5\u2126\u2206\u2329\u232a", "μΩΔ⟨⟩"))
    return text and in_alphabet(text, alphabet or ("" if is_italic else family_of(font).alphabet))


def examples() -> Iterator[tuple[str, str, shapes.Shape]]:
    wanted = set(_SIGNS + _PIECES) - set(_RARE)
    for family, fonts in TEX_FONTS.items():
        for name in fonts.split():
            font = mupdf.fz_new_font_from_file(None, path_of(f"{name}.pfb"), 0, 1)
            for number in range(font.m_internal.glyph_count):
                label = label_of(name, mupdf.fz_get_glyph_name2(font, number))
                if (
                    label
                    and (shape := shapes.shape_of(font, number))
                    and (latex.unstyled(label)[0] in wanted or name == "cmex10" or "\u0338" in label)
                ):
                    yield family, label, shape
    letters = [
        in_alphabet(letter, alphabet)
        for letter in string.ascii_letters
        for alphabet in ("", "mathcal", "mathbb")
        if letter.isupper() or not alphabet
    ]
    for family, name in OPENTYPE_FONTS.items():
        font = mupdf.fz_new_font_from_file(None, path_of(f"{name}.otf"), 0, 1)
        for character in sorted(wanted) + letters + [chr(code) for code in range(0x1D6FC, 0x1D71C)]:
            number = mupdf.fz_encode_character(font, ord(character))
            plain = latex.unstyled(character)[0]
            if number and plain in wanted and (shape := shapes.shape_of(font, number)):
                yield family, character if plain.isascii() else plain, shape


def encodings() -> Iterator[str]:
    """For each code the character, as the font's metrics file or an encoding file lists them."""
    listed = re.findall(r"^/(\S+)$", Path(path_of("lm-ec.enc")).read_text(encoding="latin-1"), re.M)
    yield "".join([label_of("cmr10", name) or "\ufffd" for name in listed[-256:]])
    for font in ENCODED_FONTS:
        header = Path(path_of(f"{font}.pfb")).read_bytes().decode("latin-1")
        by_code = {int(code): name for code, name in re.findall(r"dup (\d+) ?/(\S+) put", header)}
        yield "".join([label_of(font, by_code.get(code, "")) or "\ufffd" for code in range(256)])


def known(found: list[tuple[str, str, shapes.Shape]]) -> shapes.Shapes:
    boxes = np.array([shape.box for *_, shape in found], np.float32)
    return shapes.Shapes(
        np.array([shape.pixels for *_, shape in found]), boxes, "".join([label for _, label, _ in found]), []
    )


def check(found: list[tuple[str, str, shapes.Shape]]) -> None:
    for family in sorted({family for family, _, _ in found}):
        others = known([example for example in found if example[0] != family])
        pairs = [(label, others.nearest(shape, 1)) for own, label, shape in found if own == family]
        wrong = [label + read for label, read in pairs if read and latex.unstyled(read)[0] != latex.unstyled(label)[0]]
        unknown = sum(not read for _, read in pairs)
        print(f"{family}: {len(pairs)} glyphs, {unknown} unknown, {len(wrong)} wrong: {' '.join(dict.fromkeys(wrong))}")


def main() -> None:
    found = list(examples())
    if "--check" in sys.argv:
        check(found)
        return
    text = "\n".join(["".join([label for _, label, _ in found]), *encodings()])
    np.savez_compressed(
        Path(shapes.__file__).with_suffix(".npz"),
        pixels=np.array([shape.pixels for *_, shape in found]),
        boxes=np.array([shape.box for *_, shape in found], np.float16),
        text=np.frombuffer(text.encode(), np.uint8),
    )


if __name__ == "__main__":
    main()
