"""The words of a text as the index holds them: folded, and then stemmed."""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property

import Stemmer

from cat.browse.folding import fold, unfolder
from cat.browse.plain import Span

SHORTEST_STEM = 4
"""The Russian and Greek stemmers cut short words down to stems that unrelated words share."""
REMEMBERED_STEMS = 500_000

_STEMMERS = {"LATIN": "english", "CYRILLIC": "russian", "GREEK": "greek"}
_WORD = re.compile(r"\S+")
_VARIANT = re.compile("^var(?=epsilon$|theta$|kappa$|phi$|rho$|pi$|sigma$)")


def _stem(word: str) -> str:
    script, *name = unicodedata.name(word[0], "NONE").split()
    if script == "GREEK" and len(word) == 1:
        # A formula spells α as \alpha. Unicode has its own spelling of lambda.
        word, script = name[-1].lower().replace("lamda", "lambda"), "LATIN"
    if script not in _STEMMERS:
        return word
    if script == "LATIN":
        return str(Stemmer.Stemmer("english", 0).stemWord(_VARIANT.sub("", word)))
    # Folding has taken the breve off a final й, and the stemmer's endings need it.
    stem = fold(Stemmer.Stemmer(_STEMMERS[script], 0).stemWord(re.sub("(?<=[еиоы])и$", "й", word)))
    return stem if len(stem) >= SHORTEST_STEM else word


class _Stems(dict[str, str]):
    def __missing__(self, word: str) -> str:
        if len(self) > REMEMBERED_STEMS:
            self.clear()
        stem = self[word] = _stem(word)
        return stem


_STEMS = _Stems()


def stems(folded: str) -> list[str]:
    return list(map(_STEMS.__getitem__, folded.split()))


class Words:
    """A text's words, and where each stands in it."""

    def __init__(self, text: str) -> None:
        self._text, self._folded = text, fold(text)
        self.exact = self._folded.split()
        self.stems = stems(self._folded)

    def span(self, first: int, last: int) -> Span:
        start, end = self._starts[first], self._starts[last] + len(self.exact[last])
        return self._original(start), self._original(end - 1) + 1

    @cached_property
    def _starts(self) -> list[int]:
        return list(map(re.Match.start, _WORD.finditer(self._folded)))

    @cached_property
    def _original(self) -> Callable[[int], int]:
        return unfolder(self._text)
