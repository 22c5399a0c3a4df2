"""cat link:records and link:grade"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cat.api import Cat
from cat.cli.model_options import BudgetOption, EndpointOption, ModelOption, SendWithheldOption
from cat.cli.options import JsonOption, library_arguments
from cat.cli.terminal import command_line, say, say_json, tell
from cat.wording import count

if TYPE_CHECKING:
    from cat.api.results import LinkedTable, RecordLinks

EXAMPLES = 5
"""Proposals shown after a run, spread from the likeliest to the least likely."""

GateOption = Annotated[float, typer.Option("--gate", metavar="P", help="The least confidence of a proposed group.")]
OneLibrary = Annotated[Path | None, typer.Option("--library", metavar="LIB", help="The library that keeps the links.")]


def records(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSV, workbooks, JSON, or entries' slugs.")],
    id_columns: Annotated[
        list[str] | None, typer.Option("--id", metavar="[TABLE=]COLUMN", help="The column of ids. May be repeated.")
    ] = None,
    fields: Annotated[Path | None, typer.Option("--fields", metavar="FIELDS.json", help="Each column's role.")] = None,
    out: Annotated[Path | None, typer.Option("--out", metavar="OUT.csv", help="Write id,entity here.")] = None,
    rows: Annotated[
        Path | None,
        typer.Option("--rows", metavar="ROWS.csv", help="Write each row with its entity and confidence here."),
    ] = None,
    merged: Annotated[
        Path | None, typer.Option("--merged", metavar="MERGED.csv", help="Write one record for each entity here.")
    ] = None,
    gate: GateOption = 0.8,
    library: OneLibrary = None,
    models_read_records: Annotated[
        bool, typer.Option("--models-read-records", help="Let the model read record values. Otherwise none is asked.")
    ] = False,
    endpoint: EndpointOption = None,
    model: ModelOption = None,
    max_requests: BudgetOption = None,
    send_withheld: SendWithheldOption = False,
    as_json: JsonOption = False,
) -> None:
    """Groups are proposals: two records become one thing in the graph only when a person accepts, in link:review."""
    if (endpoint or model) and not models_read_records:
        tell("No model is asked: it would read record values, which takes --models-read-records.")
    report = Cat(library=library).link_records(
        *files,
        id_column=id_columns,
        fields=fields,
        out=out,
        rows=rows,
        merged=merged,
        gate=gate,
        models_read_records=models_read_records,
        endpoint=endpoint,
        model=model,
        max_requests=max_requests,
        send_withheld=send_withheld,
        tell=tell,
    )
    for note in report.notes:
        tell(note)
    if as_json:
        say_json(report)
    else:
        _print_run(report, [path for path in (out, rows, merged) if path], library)


def _treatment(table: "LinkedTable") -> str:
    roles = {role.partition(":")[0] for role in table.roles.values()}
    if table.kind is None:
        if "text" in roles:
            return "read for mentions"
        return "not matched, but tied to what they name" if "ref" in roles else "not matched"
    if table.kind == "person":
        return "matched as people"
    return "matched by name" if "name" in roles else "matched by key" if "key" in roles else "matched by context"


def _print_run(report: "RecordLinks", written: list[Path], library: Path | None) -> None:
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
        say(f"{report.mentions_linked:,} of {count(report.mentions, 'mention')} linked.")
    for path in written:
        say(f"Wrote {path}.")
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
    grades = Cat(library=library).grade_links(gold, gate)
    if as_json:
        say_json(grades)
        return
    for name, value in grades.items():
        say(f"{name.replace('_', ' '):36}{value if isinstance(value, int) else value.describe()}")
