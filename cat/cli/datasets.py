"""cat datasets:next and datasets:record"""

from cat.api import Cat
from cat.cli.agent_loop import AT_A_TIME, AlwaysJsonOption, DraftsArgument, EntryOption, HowManyOption, report_recorded
from cat.cli.model_options import SendWithheldOption
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.terminal import say_json, tell
from cat.review import datasets, drafts
from cat.workspace import Workspace


def next_datasets(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    _: AlwaysJsonOption = False,
) -> None:
    """Each has its sheets and their headers. Echo `entry` and `source_hash`."""
    cat = Cat(library=library)
    say_json(cat.next_datasets(n, entry, send_withheld))
    for note in cat.notes:
        tell(note)


def record(file: DraftsArgument, library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"entry", "source_hash", "text"}]}."""
    given = drafts.load(file)
    datasets.record(Workspace().libraries(library), given)
    report_recorded(given, as_json)
