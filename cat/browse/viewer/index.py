"""The site's search index, in files that the browser loads as it needs them; static/search.js reads it.

It holds the passages and stems of `cat library:search`, with the position of every word. Entries fall into groups
by their names, each indexed by itself, so that one changed entry costs one group.
"""

import hashlib
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from operator import sub

import msgspec
from msgspec import Struct

from cat.browse.folding import fold
from cat.browse.search.passages import Passage
from cat.browse.search.words import stems
from cat.browse.viewer.entries import Planned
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


def grouped(entries: list[Planned]) -> list[list[Planned]]:
    """The number of groups goes by doubling, so that a growing library is seldom regrouped."""
    size = sum(planned.size for planned in entries)
    groups: list[list[Planned]] = [
        [] for _ in range(min(MOST_GROUPS, 1 << max(size // GROUP_BYTES, 1).bit_length() - 1))
    ]
    for planned in entries:
        groups[zlib.crc32(planned.name.encode(errors="replace")) % len(groups)].append(planned)
    return groups


class Index:
    def __init__(self, earlier: list[Group], output: Output) -> None:
        self._earlier, self._output = {group.key: group for group in earlier if not group.problems}, output
        self.groups: list[Group] = []
        if group := self._new_group(b"language"):
            group.files["assets/search/language.js"] = output.store(language())

    def _new_group(self, key: bytes) -> Group | None:
        """None if an earlier build's will do."""
        is_current = key in self._earlier and self._output.holds(self._earlier[key].files)
        self.groups.append(self._earlier[key] if is_current else Group(key))
        return None if is_current else self.groups[-1]

    def add(self, members: list[Planned], opened: Callable[[str], Entry]) -> None:
        """The next group. `opened` gives the entry in a folder."""
        number = len(self.groups)
        key = hashlib.sha256(b"%d %b" % (number, b"".join(planned.key for planned in members))).digest()
        if not (group := self._new_group(key)):
            return
        segment = _Segment(f"{number}-0", group, self._output)
        for planned in members:
            entry = opened(planned.folder)
            try:
                for passage in published(entry, bool(planned.withheld)):
                    if segment.words > SEGMENT_WORDS:
                        segment.finish()
                        segment = _Segment(f"{number}-{len(group.segments)}", group, self._output)
                    segment.add(planned, entry, passage)
            except CatError as error:
                group.problems.append(f"{planned.name} cannot be searched in full: {error}")
        segment.finish()

    def finish(self) -> str:
        """Return a version that changes whenever any of the index's files does."""
        for group in self.groups:
            self._output.include(group.files)
        segments = [segment for group in self.groups for segment in group.segments]
        digest = self._output.store(
            script("shardLoaded", "index", {"segments": segments, "perFile": PASSAGES_PER_FILE})
        )
        self._output.include({"assets/search/index.js": digest})
        return sha256(f"{digest}{self.groups[0].files}".encode())[:12]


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
