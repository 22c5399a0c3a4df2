"""The summary queue. It is worked out from the sections each time, and never stored."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from cat.entry import narrative
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.summaries import BACKLOG, Summaries
from cat.errors import CatError
from cat.review import drafts
from cat.review.drafts import Draft, Drafts

LENGTHS = (
    (150, 1, "1 short sentence"),
    (600, 2, "2 sentences, short to medium"),
    (2000, 3, "3 medium sentences"),
    (float("inf"), 4, "4 sentences, medium to long"),
)
"""For a text of under so many words: how many sentences, and of what length."""
CHARACTERS_PER_WORD = 10
"""Spaced scripts stay under this. Chinese or Thai would otherwise count as a handful of words."""


class Target(Struct):
    words: int
    sentences: int
    length: str


class Task(Struct, omit_defaults=True, kw_only=True):
    entry: str
    block: str
    title: str
    pages: str | None
    source: str
    source_hash: str
    status: str
    rejected: Json | None = None
    target: Target
    text: str


class Backlog(Struct):
    library: str
    entry: str
    blocks: int
    backlog: int
    statuses: dict[str, int]


def backlog(library: Library, entry: Entry) -> Backlog:
    statuses = Counter(str(block.status) for block in Summaries(entry).blocks())
    waiting = sum(statuses[status] for status in BACKLOG)
    return Backlog(library.name, entry.slug, statuses.total(), waiting, dict(sorted(statuses.items())))


def tasks(entry: Entry) -> Iterator[Task]:
    summaries = Summaries(entry)
    for section in entry.sections:
        if (block := summaries.of(section)).status in BACKLOG:
            yield Task(
                entry=entry.slug,
                block=block.block,
                title=section.heading,
                pages=f"{section.page_start}-{section.page_end}" if section.page_start else None,
                source=section.path,
                source_hash=block.source_hash,
                status=block.status,
                rejected=narrative.rejection(block.narrative),
                target=target(block.text),
                text=block.text,
            )


def target(text: str) -> Target:
    words = max(len(text.split()), sum(map(str.isalpha, text)) // CHARACTERS_PER_WORD)
    return next(Target(words, sentences, length) for limit, sentences, length in LENGTHS if words < limit)


def record(libraries: list[Library], given: Drafts) -> None:
    """All or nothing."""
    with drafts.locking(libraries) as locked:
        opened: dict[str, list[_Additions]] = {}

        def take(draft: Draft) -> None:
            slug = draft.block.removeprefix("library/").partition("/")[0]
            if slug not in opened:
                opened[slug] = [_Additions(entry) for entry in locked.copies(slug)]
            drafts.give_to_each(opened[slug], lambda additions: additions.add(draft, given))

        drafts.take_each(given, lambda draft: draft.block, take)
        for additions in chain.from_iterable(opened.values()):
            additions.save()


class _Additions:
    """New summaries for one entry."""

    def __init__(self, entry: Entry) -> None:
        self._summaries = Summaries(entry)
        self._blocks = {block.block: block for block in self._summaries.blocks()}
        self._changed = False

    def add(self, draft: Draft, given: Drafts) -> None:
        if (block := self._blocks.get(draft.block)) is None:
            raise CatError("there is no such block; copy `block` from `cat summaries:next`")
        if block.status in ("empty", "unreadable"):
            raise CatError(f"the block is {block.status}, so there is nothing to summarise; leave it out")
        drafts.check(draft, block.source_hash, block.status, block.narrative)
        self._summaries.add(block, given.narrative(draft))
        self._changed = True

    def save(self) -> None:
        if self._changed:
            self._summaries.save()
