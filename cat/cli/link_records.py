"""cat link:records and link:grade"""

import contextlib
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cat.cli.model_options import BudgetOption, EndpointOption, ModelOption
from cat.cli.options import JsonOption, library_arguments
from cat.cli.terminal import command_line, say, say_json, tell
from cat.entry.library import Library
from cat.errors import CatError
from cat.wording import count
from cat.workspace import Workspace
from rungs import cycles

if TYPE_CHECKING:
    from cat.link.records.run import Report, TableReport
    from cat.model.client import Client

EXAMPLES = 5
"""Proposals shown after a run, spread from the likeliest to the least likely."""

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
    from cat.link.records.reading.inputs import library_for, located
    from cat.link.records.run import Settings, link_records

    workspace = Workspace()
    home = library_for(workspace, library)
    settings = Settings(id_column, fields, out, gate, workspace.limits)
    with contextlib.ExitStack() as stack:
        client = None
        if models_read_records:
            client = stack.enter_context(contextlib.closing(_client(workspace, home, endpoint, model, max_requests)))
        elif endpoint or model:
            tell("No model is asked: it would read record values, which takes --models-read-records.")
        with cycles.uncollected(), located(files, workspace, library) as paths:
            report = link_records(home, paths, settings, client)
    workspace.declare(home)
    for note in report.notes:
        tell(note)
    if as_json:
        say_json(report)
    else:
        _print_run(report, out, library)


def _client(
    workspace: Workspace, home: Library, endpoint: str | None, model: str | None, budget: int | None
) -> "Client":
    from cat.model.client import Client
    from cat.model.settings import configured

    if not (chosen := configured(workspace, endpoint=endpoint, name=model, max_requests=budget)):
        raise CatError("--models-read-records needs a model; add --endpoint and --model, or [model] to cat.toml")
    return Client(chosen, home.cache("model"))


def _treatment(table: "TableReport") -> str:
    roles = {role.partition(":")[0] for role in table.roles.values()}
    if table.kind is None:
        return "read for mentions" if "text" in roles else "not matched"
    if table.kind == "person":
        return "matched as people"
    return "matched by name" if "name" in roles else "matched by key" if "key" in roles else "matched by context"


def _print_run(report: "Report", out: Path | None, library: Path | None) -> None:
    from cat.cli.link_review import brief

    for table in report.tables:
        roles = "roles proposed; --fields changes them" if table.roles_proposed else "roles as given"
        say(f"{table.name}: {count(table.records, 'record')}, {_treatment(table)} ({roles})")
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
        say(f"\n{count(len(report.proposals), 'proposal')} for a person, {report.sure:,} of them sure. For example:")
        for proposal in report.proposals[:: math.ceil(len(report.proposals) / EXAMPLES)]:
            say(brief(proposal))
        say(f"\nTo decide: {command_line('link:review', *library_arguments(library))}")


def grade(
    gold: Annotated[Path, typer.Option("--gold", metavar="FILE", help="lbb.link.gold.v1, or a CSV of id,entity.")],
    gate: GateOption = 0.8,
    library: OneLibrary = None,
    as_json: JsonOption = False,
) -> None:
    """Grades what link:records last left in the library."""
    from cat.link.records.grading.grade import Share, grade_links
    from cat.link.records.reading.inputs import library_for

    grades = grade_links(library_for(Workspace(), library), gold, gate)
    if as_json:
        say_json(grades)
        return
    for name, value in grades.items():
        say(f"{name.replace('_', ' '):36}{value.describe() if isinstance(value, Share) else value}")
