"""The entries that want a title or a licence, and what agents have drafted for them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct

from cat.entry import narrative, set_aside, title
from cat.entry.content import Content
from cat.entry.editing import EditedEntry, editing
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.set_aside import SUPERSEDED, file_item
from cat.errors import CatError
from cat.review import drafts, qa, spdx, suggestions
from cat.review.drafts import Draft, Drafts
from cat.review.suggestions import Suggestion
from rungs.document.characters import one_line
from rungs.document.marking import plain_text

Field = Literal["title", "licence"]

FIELDS: tuple[Field, ...] = ("title", "licence")
UNKNOWN = "unknown"
"""An agent's draft where it found no licence."""
PASSAGES = 12
PASSAGE_CHARACTERS = 600
"""With PASSAGES, what an agent is given to read: about two pages."""


class _Words(Struct):
    text: str
    state: Literal["draft", "confirmed", "rejected"]
    drafted_by: Json
    rejection_reason: str = ""


class _Drafted(Struct):
    """An entry's .title-draft.json or .licence-draft.json."""

    source_hash: str
    basis: str
    narrative: _Words


class Task(Struct, omit_defaults=True, kw_only=True):
    entry: str
    source_file: str
    source_hash: str
    title: str
    problem: str
    suggestions: list[Suggestion]
    passages: list[str]
    """The opening of the text for a title; for a licence, where it speaks of rights."""
    rejected: Json | None = None


class Question(Struct):
    """What a person is shown."""

    field: Field
    library: Library
    entry: Entry
    source_hash: str
    state: str
    suggestions: list[Suggestion]
    """An agent's draft comes first."""

    @property
    def draft(self) -> Suggestion | None:
        return next((one for one in self.suggestions if one.drafted_by), None)


def problem(field: Field, library: Library, entry: Entry) -> str | None:
    """Why the entry is in the queue. A licence that somebody has looked for in vain is not asked for again."""
    if field == "licence":
        return None if qa.licence(entry) else "no licence is recorded"
    derived = title.resolve(entry, library)
    return "it has no title" if derived.source == "slug" else qa.title_fault(derived)


def has_draft(field: Field, entry: Entry) -> bool:
    return bool((held := _current(field, entry)) and held.narrative.state == "draft")


def question(field: Field, library: Library, entry: Entry) -> Question:
    offered = _suggestions(field, library, entry)
    if (held := _current(field, entry)) and held.narrative.state == "draft":
        model = one_line(str(held.narrative.drafted_by.get("model")))
        basis = held.basis if held.narrative.text == UNKNOWN else f'{_where_found(entry, held.basis)}: "{held.basis}"'
        offered.insert(0, Suggestion(held.narrative.text, basis, drafted_by=model))
    recorded = entry.title if field == "title" else qa.licence(entry).get("id", UNKNOWN)
    state = problem(field, library, entry) or f"it is recorded as {recorded!r}"
    return Question(field, library, entry, _source_hash(entry), state, offered)


def tasks(field: Field, library: Library, entry: Entry) -> Iterator[Task]:
    if not (why := problem(field, library, entry)) or has_draft(field, entry):
        return
    rights = (f"{one.where}: {one.text}" for one in suggestions.on_rights(entry))
    passages = islice(suggestions.opening(entry) if field == "title" else rights, PASSAGES)
    before = held.narrative if (held := _current(field, entry)) and held.narrative.state == "rejected" else None
    yield Task(
        entry=entry.slug,
        source_file=entry.source.get("file", ""),
        source_hash=_source_hash(entry),
        title=entry.title,
        problem=why,
        suggestions=_suggestions(field, library, entry),
        passages=[text[:PASSAGE_CHARACTERS] for text in passages],
        rejected={"text": before.text, "reason": before.rejection_reason} if before else None,
    )


def record(field: Field, libraries: list[Library], given: Drafts) -> None:
    """All or nothing. A draft changes nothing that is shown or published."""
    with drafts.locking(libraries) as locked:

        def add(entry: EditedEntry, draft: Draft) -> None:
            home = next(library for library in locked.changes if entry.path.is_relative_to(library.path))
            _add(field, home, entry, draft, given)

        def take(draft: Draft) -> None:
            drafts.give_to_each(locked.copies(draft.entry), lambda entry: add(entry, draft))

        drafts.take_each(given, lambda draft: draft.entry, take)


def check_unchanged(asked: Question) -> None:
    if _source_hash(Entry(asked.entry.path)) != asked.source_hash:
        raise CatError(f"{asked.entry.slug} has been replaced or removed since it was shown; look again")


def decide_draft(asked: Question, by: Json, reason: str | None) -> None:
    """Reject the draft that was shown, or without a reason confirm it."""
    with editing(asked.library) as changes:
        entry, name = EditedEntry(asked.entry, changes), _name(asked.field)
        held = _current(asked.field, entry)
        if asked.draft and held and (held.narrative.text, held.narrative.state) == (asked.draft.value, "draft"):
            content = entry.json(name, Json)
            words = content["narrative"]
            decided = narrative.reject(words, by, reason) if reason else narrative.confirm(words, by)
            entry.write_json(name, content | {"narrative": decided})


def _add(field: Field, library: Library, entry: Entry, draft: Draft, given: Drafts) -> None:
    if not problem(field, library, entry):
        raise CatError(f"it has its {field} already; leave it out")
    text = one_line(draft.text or "")
    if field == "licence" and text:
        text = UNKNOWN if text.lower() == UNKNOWN else spdx.checked(text)
    elif text and (title.is_junk(text, "", "") or len(text) > qa.LONGEST_TITLE):
        raise CatError(f"{text[:80]!r} cannot be a title; give the one that the document prints")
    if not (basis := one_line(draft.basis)):
        raise CatError("`basis` is missing; quote the document's words that show it, or say where you looked")
    draft = Draft(source_hash=draft.source_hash, text=text)
    before = entry.json(_name(field), Json)["narrative"] if _current(field, entry) else None
    drafts.check(draft, _source_hash(entry), before["state"] if before else "", before)
    if earlier := entry.read(_name(field)):
        set_aside.keep(entry, [file_item(_name(field), earlier, SUPERSEDED)])
    entry.write_json(
        _name(field), {"source_hash": draft.source_hash, "basis": basis, "narrative": given.narrative(draft)}
    )


def _name(field: Field) -> str:
    return f".{field}-draft.json"


def _current(field: Field, entry: Entry) -> _Drafted | None:
    """None also if it was drafted for another edition."""
    held: _Drafted | None = entry.json(_name(field), _Drafted)
    return held if held and held.source_hash == _source_hash(entry) else None


def _source_hash(entry: Entry) -> str:
    return str(entry.source.get("sha256") or "")


def _suggestions(field: Field, library: Library, entry: Entry) -> list[Suggestion]:
    return suggestions.titles(library, entry) if field == "title" else suggestions.licences(entry)


def _where_found(entry: Entry, quoted: str) -> str:
    """An agent's quotation is checked, since a person will take it as evidence."""
    content, wanted = Content(entry), _letters(quoted)
    for section, blocks in content.sections() if wanted else ():
        ends, letters = [], _letters(section.heading)
        for block in blocks:
            letters += _letters(plain_text(block))
            ends.append((len(letters), block))
        if (start := letters.find(wanted)) >= 0:
            places = (str(content.locate(section, block)) for end, block in ends if end > start)
            return f"{next(places, None) or section.path} says"
    return "NOT IN THE TEXT as quoted"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
