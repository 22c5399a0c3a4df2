"""A person confirms or rejects drafts, or takes a decision back."""

from collections.abc import Callable

from cat.entry import narrative, sidecars
from cat.entry.editing import EditedEntry
from cat.entry.entry import Entry, Json
from cat.errors import CatError
from cat.review.drafts import locking
from cat.review.queue import Waiting, waiting_in


def decide(items: list[Waiting], keys: list[str], decision: Callable[[Json], Json]) -> list[Json]:
    """All or nothing. `keys` are the items' as they were when shown. Return the narratives as decided."""
    decided = []
    with locking(item.library for item in items) as locked:
        for item, key in zip(items, keys, strict=True):
            entry = EditedEntry(item.entry, locked.changes[item.library])
            there = (one for one in waiting_in(item.library, entry, item.file) if one.place == item.place)
            if (current := next((one for one in there if one.key() == key), None)) is None:
                raise CatError(f"{item.entry.slug}: the {item.label} has just been decided or changed; look again")
            if current.is_stale():
                raise CatError(
                    f"{item.entry.slug}: the {item.label} is stale, since its source changed after it was drafted; "
                    "it is back in the drafting queue"
                )
            decided.append(decision(current.narrative))
            _exchange(entry, item, current.narrative, decided[-1])
    return decided


def undo(items: list[Waiting], decisions: list[Json]) -> None:
    with locking(item.library for item in items) as locked:
        for item, decided in zip(items, decisions, strict=True):
            _exchange(EditedEntry(item.entry, locked.changes[item.library]), item, decided, item.narrative)


def _exchange(entry: Entry, item: Waiting, old: Json, new: Json) -> None:
    content = sidecars.load(entry, item.file)
    holder = sidecars.holders(item.file, content).get(item.place, {})
    narratives = narrative.written(holder.get("narrative"))
    if old not in narratives:
        raise CatError(f"{entry.slug}: the {item.label} has been redrafted since, so that decision stands")
    holder["narrative"] = [new if one == old else one for one in narratives]
    sidecars.save(entry, item.file, content or {})
    # A figure's node repeats its narrative.
    name = f"blocks/figure-{item.place}.jsonld"
    if item.is_picture and (node := entry.json(name, Json)):
        entry.write_json(name, node | {"narrative": holder["narrative"]})
