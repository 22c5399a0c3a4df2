"""A dataset's narrative stays with its entry, and is stale once the data has changed."""

from functools import partial

from cat.entry import datasets, narrative, sidecars
from cat.entry.entry import Json
from cat.entry.set_aside import GONE, SUPERSEDED, Item
from cat.entry.sidecars import DATASETS
from cat.ingest.carry.move import Move


def carry_dataset_narrative(move: Move) -> None:
    entry = move.entry
    kept: list[Json] = []
    sources: dict[str, str] = {}
    for old in move.earlier:
        name = old.marker or ""
        record = move.load(old, partial(sidecars.load, name=name), name) if name in DATASETS else None
        narratives = narrative.written((record or {}).get("narrative"))
        if not kept and entry.kind == "tabular":
            kept = narratives
            sources = {narrative.fingerprint(one): datasets.written_from(old, one) for one in kept}
        for one in narratives:
            if narrative.fingerprint(one) not in sources:
                why = SUPERSEDED if kept else GONE
                move.displaced.append(Item("description", "the dataset", why, content={"narrative": one}))
    if kept:
        entry.write_json(str(entry.marker), entry.description | {"narrative": kept})
        if other := {key: digest for key, digest in sources.items() if digest != entry.source.get("sha256")}:
            entry.write_json(datasets.WRITTEN_FROM, other)
        if datasets.status(entry) == "stale":
            move.notes.append("the dataset's narrative is stale, since the data changed")
