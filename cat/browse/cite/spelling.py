"""When two stretches of text say the same: what may differ between a quotation and its source, and what may not.

Case, line ends, ligatures, hyphens within words and the kinds of quotation mark and dash may. Digits, signs, accents
and words may not.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from cat.browse.folding import UNSPACED
from cat.browse.plain import RAISED, Span
from rungs.latex import SYMBOLS
from rungs.lexicon import BULLETS

_HYPHENS, _DASHES, _QUOTES = "\\-‐‑", "\\-‐‑‒–—―−", "'\"`´‘’‚‛“”„‟«»‹›′″"
_BULLETS = re.sub("[∙·□■○●]", "", BULLETS)
"""The others also multiply, or are the answer on a form."""
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LETTER = rf"(?:[^\W\d_{UNSPACED}{_RAISED_DIGITS}]|[\u0300-\u036f])"
_TOKEN = re.compile(
    rf"(?P<joint>(?<=[^\W\d_])[{_HYPHENS}\u00ad\u200b-\u200d]\s*(?={_LETTER}))"
    rf"|(?P<raised>\^-?\d+(?:,\d+)*|[{_RAISED_DIGITS}]+)"
    # "can" is not a word of "can't", nor 779 a number of 6,779, nor 5 of -5.
    rf"|{_LETTER}+(?:['’](?!s\b){_LETTER}+)*"
    rf"|(?:(?<![\w.{_DASHES}])[-−–]?\.?)?\d+(?:[.,:/]\d+)*"
    rf"|(?P<layout>~~|[|‖{_BULLETS}\u00ad\u200b-\u200f\ufeff])|\\[A-Za-z]+|[{_DASHES}]+|[{_QUOTES}]+|\S"
)
_FOOTNOTED = re.compile(r"(?:[^\W\d]{4}|[.,;:'\"’”])\Z")
_UNIT = re.compile(r"[mM](?:[WVAJg]|Hz|Pa)|[kKMGT][bB]")
"""Where case is meaning: mW is not MW."""
_SAME = str.maketrans(dict.fromkeys(_DASHES[1:], "-") | dict.fromkeys(_QUOTES, "'"))
_BY_COMMAND = {command: character for character, command in reversed(SYMBOLS.items()) if command[0] == "\\"}
_SPACED = re.compile(rf"[^\W{UNSPACED}]{{2}}|\d[.,]\d")


@lru_cache(maxsize=50_000)
def _key(token: str) -> str:
    key = unicodedata.normalize("NFKC", _BY_COMMAND.get(token, token).translate(_SAME)).translate(_SAME)
    return key[0] if not key.strip("-") or not key.strip("'") else key if _UNIT.fullmatch(key) else key.casefold()


class Spelling:
    """A text without its layout, and the way back to it."""

    def __init__(self, text: str, footnote_marks: bool = False) -> None:
        self._starts: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        """From where a word or sign starts or ends in `letters`, to the same in the text."""
        self._spaces: set[int] = set()
        self._joints: set[int] = set()
        """Where in `letters` a space or a hyphen parted two words."""
        keys, length, tail, done = [], 0, "", 0
        for token in _TOKEN.finditer(text):
            start, kind, key = token.start(), token.lastgroup, _key(token[0])
            if kind == "joint":
                self._joints.add(length)
            if kind in ("joint", "layout"):
                continue
            if kind == "raised":
                if not footnote_marks and _FOOTNOTED.search(text, max(start - 4, 0), start):
                    continue
                key = RAISED * tail[-1:].isdigit() + key.removeprefix(RAISED)
            if start > done and length not in self._joints and _is_between_words(tail, key):
                self._spaces.add(length)
            self._starts[length] = start
            length, tail, done = length + len(key), (tail + key)[-2:], token.end()
            self._ends[length] = done
            keys.append(key)
        self.letters = "".join(keys)

    def places(self, quotation: "Spelling") -> Iterator[Span]:
        """Where in the text the quotation stands, as whole words."""
        size, at = len(quotation.letters), -1
        while size and (at := self.letters.find(quotation.letters, at + 1)) >= 0:
            if at in self._starts and at + size in self._ends and not {at, at + size} & self._joints:
                own = {place for place in range(1, size) if at + place in self._spaces}
                joints = {place for place in quotation._spaces if at + place in self._joints}
                if own <= quotation._spaces | quotation._joints and quotation._spaces <= own | joints:
                    yield self._starts[at], self._ends[at + size]


def _is_between_words(before: str, after: str) -> bool:
    """A space beside a sign is layout, but not in "1, 200"."""
    return bool(_SPACED.fullmatch(before[-1:] + after[0]) or (len(before) > 1 and _SPACED.fullmatch(before + after[0])))


def same_word(word: str) -> str:
    return Spelling(word).letters
