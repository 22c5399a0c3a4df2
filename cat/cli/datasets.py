"""cat datasets:next and datasets:record"""

from itertools import islice

from cat.cli.agent_loop import AT_A_TIME, AlwaysJsonOption, DraftsArgument, EntryOption, HowManyOption, report_recorded
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.terminal import say_json
from cat.review import datasets, drafts
from cat.review.documents import entries_of
from cat.workspace import Workspace


def next_datasets(
    n: HowManyOption = AT_A_TIME, entry: EntryOption = None, library: LibraryOption = None, _: AlwaysJsonOption = False
) -> None:
    """Each has its sheets and their headers. Echo `entry` and `source_hash`."""
    entries = entries_of(Workspace(), library, entry)
    say_json(list(islice((task for _, one in entries for task in datasets.tasks(one)), n)))


def record(file: DraftsArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"entry", "source_hash", "text"}]}."""
    given = drafts.load(file)
    datasets.record(Workspace().libraries(library), given)
    report_recorded(given, as_json)
