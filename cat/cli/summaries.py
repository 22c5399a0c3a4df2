"""cat summaries, summaries:next and summaries:record"""

from cat.api import Cat
from cat.cli.agent_loop import AT_A_TIME, AlwaysJsonOption, DraftsArgument, EntryOption, HowManyOption, report_recorded
from cat.cli.model_options import SendWithheldOption
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.terminal import say, say_json, tell
from cat.review import drafts, summaries
from cat.review.documents import entries_of
from cat.wording import count, tally
from cat.workspace import Workspace


def backlog(entry: EntryOption = None, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """The backlog is what is not summarised, stale or rejected. It never fails the gate."""
    entries = entries_of(Workspace(), library, entry)
    rows = [summaries.backlog(home, one) for home, one in entries if one.kind == "paged"]
    if as_json:
        say_json(rows)
        return
    for row in rows:
        say(f"{row.library}/{row.entry}: {tally(row.statuses)}")
    waiting, blocks = sum(row.backlog for row in rows), sum(row.blocks for row in rows)
    hint = " `cat summaries:next` gives the next of them." if waiting else ""
    say(f"Backlog: {waiting:,} of {count(blocks, 'block')}.{hint}")


def next_blocks(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    _: AlwaysJsonOption = False,
) -> None:
    """Each has its text, a target length, and the reason if a draft was rejected. Echo `block` and `source_hash`."""
    cat = Cat(library=library)
    say_json(cat.next_summaries(n, entry, send_withheld))
    for note in cat.notes:
        tell(note)


def record(file: DraftsArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"block", "source_hash", "text"}]}."""
    given = drafts.load(file)
    summaries.record(Workspace().libraries(library), given)
    report_recorded(given, as_json)
