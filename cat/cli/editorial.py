"""cat library:title, library:licence and library:withhold"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cat import person
from cat.api import Cat
from cat.api.reviewer import Field, Reviewer
from cat.cli import keys
from cat.cli.editorial_walk import LICENCE_BASES, review_field
from cat.cli.options import LibraryOption
from cat.cli.terminal import say, tell
from cat.errors import CatError
from cat.wording import tally

WITHHOLDING_REASONS = (
    "copyright not granted",
    "its licence is not known",
    "it holds personal or confidential information",
    "it is not yet published",
)

EntryArgument = Annotated[str | None, Argument(metavar="[ENTRY]", help="At a terminal, leave it out to choose one.")]


def title(
    name: EntryArgument = None,
    text: Annotated[str | None, Option("--title", metavar="TEXT", help="The right title.")] = None,
    basis: Annotated[str | None, Option(metavar="TEXT", help="Where you read it.")] = None,
    library: LibraryOption = None,
) -> None:
    """At a terminal, without --title, it offers what the entry's own text suggests, and without ENTRY it does so for
    every entry that wants a title."""
    if text is None:
        _walk("title", name, library, "--title TEXT")
        return
    name = name or _choose_entry(library)
    say(f"{name} is now titled {Cat(library=library).correct_title(name, text, *filter(None, [basis]))!r}.")


def licence(
    name: EntryArgument = None,
    licence_id: Annotated[str | None, Option("--id", metavar="SPDX", help="The licence, such as CC-BY-4.0.")] = None,
    basis: Annotated[str | None, Option(metavar="TEXT", help="Where it is stated, and in what words.")] = None,
    unknown: Annotated[str | None, Option(metavar="WHERE", help="You looked here, and found no licence.")] = None,
    library: LibraryOption = None,
) -> None:
    """At a terminal, it offers the licences that the text names, each with those words as its basis, and without
    ENTRY it does so for every entry that has none."""
    if unknown is not None and (licence_id or basis):
        raise CatError("a licence is either stated or unknown; give --id and --basis, or --unknown")
    if licence_id is None and unknown is None:
        _walk("licence", name, library, "--id and --basis, or --unknown WHERE")
        return
    cat = Cat(library=library)
    licence_id = None if licence_id is None else Reviewer.spdx_id(licence_id)
    name = name or _choose_entry(library)
    if licence_id is None:
        cat.note_licence_unknown(name, unknown or "")
    else:
        cat.state_licence(name, licence_id, basis or _choose_text("Its basis:", LICENCE_BASES, "--basis"))
    say("\n".join([f"The licence of {name} is recorded as {licence_id or 'unknown'}.", *cat.notes]))


def withhold(
    name: EntryArgument = None,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why its text must not be published.")] = None,
    release: Annotated[bool, Option("--release", help="Stop withholding it.")] = False,
    library: LibraryOption = None,
) -> None:
    """The text stays in the library. To hold no copy at all, ingest the source with --reference."""
    if release and reason is not None:
        raise CatError("give --reason to withhold or --release to stop, not both")
    cat, name = Cat(library=library), name or _choose_entry(library)
    if not release and reason is None:
        with _reviewer(library, "--reason TEXT or --release") as reviewer:
            reasons = reviewer.why_withheld(reviewer.documents(name)[0])
        if reasons:
            release = _choose(f"{name} is withheld: {reasons[0]}", ["Change the reason", "Stop withholding it"]) == 1
    if release:
        say(f"{name} {'is no longer' if cat.release(name) else 'was not'} withheld.")
        return
    if reason is None:
        reason = _choose_text(f"Withhold {name} because:", WITHHOLDING_REASONS, "--reason TEXT")
    for copy in cat.withhold(name, reason):
        say(f"{copy} repeats it, and is withheld too; `cat library:withhold {copy} --release` frees it.")
    say(f"{name} is withheld. A site or export made earlier still holds its text, so make those again.")


def _walk(field: Field, name: str | None, library: Path | None, otherwise: str) -> None:
    with _reviewer(library, otherwise) as reviewer:
        if name or not (documents := reviewer.wanting(field)):
            documents = reviewer.documents(name or _choose_entry(library))
        say(f"{field.capitalize()}s: {tally(review_field(reviewer, field, documents)) or 'nothing was changed'}.")


def _reviewer(library: Path | None, otherwise: str) -> Reviewer:
    _need_terminal(otherwise)
    return Reviewer(library=library, tell=tell)


def _need_terminal(otherwise: str) -> None:
    if not person.at_terminal():
        raise CatError(f"there is no terminal to ask at; give {otherwise}")


def _choose_entry(library: Path | None) -> str:
    with _reviewer(library, "the entry's slug") as reviewer:
        entries = [one.entry for one in reviewer.documents()]
    if not entries:
        raise CatError("there is no entry yet; promote one with `cat ingest FILE --promote`")
    slugs = [one.slug for one in entries]
    entry = entries[_choose("Which entry?", slugs)]
    # Two libraries may hold one slug.
    return entry.slug if slugs.count(entry.slug) == 1 else entry.folder


def _choose(question: str, choices: Sequence[str]) -> int:
    if (choice := keys.choose(question, choices)) is None:
        raise _unchanged()
    return choice


def _choose_text(question: str, choices: Sequence[str], otherwise: str) -> str:
    _need_terminal(otherwise)
    if (text := keys.choose_text(question, choices)) is None:
        raise _unchanged()
    return text


def _unchanged() -> Exit:
    tell("Nothing was changed.")
    return Exit(0)
