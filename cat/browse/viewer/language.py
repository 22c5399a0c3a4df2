"""The tables by which the command folds, reads and ranks a query, for the browser to do the same."""

from itertools import chain

from cat.browse import labels
from cat.browse.english import FUNCTION_WORDS, GENERIC_WORDS
from cat.browse.folding import BARRIER, DECIMAL_SIGN, SIGN_WORDS, UNSPACED, fold
from cat.browse.search import query, ranking, words
from cat.browse.viewer.rendering import script
from rungs.latex import SYMBOLS

# Everything but the ideographs and Hangul, which fold to themselves; last, the mathematical alphabets.
_FOLDED_RANGES = (range(0x3400), range(0xA640, 0xAC00), range(0xF900, 0x10000), range(0x1D400, 0x1D800))
_GREEK_LETTERS = [chr(code) for code in range(ord("α"), ord("ω") + 1)]


def language() -> bytes:
    folds = {character: fold(character) for character in map(chr, chain(*_FOLDED_RANGES))}
    numbers = {
        name: value for module in (query, ranking, words) for name, value in vars(module).items() if name.isupper()
    }
    tables = {
        "folds": {character: to for character, to in folds.items() if to not in (character, " ", f" {character} ")},
        "unspaced": UNSPACED,
        "barrier": BARRIER,
        "decimalSign": DECIMAL_SIGN,
        "signWords": SIGN_WORDS,
        "fillers": sorted(FUNCTION_WORDS),
        "generic": sorted(GENERIC_WORDS),
        "letters": dict(zip(_GREEK_LETTERS, words.stems(" ".join(_GREEK_LETTERS)), strict=True)),
        "symbols": SYMBOLS,
        "labels": labels.grammar(),
        "numbers": {name: value for name, value in numbers.items() if isinstance(value, int | float)},
    }
    return script("shardLoaded", "language", tables)
