"""Descriptions and verdicts follow their picture, and never land on another."""

from cat.entry import bindings, narrative, set_aside
from cat.entry.entry import Json
from cat.entry.images import IMAGES
from cat.entry.library import Library
from cat.entry.pictures import Pictures, inspection, is_alt_text, own_narratives
from cat.entry.sidecars import DRAWN
from cat.entry.successors import followed, successor
from cat.entry.verdicts import Verdicts
from cat.gate.finding import some
from cat.ingest.carry.move import Move


def carry_descriptions(move: Move, library: Library) -> None:
    new = Pictures(move.entry)
    earlier = [old for entry in move.earlier if (old := move.load(entry, Pictures, IMAGES, DRAWN))]
    described = [
        (row, old.identity(key), successor(old.identity(key), [old], new))
        for old in earlier
        for key, row in (old.placed | old.described_drawings).items()
        if inspection(row) or own_narratives(row)
    ]
    for item in reversed(move.once_gone("description")):
        if item.content and (there := new.ids.get(item.about or "")):
            _adopt(new, there, item.content.get("inspection"), narrative.written(item.content.get("narrative")))
    # The one with most authority comes last, so that it has the last word.
    for row, _, there in reversed(described):
        if there:
            _adopt(new, there, inspection(row), own_narratives(row))
    _lay_verdicts(move, library, earlier, new)
    for row, identity, there in described:
        move.displaced += set_aside.displaced(row, new.rows[there] if there else None, identity)
    new.save()


def _adopt(new: Pictures, picture_id: str, seen: Json | None, narratives: list[Json]) -> None:
    if seen:
        new.inspect(picture_id, **seen)
    held = narrative.written(new.rows[picture_id].get("narrative"))
    alt_texts = {one["text"] for one in held if is_alt_text(one)}
    # A decision on an alt text does not pass to the author's new one.
    if narratives := [one for one in narratives if not (is_alt_text(one) and alt_texts - {one["text"]})]:
        new.describe(picture_id, narratives)


def _lay_verdicts(move: Move, library: Library, earlier: list[Pictures], new: Pictures) -> None:
    verdicts, slug = Verdicts(library), move.entry.slug
    # Whoever wrote a verdict was looking at the staged entry, if there was one, or else at the library's.
    bound = followed(bindings.bind(library, verdicts, [*reversed(earlier), new]), earlier, new)
    bindings.lay(new, verdicts, bound)
    bindings.note_staged(move.entry, verdicts, bound)
    bindings.note_laid(move.entry, verdicts)
    if gone := sorted(key for key, picture in bound.items() if picture not in new.ids):
        move.notes.append(
            f"the verdict on {some(gone)} is about a picture that is no longer in the document, so it is not applied; "
            f"promotion retires it to {bindings.FOLDER}/{slug}.json"
        )
