"""A scale: the levels at which two values can agree, and the measures by which a pair is placed on it."""

from collections.abc import Callable

import msgspec
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, JaroWinkler, Prefix

from cat.link.records.engine.arrays import Flags, Floats, Ints
from cat.link.records.engine.fields import MISSING, Field

SAME = 0
"""The first level of every scale. The last is for values that have nothing in common."""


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

    def __init__(self, field: Field, left: Ints, right: Ints, records: Ints) -> None:
        self.field, self.left, self.right, self.records = field, left, right, records
        self.vocabulary = vocabulary = field.vocabulary
        self._texts = vocabulary.values[left].tolist(), vocabulary.values[right].tolist()
        self.shorter: Ints = np.minimum(vocabulary.lengths[left], vocabulary.lengths[right])

    def edits(self, most: int) -> Ints:
        return process.cpdist(*self._texts, scorer=OSA.distance, score_cutoff=most)

    def jaro_winkler(self) -> Floats:
        return process.cpdist(*self._texts, scorer=JaroWinkler.similarity)

    def overlap(self) -> tuple[Floats, Floats]:
        """The cosine of two phrases, and how much of the lesser is in the other, or in the other's whole record."""
        if wholes := self.field.wholes:
            ours, theirs = wholes.holding(self.left, self.records[1]), wholes.holding(self.right, self.records[0])
        else:
            ours, theirs = self.vocabulary.trigrams.overlap(self.left, self.right)
        return np.sqrt(ours * theirs), np.maximum(ours, theirs)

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

    def grade(self, field: Field, left: Ints, right: Ints, records: Ints) -> Ints:
        """`left` and `right` are codes, and `records` has a row of their holders for each."""
        levels = np.full(len(left), SAME, dtype=np.int8)
        if (unequal := left != right).any():
            conditions = self.conditions(Values(field, left[unequal], right[unequal], records[:, unequal]))
            levels[unequal] = np.select([*conditions, np.True_], range(1, len(self.levels)))
        return levels
