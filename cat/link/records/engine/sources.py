"""Where records come from. A source that lists each thing once has no two records of one thing.

Each table is a source. A single table may be two lists run together, which shows in this: records that are each
other's closest tend to be written in opposite styles.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

import msgspec
import numpy as np

from cat.link.records.engine.arrays import Flags, Floats, Ints

Rows = Callable[[int], Sequence[str]]
"""A record's values as they were written."""

TRAITS = 150  # The commonest. Rarer ones tell of what a record says, and not of how it is written.
LEAST_PAIRS = 60  # Fewer cannot show a style.
MOST_PAIRS = 2000  # More show it no better.
SHRINKAGE = 0.1  # Added to each trait's variance, so that a rare one cannot decide.
LEAST_ACROSS = 0.64  # Of pairs that were not learned from. Chance gives a half, and look-alikes in one list less.
STANDARD_ERRORS = 3
PRESUMED_PAIRS = 3  # Of each kind, within and across, so that a few records decide little.
STRAY_REPEATS = 0.02  # Pairs within a table for each pair across. So few are look-alikes.
MOST_AGAINST = -2.5  # Bits. A style is told wrongly about once in six.
RUNS = ((re.compile(r"\d+"), "9"), (re.compile("[a-z]+"), "a"), (re.compile("[A-Z]+"), "A"))


class Sources(msgspec.Struct, frozen=True):
    of_record: Ints
    repeats: Floats
    """By source: the bits, at most 0, against its having two records of one thing."""
    once: Flags
    """By source: whether it is a table that holds each thing once, so that only a person may join two of its own."""


def find(tables: Ints, rows: Rows | None, left: Ints, right: Ints) -> Sources:
    """From pairs that are plainly one thing: how seldom they lie within each source, against how often across."""
    of_record = tables if tables.any() or not rows else _by_style(rows, len(tables), left, right)
    ours, theirs, count = of_record[left], of_record[right], int(of_record.max()) + 1
    within = np.bincount(ours[ours == theirs], minlength=count)
    across = np.bincount(np.concatenate([ours[ours != theirs], theirs[ours != theirs]]), minlength=count)
    bits = np.log2((2 * within + PRESUMED_PAIRS) / (across + PRESUMED_PAIRS))
    once = tables.any() & (across >= PRESUMED_PAIRS) & (within <= STRAY_REPEATS * across)
    return Sources(of_record, np.clip(bits, MOST_AGAINST, 0), once)


def _by_style(rows: Rows, size: int, left: Ints, right: Ints) -> Ints:
    """0 or 1 for each record, if these close pairs mostly join two styles of writing. Otherwise all are 0."""
    one = np.zeros(size, dtype=int)
    if len(left) < LEAST_PAIRS:
        return one
    step = len(left) // MOST_PAIRS + 1
    written = [[_traits(rows(record)) for record in side[::step].tolist()] for side in (left, right)]
    counts = Counter(chain.from_iterable(chain(*written)))
    places = {trait: place for place, trait in enumerate(sorted(counts, key=lambda it: (-counts[it], it))[:TRAITS])}
    ours, theirs = (_table(side, places) for side in written)
    # Each half of the pairs tests what the other half taught.
    halves, across = (slice(0, None, 2), slice(1, None, 2)), 0.0
    for taught, tested in (halves, halves[::-1]):
        side_of = _divider(ours[taught], theirs[taught])
        across += (side_of(ours[tested]) != side_of(theirs[tested])).mean() / 2
    if across < max(LEAST_ACROSS, 0.5 + STANDARD_ERRORS * 0.5 / np.sqrt(len(ours))):
        return one
    return _divider(ours, theirs)(_table([_traits(rows(record)) for record in range(size)], places))


def _traits(row: Sequence[str]) -> set[tuple[int, str]]:
    """Of each value: whether it is there, its length, its marks, how it begins and ends, and its words."""
    traits: set[tuple[int, str]] = set()
    for column, text in enumerate(row):
        shape = text
        for run, mark in RUNS:
            shape = run.sub(mark, shape)
        form = f" {bool(text)}", f" {(len(text) ** 3).bit_length() // 2}", f" <{shape[:3]}", f" >{shape[-3:]}"
        traits.update((column, trait) for trait in (*form, *shape, *text.lower().split()[:30]))
    return traits


def _table(records: list[set[tuple[int, str]]], places: dict[tuple[int, str], int]) -> Floats:
    table = np.zeros((len(records), len(places)), dtype=np.float32)
    for row, traits in zip(table, records, strict=True):
        row[[places[trait] for trait in traits if trait in places]] = 1
    return table


def _divider(ours: Floats, theirs: Floats) -> Callable[[Floats], Ints]:
    """The mix of traits in which the two ends of a pair differ most, and the pairs themselves least."""
    differences, sums = ours - theirs, ours + theirs - (ours + theirs).mean(axis=0)
    apart, together = (part.T.astype(float) @ part / len(part) for part in (differences, sums))
    whiten = np.linalg.inv(np.linalg.cholesky(apart + together + SHRINKAGE * np.eye(len(apart))))
    mix = whiten.T @ np.linalg.eigh(whiten @ (apart - together) @ whiten.T)[1][:, -1]
    middle = np.median((ours + theirs) @ mix) / 2
    return lambda table: (table @ mix > middle).astype(int)
