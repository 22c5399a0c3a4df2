"""Text as it is searched: without case or accents, and with each Chinese, Japanese or Thai character a word.

Each character but a decimal sign folds by itself, so a place in folded text leads back to a place in the original.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
"""The scripts whose words cannot be told by spaces. Korean joins its particles to the word."""
BARRIER = "\u3007\u3007\u3007"
"""A word that stands for Chinese punctuation, so that the characters on its two sides are not neighbours."""
DECIMAL_SIGN = r"[.,](?<=[0-9].)(?:(?<=\.)(?=[0-9])|(?=[0-9])(?![0-9]{3}(?![0-9])))"
"""A point between digits, or a comma that does not part thousands, as a space may do too."""
SIGN_WORDS = {".": "·", ",": "‚"}
"""Each is a word, so that 4.3 is neither 4,3 nor a 4 beside a 3, and 15.01.2024 still holds its year."""

_DECIMAL_SIGN = re.compile(f"({DECIMAL_SIGN})")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]")
_STOPS = "，。、；：？！"
# Letters whose accent Unicode does not take apart.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = _fold_character(chr(code))
        return self[code]


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character in _STOPS:
        return f" {BARRIER} "
    if category == "Cf" and character != "\u200b":
        return ""
    if category[0] not in "LNM" and not _UNSPACED.match(unicodedata.normalize("NFKC", character)):
        return " "
    whole = unicodedata.normalize("NFKC", character)
    # A footnote mark or an exponent is no part of the word before it.
    if _UNSPACED.match(whole) or unicodedata.decomposition(character).startswith("<super>"):
        return f" {whole} "
    return _ACCENTS.sub("", unicodedata.normalize("NFD", whole.casefold())).translate(_PLAIN)


_FOLDS = _Folds()


def fold(text: str) -> str:
    pieces = _DECIMAL_SIGN.split(text)
    return " ".join([SIGN_WORDS[piece] if at % 2 else piece.translate(_FOLDS) for at, piece in enumerate(pieces)])


def unfolder(text: str) -> Callable[[int], int]:
    """From an offset in `fold(text)` to the offset in `text` of the character that it came from."""
    signs = list(_DECIMAL_SIGN.finditer(text))
    if text.isascii() and not signs:
        return lambda offset: offset
    lengths = list(map(len, map(_FOLDS.__getitem__, map(ord, text))))
    for sign in signs:
        lengths[sign.start()] = len(" · ")
    ends = list(accumulate(lengths))
    return lambda offset: bisect_right(ends, offset)
