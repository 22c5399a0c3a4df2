"""The levels at which two values can agree, for each kind of value, and what is expected before any data is seen."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import product

import msgspec
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, JaroWinkler, Prefix

from cat.link.records import names, normal
from cat.link.records.engine.arrays import Flags, Floats, Ints
from cat.link.records.engine.fields import MISSING, Vocabulary

SAME = 0
"""The first level of every scale. The last is for values that have nothing in common."""
MODEL_CODE = re.compile(r"\b(?=\w{5})[a-z]+\d\w+|\b\d+[a-z]+\d\w+")
ROMAN = {numeral: str(value) for value, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"], 1)}
NUMERAL = re.compile(rf"\b(?:part|vol|volume|book|mark|mk|phase|type) ({'|'.join(ROMAN)})\b")


class Level(msgspec.Struct, frozen=True):
    label: str
    matches: float
    """The expected share of this level among pairs of records of one thing (m)."""
    others: float
    """And among all other pairs (u)."""
    differs: bool = False
    """Whether the values are plainly not one value written two ways."""


class Values:
    """Pairs of unequal values, and the measures that scales take of them."""

    def __init__(self, vocabulary: Vocabulary, left: Ints, right: Ints) -> None:
        self.vocabulary, self.left, self.right = vocabulary, left, right
        self._texts = vocabulary.values[left].tolist(), vocabulary.values[right].tolist()
        self.shorter: Ints = np.minimum(vocabulary.lengths[left], vocabulary.lengths[right])

    def edits(self, most: int) -> Ints:
        return process.cpdist(*self._texts, scorer=OSA.distance, score_cutoff=most)

    def jaro_winkler(self) -> Floats:
        return process.cpdist(*self._texts, scorer=JaroWinkler.similarity)

    def one_begins_other(self) -> Flags:
        begins: Flags = process.cpdist(*self._texts, scorer=Prefix.similarity) == self.shorter
        return begins

    def share(self, form: Callable[[str], str]) -> Flags:
        derived = self.vocabulary.derived(form)
        shared: Flags = (derived[self.left] == derived[self.right]) & (derived[self.left] != MISSING)
        return shared

    def have(self, form: Callable[[str], str]) -> tuple[Flags, Flags]:
        derived = self.vocabulary.derived(form)
        return derived[self.left] != MISSING, derived[self.right] != MISSING

    def test(self, relation: Callable[[str, str], bool], where: Flags) -> Flags:
        """Apply a relation that costs a Python call, only where a cheaper measure leaves it possible."""
        left, right = self._texts
        holds = np.zeros(len(where), dtype=bool)
        holds[where] = [relation(left[pair], right[pair]) for pair in np.flatnonzero(where).tolist()]
        return holds


class Scale(msgspec.Struct, frozen=True):
    levels: tuple[Level, ...]
    conditions: Callable[[Values], list[Flags]]
    """One for each level between the first and the last; the first that holds decides."""
    terms: Callable[[str], list[str]] | None = None
    """Parts of a value by which to find similar ones."""
    key: bool = False
    """Whether a value is meant to belong to one thing."""

    def grade(self, vocabulary: Vocabulary, left: Ints, right: Ints) -> Ints:
        levels = np.full(len(left), SAME, dtype=np.int8)
        if (unequal := left != right).any():
            conditions = self.conditions(Values(vocabulary, left[unequal], right[unequal]))
            levels[unequal] = np.select(conditions, range(1, len(self.levels) - 1), len(self.levels) - 1)
        return levels


def _nicknamed(name: str) -> str:
    return name if name in names.nicknames() else ""


def _several_words(text: str) -> str:
    return text if " " in text else ""


def _share_a_word(one: str, other: str) -> bool:
    return any(len(word) > 2 and word not in names.PARTICLES for word in set(one.split()) & set(other.split()))


def _name(values: Values) -> list[Flags]:
    edits, likeness, begins = values.edits(2), values.jaro_winkler(), values.one_begins_other()
    nickname = values.test(names.shortens, np.logical_and(*values.have(_nicknamed)))
    two_names = values.test(names.are_counterparts, begins & (values.shorter > 2))
    alike = [
        values.share(names.spelling) | ((edits == 1) & (values.shorter > 2)),
        nickname | (begins & (values.shorter > 1)),
        values.test(_share_a_word, np.logical_or(*values.have(_several_words))),
        begins,
        (likeness >= 0.88) | ((edits == 2) & (values.shorter > 4)),
    ]
    return [*(level & ~two_names for level in alike), likeness >= 0.78]


def _word(values: Values) -> list[Flags]:
    edits, likeness = values.edits(2), values.jaro_winkler()
    return [edits == 1, (likeness >= 0.88) | ((edits == 2) & (values.shorter > 4)), likeness >= 0.78]


def _numbers(text: str) -> str:
    return " ".join(sorted(normal.NUMBER.findall(text) + [ROMAN[numeral] for numeral in NUMERAL.findall(text)]))


def _numbers_conflict(one: str, other: str) -> bool:
    ours, theirs = Counter(_numbers(one).split()), Counter(_numbers(other).split())
    return not (ours <= theirs or theirs <= ours)


def _model_code(text: str) -> str:
    return max(MODEL_CODE.findall(text), key=len, default="")


def _share_a_code(one: str, other: str) -> bool:
    """Whether a model number of one is in the other, even if spaces break it there."""
    return any(
        re.search(rf"\b{' ?'.join(code)}\b", text)
        for coded, text in ((one, other), (other, one))
        for code in MODEL_CODE.findall(coded)
        if code in text.replace(" ", "")
    )


def _codes_conflict(one: str, other: str) -> bool:
    pairs = product(MODEL_CODE.findall(one), MODEL_CODE.findall(other))
    return not any(ours in theirs or theirs in ours for ours, theirs in pairs)


def _phrase(values: Values) -> list[Flags]:
    cosine, contained = values.vocabulary.trigrams.overlap(values.left, values.right)
    typo = values.edits(2) <= np.minimum(values.shorter // 4, 2)
    numbered = np.logical_and(*values.have(_numbers)) & ~values.share(_numbers)
    conflict = values.test(_numbers_conflict, numbered & (typo | (cosine >= 0.45)))
    ours, theirs = values.have(_model_code)
    same_model = values.test(_share_a_code, (ours | theirs) & (cosine >= 0.15))
    conflict |= values.test(_codes_conflict, ours & theirs & ~same_model & (cosine >= 0.3))
    return [
        ~conflict & (typo | (cosine >= 0.9)),
        same_model,
        ~conflict & ((cosine >= 0.75) | ((contained >= 0.9) & (cosine >= 0.5))),
        ~conflict & (cosine >= 0.6),
        ~conflict & (cosine >= 0.45),
        conflict,
        cosine >= 0.3,
        cosine >= 0.15,
    ]


def _digits(values: Values) -> list[Flags]:
    edits = values.edits(2)
    return [edits == 1, (edits == 2) & (values.shorter > 3)]


def _either_order(date: str) -> str:
    return date[:4] + "".join(sorted((date[4:6], date[6:])))


def _year(date: str) -> str:
    return date[:4]


def _date(values: Values) -> list[Flags]:
    edits = values.edits(3)
    return [(edits == 1) | values.share(_either_order), edits == 2, values.share(_year), edits == 3]


def _amount(values: Values) -> list[Flags]:
    left, right = (values.vocabulary.values[side].astype(float) for side in (values.left, values.right))
    ratio = np.minimum(left, right) / np.maximum(left, right)
    return [ratio >= 0.9, ratio >= 0.6]


def _mailbox(address: str) -> str:
    return address.partition("@")[0]


def _mailbox_numbers(address: str) -> str:
    return _numbers(_mailbox(address))


def _domain(address: str) -> str:
    return address.partition("@")[2]


def _email(values: Values) -> list[Flags]:
    """Colleagues share a domain, and namesakes choose the same plain mailbox wherever they work."""
    edits, same_domain, same_mailbox = values.edits(5), values.share(_domain), values.share(_mailbox)
    return [
        edits <= np.where(same_domain | same_mailbox, 1, 2),
        same_mailbox & values.have(_mailbox_numbers)[0],
        same_domain,
        ~same_mailbox & (edits <= np.minimum(values.shorter // 5, 5)),
    ]


def _name_terms(name: str) -> list[str]:
    return [term for word in name.split() for term in (word, "~" + names.sound(word))]


def _ends(text: str) -> list[str]:
    """One typo leaves one of these as it was."""
    return [text[:4] + "~", "~" + text[-4:]] if len(text) > 4 else []


def _halves(text: str) -> list[str]:
    return [text[: len(text) // 2] + "~", "~" + text[len(text) // 2 :]]


def _email_terms(address: str) -> list[str]:
    return [_mailbox(address) + "@", "@" + _domain(address)]


NAME = Scale(
    (
        Level("the same", 0.72, 0.004),
        Level("another spelling", 0.1, 0.001),
        Level("a short form", 0.04, 0.001),
        Level("one part the same", 0.03, 0.001),
        Level("the same initial", 0.03, 0.003),
        Level("alike", 0.03, 0.002),
        Level("a little alike", 0.015, 0.008, differs=True),
        Level("different", 0.035, 0.98, differs=True),
    ),
    _name,
    _name_terms,
)
WORD = Scale(
    (
        Level("the same", 0.78, 0.03),
        Level("one typo apart", 0.08, 0.003),
        Level("alike", 0.03, 0.003),
        Level("a little alike", 0.01, 0.01),
        Level("different", 0.1, 0.954, differs=True),
    ),
    _word,
    _ends,
)
PHRASE = Scale(
    (
        Level("the same", 0.5, 0.002),
        Level("nearly the same", 0.14, 0.0003),
        Level("the same model number", 0.02, 0.0001),
        Level("very alike", 0.1, 0.0005),
        Level("alike", 0.07, 0.001),
        Level("partly alike", 0.05, 0.002),
        Level("alike but for a number", 0.015, 0.001, differs=True),
        Level("a little alike", 0.03, 0.01),
        Level("barely alike", 0.02, 0.03, differs=True),
        Level("different", 0.055, 0.953, differs=True),
    ),
    _phrase,
    str.split,
)
NUMBER = Scale(
    (
        Level("the same", 0.85, 0.02),
        Level("one typo apart", 0.07, 0.03),
        Level("two typos apart", 0.02, 0.05),
        Level("different", 0.06, 0.9, differs=True),
    ),
    _digits,
)
DATE = Scale(
    (
        Level("the same", 0.82, 0.0005),
        Level("one typo apart", 0.08, 0.003),
        Level("two typos apart", 0.03, 0.02),
        Level("the same year", 0.015, 0.02),
        Level("three typos apart", 0.015, 0.08),
        Level("different", 0.04, 0.8765, differs=True),
    ),
    _date,
)
AMOUNT = Scale(
    (
        Level("the same", 0.5, 0.01),
        Level("within a tenth", 0.25, 0.05),
        Level("near", 0.2, 0.2),
        Level("different", 0.05, 0.74, differs=True),
    ),
    _amount,
)
KEY = Scale(
    (
        Level("the same", 0.78, 0.0001),
        Level("one typo apart", 0.06, 0.001),
        Level("two typos apart", 0.02, 0.003),
        Level("different", 0.14, 0.996, differs=True),
    ),
    _digits,
    _halves,
    key=True,
)
# The numbers of one office are a digit or two apart.
PHONE = Scale(
    (
        Level("the same", 0.78, 0.0001),
        Level("one typo apart", 0.04, 0.01),
        Level("two typos apart", 0.01, 0.02, differs=True),
        Level("different", 0.17, 0.97, differs=True),
    ),
    _digits,
    _halves,
    key=True,
)
EMAIL = Scale(
    (
        Level("the same", 0.72, 0.0001),
        Level("a typo apart", 0.06, 0.0001),
        Level("the same mailbox at another domain", 0.04, 0.0005),
        Level("the same domain", 0.06, 0.02, differs=True),
        Level("alike", 0.02, 0.0005),
        Level("different", 0.1, 0.979, differs=True),
    ),
    _email,
    _email_terms,
    key=True,
)
