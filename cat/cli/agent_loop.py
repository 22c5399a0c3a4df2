"""What the summary, image and dataset queues have in common at the command line."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cat.cli.terminal import say, say_json
from cat.review.drafts import Drafts
from cat.wording import count

AT_A_TIME = 5
"""A thousand unreviewed drafts at once would bury the reviewer."""

HowManyOption = Annotated[int, Option("--n", "-n", min=1, metavar="K", help="How many.")]
EntryOption = Annotated[str | None, Option("--entry", metavar="SLUG", help="Only this entry.")]
DraftsArgument = Annotated[Path, Argument(metavar="FILE", help="The drafts, as JSON: drafted_by and drafts.")]
AlwaysJsonOption = Annotated[bool, Option("--json", help="Changes nothing: the output is always JSON.")]


def report_recorded(given: Drafts, as_json: bool) -> None:
    if as_json:
        say_json({"recorded": len(given.drafts)})
    else:
        say(f"Recorded {count(len(given.drafts), 'draft')}. `cat narratives` lists those of promoted entries.")
