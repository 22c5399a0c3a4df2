"""cat images:next and images:record"""

from cat.api import Cat
from cat.cli.agent_loop import AT_A_TIME, AlwaysJsonOption, DraftsArgument, EntryOption, HowManyOption, report_recorded
from cat.cli.model_options import SendWithheldOption
from cat.cli.options import JsonOption, LibraryOption, StagingOption
from cat.cli.terminal import say_json, tell
from cat.review import drafts, verdicts
from cat.workspace import STAGING, Workspace


def next_images(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    staging: StagingOption = STAGING,
    _: AlwaysJsonOption = False,
) -> None:
    """Staged entries come first. Look at each `file`, and echo `entry`, `image` and `source_hash`."""
    cat = Cat(library=library, staging=staging)
    say_json(cat.next_images(n, entry, send_withheld))
    for note in cat.notes:
        tell(note)


def record(
    file: DraftsArgument, library: LibraryOption = None, staging: StagingOption = STAGING, as_json: JsonOption = False
) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"entry", "image", "source_hash", "role",
    "saw", "text"}]}. The role is figure, logo, decorative or page-scan; only the last needs no text."""
    given = drafts.load(file)
    workspace = Workspace()
    verdicts.record(workspace, workspace.staging(staging), library, given)
    report_recorded(given, as_json)
