"""The form in which titles are compared."""

import re
import unicodedata

from rungs import latex
from rungs.document.marking import CLOSE, MATH

_FORMULA = re.compile(f"{MATH}[^{CLOSE}]*{CLOSE}")
_CHARACTER_OR_FORMULA = re.compile(f"{_FORMULA.pattern}|.", re.S)


class _Folding(dict[int, str | None]):
    def __missing__(self, code: int) -> str | None:
        parts = unicodedata.normalize("NFKD", chr(code)).casefold()
        # TeX sets an accent as a modifier letter of its own, which counts as alphanumeric.
        self[code] = "".join(part for part in parts if part.isalnum() and not "\u02b0" <= part <= "\u02ff") or None
        return self[code]


_FOLDING = _Folding()
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())


def fold(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    if MATH in text:
        text = _FORMULA.sub(lambda formula: latex.printed(formula[0]), text)
    if text.isascii():
        return text.encode().lower().translate(None, _ASCII_SIGNS).decode()  # Several times as fast.
    return text.translate(_FOLDING)


def folded_prefix_length(text: str, folded: int) -> int:
    """How many characters of `text` fold to its first `folded`."""
    for piece in _CHARACTER_OR_FORMULA.finditer(text):
        folded -= len(fold(piece[0]))
        if folded <= 0:
            return piece.end()
    return len(text)
