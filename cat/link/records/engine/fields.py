"""A field: one kind of value, in normal form, for every record."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cat.link.records.engine.arrays import Floats, Ints, Texts
from cat.link.records.engine.trigrams import Trigrams

if TYPE_CHECKING:
    from cat.link.records.engine.levels import Scale

MISSING = -1
GENERATION = "Sr., Jr. or numeral"
"""The label of the field that tells a father from a son."""
COMMON_WORD, FEW_VALUES = 0.01, 20  # The share of values, beyond those few, that a word for one thing is not in.
SHORT_VALUE = 70  # Characters, on average. A longer one is prose, which would drown the name.


class Vocabulary:
    """The different values of one or more fields. A value's code is its place in their alphabetical order."""

    def __init__(self, values: Iterable[str]) -> None:
        self.values: Texts = np.array(sorted(set(values) - {""}), dtype=object)
        self._derived: dict[Callable[[str], str], Ints] = {}

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.values), dtype=np.int32, count=len(self))

    @cached_property
    def trigrams(self) -> Trigrams:
        return Trigrams(self.values)

    @cached_property
    def common_words(self) -> set[str]:
        counts = Counter(word for value in self.values for word in set(value.split()))
        return {word for word, count in counts.items() if count > COMMON_WORD * len(self) + FEW_VALUES}

    def derived(self, form: Callable[[str], str]) -> Ints:
        """A number for each value, equal where `form` makes two values equal, and MISSING where it leaves nothing."""
        if form not in self._derived:
            seen = {"": MISSING}
            numbers = (seen.setdefault(text, len(seen) - 1) for text in map(form, self.values))
            self._derived[form] = np.fromiter(numbers, dtype=np.int32, count=len(self))
        return self._derived[form]


def encode(columns: Sequence[Sequence[str]], form: Callable[[str], str]) -> tuple[Vocabulary, Ints]:
    """Bring each different value to its normal form once. The codes have a row for each column."""
    forms = {text: form(text) for text in set().union(*columns)}
    vocabulary = Vocabulary(forms.values())
    places = {value: place for place, value in enumerate(vocabulary.values)} | {"": MISSING}
    codes = {text: places[value] for text, value in forms.items()}
    return vocabulary, np.array([list(map(codes.__getitem__, column)) for column in columns], dtype=np.int32)


class Field:
    def __init__(self, label: str, scale: "Scale", vocabulary: Vocabulary, codes: Ints, identifies: bool) -> None:
        self.label = label
        self.scale = scale
        self.vocabulary = vocabulary
        self.codes = codes
        """A row for each value that a record may have (a second phone number), a column for each record."""
        self.identifies = identifies
        """Whether it is a name or a key, as against context."""
        self.exclusive = False
        """Whether a thing has only one, as it has one tax number, size or colour."""
        self.wholes: Wholes | None = None
        """For the name of a thing."""


class Wholes:
    """Each record's short values as one text. What one source puts in a column, another runs into the name."""

    def __init__(self, fields: Sequence[Field]) -> None:
        short = [fields[0], *(field for field in fields[1:] if field.vocabulary.lengths.mean() <= SHORT_VALUE)]
        columns = (np.append(field.vocabulary.values, "")[field.codes[0]] for field in short)
        texts = [" ".join(filter(None, values)) or "0" for values in zip(*columns, strict=True)]
        self._first = len(fields[0].vocabulary)
        self._trigrams = Trigrams(np.append(fields[0].vocabulary.values, np.array(texts, dtype=object)))

    def holding(self, names: Ints, records: Ints) -> Floats:
        """How much of each name is anywhere in the record."""
        return self._trigrams.overlap(records + self._first, names)[1]

    def likeness(self, left: Ints, right: Ints) -> Floats:
        return self._trigrams.cosine(left + self._first, right + self._first)
