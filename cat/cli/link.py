"""link:records, link:review and link:grade."""

import contextlib
import gc
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cat.cli.model_options import BudgetOption, EndpointOption, ModelOption
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.terminal import command_line, count, say, say_json, tell
from cat.errors import CatError
from cat.workspace import Workspace

if TYPE_CHECKING:
    from cat.link.records.run import Report

GateOption = Annotated[float, typer.Option("--gate", metavar="P", help="The least confidence of a proposed group.")]
OneLibrary = Annotated[Path | None, typer.Option("--library", metavar="LIB", help="The library that keeps the links.")]


def records(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSV, workbooks, JSON, or entries' slugs.")],
    id_column: Annotated[str | None, typer.Option("--id", metavar="COLUMN", help="The column of ids.")] = None,
    fields: Annotated[Path | None, typer.Option("--fields", metavar="FIELDS.json", help="Each column's role.")] = None,
    out: Annotated[Path | None, typer.Option("--out", metavar="OUT.csv", help="Write id,entity here.")] = None,
    gate: GateOption = 0.8,
    library: OneLibrary = None,
    models_read_records: Annotated[
        bool, typer.Option("--models-read-records", help="Let the model read record values. Otherwise none is asked.")
    ] = False,
    endpoint: EndpointOption = None,
    model: ModelOption = None,
    max_requests: BudgetOption = None,
    as_json: JsonOption = False,
) -> None:
    """Groups are proposals: two records become one thing in the graph only when a person accepts, in link:review."""
    from cat.link.records.inputs import library_for, located
    from cat.link.records.run import Settings, link_records

    workspace = Workspace()
    home = library_for(workspace, library)
    settings = Settings(id_column, fields, out, gate, workspace.limits)
    with contextlib.ExitStack() as stack:
        client = None
        if models_read_records:
            from cat.model.client import Client
            from cat.model.settings import configured

            if not (chosen := configured(workspace, endpoint=endpoint, name=model, max_requests=max_requests)):
                raise CatError(
                    "--models-read-records needs a model; add --endpoint and --model, or [model] to cat.toml"
                )
            client = stack.enter_context(contextlib.closing(Client(chosen, home.cache("model"))))
        elif endpoint or model:
            tell("No model is asked: it would read record values, which takes --models-read-records.")
        stack.enter_context(_without_cycle_collection())
        report = link_records(home, stack.enter_context(located(files, workspace, library)), settings, client)
    workspace.declare(home)
    for note in report.notes:
        tell(note)
    if as_json:
        say_json(report)
    else:
        _print_run(report, out, library)


@contextlib.contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Millions of rows make no cycles, and the collector would search them again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _print_run(report: "Report", out: Path | None, library: Path | None) -> None:
    from cat.cli.link_review import brief

    for table in report.tables:
        matched = {"person": "matched as people", "thing": "matched by name", None: "read for mentions"}[table.kind]
        roles = "roles proposed; --fields changes them" if table.roles_proposed else "roles as given"
        say(f"{table.name}: {count(table.records, 'record')}, {matched} ({roles})")
        width = max(map(len, table.roles))
        for column, role in table.roles.items():
            say(f"  {column:{width}}  {role}")
    say()
    say(f"{count(report.groups, 'group')} of {count(report.records_in_groups, 'record')} at or above {report.gate}.")
    if report.mentions:
        say(f"{report.mentions_linked:,} of {count(report.mentions, 'mention')} in text linked.")
    if out:
        say(f"Wrote {out}.")
    if report.proposals:
        shown = report.proposals[:: -(-len(report.proposals) // 5)]
        say(f"\n{count(len(report.proposals), 'proposal')} for a person, {report.sure:,} of them sure. For example:")
        for proposal in shown:
            say(brief(proposal))
        say(f"\nTo decide: {command_line('link:review', *(['--library', library] if library else []))}")


def review(
    library: LibraryOption = None,
    listed: Annotated[bool, typer.Option("--list", help="Only list what waits. Needs no terminal.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Each decision is saved as it is made, and holds in every later run."""
    from cat.cli import link_review
    from cat.cli.keys import reviewer
    from cat.link.review import Sitting, unqueued, waiting

    homes = Workspace().libraries(library)
    for home in homes:
        for source in unqueued(home):
            tell(f"{home.name}: the queue of {source} is not here, so more may wait; run `cat link:{source}` again.")
    if listed or as_json:
        queue = [proposal for home in homes for proposal in waiting(home)]
        if as_json:
            say_json({"proposals": queue})
        else:
            say("\n".join([*map(link_review.brief, queue), f"{count(len(queue), 'proposal')} waiting."]))
        return
    name = reviewer()
    link_review.sit([Sitting(home, name) for home in homes])


def grade(
    gold: Annotated[Path, typer.Option("--gold", metavar="FILE", help="lbb.link.gold.v1, or a CSV of id,entity.")],
    gate: GateOption = 0.8,
    library: OneLibrary = None,
    as_json: JsonOption = False,
) -> None:
    """Grades what link:records last left in the library."""
    from cat.link.records.grade import Share, grade_links
    from cat.link.records.inputs import library_for

    grades = grade_links(library_for(Workspace(), library), gold, gate)
    if as_json:
        say_json(grades)
        return
    for name, value in grades.items():
        say(f"{name.replace('_', ' '):36}{value.describe() if isinstance(value, Share) else value}")
