"""How alike two phrases are, by the letter triples they share, with rare triples counting most (TF-IDF).

Triples forgive typos, word order and abbreviation alike. Phrases must hold only a-z, 0-9 and spaces.
"""

import numpy as np

from cat.link.records.engine.arrays import Floats, Ints, Texts, batches, distinct, pack, spread, unpack

ALPHABET = b" abcdefghijklmnopqrstuvwxyz0123456789"
TRIPLES = len(ALPHABET) ** 3
SYMBOLS = bytes.maketrans(ALPHABET, bytes(range(len(ALPHABET))))
PHRASES_AT_ONCE = 50_000
PAIRS_AT_ONCE = 512  # Each takes a row of TRIPLES bytes.


class Trigrams:
    def __init__(self, phrases: Texts) -> None:
        parts = [_triples(phrases[batch]) for batch in batches(len(phrases), PHRASES_AT_ONCE)]
        self._lengths = np.concatenate([lengths for lengths, _ in parts])
        self._triples = np.concatenate([triples for _, triples in parts])
        self._starts = np.cumsum(self._lengths) - self._lengths
        holders = np.bincount(self._triples, minlength=TRIPLES)
        self._weights = (np.log1p(len(phrases) / np.maximum(holders, 1)) ** 2).astype(np.float32)
        self._totals = np.add.reduceat(self._weights[self._triples], self._starts)

    def overlap(self, left: Ints, right: Ints) -> tuple[Floats, Floats]:
        """For each pair of phrases: how much of the left is in the right, and how much of the right in the left."""
        shared = np.empty(len(left), dtype=np.float32)
        held = np.zeros(PAIRS_AT_ONCE * TRIPLES, dtype=bool)
        for batch in batches(len(left), PAIRS_AT_ONCE):
            phrases, rows = np.unique(left[batch], return_inverse=True)
            marks, _ = self._cells(phrases, np.arange(len(phrases)))
            probes, triples = self._cells(right[batch], rows)
            held[marks] = True
            lengths = self._lengths[right[batch]]
            shared[batch] = np.add.reduceat(held[probes] * self._weights[triples], np.cumsum(lengths) - lengths)
            held[marks] = False
        return shared / self._totals[left], shared / self._totals[right]

    def cosine(self, left: Ints, right: Ints) -> Floats:
        cosines: Floats = np.sqrt(np.multiply(*self.overlap(left, right)))
        return cosines

    def _cells(self, phrases: Ints, rows: Ints) -> tuple[Ints, Ints]:
        lengths = self._lengths[phrases]
        triples = self._triples[spread(self._starts[phrases], lengths)]
        return np.repeat(rows * TRIPLES, lengths) + triples, triples


def _triples(phrases: Texts) -> tuple[Ints, Ints]:
    """How many different triples each phrase has, and all of them in turn. No triple spans two words."""
    text = np.frombuffer(f" {' '.join(phrases)} ".encode().translate(SYMBOLS), dtype=np.uint8).astype(np.int32)
    owners = np.repeat(np.arange(len(phrases)), [len(phrase) + 1 for phrase in phrases])[:-1]
    triples = (text[:-2] * len(ALPHABET) + text[1:-1]) * len(ALPHABET) + text[2:]
    in_word = text[1:-1] != 0
    holders, held = unpack(distinct(pack(owners[in_word], triples[in_word])))
    return np.bincount(holders, minlength=len(phrases)), held
