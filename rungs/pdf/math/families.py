"""What a font's name says of its part in a formula."""

import re
from functools import lru_cache

from msgspec import Struct

_TEX = re.compile(
    r"^(?:TeX-?)?(?:cm(?:mi|b?sy|ex)|ms[abxy]m|eu(?:[frs][mb]|ex)|rsfs|bbm|bbold|dsrom|dsss|stmary|wasy|lasy|esint)"
    r"|^(?:r|n|new)?(?:tx|px|zx)b?(?:mi|sy|ex)|^(?:r?mt|bl)2?b?(?:mi|sy|ex|ms)|^Kp--M|^(?:MnSymbol|FdSymbol|MdSymbol)"
    r"|^Fourier-M|^(?:MathJax|KaTeX)_(?!Main|Sans|Type)|^STIX(?:Size|Integrals|Var|NonUni)",
    re.I,
)
_MATH = re.compile(r"math(?!jax_main)", re.I)
_SIGNS = re.compile(r"symbol(?!a)|^MT-?Extra|^Euclid(?:Extra|Fraktur)|^STIX|^(?:MathJax|KaTeX)_", re.I)
_MISLABELLED = re.compile(r"^Adv(?!OT\w{8}(?:\.\w+)?\+)|Pi(?![a-z])|Greek|^MT-?Extra|^Euclid(?:Extra|Math)")
_EXTENSION = re.compile(r"ex[as]?(?:\d|$|-)|extension|size", re.I)
_ALPHABETS = {
    "mathbb": re.compile(r"^(?:ms[by]m|bbm|bbold|dsrom|dsss)|xb?syb|M-Syb|Blackboard|_AMS|SymbolB", re.I),
    "mathfrak": re.compile(r"^euf|^Kp--M-Regular|frak|xb?mia|M-Syd", re.I),
    "mathcal": re.compile(r"^(?:eus|rsfs)|sy(?:[a-z]?\d*$|-)|symbol|cal+ig|script|^mtms", re.I),
    "boldsymbol": re.compile(r"^(?:cmmib|eurb)|bmi|(?:bold|medium).*italic|italic.*bold", re.I),
    "": re.compile(r"mi\d*$|ital|^eurm", re.I),
}


class Family(Struct, frozen=True):
    is_math: bool
    """Made for formulas alone, so that even its letters and commas show one."""
    is_tex: bool
    """Its glyph names are TeX's, and are more often right than its Unicode map."""
    has_signs: bool
    """Holds mathematical signs, but also serves for bullets and units, as Symbol does."""
    is_mislabelled: bool
    """Publishers' fonts of signs keep them under the names and codes of ordinary letters."""
    is_extension: bool
    """Its glyphs hang from their origin, which is not on the formula's baseline."""
    alphabet: str | None
    """The LaTeX alphabet of its Latin letters, where its name gives one: "" is mathematical italic."""


@lru_cache(maxsize=1024)
def family_of(name: str) -> Family:
    is_math = bool(_TEX.search(name) or _MATH.search(name))
    is_mislabelled = bool(_MISLABELLED.search(name))
    alphabet = next((alphabet for alphabet, names in _ALPHABETS.items() if names.search(name)), None)
    return Family(
        is_math,
        is_math and not is_mislabelled,
        bool(_SIGNS.search(name)),
        is_mislabelled,
        is_math and bool(_EXTENSION.search(name)),
        alphabet if is_math and not is_mislabelled else None,
    )
