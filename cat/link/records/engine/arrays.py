"""The array idioms that the engine shares."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Texts = NDArray[np.object_]


def spread(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start:start + length`, end to end."""
    offsets = np.cumsum(lengths) - lengths
    positions: Ints = np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
    return positions


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal values begins."""
    begins = np.ones(len(ordered), dtype=bool)
    begins[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(begins)


def run_lengths(ordered: Ints) -> Ints:
    return np.diff(run_starts(ordered), append=len(ordered))


def distinct(values: Ints) -> Ints:
    """As np.unique, whose hash table is several times slower than a sort on millions of integers."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def pack(high: Ints, low: Ints) -> Ints:
    """Two numbers below 2**31 as one that sorts by the first, then the second."""
    return (high.astype(np.int64) << 32) | low


def unpack(packed: Ints) -> tuple[Ints, Ints]:
    return (packed >> 32).astype(np.int32), (packed & 0xFFFFFFFF).astype(np.int32)


def components(left: Ints, right: Ints, size: int) -> Ints:
    """For each of `size` numbers, the lowest that these pairs connect it to."""
    lowest = np.arange(size, dtype=np.int32)
    while (lowest[left] != lowest[right]).any():
        np.minimum.at(lowest, np.maximum(lowest[left], lowest[right]), np.minimum(lowest[left], lowest[right]))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
    return lowest


def batches(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))
