"""cat summaries, and the :next and :record commands of every drafting queue"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cat.api import Cat
from cat.cli.model_options import SendWithheldOption
from cat.cli.options import JsonOption, LibraryOption, StagingOption
from cat.cli.terminal import say, say_json, tell
from cat.wording import count, tally
from cat.workspace import STAGING

AT_A_TIME = 5
"""A thousand unreviewed drafts at once would bury the reviewer."""

HowManyOption = Annotated[int, Option("--n", "-n", min=1, metavar="K", help="How many.")]
EntryOption = Annotated[str | None, Option("--entry", metavar="SLUG", help="Only this entry.")]
DraftsArgument = Annotated[Path, Argument(metavar="FILE", help="The drafts, as JSON: drafted_by and drafts.")]
AlwaysJsonOption = Annotated[bool, Option("--json", help="Changes nothing: the output is always JSON.")]


def backlog(entry: EntryOption = None, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """The backlog is what is not summarised, stale or rejected. It never fails the gate."""
    rows = Cat(library=library).summary_backlog(entry)
    if as_json:
        say_json(rows)
        return
    for row in rows:
        say(f"{row.library}/{row.entry}: {tally(row.statuses)}")
    waiting, blocks = sum(row.backlog for row in rows), sum(row.blocks for row in rows)
    hint = " `cat summaries:next` gives the next of them." if waiting else ""
    say(f"Backlog: {waiting:,} of {count(blocks, 'block')}.{hint}")


def next_summaries(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    _: AlwaysJsonOption = False,
) -> None:
    """Each has its text, a target length, and the reason if a draft was rejected. Echo `block` and `source_hash`."""
    _hand_out(cat := Cat(library=library), cat.next_summaries(n, entry, send_withheld))


def record_summaries(file: DraftsArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"block", "source_hash", "text"}]}."""
    _report(Cat(library=library).record_summaries(file), as_json)


def next_images(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    staging: StagingOption = STAGING,
    _: AlwaysJsonOption = False,
) -> None:
    """Staged entries come first. Look at each `file`, and echo `entry`, `image` and `source_hash`."""
    _hand_out(cat := Cat(library=library, staging=staging), cat.next_images(n, entry, send_withheld))


def record_images(
    file: DraftsArgument, library: LibraryOption = None, staging: StagingOption = STAGING, as_json: JsonOption = False
) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"entry", "image", "source_hash", "role",
    "saw", "text"}]}. The role is figure, logo, decorative or page-scan; only the last needs no text."""
    _report(Cat(library=library, staging=staging).record_images(file), as_json)


def next_datasets(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    _: AlwaysJsonOption = False,
) -> None:
    """Each has its sheets and their headers. Echo `entry` and `source_hash`."""
    _hand_out(cat := Cat(library=library), cat.next_datasets(n, entry, send_withheld))


def record_datasets(file: DraftsArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"entry", "source_hash", "text"}]}."""
    _report(Cat(library=library).record_datasets(file), as_json)


def next_titles(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    _: AlwaysJsonOption = False,
) -> None:
    """Each has the opening of its text, and suggestions. Echo `entry` and `source_hash`."""
    _hand_out(cat := Cat(library=library), cat.next_titles(n, entry, send_withheld))


def record_titles(file: DraftsArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"entry", "source_hash", "text",
    "basis"}]}. The basis quotes the words that show the title."""
    _report(Cat(library=library).record_titles(file), as_json)


def next_licences(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    _: AlwaysJsonOption = False,
) -> None:
    """Each has the passages that speak of rights, and suggestions. Echo `entry` and `source_hash`."""
    _hand_out(cat := Cat(library=library), cat.next_licences(n, entry, send_withheld))


def record_licences(file: DraftsArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"entry", "source_hash", "text",
    "basis"}]}. The text is an SPDX id, whose basis quotes the document; or "unknown", and where you looked."""
    _report(Cat(library=library).record_licences(file), as_json)


def _hand_out(cat: Cat, tasks: object) -> None:
    say_json(tasks)
    for note in cat.notes:
        tell(note)


def _report(recorded: int, as_json: bool) -> None:
    if as_json:
        say_json({"recorded": recorded})
    else:
        say(f"Recorded {count(recorded, 'draft')}. Once an entry is promoted, `cat review` puts them to a person.")
