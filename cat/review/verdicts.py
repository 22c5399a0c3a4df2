"""Record what somebody saw in pictures: in the library's image-verdicts.json, and at once in the entries."""

import contextlib
import copy
from functools import cache, partial
from itertools import chain
from pathlib import Path

from cat import gate
from cat.entry import bindings, narrative, set_aside
from cat.entry.editing import Changes, EditedEntry
from cat.entry.entry import Entry, Json
from cat.entry.images import DESCRIBABLE, is_thresholded
from cat.entry.library import Library
from cat.entry.nodes import write_nodes
from cat.entry.pictures import Pictures
from cat.entry.record import RECORD
from cat.entry.staging import Staging
from cat.entry.successors import followed
from cat.entry.verdicts import Verdicts
from cat.errors import CatError
from cat.files import write_atomically
from cat.review import drafts
from cat.review.documents import REQUIREMENT, Document, documents
from cat.review.drafts import Draft, Drafts
from cat.workspace import Workspace


def record(workspace: Workspace, staging: Staging, library: Path | None, given: Drafts) -> None:
    """All or nothing. A person's own words need no second look, so they are confirmed as they are recorded."""
    staged_changes: Changes = {}
    with staging.lock() if staging.path.is_dir() else contextlib.nullcontext():
        found = cache(partial(_named, workspace, staging, library))
        homes: set[Library] = set()
        drafts.take_each(given, _name, lambda draft: homes.update(one.library for one in found(draft.entry)))
        with drafts.locking(homes) as locked:
            verdicts = {home: Verdicts(home) for home in homes}
            by_entry: dict[str, list[_Inspection]] = {}

            def take(draft: Draft) -> None:
                if draft.entry not in by_entry:
                    by_entry[draft.entry] = [
                        _Inspection(one, verdicts[one.library], locked.changes[one.library], staged_changes)
                        for one in found(draft.entry)
                    ]
                drafts.give_to_each(by_entry[draft.entry], lambda inspection: inspection.add(draft, given))

            drafts.take_each(given, _name, take)
            for inspection in chain.from_iterable(by_entry.values()):
                if inspection.added:
                    inspection.save()
        # Should this be cut short, promotion lays the verdicts anyway.
        for path, data in staged_changes.items():
            if data is None:
                path.unlink(missing_ok=True)
            else:
                write_atomically(path, data, durable=False)


def _named(workspace: Workspace, staging: Staging, library: Path | None, slug: str) -> list[Document]:
    """By slug alone: a path in a drafts file must not lead the writing elsewhere."""
    found = documents(workspace, staging, library, slug) if slug and "/" not in slug else []
    staged = {one.library: one for one in found if one.staged}
    homes = [] if not found or (staged and library) else workspace.libraries(library)
    promoted = [Document(home, entry) for home in homes if home not in staged and (entry := home.find(slug))]
    if not staged and not promoted:
        raise CatError("`entry` is not the slug of an entry; copy it from `cat images:next`")
    return [*staged.values(), *promoted]


def _name(draft: Draft) -> str:
    return f"{draft.entry} {draft.image}"


class _Inspection:
    """New verdicts on one document."""

    def __init__(self, document: Document, verdicts: Verdicts, changes: Changes, staged_changes: Changes) -> None:
        self.library, self.verdicts, self.changes = document.library, verdicts, changes
        self.copies = [
            Pictures(EditedEntry(entry, changes if entry is document.promoted else staged_changes))
            for entry in document.copies
        ]
        self.newest = self.copies[0]
        self.bound = followed(bindings.bind(self.library, verdicts, self.copies), self.copies[1:], self.newest)
        self.before = [copy.deepcopy(pictures.rows) for pictures in self.copies]
        bindings.lay(self.newest, verdicts, self.bound)
        self.added: dict[str, Json] = {}

    def add(self, draft: Draft, given: Drafts) -> None:
        if (row := self.newest.rows.get(draft.image)) is None:
            raise CatError("there is no such picture; copy `image` from `cat images:next`")
        if not draft.saw.strip():
            raise CatError("`saw` is missing; say in a few words what you saw")
        held = narrative.leading(row.get("narrative"))
        described = draft.role in DESCRIBABLE
        drafts.check(draft, self.newest.identity(draft.image), held["state"] if held else "", held, described)
        self.added[draft.image] = {
            "role": draft.role,
            "saw": draft.saw.strip(),
            "draft": given.narrative(draft)["text"] if described else None,
            **({"lang": given.lang} if given.lang else {}),
            "inspected_by": given.drafted_by,
            "inspected_at": given.drafted_at,
        }

    def save(self) -> None:
        self.library.furnish()
        self.changes |= bindings.rekey(self.library, self.verdicts, self.bound, self.newest, self.added)
        bound = {key: self.newest.identity(key) for key in self.verdicts.of(self.newest.entry.slug)}
        for pictures, before in zip(self.copies, self.before, strict=True):
            entry = pictures.entry
            bindings.lay(pictures, self.verdicts, bound)
            self._confirm_own_words(pictures)
            displaced = (set_aside.displaced(before[key], pictures.rows[key], pictures.identity(key)) for key in before)
            set_aside.keep(entry, [item for items in displaced for item in items])
            pictures.save()
            _withdraw_waiver(entry)
            write_nodes(entry, self.library)
            bindings.note_staged(entry, self.verdicts, {})
            if pictures.source_digest == self.newest.source_digest and not _lacks_file(pictures):
                bindings.note_laid(entry, self.verdicts)

    def _confirm_own_words(self, pictures: Pictures) -> None:
        for key, verdict in self.added.items():
            by, there = verdict["inspected_by"], pictures.ids.get(self.newest.identity(key))
            there = key if pictures is self.newest else there
            if by["kind"] == "human" and there:
                held = narrative.written(pictures.rows[there].get("narrative"))
                own = [one for one in held if one["state"] == "draft" and one["drafted_by"] == by]
                pictures.describe(there, [narrative.confirm(one, by) if one in own else one for one in held])


def _lacks_file(pictures: Pictures) -> bool:
    """Whether a verdict may have overruled the threshold after promotion, so that the source must be read again."""
    wanted = (row["file"] for row in pictures.placed.values() if row["role"] in DESCRIBABLE)
    return is_thresholded(pictures.entry) and not all(map(pictures.entry.has, wanted))


def _withdraw_waiver(entry: Entry) -> None:
    record = entry.record
    if record and REQUIREMENT in record.waived and gate.check(entry, (REQUIREMENT,))[0].state != "unmet":
        record.waived.remove(REQUIREMENT)
        entry.write_json(RECORD, record)
