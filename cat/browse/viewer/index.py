"""The site's search index, in files that the browser loads as it needs them; static/search.js reads it.

It holds the passages and stems of `cat library:search`, with the position of every word. Entries fall into groups
by their names, each indexed by itself, so that one changed entry costs one group.
"""

import hashlib
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain
from operator import sub

import msgspec
from msgspec import Struct

from cat.browse.folding import fold
from cat.browse.search.passages import Passage
from cat.browse.search.words import stems
from cat.browse.viewer.entries import Built, Planned
from cat.browse.viewer.language import language
from cat.browse.viewer.passages import published, shown_passage
from cat.browse.viewer.publishing import Files, Output
from cat.browse.viewer.rendering import script
from cat.entry.entry import Entry
from cat.errors import CatError
from cat.files import sha256

MOST_GROUPS = 32
"""A query loads a few files from every group."""
GROUP_BYTES = 100_000
"""Of text. A smaller group would save less than a build takes to start."""
SEGMENT_WORDS = 1_000_000
"""A group is written out in segments of this many, which bounds the memory that it takes."""
PASSAGES_PER_FILE = 24
TERM_FILE_BYTES = 16_000


class Group(Struct):
    key: bytes
    segments: list[str] = []
    """Their folders, each with a version for the browser's cache."""
    files: Files = {}
    problems: list[str] = []


def write(entries: list[tuple[Planned, Built]], earlier: list[Group], output: Output) -> tuple[list[Group], str]:
    """Return the groups, and a version that changes whenever any of their files does."""
    size, groups = sum(planned.size for planned, _ in entries), []
    # Doubling, so that a growing library is seldom regrouped.
    count = min(MOST_GROUPS, 1 << max((size // GROUP_BYTES).bit_length() - 1, 0))
    members: list[list[Planned]] = [[] for _ in range(count)]
    for planned, built in entries:
        if not built.is_damaged:
            members[zlib.crc32(planned.name.encode(errors="replace")) % count].append(planned)
    known = {group.key: group for group in earlier if not group.problems}
    for number, own in enumerate(members):
        key = hashlib.sha256(b"%d %b" % (number, b"".join(planned.key for planned in own))).digest()
        is_current = key in known and output.holds(known[key].files)
        groups.append(known[key] if is_current else _indexed(Group(key), number, own, output))
        output.include(groups[-1].files)
    segments = [segment for group in groups for segment in group.segments]
    digest = output.store(script("shardLoaded", "index", {"segments": segments, "perFile": PASSAGES_PER_FILE}))
    name = "assets/search/language.js"
    output.include({"assets/search/index.js": digest, name: (words := output.store(language()))})
    return groups, sha256(f"{digest}{words}".encode())[:12]


def _indexed(group: Group, number: int, members: list[Planned], output: Output) -> Group:
    segment = _Segment(f"{number}-0", group, output)
    for planned in members:
        entry, withheld = Entry(planned.folder), bool(planned.withheld)
        try:
            for passage in published(entry, withheld):
                if segment.words > SEGMENT_WORDS:
                    segment.finish()
                    segment = _Segment(f"{number}-{len(group.segments)}", group, output)
                segment.add(planned, entry, passage)
        except CatError as error:
            group.problems.append(f"{planned.name} cannot be searched in full: {error}")
    segment.finish()
    return group


class _Segment:
    def __init__(self, name: str, group: Group, output: Output) -> None:
        self._name, self._group, self._output, self._version = name, group, output, hashlib.sha256()
        self.words = 0
        self._positions: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
        self._labels: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
        self._entries: list[tuple[str, str, list[str], int]] = []
        """Each one's name, title and labels, and the number of its first passage here."""
        self._lengths: list[int] = []
        """Four to a passage: its heading, text, seam and context, in words."""
        self._pages: list[int] = []
        """One to a passage: twice its page, or 0 for none, plus 1 if it only points to text."""
        self._texts: list[object] = []

    def add(self, planned: Planned, entry: Entry, passage: Passage) -> None:
        if not self._entries or self._entries[-1][0] != planned.name:
            self._entries.append((planned.name, entry.title, planned.status.labels, len(self._pages)))
        text, at = passage.body.text, passage.location
        heading = f"{passage.above}\n{text[: passage.opening]}"
        for label in passage.labels:
            self._labels[label.token].append(len(self._pages))
        positions = self._positions
        for field in (heading, text[passage.opening :], passage.onward, passage.context):
            words = fold(field).split()
            for position, word in enumerate(words, self.words):
                positions[word].append(position)
            self._lengths.append(len(words))
            self.words += len(words)
        on_a_page = at and at.unit in ("page", "slide") and not at.page_end
        self._pages.append(2 * ((at and on_a_page and at.page) or 0) + passage.minor)
        self._texts.append(shown_passage(passage, bool(planned.withheld)))
        if len(self._texts) == PASSAGES_PER_FILE:
            self._write_texts()

    def _write_texts(self) -> None:
        self._write(f"text-{(len(self._pages) - 1) // PASSAGES_PER_FILE}", self._texts)
        self._texts = []

    def _terms(self) -> Iterator[tuple[str, bytes]]:
        """In JavaScript's order. A word has its positions, a label its passages, and `stem=` its other forms."""
        forms: defaultdict[str, list[str]] = defaultdict(list)
        for word, stem in zip(self._positions, stems(" ".join(self._positions)), strict=True):
            if stem != word:
                forms[f"{stem}="].append(word)
        numbered = self._positions | {f"#{token}": passages for token, passages in self._labels.items()}
        for term in sorted(chain(numbered, forms), key=lambda term: term.encode("utf-16-be")):
            own = numbered.get(term)
            yield term, msgspec.json.encode(list(map(sub, own, chain([0], own))) if own else forms[term])

    def finish(self) -> None:
        if not self._pages:
            return
        if self._texts:
            self._write_texts()
        first_terms: list[str] = []
        for shard in _shards(self._terms()):
            self._write(f"terms-{len(first_terms)}", shard)
            first_terms.append(shard[0][0])
        layout = {"entries": self._entries, "lengths": self._lengths, "pages": self._pages, "firstTerms": first_terms}
        self._write("layout", layout)
        self._group.segments.append(f"{self._name}?{self._version.hexdigest()[:12]}")

    def _write(self, name: str, value: object) -> None:
        digest = self._output.store(script("shardLoaded", f"{self._name}/{name}", value))
        self._group.files[f"assets/search/{self._name}/{name}.js"] = digest
        self._version.update(digest.encode())


def _shards(terms: Iterator[tuple[str, bytes]]) -> Iterator[list[tuple[str, msgspec.Raw]]]:
    shard, size = [], 0
    for term, content in terms:
        shard.append((term, msgspec.Raw(content)))
        if (size := size + len(term) + len(content)) >= TERM_FILE_BYTES:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard
