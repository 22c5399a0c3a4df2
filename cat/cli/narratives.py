"""cat narratives, narratives:confirm and narratives:reject"""

from typing import Annotated

from typer import Argument, Exit, Option

from cat import person
from cat.api import Cat
from cat.api.reviewer import Reviewer, Waiting
from cat.cli import keys
from cat.cli.model_options import SendWithheldOption
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.queues import EntryOption
from cat.cli.review_session import ReviewSession
from cat.cli.terminal import say, say_json, tell
from cat.cli.wrapping import wrapped
from cat.entry.entry import Json
from cat.entry.narrative import REASONS
from cat.errors import CatError
from cat.wording import count, tally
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
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    cat, at_terminal = Cat(library=library), person.at_terminal()
    items = _queue(cat, entry, send_withheld or at_terminal)
    numbered = cat.number_drafts(items, LISTED if at_terminal and not (everything or as_json) else None)
    if as_json:
        say_json([_described(number, item) for number, item in numbered])
        return
    for number, item in numbered:
        stale = "  STALE: its source changed, so it waits to be redrafted" if item.is_stale() else ""
        heading = f"{number:>3}  {item.entry.slug}: {item.label}, by {item.author}{stale}"
        text = item.narrative["text"]
        say("\n".join([heading, *(wrapped(text, " " * 7) if at_terminal else [" " * 7 + one_line(text)])]))
    if not items:
        say("No draft is waiting.")
        return
    more = f"; {len(numbered)} are shown, and --all shows the rest" if len(numbered) < len(items) else ""
    say(f"{count(len(items), 'draft')} waiting{more}. `cat narratives:confirm` walks through them, one key each.")
    say(f"Or `cat narratives:confirm N`, or `cat narratives:reject N --why K`: {NUMBERED_REASONS}.")


def confirm(chosen: NumbersArgument = None, entry: EntryOption = None, library: LibraryOption = None) -> None:
    """Only at a terminal. A stale draft is refused."""
    with Reviewer(library=library, tell=tell) as reviewer:
        if chosen:
            _decide(reviewer, chosen, None)
        else:
            _walk(reviewer, entry)


def reject(
    chosen: NumbersArgument = None,
    why: Annotated[int | None, Option(min=1, max=len(REASONS), metavar="K", help=f"{NUMBERED_REASONS}.")] = None,
    why_text: Annotated[str | None, Option(metavar="TEXT", help="A reason in your own words.")] = None,
    entry: EntryOption = None,
    library: LibraryOption = None,
) -> None:
    """Only at a terminal, where the reason is asked for if none is given. It goes to whoever drafts next."""
    reason = ": ".join(filter(None, [REASONS[why - 1] if why else "", (why_text or "").strip()]))
    with Reviewer(library=library, tell=tell) as reviewer:
        if not chosen:
            if reason:
                raise CatError("name the draft that the reason is for; `cat narratives` gives the numbers")
            _walk(reviewer, entry)
            return
        if not reason:
            if (choice := keys.choose("Why?", REASONS)) is None:
                raise Exit(1)
            reason = REASONS[choice]
        _decide(reviewer, chosen, reason)


def _queue(cat: Cat | Reviewer, entry: str | None, send_withheld: bool) -> list[Waiting]:
    items = cat.waiting(entry, send_withheld)
    for note in cat.notes:
        tell(note)
    return items


def _decide(reviewer: Reviewer, chosen: list[int], reason: str | None) -> None:
    items = reviewer.numbered(chosen)
    for item, decided in zip(items, reviewer.decide(items, [item.key() for item in items], reason), strict=True):
        say(f"{decided['state']:10} {item.entry.slug}: {item.label}")


def _walk(reviewer: Reviewer, entry: str | None) -> None:
    say(tally(ReviewSession(reviewer, _queue(reviewer, entry, send_withheld=True)).run()) or "Nothing was decided.")


def _described(number: int, item: Waiting) -> Json:
    place = {"library": item.library.name, "entry": item.entry.slug, "kind": item.kind, "id": item.place}
    return {"number": number, **place, "stale": item.is_stale(), **item.narrative}
