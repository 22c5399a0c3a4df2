"""Descriptions and verdicts follow their picture, and never land on another."""

from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from cat.entry import bindings, narrative, set_aside
from cat.entry.entry import Json
from cat.entry.images import IMAGES
from cat.entry.library import BINDINGS, Library
from cat.entry.pictures import Pictures, inspection, is_alt_text, own_narratives
from cat.entry.sidecars import DRAWN
from cat.entry.successors import followed, successor
from cat.entry.verdicts import Verdicts
from cat.ingest.carry.move import Move
from cat.wording import some


class _Described(NamedTuple):
    row: Json
    identity: str
    now_at: str | None


def carry_descriptions(move: Move, library: Library) -> None:
    new, verdicts = Pictures(move.entry), Verdicts(library)
    earlier = [old for entry in move.earlier if (old := move.load(entry, Pictures, IMAGES, DRAWN))]
    described = [_described(old, new) for old in earlier]
    for item in reversed(move.once_gone("description")):
        if item.content and (there := new.ids.get(item.about or "")):
            _adopt(new, there, item.content.get("inspection"), narrative.written(item.content.get("narrative")))
    # The one with most authority comes last, so that it has the last word.
    for work in reversed(described):
        _adopt_all(new, work)
    _lay_verdicts(move, library, verdicts, earlier, new)
    record = move.load(earlier[0].entry, attrgetter("record")) if earlier else None
    if record and record.recipe.verdicts == verdicts.digest(move.entry.slug):
        # These very verdicts were laid there, so whatever differs from them was written afterwards.
        _adopt_all(new, described[0])
    for row, identity, there in chain(*described):
        move.displaced += set_aside.displaced(row, new.rows[there] if there else None, identity)
    new.save()


def _described(old: Pictures, new: Pictures) -> list[_Described]:
    return [
        _Described(row, old.identity(key), successor(old.identity(key), [old], new))
        for key, row in (old.placed | old.described_drawings).items()
        if inspection(row) or own_narratives(row)
    ]


def _adopt_all(new: Pictures, work: list[_Described]) -> None:
    for row, _, there in work:
        if there:
            _adopt(new, there, inspection(row), own_narratives(row))


def _adopt(new: Pictures, picture_id: str, seen: Json | None, narratives: list[Json]) -> None:
    if seen:
        new.inspect(picture_id, **seen)
    held = narrative.written(new.rows[picture_id].get("narrative"))
    alt_texts = {one["text"] for one in held if is_alt_text(one)}
    # A decision on an alt text does not pass to the author's new one.
    if narratives := [one for one in narratives if not (is_alt_text(one) and alt_texts - {one["text"]})]:
        new.describe(picture_id, narratives)


def _lay_verdicts(move: Move, library: Library, verdicts: Verdicts, earlier: list[Pictures], new: Pictures) -> None:
    slug = move.entry.slug
    # Whoever wrote a verdict was looking at the staged entry, if there was one, or else at the library's.
    bound = followed(bindings.bind(library, verdicts, [*reversed(earlier), new]), earlier, new)
    bindings.lay(new, verdicts, bound)
    bindings.note_staged(move.entry, verdicts, bound)
    bindings.note_laid(move.entry, verdicts)
    if gone := sorted(key for key, picture in bound.items() if picture not in new.ids):
        move.notes.append(
            f"the verdict on {some(gone)} is about a picture that is no longer in the document, so it is not applied; "
            f"promotion retires it to {BINDINGS}/{slug}.json"
        )
