"""What an agent hands in, and the rules that hold for a draft of any kind."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from cat.entry import narrative, schemas
from cat.entry.editing import Changes, EditedEntry, editing
from cat.entry.entry import Json
from cat.entry.library import Library
from cat.errors import CatError
from cat.files import load_json

NAMED_PROBLEMS = 20

Copy = TypeVar("Copy")


class Draft(Struct, kw_only=True):
    """Words that wait for a person."""

    source_hash: str
    text: str | None = None
    block: str = ""
    entry: str = ""
    image: str = ""
    role: str = "figure"
    saw: str = ""
    basis: str = ""


class Drafts(Struct):
    drafted_by: Json
    drafts: list[Draft]
    drafted_at: str = msgspec.field(default_factory=narrative.now)
    lang: str | None = None

    def narrative(self, draft: Draft) -> Json:
        return narrative.draft(draft.text or "", self.drafted_by, self.drafted_at, self.lang)


def checked(given: Json | Path) -> Drafts:
    """Only an agent's pass, so that nothing handed in can claim to be a person's."""
    content, name = (load_json(given), str(given)) if isinstance(given, Path) else (given, "drafts")
    if problem := schemas.problem("drafts", content):
        raise CatError(f"{name}: {problem}; correct it (nothing was recorded)")
    return msgspec.convert(content, Drafts)


def check(draft: Draft, source_hash: str, status: str, before: Json | None, needs_text: bool = True) -> None:
    """`before` is the narrative that the place has now."""
    text = (draft.text or "").strip()
    if needs_text and not text:
        raise CatError("its text is empty; write one or leave it out")
    if draft.source_hash != source_hash:
        raise CatError("source_hash does not match, so the source has changed; fetch it again and redraft")
    if status in ("draft", "confirmed"):
        raise CatError(f"it has a current {'draft' if status == 'draft' else 'confirmed text'} already; leave it out")
    if before and status == "rejected" and before["text"].strip() == text:
        raise CatError(f"these very words were rejected ({before['rejection_reason']}); write others")


def take_each(drafts: Drafts, name: Callable[[Draft], str], take: Callable[[Draft], None]) -> None:
    """Call `take` on every draft, then raise one error that says all that was wrong."""
    problems, seen = [], set()
    for position, draft in enumerate(drafts.drafts, 1):
        try:
            if name(draft) in seen:
                raise CatError("it is given twice; keep one")
            seen.add(name(draft))
            take(draft)
        except CatError as error:
            problems.append(f"\n  draft {position} ({name(draft).strip() or 'unnamed'}): {error}")
    if problems:
        more = f"\n  and {len(problems) - NAMED_PROBLEMS} more" if len(problems) > NAMED_PROBLEMS else ""
        raise CatError(f"nothing was recorded:{''.join(problems[:NAMED_PROBLEMS])}{more}")


def give_to_each(copies: Sequence[Copy], give: Callable[[Copy], None]) -> None:
    """A draft does not name its library, so it goes to every copy of its entry that will have it."""
    refusals = []
    for copy in copies:
        try:
            give(copy)
        except CatError as error:
            refusals.append(error)
    if len(refusals) == len(copies):
        raise refusals[0]


class Locked:
    """Libraries under their locks, with the changes that each is to get."""

    def __init__(self, changes: dict[Library, Changes]) -> None:
        self.changes = changes

    def copies(self, slug: str) -> list[EditedEntry]:
        found = [EditedEntry(entry, own) for library, own in self.changes.items() if (entry := library.find(slug))]
        if not found:
            raise CatError(f"no library holds an entry {slug!r}; copy the name from the queue")
        return found


@contextlib.contextmanager
def locking(libraries: Iterable[Library]) -> Iterator[Locked]:
    """In order of path, so that two runs cannot each hold what the other waits for."""
    with contextlib.ExitStack() as stack:
        in_order = sorted(set(libraries), key=lambda library: library.path)
        yield Locked({library: stack.enter_context(editing(library)) for library in in_order})
