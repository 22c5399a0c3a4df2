"""From fields to groups: find candidates, then group and learn in turn, each from the other."""

from collections.abc import Sequence

import msgspec
import numpy as np

from cat.link.records.engine import blocking, conflicts, grouping, scales, sources, titles
from cat.link.records.engine.arrays import Flags, Floats, Ints, batches, components, distinct, pack, unpack
from cat.link.records.engine.comparing import Comparisons, compare
from cat.link.records.engine.fields import MISSING, Field
from cat.link.records.engine.levels import SAME
from cat.link.records.engine.sources import Rows
from cat.link.records.engine.weights import Weights, learn

RANDOM_PAIRS = 40_000
DISTANT_PAIRS = 150_000  # Of the candidates that are plainly no match, about so many are kept to learn from.
PAIRS_AT_ONCE = 500_000
# These three are bits beyond the evidence that singles out one record among all.
KEPT = -12
JOINABLE = -9
CLOSE = 4
# The first round is generous, since later ones learn to part what it joins more readily than to join what it parts.
FIRST_BITS = -3
LEARNING_BITS = 0.5
TRUST_BY_ROUND = (0.5, 1, 1, 1, 1)


class Given(msgspec.Struct, frozen=True):
    """What is known beforehand."""

    groups: Ints
    """For each record, the lowest record that a person has joined it to, or itself."""
    apart: Ints
    """Packed pairs that must not end in one group."""
    tables: Ints
    """For each record, the number of its table."""
    rows: Rows


class Matching(msgspec.Struct, frozen=True):
    grouping: grouping.Grouping
    pairs: Comparisons
    """Those that the grouping's links are numbered by."""
    bits: Floats
    related: Flags
    doubts: Ints
    candidates: int


def match(fields: Sequence[Field], given: Given, gate_bits: float) -> Matching:
    size = len(given.groups)
    one_in_all = float(np.log2(size))
    candidates = blocking.candidates(fields, size)
    pairs, stands_for = _evidence(fields, candidates, size)

    by_name = titles.first_groups(fields, pairs)
    groups = np.arange(size) if by_name is None else by_name
    # Or one person entered hundreds of times would make their own name and town seem common.
    names = blocking.shared_names(fields)
    agreeing = (pairs.levels == SAME).sum(axis=0) > len(fields) / 2
    copies = pairs[(names[pairs.left] == names[pairs.right]) & (names[pairs.left] != MISSING) & agreeing]
    things = groups if fields[0].wholes else components(copies.left, copies.right, size)
    weights = learn(fields, pairs, stands_for, groups, trust=0, things=things)
    expected = weights.bits(pairs)
    first_bits = expected.sum(axis=0)
    alike = first_bits > one_in_all + CLOSE
    if fields[0].wholes:
        origins, standing = titles.standing(fields[0].wholes, pairs, given.tables, given.rows)
    else:
        plain = pairs[alike]
        origins, standing = sources.find(given.tables, None, plain.left, plain.right), np.full(len(pairs), -np.inf)
    marks = conflicts.find(fields, pairs, expected, alike, standing > one_in_all, size)
    alone = None if by_name is None or origins.of_record.any() else titles.least_bits(pairs.levels[0], weights, size)
    if alone is not None:
        # A word in common is then all that could make two records stand out.
        standing = np.where(np.isfinite(alone), np.maximum(standing, alone), alone)
    counts = _pairs_meant(fields, pairs)

    def regroup(weights: Weights, prior: grouping.Prior, least_bits: float) -> Matching:
        bits = weights.bits(pairs)
        bits[0] = np.maximum(bits[0], standing - np.maximum(bits[1:], 0).sum(axis=0))
        total = bits.sum(axis=0)
        # A pair that once looked joinable stays in, so that its disagreement still counts between groups.
        kept = np.flatnonzero(np.maximum(total, first_bits) > one_in_all + JOINABLE)
        kept = kept[np.argsort(-total[kept], kind="stable")]
        close, bits = pairs[kept], _without_kinship(bits[:, kept], marks.related[:, kept])
        edges = _edges(close, bits, counts[kept], ~marks.doubtful[kept], marks.conflicting[kept], given.apart)
        found = grouping.join(edges, given.groups, prior, origins, least_bits)
        return Matching(found, close, bits, marks.related[:, kept], marks.doubts[kept], len(candidates))

    matching = regroup(weights, grouping.even_prior(size), FIRST_BITS)
    for number, trust in enumerate(TRUST_BY_ROUND, 1):
        groups = matching.grouping.groups
        least_bits = gate_bits if number == len(TRUST_BY_ROUND) else LEARNING_BITS
        prior = grouping.size_prior(groups) if alone is None else grouping.even_prior(size)
        matching = regroup(learn(fields, pairs, stands_for, groups, trust), prior, least_bits)
    return matching


def _evidence(fields: Sequence[Field], candidates: Ints, size: int) -> tuple[Comparisons, Floats]:
    """Compared pairs, and how many of all pairs each stands for.

    Every candidate that might be a match is there, with a sample of the other candidates and one of all the rest.
    """
    one, other = np.random.default_rng(0).integers(size, size=(2, RANDOM_PAIRS))
    drawn = distinct(pack(np.minimum(one, other), np.maximum(one, other))[one != other])
    random = compare(fields, *unpack(drawn))
    every_pair = size * (size - 1) / 2
    rough = learn(fields, random, np.full(len(drawn), every_pair / len(drawn)), np.arange(size), trust=0)

    parts = [random[~np.isin(drawn, candidates, assume_unique=True)]]
    stands_for = [np.full(len(parts[0]), (every_pair - len(candidates)) / max(len(parts[0]), 1))]
    stride = len(candidates) // DISTANT_PAIRS + 1
    for batch in batches(len(candidates), PAIRS_AT_ONCE):
        pairs = compare(fields, *unpack(candidates[batch]))
        near = rough.bits(pairs).sum(axis=0) > np.log2(size) + KEPT
        kept = near | (np.arange(len(pairs)) % stride == 0)
        parts.append(pairs[kept])
        stands_for.append(np.where(near[kept], 1.0, stride))
    columns = zip(*map(msgspec.structs.astuple, parts), strict=True)
    return Comparisons(*(np.concatenate(column, axis=-1) for column in columns)), np.concatenate(stands_for)


def _pairs_meant(fields: Sequence[Field], pairs: Comparisons) -> Floats:
    """How many pairs each stands for. Of all those between the holders of two like names, only a few are compared."""
    names = blocking.shared_names(fields) - MISSING
    holders, ours, theirs = np.bincount(names), names[pairs.left], names[pairs.right]
    alike = pairs.levels[0] < scales.UNLIKE if fields[0].wholes else ours == theirs
    chosen = alike & (ours > 0) & (theirs > 0)
    ours, theirs = ours[chosen], theirs[chosen]
    both = pack(np.minimum(ours, theirs), np.maximum(ours, theirs))
    _, places, compared = np.unique(both, return_inverse=True, return_counts=True)
    possible = holders[ours] * np.where(ours == theirs, (holders[ours] - 1) / 2, holders[theirs])
    counts = np.ones(len(pairs), dtype=np.float32)
    counts[chosen] = np.maximum(possible / compared[places], 1)
    return counts


def _without_kinship(bits: Floats, related: Flags) -> Floats:
    """Between relatives, the name that differs takes back all that the other fields gave."""
    given = np.maximum(bits, 0).sum(axis=0) / np.maximum(related.sum(axis=0), 1)
    kept: Floats = (bits - related * given).astype(np.float32)
    return kept


def _edges(
    pairs: Comparisons, bits: Floats, counts: Floats, grounds: Flags, conflicting: Flags, apart: Ints
) -> grouping.Edges:
    """An edge for each pair, then an empty one for each pair kept apart."""
    left, right = (np.concatenate(sides) for sides in zip((pairs.left, pairs.right), unpack(apart), strict=True))
    sums = (column * counts for column in (bits, pairs.levels != MISSING, 1, grounds))
    bits, compared, counted, allowed = (
        np.pad(column, [(0, 0)] * (column.ndim - 1) + [(0, len(apart))]) for column in sums
    )
    against = np.append(conflicting * counts, np.full(len(apart), np.inf, dtype=np.float32))
    return grouping.Edges(left, right, np.arange(len(left)), bits, compared, counted, allowed, against)
