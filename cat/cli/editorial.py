"""cat check:library-qa, library:title, library:licence and library:withhold"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cat.cli import keys
from cat.cli.options import EntriesArgument, JsonOption, LibraryOption, StagingOption
from cat.cli.terminal import say, say_json, tell
from cat.cli.viewing import typed
from cat.entry import holding
from cat.entry import title as titles
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.review import editorial, qa, suggestions
from cat.wording import count, tally
from cat.workspace import STAGING, Workspace

LICENCE_BASES = (
    "The document itself states it.",
    "The publisher's page for the document states it.",
    "The licence file of its repository states it.",
    "The rights holder told us so.",
)
PLACES_SEARCHED = ("the document itself", "the document and its publisher's page")
WITHHOLDING_REASONS = (
    "copyright not granted",
    "its licence is not known",
    "it holds personal or confidential information",
    "it is not yet published",
)
TYPE_ONE = "Type another"

EntryArgument = Annotated[str | None, Argument(metavar="[ENTRY]", help="At a terminal, leave it out to choose one.")]


def library_qa(
    entries: EntriesArgument = None,
    library: LibraryOption = None,
    staging: StagingOption = STAGING,
    strict: Annotated[bool, Option("--strict", help="Exit 1 if anything is reported.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Advisory: it exits 0 unless --strict is given, and 2 if there is nothing to check."""
    workspace = Workspace()
    checked = workspace.entries_to_check(entries, library)
    found = qa.findings(checked)
    for home in [] if entries else workspace.libraries(library):
        found += qa.verdict_findings(home, workspace.staging(staging))
    if as_json:
        say_json(found)
    else:
        for finding in found:
            say(f"{finding.kind:18} {finding.library}/{finding.entry}: {finding.detail}")
        kinds = tally(Counter(finding.kind for finding in found))
        say(f"{count(len(checked), 'entry', 'entries')} checked: {kinds or 'nothing to report'}.")
    raise Exit(1 if strict and found else 0)


def title(
    name: EntryArgument = None,
    text: Annotated[str | None, Option("--title", metavar="TEXT", help="The right title.")] = None,
    basis: Annotated[str | None, Option(metavar="TEXT", help="Where you read it.")] = None,
    library: LibraryOption = None,
) -> None:
    """At a terminal, without --title, it offers the titles that the entry's own text suggests."""
    home, entry = _entry(name, library, lambda home, one: any(qa.title_doubts(one, titles.resolve(one, home))))
    if text is None:
        offered = suggestions.titles(home, entry)
        labels = [*(f"{one.value}  ({one.basis})" for one in offered), TYPE_ONE]
        choice = _choose(f"The title of {entry.slug} is {entry.title!r}. Make it:", labels, "--title TEXT")
        text = offered[choice].value if choice < len(offered) else typed("Title:")
        basis = basis or (f"Chosen by an editor from {offered[choice].basis}." if choice < len(offered) else None)
    editorial.correct_title(home, entry, text, basis or "Given by an editor.")
    say(f"{entry.slug} is now titled {entry.title!r}.")


def licence(
    name: EntryArgument = None,
    licence_id: Annotated[str | None, Option("--id", metavar="SPDX", help="The licence, such as CC-BY-4.0.")] = None,
    basis: Annotated[str | None, Option(metavar="TEXT", help="Where it is stated, and in what words.")] = None,
    unknown: Annotated[str | None, Option(metavar="WHERE", help="You looked here, and found no licence.")] = None,
    library: LibraryOption = None,
) -> None:
    """At a terminal, it offers the licences that the text names, each with those words as its basis."""
    if unknown is not None and (licence_id or basis):
        raise CatError("a licence is either stated or unknown; give --id and --basis, or --unknown")
    home, entry = _entry(name, library, lambda _, one: any(qa.licence_doubts(one)))
    if licence_id is None and unknown is None:
        named = suggestions.licences(entry)
        labels = [
            *(f"{one.value}: {one.basis}" for one in named),
            "Another licence",
            "Unknown: I found none",
        ]
        choice = _choose(f"The licence of {entry.slug}:", labels, "--id and --basis, or --unknown WHERE")
        if choice < len(named):
            licence_id, basis = named[choice].value, basis or named[choice].basis
        elif choice == len(named):
            licence_id = _choose_text("Which?", suggestions.COMMON_LICENCES, "--id")
        else:
            unknown = _choose_text("Where did you look?", PLACES_SEARCHED, "--unknown")
    reserved = False
    if licence_id is None:
        editorial.note_licence_unknown(home, entry, unknown or "")
    else:
        basis = basis or _choose_text("Its basis:", LICENCE_BASES, "--basis")
        editorial.state_licence(home, entry, licence_id, basis)
        reserved = holding.withhold_if_reserved(home, entry)
    say(f"The licence of {entry.slug} is recorded as {licence_id or 'unknown'}.")
    if reserved:
        say(f"That reserves all rights, so it is withheld until `cat library:withhold {entry.slug} --release`.")


def withhold(
    name: EntryArgument = None,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why its text must not be published.")] = None,
    release: Annotated[bool, Option("--release", help="Stop withholding it.")] = False,
    library: LibraryOption = None,
) -> None:
    """The text stays in the library. To hold no copy at all, ingest the source with --reference."""
    if release and reason is not None:
        raise CatError("give --reason to withhold or --release to stop, not both")
    home, entry = _entry(name, library, lambda _, __: False)
    if not release and reason is None and (items := Withheld(home).items(entry)):
        question = f"{entry.slug} is withheld: {items[0]['reason']}"
        release = _choose(question, ["Change the reason", "Stop withholding it"], "--reason TEXT or --release") == 1
    if release:
        say(f"{entry.slug} {'is no longer' if holding.release(home, entry) else 'was not'} withheld.")
        return
    if reason is None:
        reason = _choose_text(f"Withhold {entry.slug} because:", WITHHOLDING_REASONS, "--reason TEXT")
    holding.withhold(home, entry, reason)
    say(f"{entry.slug} is withheld. A site or export made earlier still holds its text, so make those again.")


def _entry(name: str | None, library: Path | None, wanting: Callable[[Library, Entry], bool]) -> tuple[Library, Entry]:
    """The entry named, else one chosen from a list that starts with those most likely meant."""
    workspace = Workspace()
    if name:
        return workspace.entry(name, library)
    if not (entries := sorted(workspace.entries((), library), key=lambda pair: not wanting(*pair))):
        raise CatError("there is no entry yet; promote one with `cat ingest FILE --promote`")
    return entries[_choose("Which entry?", [entry.slug for _, entry in entries], "the entry's slug")]


def _choose(question: str, choices: Sequence[str], otherwise: str) -> int:
    if not keys.at_terminal():
        raise CatError(f"there is no terminal to ask at; give {otherwise}")
    if (choice := keys.choose(question, choices)) is None:
        tell("Nothing was changed.")
        raise Exit(0)
    return choice


def _choose_text(question: str, choices: Sequence[str], otherwise: str) -> str:
    choice = _choose(question, [*choices, TYPE_ONE], otherwise)
    return choices[choice] if choice < len(choices) else typed(question)
