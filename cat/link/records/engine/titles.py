"""What is particular to things that go by one name or title: firms, products, papers, songs."""

from collections.abc import Sequence

import numpy as np

from cat.link.records.engine import scales, sources
from cat.link.records.engine.arrays import Flags, Floats, Ints, components
from cat.link.records.engine.comparing import Comparisons
from cat.link.records.engine.fields import MISSING, Field, Wholes
from cat.link.records.engine.grouping import best_for
from cat.link.records.engine.weights import Weights

# How far two records must stand out to be as likely one thing as not, and the bits for a lead of 1 beyond that.
LEAD_ACROSS, LEAD_WITHIN, BITS_BY_LEAD = 0.15, 0.25, 14
TELLING_FIELDS = 4  # Bits that the other fields give a match on average. A country or a topic gives fewer.
BY_NAME_ALONE = (6, 4, 3, 3, 1, 0, -2)  # The odds in bits of each level of like titles, when nothing else is known.
RIVAL = 0.5  # How much of the next closest record's likeness is taken off.
SAME_SOURCE = 0.5  # What is left of the likeness of two records of one source, where there are several.


def first_groups(fields: Sequence[Field], pairs: Comparisons) -> Ints | None:
    """Records of nearly one name, unless a key, a date or an address could tell them apart, as a chain's shops.

    Learning starts from these, and so finds out how large groups are and which fields vary within one.
    """
    if not fields[0].wholes or any(field.scale.key or field.scale in (scales.DATE, scales.ADDRESS) for field in fields):
        return None
    same = (pairs.levels[0] != MISSING) & (pairs.levels[0] <= scales.NEARLY_SAME)
    return components(pairs.left[same], pairs.right[same], fields[0].codes.shape[1])


def least_bits(levels: Ints, weights: Weights, size: int) -> Floats | None:
    """What like names are worth at the least, if the other fields say too little for that to be learned."""
    told = sum((field.matches * np.log2(field.matches / field.others)).sum() for field in weights.fields[1:])
    if told >= TELLING_FIELDS:
        return None
    floors = np.full(len(scales.TITLE.levels) + 1, -np.inf, dtype=np.float32)
    floors[: scales.UNLIKE] = np.log2(size) + np.array(BY_NAME_ALONE)
    return floors[levels]


def standing(wholes: Wholes, pairs: Comparisons, tables: Ints, rows: sources.Rows) -> tuple[sources.Sources, Floats]:
    """The sources, and the bits that two records earn by being each other's closest, with no other near.

    Two shops' names for a product may share few words, and still far more than either shares with any other.
    """
    near = np.flatnonzero((pairs.levels[0] != MISSING) & (pairs.levels[0] < len(scales.TITLE.levels) - 1))
    left, right, levels, size = pairs.left[near], pairs.right[near], pairs.levels[0, near], len(tables)
    likeness = wholes.likeness(left, right)
    best, lead = _leads(left, right, likeness, levels != scales.TITLE.levels.index(scales.SIBLING), size)
    plain = best[lead >= np.median(lead)] if len(best) else best
    found = sources.find(tables, rows, left[plain], right[plain])

    within = found.of_record[left] == found.of_record[right]
    likeness *= np.where(within & found.of_record.any(), SAME_SOURCE, 1)
    # Two sources choose other words for one thing; one source does so for another thing.
    best, lead = _leads(left, right, likeness, ~within | (levels != scales.TITLE.levels.index(scales.ONE_WORD)), size)
    bits = np.full(len(pairs), -np.inf, dtype=np.float32)
    bits[near[best]] = np.log2(size) + BITS_BY_LEAD * (lead - np.where(within[best], LEAD_WITHIN, LEAD_ACROSS))
    return found, bits


def _leads(left: Ints, right: Ints, likeness: Floats, possible: Flags, size: int) -> tuple[Ints, Floats]:
    """Those of the `possible` pairs that are each other's closest, and how far they stand out."""
    best = np.flatnonzero(np.logical_and(*best_for(left, right, likeness, size)))
    others, rivals = likeness.copy(), np.zeros(size, dtype=likeness.dtype)
    others[best] = 0
    np.maximum.at(rivals, left, others)
    np.maximum.at(rivals, right, others)
    best = best[possible[best]]
    return best, likeness[best] - RIVAL * (rivals[left[best]] + rivals[right[best]]) / 2
