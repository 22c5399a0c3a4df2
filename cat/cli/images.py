"""cat images:next and images:record"""

from itertools import islice

from cat.cli.agent_loop import AT_A_TIME, AlwaysJsonOption, DraftsArgument, EntryOption, HowManyOption, report_recorded
from cat.cli.options import JsonOption, LibraryOption, StagingOption
from cat.cli.terminal import say_json, tell
from cat.entry.staging import Staging
from cat.review import drafts, images, verdicts
from cat.review.documents import documents
from cat.review.views import Views
from cat.workspace import STAGING, Workspace


def next_images(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    library: LibraryOption = None,
    staging: StagingOption = STAGING,
    _: AlwaysJsonOption = False,
) -> None:
    """Staged entries come first. Look at each `file`, and echo `entry`, `image` and `source_hash`."""
    workspace = Workspace()
    with Views(workspace.limits) as views:
        found = documents(workspace, Staging(staging), library, entry)
        say_json(list(islice((task for one in found for task in images.tasks(one, views, tell)), n)))


def record(
    file: DraftsArgument, library: LibraryOption = None, staging: StagingOption = STAGING, as_json: JsonOption = False
) -> None:
    """FILE is {"drafted_by": {"kind": "agent", "id", "model"}, "drafts": [{"entry", "image", "source_hash", "role",
    "saw", "text"}]}. The role is figure, logo, decorative or page-scan; only the last needs no text."""
    given = drafts.load(file)
    verdicts.record(Workspace(), Staging(staging), library, given)
    report_recorded(given, as_json)
