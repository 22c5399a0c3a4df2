"""Datasets that have no current narrative."""

from collections.abc import Iterator

from msgspec import Struct

from cat.entry import datasets, narrative, set_aside
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.set_aside import SUPERSEDED, Item
from cat.errors import CatError
from cat.review import drafts
from cat.review.drafts import Draft, Drafts


class Task(Struct, omit_defaults=True, kw_only=True):
    entry: str
    source_file: str
    source_hash: str
    status: str
    rejected: Json | None = None
    sheets: list[Json]


def tasks(entry: Entry) -> Iterator[Task]:
    if entry.kind == "tabular" and (status := datasets.status(entry)) not in ("draft", "confirmed"):
        yield Task(
            entry=entry.slug,
            source_file=entry.source.get("file", ""),
            source_hash=entry.source.get("sha256", ""),
            status=status,
            rejected=narrative.rejection(entry.description.get("narrative")),
            sheets=entry.description.get("sheets", []),
        )


def record(libraries: list[Library], given: Drafts) -> None:
    """All or nothing."""
    with drafts.locking(libraries) as locked:

        def take(draft: Draft) -> None:
            drafts.give_to_each(locked.copies(draft.entry), lambda entry: _describe(entry, draft, given))

        drafts.take_each(given, lambda draft: draft.entry, take)


def _describe(entry: Entry, draft: Draft, given: Drafts) -> None:
    if entry.kind != "tabular":
        raise CatError("it is not a dataset; copy `entry` from `cat datasets:next`")
    before = narrative.written(entry.description.get("narrative"))
    drafts.check(draft, entry.source.get("sha256", ""), datasets.status(entry), narrative.leading(before))
    superseded = [Item("description", "the dataset", SUPERSEDED, content={"narrative": one}) for one in before]
    set_aside.keep(entry, superseded)
    entry.write_json(str(entry.marker), entry.description | {"narrative": [given.narrative(draft)]})
    entry.remove(datasets.WRITTEN_FROM)
