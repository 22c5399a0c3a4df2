"""cat summaries, and the :next and :record commands of every drafting queue"""

from collections.abc import Callable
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
    say(f"Backlog: {waiting:,} of {count(blocks, 'section')}.{hint}")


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


def _next_command(tasks: Callable[[Cat, int, str | None, bool], object], details: str) -> Callable[..., None]:
    def command(
        n: HowManyOption = AT_A_TIME,
        entry: EntryOption = None,
        send_withheld: SendWithheldOption = False,
        library: LibraryOption = None,
        _: AlwaysJsonOption = False,
    ) -> None:
        _hand_out(cat := Cat(library=library), tasks(cat, n, entry, send_withheld))

    command.__doc__ = f"Each has {details}."
    return command


def _record_command(record: Callable[[Cat, Path], int], keys: str, details: str = "") -> Callable[..., None]:
    def command(file: DraftsArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
        _report(record(Cat(library=library), file), as_json)

    command.__doc__ = f'FILE is {{"drafted_by": {{"kind": "agent", "id", "model"}}, "drafts": [{{{keys}}}]}}. {details}'
    return command


_ECHO = "Echo `entry` and `source_hash`"
_WITH_BASIS = '"entry", "source_hash", "text", "basis"'

next_summaries = _next_command(
    Cat.next_summaries,
    "its text, a target length, and the reason if a draft was rejected. Echo `block` and `source_hash`",
)
record_summaries = _record_command(Cat.record_summaries, '"block", "source_hash", "text"')
next_datasets = _next_command(Cat.next_datasets, f"its sheets and their headers. {_ECHO}")
record_datasets = _record_command(Cat.record_datasets, '"entry", "source_hash", "text"')
next_titles = _next_command(Cat.next_titles, f"the opening of its text, and suggestions. {_ECHO}")
record_titles = _record_command(Cat.record_titles, _WITH_BASIS, "The basis quotes the words that show the title.")
next_licences = _next_command(Cat.next_licences, f"the passages that speak of rights, and suggestions. {_ECHO}")
record_licences = _record_command(
    Cat.record_licences,
    _WITH_BASIS,
    'The text is an SPDX id, whose basis quotes the document; or "unknown", and where you looked.',
)


def _hand_out(cat: Cat, tasks: object) -> None:
    say_json(tasks)
    for note in cat.notes:
        tell(note)


def _report(recorded: int, as_json: bool) -> None:
    if as_json:
        say_json({"recorded": recorded})
    else:
        say(f"Recorded {count(recorded, 'draft')}. Once an entry is promoted, `cat review` puts them to a person.")
