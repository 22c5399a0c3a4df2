"""cat narratives, narratives:confirm and narratives:reject"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cat.cli import keys
from cat.cli.agent_loop import EntryOption
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.sitting import Sitting, author, wrapped
from cat.cli.terminal import say, say_json, tell
from cat.entry import narrative
from cat.entry.entry import Json
from cat.entry.library import Library
from cat.entry.narrative import REASONS
from cat.errors import CatError
from cat.review import decisions, numbers, queue
from cat.review.documents import entries_of
from cat.review.queue import Waiting
from cat.review.views import Views
from cat.wording import count, tally
from cat.workspace import Workspace
from rungs.document.characters import one_line

LISTED = 9
"""So that every number is one key, and the list fits a screen."""
NUMBERED_REASONS = "; ".join(f"{number} {reason}" for number, reason in enumerate(REASONS, 1))

NumbersArgument = Annotated[
    list[int] | None, Argument(metavar="[N]...", help="As `cat narratives` last showed them; none walks the queue.")
]


def waiting(
    entry: EntryOption = None,
    everything: Annotated[bool, Option("--all", help=f"List every draft, not only {LISTED} at a terminal.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    workspace, at_terminal = Workspace(), keys.at_terminal()
    items = _queue(workspace, entry, library)
    listed = items
    if at_terminal and not (everything or as_json):
        listed = queue.first_current(items, LISTED)
    numbered = zip(numbers.assign(_libraries(workspace, library), listed, at_terminal), listed, strict=True)
    if as_json:
        say_json([_described(number, item) for number, item in numbered])
        return
    for number, item in numbered:
        stale = "  STALE: its source changed, so it waits to be redrafted" if item.is_stale() else ""
        heading = f"{number:>3}  {item.entry.slug}: {item.label}, by {author(item.narrative)}{stale}"
        text = item.narrative["text"]
        say("\n".join([heading, *(wrapped(text, " " * 7) if at_terminal else [" " * 7 + one_line(text)])]))
    if not items:
        say("No draft is waiting.")
        return
    more = f"; {len(listed)} are shown, and --all shows the rest" if len(listed) < len(items) else ""
    say(f"{count(len(items), 'draft')} waiting{more}. `cat narratives:confirm` walks through them, one key each.")
    say(f"Or `cat narratives:confirm N`, or `cat narratives:reject N --why K`: {NUMBERED_REASONS}.")


def confirm(chosen: NumbersArgument = None, entry: EntryOption = None, library: LibraryOption = None) -> None:
    """Only at a terminal. A stale draft is refused."""
    by = narrative.person(keys.reviewer())
    if chosen:
        _decide(chosen, library, partial(narrative.confirm, by=by))
    else:
        _walk(entry, library, by)


def reject(
    chosen: NumbersArgument = None,
    why: Annotated[int | None, Option(min=1, max=len(REASONS), metavar="K", help=f"{NUMBERED_REASONS}.")] = None,
    why_text: Annotated[str | None, Option(metavar="TEXT", help="A reason in your own words.")] = None,
    entry: EntryOption = None,
    library: LibraryOption = None,
) -> None:
    """Only at a terminal, where the reason is asked for if none is given. It goes to whoever drafts next."""
    by = narrative.person(keys.reviewer())
    reason = ": ".join(filter(None, [REASONS[why - 1] if why else "", (why_text or "").strip()]))
    if not chosen:
        if reason:
            raise CatError("name the draft that the reason is for; `cat narratives` gives the numbers")
        _walk(entry, library, by)
        return
    if not reason:
        if (choice := keys.choose("Why?", REASONS)) is None:
            raise Exit(1)
        reason = REASONS[choice]
    _decide(chosen, library, partial(narrative.reject, by=by, reason=reason))


def _queue(workspace: Workspace, entry: str | None, library: Path | None) -> list[Waiting]:
    return queue.waiting(entries_of(workspace, library, entry), tell)


def _libraries(workspace: Workspace, named: Path | None) -> list[Library]:
    return list({*workspace.libraries(), *workspace.libraries(named)})


def _decide(chosen: list[int], library: Path | None, decision: Callable[[Json], Json]) -> None:
    workspace = Workspace()
    items = numbers.meant(workspace, _libraries(workspace, library), chosen)
    for item, decided in zip(items, decisions.decide(items, [item.key() for item in items], decision), strict=True):
        say(f"{decided['state']:10} {item.entry.slug}: {item.label}")


def _walk(entry: str | None, library: Path | None, by: Json) -> None:
    workspace = Workspace()
    with Views(workspace.limits) as views:
        outcomes = Sitting(_queue(workspace, entry, library), by, views).run()
    say(tally(outcomes) or "Nothing was decided.")


def _described(number: int, item: Waiting) -> Json:
    place = {"library": item.library.name, "entry": item.entry.slug, "kind": item.kind, "id": item.place}
    return {"number": number, **place, "stale": item.is_stale(), **item.narrative}
