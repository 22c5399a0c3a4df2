"""What only the text can tell: whether a changed file is an edit or another document, and a new one an old one moved.

Each doubt is settled the way that destroys no text and publishes none.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from cat.entry.authored import LICENCE
from cat.entry.entry import UNTITLED, Entry
from cat.entry.likeness import LONG, Wording, words_of
from cat.entry.title import CORRECTION
from cat.errors import DamagedFileError
from cat.ingest.known import Known

UNRELATED = 0.1
"""Under this share of phrases, what two texts have in common is letterhead."""
SAME_WORDS = 0.5
"""In a text of a line or two, one changed word changes every phrase, and still leaves this share of the words."""
SAME_PLACE, SAME_NAME, ANYWHERE = 0.5, 0.75, 0.9
"""How much of a missing source's text a new file must hold to be its next edition, by what else they share."""
GROWTH = 4
"""A file with this many times the phrases of another only quotes it."""
COMMON = 50
"""A phrase in more sketches than this is boilerplate. Passing it over keeps matching linear."""


def is_another_document(old: Entry, new: Entry, is_copy: bool) -> bool:
    """Of a file at an entry's path. `is_copy` says that it has the bytes of another file of the library."""
    before, now = Wording(old), Wording(new)
    fewer = min(len(before.phrases), len(now.phrases))
    if len(before.phrases & now.phrases) >= UNRELATED * fewer:
        return False
    if fewer < LONG and len(before.words & now.words) >= SAME_WORDS * max(len(before.words), len(now.words)):
        return False
    edited = old.has(CORRECTION) or old.has(LICENCE)
    if is_copy and not edited:
        return False
    if (was := _first_heading(old)) and (is_now := _first_heading(new)):
        return was.isdisjoint(is_now) or (fewer >= LONG and (edited or was != is_now))
    return edited or fewer >= LONG


def _first_heading(entry: Entry) -> set[str]:
    """Not a page's number, nor the file's name, which stand in where there is no heading."""
    with contextlib.suppress(DamagedFileError):
        described = entry.structure
        if described.get("toc_source") in ("headings", "outline", "inferred"):
            file = entry.source.get("file")
            headed = (one for one in entry.sections if one.id not in UNTITLED and one.title != file)
            return next((set(words_of(one.title)) for one in headed), set())
    return set()


class Missing:
    """Entries whose source is not where it was, found by their text."""

    def __init__(self, entries: Iterable[Known]) -> None:
        self.entries = list(entries)

    @cached_property
    def _index(self) -> tuple[dict[int, list[Known]], dict[Known, tuple[list[int], int]]]:
        holders: defaultdict[int, list[Known]] = defaultdict(list)
        sketches = {}
        for known in self.entries:
            wording = Wording(Entry(known.entry.folder))
            sketches[known] = wording.sketch, len(wording.phrases)
            for phrase in wording.sketch:
                holders[phrase].append(known)
        return {phrase: found for phrase, found in holders.items() if len(found) <= COMMON}, sketches

    def likeliest(self, new: Entry, place: str) -> tuple[float, Known] | None:
        """The one that `new` is an edition of, and how much of its text is kept."""
        (holders, sketches), wording = self._index, Wording(new)
        near = Counter(known for phrase in wording.phrases & holders.keys() for known in holders[phrase])
        found = []
        for known, _ in near.most_common(COMMON):
            sketch, size = sketches[known]
            least: float | None
            if known.place == place:
                least = SAME_PLACE
            elif known.facts.file == new.source.get("file"):
                least = SAME_NAME if known.place else SAME_PLACE
            else:
                # Tables have only their headers here, which next month's table shares.
                is_text = new.kind == "paged" and known.facts.identity.state != "gone"
                least = ANYWHERE if is_text and len(wording.phrases) <= GROWTH * size else None
            if least and known.facts.kind == new.kind and (kept := wording.holds(sketch)) >= least:
                found.append((kept, known))
        return max(found, key=lambda pair: (pair[0], pair[1].entry.slug), default=None)
