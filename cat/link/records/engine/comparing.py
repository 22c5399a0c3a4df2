"""Compare pairs of records, field by field."""

from collections.abc import Sequence
from itertools import product

import msgspec
import numpy as np

from cat.link.records.engine import scales
from cat.link.records.engine.arrays import Flags, Ints
from cat.link.records.engine.fields import MISSING, Field
from cat.link.records.values import names


class Comparisons(msgspec.Struct, frozen=True):
    """The tables have a row for each field and a column for each pair."""

    left: Ints
    right: Ints
    levels: Ints
    """MISSING where either record lacks the field."""
    ours: Ints
    theirs: Ints
    """The codes of the two values that were compared."""
    crossed: Flags
    """Whether the given and family names agree better the other way round, and were compared so."""

    def __len__(self) -> int:
        return len(self.left)

    def __getitem__(self, pairs: Ints | Flags) -> "Comparisons":
        return Comparisons(*(column[..., pairs] for column in msgspec.structs.astuple(self)))


def compare(fields: Sequence[Field], left: Ints, right: Ints) -> Comparisons:
    shape = len(fields), len(left)
    levels, ours, theirs = np.empty(shape, np.int8), np.empty(shape, np.int32), np.empty(shape, np.int32)
    found = Comparisons(left, right, levels, ours, theirs, np.zeros(len(left), dtype=bool))
    name_parts = [row for row, field in enumerate(fields) if field.scale is scales.NAME]
    for row, field in enumerate(fields):
        levels[row], ours[row], theirs[row] = _closest(field, field, left, right)
    if len(name_parts) == 2:
        _cross_names(fields, name_parts, found)
    return found


def differences(fields: Sequence[Field], levels: Ints) -> Flags:
    """Where two values are plainly different, and not merely unequal or missing."""
    by_level = ([level.differs for level in field.scale.levels] + [False] for field in fields)
    return np.array([np.array(differs)[row] for differs, row in zip(by_level, levels, strict=True)])


def _closest(one: Field, other: Field, left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
    """The best level between any value of the left record and any of the right, and those two values."""
    best = np.full(len(left), MISSING, dtype=np.int8)
    best_ours, best_theirs = one.codes[0, left], other.codes[0, right]
    for our_codes, their_codes in product(one.codes, other.codes):
        ours, theirs = our_codes[left], their_codes[right]
        pairs = np.flatnonzero((ours != MISSING) & (theirs != MISSING))
        levels = one.scale.grade(one, ours[pairs], theirs[pairs], np.stack([left[pairs], right[pairs]]))
        better = (best[pairs] == MISSING) | (levels < best[pairs])
        pairs = pairs[better]
        best[pairs], best_ours[pairs], best_theirs[pairs] = levels[better], ours[pairs], theirs[pairs]
    return best, best_ours, best_theirs


def _cross_names(fields: Sequence[Field], rows: list[int], found: Comparisons) -> None:
    """Where neither part of a name agrees, and a part of one sounds like the other part of the other, cross them."""
    given, family = (fields[row] for row in rows)
    unlike = len(scales.NAME.levels) - 2
    straight = found.levels[rows]
    sounds = np.append(given.vocabulary.derived(names.sound), MISSING)
    first, last = sounds[given.codes[0]], sounds[family.codes[0]]
    echo = ((first[found.left] == last[found.right]) & (first[found.left] != MISSING)) | (
        (last[found.left] == first[found.right]) & (last[found.left] != MISSING)
    )
    pairs = np.flatnonzero(echo & ((straight == MISSING) | (straight >= unlike)).all(axis=0))
    left, right = found.left[pairs], found.right[pairs]
    crosswise = _closest(given, family, left, right), _closest(family, given, left, right)
    better = np.logical_or(*((levels != MISSING) & (levels < unlike) for levels, _, _ in crosswise))
    pairs = pairs[better]
    found.crossed[pairs] = True
    for row, (levels, ours, theirs) in zip(rows, crosswise, strict=True):
        found.levels[row, pairs] = levels[better]
        found.ours[row, pairs], found.theirs[row, pairs] = ours[better], theirs[better]
