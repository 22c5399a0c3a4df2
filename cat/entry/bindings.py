"""Which picture each verdict is about. image-verdicts.json names pictures by position, and positions shift.

A verdict is bound to a picture when it is first laid. A staged entry holds its own bindings; at promotion they move
to the library, and the file is keyed again by the new ids.
"""

from difflib import SequenceMatcher
from pathlib import Path

from msgspec import Struct

from cat import journal
from cat.entry.editing import Changes
from cat.entry.entry import Entry, Json
from cat.entry.library import BINDINGS, Library
from cat.entry.pictures import Pictures
from cat.entry.record import RECORD
from cat.entry.verdicts import Verdicts
from cat.errors import CatError
from cat.files import dump_json, load_json, shown

STAGED_BINDINGS = ".verdicts.json"
SMALL_EDIT = 0.9
"""Texts this alike are one text with a slip mended, not two descriptions."""


class Binding(Struct):
    picture: str
    saw: str
    draft: str | None


class Ledger(Struct):
    bindings: dict[str, Binding] = {}
    retired: list[Json] = []
    """Verdicts whose picture is gone, or that a newer verdict replaced."""


def ledger_path(library: Library, slug: str) -> Path:
    return library.path / BINDINGS / f"{slug}.json"


def _ledger(library: Library, slug: str) -> Ledger:
    path = ledger_path(library, slug)
    return load_json(path, Ledger) if path.exists() else Ledger()


def bind(library: Library, verdicts: Verdicts, copies: list[Pictures]) -> dict[str, str]:
    """Each verdict's picture, by its key. A new verdict means the first of `copies` that has its id."""
    slug = copies[0].entry.slug
    if not (own := verdicts.of(slug)):
        return {}
    known = [_ledger(library, slug).bindings]
    known += [copy.entry.json(STAGED_BINDINGS, dict[str, Binding]) or {} for copy in copies]
    bound = {}
    for key, verdict in own.items():
        before = [bindings[key] for bindings in known if key in bindings]
        same = (one.picture for one in before if one == _binding(one.picture, verdict))
        try:
            bound[key] = next(same, None) or _first_meaning(key, verdict, before, copies)
        except CatError as error:
            raise CatError(f"{shown(verdicts.path)}: the verdict on {key} of {slug} {error}") from None
    return bound


def _first_meaning(key: str, verdict: Json, before: list[Binding], copies: list[Pictures]) -> str:
    if (seen := next((copy.identity(key) for copy in copies if key in copy.rows), None)) is None:
        ids = list(copies[0].rows)
        there = f"its ids run from {ids[0]} to {ids[-1]}" if ids else "it has none"
        raise CatError(f"names no picture in that document ({there}); correct the id or remove the verdict")
    edited = {
        one.picture for one in before if _is_kept(one.saw, verdict["saw"]) or _is_kept(one.draft, verdict.get("draft"))
    }
    if edited and seen not in edited:
        raise CatError(
            "keeps words that were written for another picture that had this id; undo the edit until the new "
            "edition is promoted, or rewrite both `saw` and `draft` if the new picture is meant"
        )
    return seen


def _is_kept(before: str | None, now: str | None) -> bool:
    """Whether the words were left as they were, added to, cut short or slightly mended."""
    before, now = ((text or "").strip().rstrip(".") for text in (before, now))
    if not (before and now):
        return False
    return before in now or now in before or SequenceMatcher(None, before, now).ratio() >= SMALL_EDIT


def _binding(picture: str, verdict: Json) -> Binding:
    return Binding(picture, verdict["saw"], verdict.get("draft"))


def _chosen(bound: dict[str, str], pictures: Pictures) -> dict[str, str]:
    """For each picture of the entry that has a verdict, that verdict's key. One under its own id comes first."""
    keys: dict[str, str] = {}
    for key, picture in bound.items():
        there = key in pictures.rows and pictures.identity(key) == picture
        if there or picture in pictures.ids:
            picture_id = key if there else pictures.ids[picture]
            keys[picture_id] = key if there else keys.get(picture_id, key)
    return keys


def lay(pictures: Pictures, verdicts: Verdicts, bound: dict[str, str]) -> None:
    slug = pictures.entry.slug
    own = verdicts.of(slug)
    for picture_id, key in _chosen(bound, pictures).items():
        pictures.lay(picture_id, verdicts.attributed(slug, own[key]))


def note_staged(entry: Entry, verdicts: Verdicts, bound: dict[str, str]) -> None:
    own = verdicts.of(entry.slug)
    if bound:
        entry.write_json(STAGED_BINDINGS, {key: _binding(bound[key], own[key]) for key in bound}, durable=False)
    elif entry.has(STAGED_BINDINGS):
        entry.remove(STAGED_BINDINGS)


def note_laid(entry: Entry, verdicts: Verdicts) -> None:
    """So that ingesting the same source again finds nothing to do."""
    if (record := entry.record) and record.recipe.verdicts != (digest := verdicts.digest(entry.slug)):
        record.recipe.verdicts = digest
        entry.write_json(RECORD, record, durable=False)


def rekey(
    library: Library, verdicts: Verdicts, bound: dict[str, str], pictures: Pictures, added: dict[str, Json]
) -> Changes:
    """Key an entry's verdicts by the ids that `pictures` has, with `added` among them, and retire the rest."""
    slug = pictures.entry.slug
    before, ledger = verdicts.of(slug), _ledger(library, slug)
    staying = {picture_id: key for picture_id, key in _chosen(bound, pictures).items() if picture_id not in added}
    after = {picture_id: before[key] for picture_id, key in staying.items()} | added
    ledger.retired += [
        {"id": key, "picture": bound[key], "verdict": verdicts.attributed(slug, before[key])}
        for key in sorted(before.keys() - staying.values())
    ]
    ledger.bindings = {key: _binding(pictures.identity(key), after[key]) for key in sorted(after)}
    changes: Changes = {ledger_path(library, slug): dump_json(ledger)}
    return changes | ({verdicts.path: verdicts.replace(slug, after)} if after != before else {})


def settle(library: Library, entry: Entry) -> None:
    """For a prepared entry that is about to be installed. Hold the library's lock."""
    verdicts = Verdicts(library)
    if not verdicts.of(entry.slug):
        return
    staged = entry.json(STAGED_BINDINGS, dict[str, Binding]) or {}
    if staged.keys() != verdicts.of(entry.slug).keys():
        raise CatError(f"{shown(verdicts.path)} changed during the promotion; run the command again")
    bound = {key: one.picture for key, one in staged.items()}
    journal.commit(library.path, rekey(library, verdicts, bound, Pictures(entry), {}))
    note_staged(entry, verdicts, {})
    note_laid(entry, verdicts)
