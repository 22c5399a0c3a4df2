"""The site's search index, in shards that the browser loads as it needs them; static/search.js reads it.

Shards are scripts, because a page opened from disk may load a script but may not fetch.
"""

import hashlib
import json
import re
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from operator import itemgetter, sub

import msgspec
from msgspec import Struct

from cat.browse.english import FUNCTION_WORDS
from cat.browse.folding import BARRIER, UNSPACED, fold
from cat.browse.pieces import pieces
from cat.browse.texts import require_text
from cat.browse.viewer.publishing import Draft

PASSAGE_CHARACTERS = 4000
"""A full page. Words further apart than this have little to do with each other."""
PASSAGES_PER_SHARD = 24
TERM_SHARD_BYTES = 48_000
POSTINGS_IN_MEMORY = 1_000_000
LONGEST_TERM = 48

WEIGHTS = 16
"""A posting is its passage's number times this, plus the term's weight there."""
HEADING_COUNTS_AS = 3
# BM25's usual constants, and a fixed mean length so that weights are known in one pass.
_K1, _B, _MEAN_WORDS = 1.2, 0.75, 200

_NEIGHBOURS = re.compile(rf"([{UNSPACED}])(?=  ([{UNSPACED}]))")
# Everything but the ideographs and Hangul, which fold to themselves; last, the mathematical alphabets.
_FOLDED_RANGES = (range(0x3400), range(0xA640, 0xAC00), range(0xF900, 0x10000), range(0x1D400, 0x1D800))


class Passage(Struct, gc=False):
    """Something to find, no larger than a page."""

    href: str
    """From the entry's folder."""
    heading: str
    place: str
    text: str
    kind: str = ""
    """What the text is, unless it is the source's own."""
    opens: bool = False
    """Whether the heading is searched too: it stands here, and not on an earlier page."""

    def __post_init__(self) -> None:
        require_text(self.heading, self.text)


class Index:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._digest = draft, hashlib.sha256()
        self._entries: list[tuple[int, str, str]] = []
        self._count = self._held = 0
        self._texts: list[tuple[str, ...]] = []
        self._postings: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
        # With no name, SQLite spills to a temporary file of its own.
        self._runs = sqlite3.connect("")
        self._runs.execute("CREATE TABLE runs (term BLOB, postings BLOB)")

    def close(self) -> None:
        self._runs.close()

    def add(self, slug: str, title: str, passages: Iterable[Passage]) -> None:
        self._entries.append((self._count, slug, title))
        for passage in passages:
            spans = list(pieces(passage.text, PASSAGE_CHARACTERS)) or [(0, 0)]
            for position, (start, end) in enumerate(spans):
                self._add(passage, passage.text[start:end], passage.heading if passage.opens and not position else "")
        if self._held > POSTINGS_IN_MEMORY:
            self._spill()

    def _add(self, passage: Passage, text: str, heading: str) -> None:
        if not (terms := _terms(text) + _terms(heading) * HEADING_COUNTS_AS):
            return
        counts, base = Counter(terms), self._count * WEIGHTS
        damping = _K1 * (1 - _B + _B * max(len(terms), _MEAN_WORDS / 4) / _MEAN_WORDS)
        posting = {n: base + max(1, round((WEIGHTS - 1) * n / (n + damping))) for n in set(counts.values())}
        for term, count in counts.items():
            self._postings[term].append(posting[count])
        self._held += len(counts)
        self._texts.append((passage.href, passage.heading, passage.place, passage.kind, text))
        self._count += 1
        if len(self._texts) == PASSAGES_PER_SHARD:
            self._write_texts()

    def _write_texts(self) -> None:
        self._write(f"text-{(self._count - 1) // PASSAGES_PER_SHARD}", self._texts)
        self._texts = []

    def _spill(self) -> None:
        """Terms are kept as UTF-16, to sort as JavaScript compares."""
        kept = (item for item in self._postings.items() if item[0] != BARRIER and len(item[0]) <= LONGEST_TERM)
        self._runs.executemany("INSERT INTO runs VALUES (?, ?)", ((t.encode("utf-16-be"), p) for t, p in kept))
        self._postings.clear()
        self._held = 0

    def _merged(self) -> Iterator[tuple[str, bytes]]:
        """Each term in order, with the JSON of the gaps between its postings."""
        for term, runs in groupby(self._runs.execute("SELECT * FROM runs ORDER BY term, rowid"), itemgetter(0)):
            postings = array("I", b"".join(map(itemgetter(1), runs)))
            yield term.decode("utf-16-be"), msgspec.json.encode(list(map(sub, postings, chain([0], postings))))

    def finish(self) -> str:
        """Write what is left, and return a version that changes whenever any shard does."""
        if self._texts:
            self._write_texts()
        self._spill()
        first_terms = []
        for number, shard in enumerate(_shards(self._merged())):
            first_terms.append(shard[0][0])
            self._write(f"terms-{number}", [(term, msgspec.Raw(gaps)) for term, gaps in shard])
        layout = {"passages": self._count, "perShard": PASSAGES_PER_SHARD, "weights": WEIGHTS}
        language = {"folds": _folds(), "unspaced": UNSPACED, "barrier": BARRIER, "fillers": sorted(FUNCTION_WORDS)}
        self._write("index", layout | language | {"entries": self._entries, "firstTerms": first_terms})
        return self._digest.hexdigest()[:12]

    def _write(self, name: str, value: object) -> None:
        script = b"shardLoaded(%b,%b);\n" % (json.dumps(name).encode(), msgspec.json.encode(value))
        self._digest.update(script)
        self._draft.add({f"assets/search/{name}.js": script})


def _terms(text: str) -> list[str]:
    """The words, and in scripts without spaces each pair of neighbouring characters."""
    folded = fold(text)
    return folded.split() + ([] if folded.isascii() else list(map("".join, _NEIGHBOURS.findall(folded))))


def _shards(terms: Iterator[tuple[str, bytes]]) -> Iterator[list[tuple[str, bytes]]]:
    shard, size = [], 0
    for term, gaps in terms:
        shard.append((term, gaps))
        if (size := size + len(term) + len(gaps)) >= TERM_SHARD_BYTES:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _folds() -> dict[str, str]:
    """Each character that folds to something other than itself or a space, so that the browser folds as we do."""
    folds = {character: fold(character) for character in map(chr, chain(*_FOLDED_RANGES))}
    return {character: to for character, to in folds.items() if to not in (character, " ", f" {character} ")}
