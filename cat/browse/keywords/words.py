"""Cut a text into the words and two-word phrases that could be keywords."""

import contextlib
import re
import unicodedata
from collections import Counter
from functools import cache
from itertools import pairwise

import stop_words  # type: ignore[import-untyped]
from msgspec import Struct

from cat.browse.english import FUNCTION_WORDS, GENERIC_WORDS, NOT_ADVERBS

SHORTEST_WORD, LONGEST_WORD = 3, 30
LONGEST_IDEOGRAPHIC = 8
"""A longer run of Chinese characters is a clause, not a term."""
OTHER_LANGUAGES = [name for name in stop_words.AVAILABLE_LANGUAGES if name not in ("english", "chinese")]
LANGUAGE_SAMPLE = 4000
LEAST_FUNCTION_SHARE = 0.1
"""A third or more of running prose is function words. Under a tenth, the matches with a language's list are chance."""

_HAN, _KANA = "\u3400-\u9fff", "\u3040-\u30ff"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0de3"
_LETTER = rf"(?:[^\W_{_HAN}{_KANA}²³¹\u2070-\u2079]+|[{_MARKS}]+)"
# Chinese has no spaces, so its terms are the runs between punctuation and these particles.
_PARTICLES = re.compile(
    "可以|以及|如果|进行|通过|其中|其他|根据|按照|使用|需要|应当|包括|[的了和是在或及与等将把被对为从由该此其也都而并不有]"
)
# Addresses and tags, and the labels that ingest gives a section's links and pictures.
_NOT_PROSE = re.compile(r"(?:https?://|www\.)\S+|</?[a-zA-Z][^<>\n]{0,200}>|^Links:$|\[Image(?=[]:])", re.MULTILINE)
_BREAK_BEFORE_CAPITAL = re.compile(r"\n\s*\n|\n(?= *[^\W\d_a-zß-ÿа-яα-ω])")
# Every other visible character is a token too, which is what breaks a phrase at punctuation.
_TOKEN = re.compile(rf"{_LETTER}+(?:-{_LETTER}+)*|[{_HAN}]+|[\u30a1-\u30fa\u30fc]+|\S")
_IDEOGRAPHIC = re.compile(f"[{_HAN}{_KANA}]")
_PLURAL = re.compile(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<=[a-z]{2}[^siu])s$")
_NOT_PLURALS = ("series", "species", "news", "diabetes", "rabies", "bias", "lens")


def tokens(text: str) -> list[str]:
    text = _BREAK_BEFORE_CAPITAL.sub(" . ", _NOT_PROSE.sub(" . ", unicodedata.normalize("NFC", text)))
    return _TOKEN.findall((text if text.isascii() else _PARTICLES.sub(".", text)).lower())


def singular(word: str) -> str:
    """One spelling for an English noun and its plural. It need not be a word: `cache` and `caches` give `cach`."""
    if word in _NOT_PLURALS:
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-1] if word.endswith("che") else _PLURAL.sub("", word)


def says_little(word: str) -> bool:
    """True of words that count in a text's length and are still no keyword."""
    return word in GENERIC_WORDS or (word.endswith("ly") and word not in NOT_ADVERBS)


@cache
def _function_words(language: str) -> frozenset[str]:
    # The package's English list holds such words as "computer" and "fire", so English is our own.
    return FUNCTION_WORDS if language == "english" else frozenset(stop_words.get_stop_words(language))


def language_of(texts: list[str]) -> str:
    """The language whose function words the texts use most."""
    whole = "\n".join(texts)
    step = max(LANGUAGE_SAMPLE // 8, len(whole) // 16)
    sample = " ".join(whole[start : start + LANGUAGE_SAMPLE // 8] for start in range(0, len(whole), step))
    counts = Counter(word for word in tokens(sample) if len(word) > 1 and word.isalpha())
    uses = {
        language: sum(map(counts.__getitem__, _function_words(language).intersection(counts)))
        for language in ("english", *OTHER_LANGUAGES)
    }
    best = max(uses, key=uses.__getitem__)
    return best if uses[best] >= LEAST_FUNCTION_SHARE * counts.total() else "english"


class Wording(Struct):
    """A text's tokens, and beside each the term that it counts as, or "" if it is no content word."""

    tokens: list[str] = []
    terms: list[str] = []

    def extend(self, other: "Wording") -> None:
        """No phrase runs from one text into the next."""
        self.tokens += [*other.tokens, ""]
        self.terms += [*other.terms, ""]

    def words(self) -> Counter[str]:
        return Counter(filter(None, self.terms))

    def phrases(self) -> Counter[tuple[str, str]]:
        return Counter(filter(all, pairwise(self.terms)))

    def spelling(self, term: tuple[str, ...]) -> list[str]:
        """The way that a word or phrase is most often written."""
        seen: Counter[tuple[str, ...]] = Counter()
        place = -1
        with contextlib.suppress(ValueError):
            while True:
                place = self.terms.index(term[0], place + 1)
                if tuple(self.terms[place : place + len(term)]) == term:
                    seen[tuple(self.tokens[place : place + len(term)])] += 1
        return list(seen.most_common(1)[0][0])


class Vocabulary(dict[str, str]):
    """From a token to the term that it counts as, or to "" if it is no content word in this language."""

    def __init__(self, language: str) -> None:
        self._skipped = FUNCTION_WORDS | _function_words(language)

    def __missing__(self, token: str) -> str:
        if _IDEOGRAPHIC.match(token):
            fits = 2 <= len(token) <= LONGEST_IDEOGRAPHIC
        else:
            fits = SHORTEST_WORD <= len(token) <= LONGEST_WORD and sum(map(str.isalpha, token)) * 2 >= len(token)
            fits = fits and token[0].isalpha()
        self[token] = singular(token) if fits and token not in self._skipped else ""
        return self[token]

    def read(self, text: str) -> Wording:
        spelt = tokens(text)
        return Wording(spelt, list(map(self.__getitem__, spelt)))


vocabulary = cache(Vocabulary)
