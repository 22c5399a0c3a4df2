"""cat link:documents"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cat.cli.model_options import BudgetOption, EndpointOption, ModelOption, SendWithheldOption
from cat.cli.options import JsonOption, LibraryOption, library_arguments
from cat.cli.terminal import command_line, say, say_json, tell
from cat.errors import CatError
from cat.wording import count
from cat.workspace import Workspace
from rungs import cycles

if TYPE_CHECKING:
    from cat.link.documents.report import Report

SHOWN = 10


def documents(
    gate: Annotated[
        float | None,
        typer.Option("--gate", metavar="P", help="Below this confidence, 0.8 by default, a person decides."),
    ] = None,
    roles: Annotated[
        list[str] | None,
        typer.Option("--role", metavar="ENTRY=defines|refers|both", help="An entry's part. Repeatable."),
    ] = None,
    library: LibraryOption = None,
    use_model: Annotated[bool, typer.Option("--use-model", help="Ask the model that cat.toml names.")] = False,
    endpoint: EndpointOption = None,
    model: ModelOption = None,
    embedding_model: Annotated[
        str | None, typer.Option("--embedding-model", metavar="NAME", help="Also find candidates by meaning.")
    ] = None,
    max_requests: BudgetOption = None,
    send_withheld: SendWithheldOption = False,
    send_records: Annotated[bool, typer.Option("--models-read-records", help="Send the rows of sheets too.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Each library is linked within itself. Exits 1 if an entry could not be read or a model failed."""
    from cat.link.documents.report import combined
    from cat.link.documents.run import link_libraries
    from cat.link.documents.settings import settings_for
    from cat.model.settings import configured

    workspace = Workspace()
    libraries = workspace.libraries(library)
    chosen_model = None
    if use_model or endpoint or model or embedding_model:
        chosen_model = configured(
            workspace, endpoint=endpoint, name=model, embedding_name=embedding_model, max_requests=max_requests
        )
    if chosen_model:
        tell(f"Asking {chosen_model.name or chosen_model.embedding_name} at {chosen_model.endpoint}")
    elif use_model or model or embedding_model:
        raise CatError("no endpoint is named, so nothing was sent; give --endpoint URL, or add [model] to cat.toml")
    settings = settings_for(workspace, libraries, gate, roles or [], chosen_model, send_withheld, send_records)
    with cycles.uncollected():
        reports = list(link_libraries(libraries, settings))
    whole = combined(reports)
    if as_json:
        say_json(whole)
    else:
        for home, report in zip(libraries, reports, strict=True):
            _print(home.name, report, library)
    for message in whole.notes + whole.problems:
        tell(message)
    if whole.problems:
        raise typer.Exit(1)


def _print(name: str, report: "Report", library: Path | None) -> None:
    linked = [link for link in report.links if link.state == "linked"]
    between = Counter((link.source.entry, link.to.entry) for link in linked if link.source.entry != link.to.entry)
    say(
        f"{name}: {count(report.definitions, 'definition')} in {count(report.entries, 'entry', 'entries')}; "
        f"{count(len(linked), 'link')}, {between.total():,} of them between documents."
    )
    for (source, target), number in between.most_common(SHOWN):
        say(f"  {number:6,}  {source} -> {target}")
    if len(between) > SHOWN:
        say(f"  and {count(len(between) - SHOWN, 'more pair')}; --json lists every link")
    if families := Counter(report.families).most_common(SHOWN):
        say("Families: " + ", ".join(f"{family.upper()} ({size:,})" for family, size in families))
    if undefined := list(dict.fromkeys(one.span for one in report.undefined)):
        more = f" and {len(undefined) - SHOWN:,} more" if len(undefined) > SHOWN else ""
        say(f"Defined nowhere: {', '.join(undefined[:SHOWN])}{more}")
    if report.waiting:
        review = command_line("link:review", *library_arguments(library))
        say(f"{count(report.waiting, 'proposal')} for a person. To decide: {review}")
