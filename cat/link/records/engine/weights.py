"""What each agreement and disagreement is worth, in bits, learned from the groups found so far.

A level's weight is log2(m / u), after Fellegi and Sunter. Two things keep it honest on real data: agreeing on a value
is worth no more than the value is rare, and agreements that come together in unrelated records count once.
"""

from collections.abc import Sequence
from itertools import combinations

import msgspec
import numpy as np

from cat.link.records.engine import scales
from cat.link.records.engine.arrays import Flags, Floats, Ints, distinct, pack
from cat.link.records.engine.comparing import Comparisons, differences
from cat.link.records.engine.fields import MISSING, Field
from cat.link.records.engine.levels import SAME

# What the scales' expectations count for, in pairs. They rule a file of a dozen records and fade in one of thousands.
EXPECTED_MATCHES = 20
EXPECTED_OTHERS = 200
EXPECTED_TOGETHER = 3
# How many other things are taken to hold a value that no other is seen to hold.
UNSEEN = 0.2
UNSEEN_KEY = 0.02
# Characters. The longer a title, the less likely it is to recur by chance, until it is as good as a key.
SHORT_TITLE = 16
HALVING = 4
LEAST_THINGS = 20  # A value is not common merely because the file is tiny.
AGREEING_BITS = 1.0
UNTRIED_BITS = 12.0  # The most that they count against a pair together; an export has many, such as a status.
LEAST_OVERLAP = 0.25  # Bits. Less is noise.


class FieldWeights(msgspec.Struct, frozen=True):
    matches: Floats
    """m, by level."""
    others: Floats
    """u, by level."""
    rarity: Floats
    """By value: the bits against an unrelated record's holding it too."""

    def bits(self, levels: Ints, ours: Ints, theirs: Ints) -> Floats:
        # The last place of each table serves MISSING, which says nothing either way.
        by_level = np.append(np.log2(self.matches / self.others), 0).astype(np.float32)
        by_level[SAME] = np.inf
        as_close = np.append(np.log2(np.cumsum(self.matches)), 0).astype(np.float32)
        at_most = as_close[levels] + np.minimum(self.rarity[ours], self.rarity[theirs])
        bits: Floats = np.minimum(by_level[levels], at_most)
        return bits


class Weights(msgspec.Struct, frozen=True):
    fields: list[FieldWeights]
    overlaps: list[tuple[int, int, float]] = []
    """Two fields, and the bits that agreeing in both says twice."""
    untried: list[int] = []
    """Context fields, while no match has been seen to show which of them stay the same for one thing."""

    def bits(self, pairs: Comparisons) -> Floats:
        """A row for each field, a column for each pair."""
        rows = zip(self.fields, pairs.levels, pairs.ours, pairs.theirs, strict=True)
        bits = np.array([weights.bits(*compared) for weights, *compared in rows])
        if self.untried:
            context = bits[self.untried]
            against = np.maximum(-np.minimum(context, 0).sum(axis=0), UNTRIED_BITS)
            bits[self.untried] = np.where(context < 0, context * (UNTRIED_BITS / against), context)
        repeated = np.zeros_like(bits)
        for one, other, overlap in self.overlaps:
            lesser = np.minimum(bits[one], bits[other])
            twice = np.minimum(lesser, overlap) * (lesser >= AGREEING_BITS)
            weaker = bits[other] <= bits[one]
            np.maximum(repeated[other], twice * weaker, out=repeated[other])
            np.maximum(repeated[one], twice * ~weaker, out=repeated[one])
        net: Floats = bits - repeated
        return net


def learn(
    fields: Sequence[Field],
    pairs: Comparisons,
    stands_for: Floats,
    groups: Ints,
    trust: float,
    things: Ints | None = None,
) -> Weights:
    """The weights that `groups` implies. With every record alone, m is what the scales expect.

    `stands_for` scales the pairs up to all pairs of records. `trust` is the share of each overlap to apply: while
    groups are still in pieces, the pieces look like unrelated records that agree in everything. A value's holders are
    counted in `things`, if those are better known than the groups.
    """
    sizes = np.bincount(groups)[groups]
    ours, theirs = sizes[pairs.left], sizes[pairs.right]
    matched = groups[pairs.left] == groups[pairs.right]
    # Groups count by their records and not by their pairs, or one large group would set every weight.
    as_match = matched * 2 / ours
    as_other = ~matched * stands_for / (ours * theirs)
    learned = [
        FieldWeights(
            _shares(levels, as_match, [level.matches for level in field.scale.levels], EXPECTED_MATCHES),
            _shares(levels, as_other, [level.others for level in field.scale.levels], EXPECTED_OTHERS),
            _rarity(field, fields, groups if things is None else things),
        )
        for field, levels in zip(fields, pairs.levels, strict=True)
    ]
    if not trust:
        return Weights(learned, untried=[row for row, field in enumerate(fields) if not field.identifies])
    # Only a pair that differs somewhere can show what unrelated records have in common.
    unrelated = ~matched & differences(fields, pairs.levels).any(axis=0)
    others = pairs[unrelated]
    overlaps = _overlaps(Weights(learned).bits(others) >= AGREEING_BITS, others.levels != MISSING, as_other[unrelated])
    return Weights(learned, [(one, other, bits * trust) for one, other, bits in overlaps])


def _shares(levels: Ints, counts: Floats, expected: list[float], confidence: int) -> Floats:
    seen = np.bincount(levels - MISSING, counts, minlength=len(expected) + 1)[1:] + confidence * np.array(expected)
    shares: Floats = seen / seen.sum()
    return shares


def _rarity(field: Field, fields: Sequence[Field], groups: Ints) -> Floats:
    """Counted in things, not records: a name is no commoner for one person's having been entered ten times."""
    codes = np.concatenate([other.codes for other in fields if other.vocabulary is field.vocabulary])
    held = codes != MISSING
    holdings = distinct(pack(codes[held], np.broadcast_to(groups, codes.shape)[held]))
    holders = np.bincount(holdings >> 32, minlength=len(field.vocabulary))
    things = np.count_nonzero(np.bincount(groups[held.any(axis=0)]))
    unseen = np.full(len(holders), UNSEEN_KEY if field.scale.key else UNSEEN)
    if field.scale is scales.TITLE:
        unseen = np.clip(UNSEEN * np.exp2((SHORT_TITLE - field.vocabulary.lengths) / HALVING), UNSEEN_KEY, UNSEEN)
    # Two holders may be the pair in question, not yet joined, or that pair and one other: hence one and a half.
    others = np.maximum(holders - 1.5, unseen)
    rarity: Floats = np.log2(max(things, LEAST_THINGS) / others).astype(np.float32)
    return rarity


def _overlaps(agreeing: Flags, present: Flags, counts: Floats) -> list[tuple[int, int, float]]:
    """How much more often than by chance unrelated records agree in two fields at once, as in town and postcode."""

    def total(rows: Flags, columns: Flags) -> Floats:
        totals: Floats = np.einsum("ip,jp->ij", rows * counts, columns.astype(float))
        return totals

    agree_where_present = total(agreeing, present)
    by_chance = agree_where_present * agree_where_present.T / np.maximum(total(present, present), 1)
    bits = np.log2((total(agreeing, agreeing) + EXPECTED_TOGETHER) / (by_chance + EXPECTED_TOGETHER))
    return [(*both, float(bits[both])) for both in combinations(range(len(bits)), 2) if bits[both] > LEAST_OVERLAP]
