"""cat check:l1-complete and check:library-qa"""

from collections import Counter
from typing import Annotated

import typer

from cat import gate
from cat.api import Cat
from cat.cli.options import EntriesArgument, JsonOption, LibraryOption, StagingOption
from cat.cli.terminal import say, say_json
from cat.wording import count, tally
from cat.workspace import STAGING, Workspace

DETAILED = 3
"""Up to this many entries, what is met is listed too."""


def l1_complete(
    entries: EntriesArgument = None,
    library: LibraryOption = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on anything but `met`.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List what is met too, for every entry.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Exits 1 if a requirement other than image-descriptions is unmet, and 2 if there is nothing to check."""
    chosen = Workspace().entries_to_check(entries, library)
    found = Cat(library=library).check(*entries or ())
    checked = [(home, entry.slug, found[entry.path]) for home, entry in chosen if entry.path in found]
    failed = sum(not gate.passes(findings, strict) for _, _, findings in checked)
    if as_json:
        say_json([{"slug": slug, "library": home.name, "requirements": own} for home, slug, own in checked])
    else:
        for home, slug, findings in checked:
            states = Counter(finding.state for finding in findings)
            say(f"{home.name}/{slug}: {tally(states)}")
            for finding in findings:
                if finding.state != "met" or verbose or len(checked) <= DETAILED:
                    say(f"  {finding.state:13} {finding.name:21} {finding.detail}")
        say(f"{count(len(checked), 'entry', 'entries')} checked: {len(checked) - failed} passed, {failed} failed.")
    raise typer.Exit(1 if failed else 0)


def library_qa(
    entries: EntriesArgument = None,
    library: LibraryOption = None,
    staging: StagingOption = STAGING,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if anything is reported.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Advisory: it exits 0 unless --strict is given, and 2 if there is nothing to check."""
    checked, found = Cat(library=library, staging=staging).library_qa(*entries or ())
    if as_json:
        say_json(found)
    else:
        kinds = Counter(finding.kind for finding in found)
        # The rarest kinds come last, so that a line for every unknown licence does not push them off the screen.
        for finding in sorted(found, key=lambda one: (-kinds[one.kind], one.kind)):
            say(f"{finding.kind:18} {finding.library}/{finding.entry}: {finding.detail}")
        say(f"{count(checked, 'entry', 'entries')} checked: {tally(kinds) or 'nothing to report'}.")
    raise typer.Exit(1 if strict and found else 0)
