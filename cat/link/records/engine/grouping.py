"""Join records into groups, best evidence first.

Groups are compared as wholes, so one stray pair does not chain two things together, and one record's missing value is
made up by another's.
"""

from collections.abc import Callable

import msgspec
import numpy as np

from cat.link.records.engine.arrays import Flags, Floats, Ints, components, pack, run_starts, unpack
from cat.link.records.engine.sources import Sources

Prior = Callable[[Ints, Ints], Floats]
"""From the sizes of two groups, the odds in bits that they are one thing, before their values are seen."""

PRESUMED = (30, 4)
"""Things of one record and of two that every file is taken to have besides, so that a few records decide little."""
LEAST_GROWTH = -8
"""Bits. Strong evidence can always make a group of a size not yet seen."""
LARGE_GROUP = 20
"""Records. One more changes little of what such a group is like."""
BOTH_GROUPS = -3
"""Bits. Two groups that each hold together by themselves are the likelier to be relatives."""
ORDINARY_CHANGE = 2
"""Bits. A disagreement that costs no more, such as a change of address, is no mistake and lasts in later records."""
DOUBTFUL_BITS = -1
"""One chance in three: enough to be asked about."""
UNSURE_BITS = 5.62
"""0.98, which is below the band that is accepted in bulk."""
STRAY_CONFLICTS = 0.1
"""Of the pairs between two groups. In large groups, so few come of typing mistakes."""
SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Edges(msgspec.Struct, frozen=True):
    """The evidence between pairs of groups, summed over the pairs of their records that were compared."""

    left: Ints
    right: Ints
    best: Ints
    """The first of those pairs, which are numbered from the most alike."""
    bits: Floats
    compared: Floats
    """These two have a row for each field."""
    pairs: Floats
    grounds: Floats
    """How many of the pairs may join their groups."""
    conflicts: Floats
    """How many cannot be one thing. Infinite if a person keeps two of the records apart."""

    def __getitem__(self, chosen: Ints | Flags) -> "Edges":
        return Edges(*(column[..., chosen] for column in msgspec.structs.astuple(self)))

    def regrouped(self, into: Ints) -> "Edges":
        left, right = into[self.left], into[self.right]
        apart = np.flatnonzero(left != right)
        keys = pack(np.minimum(left, right), np.maximum(left, right))
        order = apart[np.argsort(keys[apart], kind="stable")]
        starts, (_, _, best, *sums) = run_starts(keys[order]), msgspec.structs.astuple(self[order])
        if len(starts) < len(order):
            best, sums = np.minimum.reduceat(best, starts), [np.add.reduceat(column, starts, -1) for column in sums]
        return Edges(*unpack(keys[order[starts]]), best, *sums)


class Links(msgspec.Struct, frozen=True):
    pairs: Ints
    """For each link between two groups, the pair of their records that is most alike."""
    bits: Floats
    """The odds that the groups are one thing."""


class Grouping(msgspec.Struct, frozen=True):
    groups: Ints
    """For each record, the lowest record of its group."""
    made: Links
    refused: Links


def even_prior(records: int) -> Prior:
    """Before any group is known: one record among all, and a larger group is that much likelier to be met again."""
    return lambda one, other: np.log2(np.maximum(one, other) / records)


def size_prior(groups: Ints) -> Prior:
    """Learned from the groups so far: where nearly every thing has two records, a third needs more proof."""
    sizes, possible = np.bincount(groups), np.arange(1, len(groups) + 1)
    # A thin tail of larger groups is always thought possible, or none could ever be found.
    seen = np.bincount(sizes, minlength=len(groups) + 1)[1:] + (2 + np.count_nonzero(sizes) / 50) / possible**2
    seen[:2] += PRESUMED
    # Large sizes are too few to count singly, so each takes the mean of those within a fifth of it.
    at_least = np.append(np.cumsum(seen[::-1])[::-1], 0)
    low, high = possible - possible // 5 - 1, np.minimum(possible + possible // 5, len(groups))
    of_size = np.log2(np.append(1, (at_least[low] - at_least[high]) / (high - low)))
    usual_size = (sizes**2).sum() / len(groups)
    # Where most records are in large groups, any two may be the first to meet of one.
    large = np.median(sizes[groups])
    any_two = np.log2(large / len(groups)) if large >= LARGE_GROUP else -np.inf

    def prior(one: Ints, other: Ints) -> Floats:
        lesser, greater = np.minimum(one, other), np.maximum(one, other)
        growth = of_size[one + other] - of_size[greater] + np.log2(one + other)
        # Unbounded, a group that outgrew all others would draw in every record with few values.
        bits: Floats = np.clip(growth, LEAST_GROWTH, np.log2(2 * usual_size)) - of_size[lesser]
        odds: Floats = np.maximum(bits, any_two) + BOTH_GROUPS * (lesser > 1)
        return odds

    return prior


def join(edges: Edges, groups: Ints, prior: Prior, sources: Sources, least_bits: float) -> Grouping:
    """In rounds, join the groups that are each other's best, until no two reach `least_bits`."""
    made, settled = [], []
    edges = edges.regrouped(groups)
    while len(edges.left):
        bits = _odds(edges, groups, prior, sources)
        good = np.flatnonzero(bits >= least_bits)
        # Edges that no chain of good ones can change are set aside, so that late rounds cost little.
        live = np.zeros(len(groups), dtype=bool)
        live[edges.left[good]] = live[edges.right[good]] = True
        while (reached := live[edges.left] != live[edges.right]).any():
            live[edges.left[reached]] = live[edges.right[reached]] = True
        active = live[edges.left]
        settled.append(Links(edges.best[~active], bits[~active]))
        chosen = good[_joining(edges, good, bits[good], np.bincount(groups, minlength=len(groups)))]
        made.append(Links(edges.best[chosen], bits[chosen]))
        into = components(edges.left[chosen], edges.right[chosen], len(groups))
        groups, edges = into[groups], edges[active].regrouped(into)
    return Grouping(groups, _together(made), _together(settled))


def _odds(edges: Edges, groups: Ints, prior: Prior, sources: Sources) -> Floats:
    sizes = np.bincount(groups)
    ours, theirs = sizes[edges.left], sizes[edges.right]
    by_field = edges.bits / np.maximum(edges.compared, 1)
    # A mistake is one record's. For two groups to disagree throughout, it must have been made twice.
    twice = np.minimum(by_field + ORDINARY_CHANGE, 0) * (np.minimum(ours, theirs) > 1) * (edges.compared > 3)
    coverage = np.log2(np.clip(edges.grounds, 1, ours * theirs) / (ours * theirs))
    bits = (by_field + twice).sum(axis=0) + coverage + prior(ours, theirs)
    doubtful = (edges.conflicts > STRAY_CONFLICTS * edges.pairs) | (edges.grounds == 0)
    for source in np.flatnonzero(sources.repeats):
        held = np.bincount(groups[sources.of_record == source], minlength=len(groups)) > 0
        repeated = held[edges.left] & held[edges.right]
        bits += repeated * sources.repeats[source]
        doubtful |= repeated & sources.once[source]
    ceilings = np.isinf(edges.conflicts), doubtful, edges.conflicts > 0
    held_back: Floats = np.minimum(bits, np.select(ceilings, (-np.inf, DOUBTFUL_BITS, UNSURE_BITS), np.inf))
    return held_back


def _joining(edges: Edges, good: Ints, bits: Floats, sizes: Ints) -> Flags:
    """Groups that are each other's best. A large one also takes in every small one that is in no conflict and has no
    better, or a firm with a thousand spellings would need a thousand rounds."""
    left, right = edges.left[good], edges.right[good]
    for_left, for_right = best_for(left, right, bits, len(sizes))
    free = np.ones(len(sizes), dtype=bool)
    free[edges.left[edges.conflicts > 0]] = free[edges.right[edges.conflicts > 0]] = False
    drawn_left = free[left] & (sizes[left] < LARGE_GROUP) & (sizes[right] >= LARGE_GROUP)
    drawn_right = free[right] & (sizes[right] < LARGE_GROUP) & (sizes[left] >= LARGE_GROUP)
    joining: Flags = (for_left & (for_right | drawn_left)) | (for_right & drawn_right)
    return joining


def best_for(left: Ints, right: Ints, scores: Floats, size: int) -> tuple[Flags, Flags]:
    """For each pair, whether its left end has no better, and whether its right end has none."""
    # Ties fall in a scattered order; in record order, a chain of copies would shorten by one link a round.
    ranks = np.empty(len(left), dtype=int)
    ranks[np.lexsort((pack(left, right).astype(np.uint64) * SCATTER, -scores))] = np.arange(len(left))
    best = np.full(size, len(left))
    np.minimum.at(best, left, ranks)
    np.minimum.at(best, right, ranks)
    return best[left] == ranks, best[right] == ranks


def _together(parts: list[Links]) -> Links:
    parts.append(Links(np.empty(0, dtype=int), np.empty(0)))
    return Links(np.concatenate([part.pairs for part in parts]), np.concatenate([part.bits for part in parts]))
