"""cat narratives:draft"""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from cat.api import Cat
from cat.api.review import DraftKind
from cat.cli.model_options import BudgetOption, EndpointOption, ModelOption, SendWithheldOption
from cat.cli.options import JsonOption, LibraryOption, StagingOption
from cat.cli.queues import AT_A_TIME, EntryOption, HowManyOption
from cat.cli.terminal import progress_bar, say, say_json, tell
from cat.wording import count
from cat.workspace import STAGING

if TYPE_CHECKING:
    from cat.api.review import Report


def draft(
    n: HowManyOption = AT_A_TIME,
    entry: EntryOption = None,
    kind: Annotated[DraftKind | None, Option(help="Only this kind.")] = None,
    lang: Annotated[str | None, Option(metavar="TAG", help="The language to write in, such as en.")] = None,
    endpoint: EndpointOption = None,
    model: ModelOption = None,
    max_requests: BudgetOption = None,
    send_withheld: SendWithheldOption = False,
    library: LibraryOption = None,
    staging: StagingOption = STAGING,
    as_json: JsonOption = False,
) -> None:
    """Nothing is sent unless an endpoint is named, here or under [model] in cat.toml. A key goes in CAT_MODEL_KEY.
    Exits 1 if a draft failed or the run was stopped."""
    with progress_bar("Drafting") as progress:
        report = Cat(library=library, staging=staging).draft_with_model(
            n,
            *filter(None, [entry]),
            kind=kind,
            lang=lang,
            endpoint=endpoint,
            model=model,
            max_requests=max_requests,
            send_withheld=send_withheld,
            asking=tell,
            progress=progress,
        )
    show(report, as_json)
    raise Exit(1 if report.failed or report.stopped else 0)


def show(report: "Report", as_json: bool = False) -> None:
    for line in (*(f"failed     {one}" for one in report.failed), *report.notes, *filter(None, [report.stopped])):
        tell(line)
    if as_json:
        say_json(report)
        return
    for name in report.drafted:
        say(f"drafted    {name}")
    spent = report.spent
    cost = f"{count(spent.requests, 'request')}, {count(spent.tokens, 'token')}, {spent.cached:,} from the cache"
    say(f"{count(len(report.drafted), 'draft')} ({cost}).")
