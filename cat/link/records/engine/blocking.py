"""Which pairs of records are worth comparing.

A record's terms are its values and their parts. Records are candidates if they share a rare term or, of their
commoner terms, two at once. What counts as rare follows from a budget, so the work grows as the records do.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations

import numpy as np

from cat.link.records.engine import scales
from cat.link.records.engine.arrays import Ints, distinct, pack, run_lengths, run_starts, spread, unpack
from cat.link.records.engine.fields import MISSING, Field, Vocabulary

STOP_KEY = 200
"""A key that more records hold finds nothing."""
PAIRS_PER_RECORD = 5  # For each of the two kinds of key.
LEAST_PAIRS = 120_000  # Costs a fraction of a second, so small files are searched more widely.
RARE_TERMS = 12  # Of one record.
COMMON_TERMS = 6  # Of one record, which makes 15 keys.
STEPS = (1, 2, 5, 17, 67)  # Places apart. Few and far between, so that the pairs stay few.
MANY_HOLDERS = 50  # Of a person's whole name. Fewer are found by its parts.
DIFFERENT_NAMES = 0.7  # For each record. With more, repeats hide little.

Blocks = tuple[Ints, Ints]
"""Records, block after block, and the size of each block."""


def candidates(fields: Sequence[Field], size: int) -> Ints:
    """Packed pairs of records, each once, in order, the lower record first."""
    budget = max(LEAST_PAIRS, PAIRS_PER_RECORD * size)
    records, terms = _terms(fields)
    holders: Ints = np.bincount(terms)[terms]
    order = np.lexsort((terms, pack(records, holders)))
    records, terms, holders = (column[order[holders[order] > 1]] for column in (records, terms, holders))

    chosen = _ranks(records) < RARE_TERMS
    single = _blocks(terms[chosen], records[chosen])
    rare = _largest_block(single, budget)
    common = holders > rare
    double = _blocks(*_double_keys(records[common], terms[common], size))
    found = chain(_pairs(single, rare), _pairs(double, _largest_block(double, budget)))
    return distinct(np.concatenate([*found, *_next_in_order(fields), *_between_names(fields[0])]))


def _terms(fields: Sequence[Field]) -> tuple[Ints, Ints]:
    """Every (record, term). Fields with one vocabulary share terms, so a name is found in either order."""
    held, first_term = [], 0
    for vocabulary in dict.fromkeys(field.vocabulary for field in fields):
        sharing = [field for field in fields if field.vocabulary is vocabulary]
        terms, counts = _terms_of_values(vocabulary, sharing[0])
        starts = np.cumsum(counts) - counts
        for codes in chain.from_iterable(field.codes for field in sharing):
            records = np.flatnonzero(codes != MISSING)
            values = codes[records]
            held.append(
                pack(np.repeat(records, counts[values]), first_term + terms[spread(starts[values], counts[values])])
            )
        first_term += int(terms.max()) + 1
    packed = distinct(np.concatenate(held))
    return packed >> 32, packed & 0xFFFFFFFF


def _terms_of_values(vocabulary: Vocabulary, field: Field) -> tuple[Ints, Ints]:
    if field.scale.terms is None:
        return np.arange(len(vocabulary)), np.ones(len(vocabulary), dtype=np.int64)
    numbers: dict[str, int] = {}
    terms, counts = [], []
    for value in vocabulary.values:
        parts = (value, *field.scale.terms(value))
        terms += [numbers.setdefault(part, len(numbers)) for part in parts]
        counts.append(len(parts))
    return np.array(terms), np.array(counts)


def _ranks(ordered: Ints) -> Ints:
    return np.arange(len(ordered)) - np.repeat(run_starts(ordered), run_lengths(ordered))


def _double_keys(records: Ints, terms: Ints, size: int) -> tuple[Ints, Ints]:
    """Every two of each record's rarest terms, and the record."""
    ranks = _ranks(records)
    kept = ranks < COMMON_TERMS
    table = np.full((COMMON_TERMS, size), MISSING)
    table[ranks[kept], records[kept]] = terms[kept]
    keys, holders = [], []
    for rarer, commoner in combinations(table, 2):
        holders.append(np.flatnonzero(commoner != MISSING).astype(np.int32))
        keys.append(pack(rarer[holders[-1]], commoner[holders[-1]]))
    return np.concatenate(keys), np.concatenate(holders)


def _blocks(keys: Ints, records: Ints) -> Blocks:
    order = np.argsort(keys)
    return records[order], run_lengths(keys[order])


def _largest_block(blocks: Blocks, budget: int) -> int:
    """The size up to which all blocks together give no more pairs than the budget. Small blocks are always taken."""
    counts = np.bincount(blocks[1], minlength=STOP_KEY + 1)[: STOP_KEY + 1]
    sizes = np.arange(STOP_KEY + 1)
    return max(3, int(np.searchsorted(np.cumsum(counts * sizes * (sizes - 1) // 2), budget, side="right")) - 1)


def _pairs(blocks: Blocks, largest: int) -> Iterator[Ints]:
    records, sizes = blocks
    starts = np.cumsum(sizes) - sizes
    for size in range(2, largest + 1):
        if (chosen := starts[sizes == size]).size:
            members = np.sort(records[chosen[:, None] + np.arange(size)])
            lower, higher = np.triu_indices(size, 1)
            yield pack(members[:, lower].ravel(), members[:, higher].ravel())


def shared_names(fields: Sequence[Field]) -> Ints:
    """A number for each record's name, where its holders may be too many to compare each with each; else MISSING."""
    if fields[0].wholes:
        return np.array(fields[0].codes[0])
    parts = [field.codes[0] for field in fields if field.scale is scales.NAME]
    if len(parts) < 2:
        return np.full(fields[0].codes.shape[1], MISSING)
    _, names, holders = np.unique(pack(parts[0] + 1, parts[1] + 1), return_inverse=True, return_counts=True)
    return np.where((holders[names] >= MANY_HOLDERS) & (np.minimum(*parts) != MISSING), names, MISSING)


def _next_in_order(fields: Sequence[Field]) -> Iterator[Ints]:
    """Each record and the next alphabetically, which chains copies too many for any block.

    Records of one name are also paired further apart, so that one odd record does not break the chain.
    """
    order = np.lexsort([field.codes[0] for field in reversed(fields)])
    names = shared_names(fields)[order]
    for step in STEPS:
        chosen = (step == 1) | ((names[:-step] == names[step:]) & (names[step:] != MISSING))
        one, other = order[:-step][chosen], order[step:][chosen]
        yield pack(np.minimum(one, other), np.maximum(one, other))


def _between_names(name: Field) -> Iterator[Ints]:
    """Where many records repeat a name, its words seem common. So each name is also searched for just once."""
    codes, firsts = np.unique(name.codes[0], return_index=True)
    if name.wholes and 1 < len(codes) < DIFFERENT_NAMES * name.codes.shape[1]:
        once = Field(name.label, name.scale, name.vocabulary, codes[None], True)
        one, other = (firsts[side] for side in unpack(candidates([once], len(codes))))
        yield pack(np.minimum(one, other), np.maximum(one, other))
