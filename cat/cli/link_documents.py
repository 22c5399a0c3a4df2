"""cat link:documents"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cat.api import Cat
from cat.cli.model_options import BudgetOption, EndpointOption, ModelOption, SendWithheldOption
from cat.cli.options import JsonOption, LibraryOption, library_arguments
from cat.cli.terminal import command_line, say, say_json, tell
from cat.wording import count, short

if TYPE_CHECKING:
    from cat.api.results import DocumentLinks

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
    whole = Cat(library=library).link_documents(
        gate,
        roles or [],
        use_model=use_model,
        endpoint=endpoint,
        model=model,
        embedding_model=embedding_model,
        max_requests=max_requests,
        send_withheld=send_withheld,
        models_read_records=send_records,
        tell=tell,
    )
    if as_json:
        say_json(whole)
    else:
        _print(whole, library)
    for message in whole.notes + whole.problems:
        tell(message)
    if whole.problems:
        raise typer.Exit(1)


def _print(report: "DocumentLinks", library: Path | None) -> None:
    linked = [link for link in report.links if link.state == "linked"]
    between = Counter((link.source.entry, link.to.entry) for link in linked if link.source.entry != link.to.entry)
    say(
        f"{', '.join(report.libraries)}: {count(report.definitions, 'definition')} "
        f"in {count(report.entries, 'entry', 'entries')}; "
        f"{count(len(linked), 'link')}, {between.total():,} of them between documents."
    )
    for (source, target), number in between.most_common(SHOWN):
        say(f"  {number:6,}  {source} -> {target}")
    if len(between) > SHOWN:
        say(f"  and {count(len(between) - SHOWN, 'more pair')}; --json lists every link")
    if families := Counter(report.families).most_common(SHOWN):
        say("Codes defined, by prefix: " + ", ".join(f"{family.upper()} ({size:,})" for family, size in families))
    if undefined := list(dict.fromkeys(one.span for one in report.undefined)):
        more = f" and {len(undefined) - SHOWN:,} more" if len(undefined) > SHOWN else ""
        say(f"Defined nowhere: {', '.join(undefined[:SHOWN])}{more}")
    if report.missing:
        say(f"Cited, and not in the library: {count(len(report.missing), 'work')}, which --json lists.")
    # Those that one entry cites are only the start of its bibliography.
    for work in (one for one in report.missing[:SHOWN] if len(one.cited_by) > 1):
        name = f"doi:{work.doi}" if work.doi else work.arxiv and f"arXiv:{work.arxiv}"
        parts = f"{work.author} {work.year}".strip(), short(work.title), name
        say(f"  {len(work.cited_by):6,}  {', '.join(filter(None, parts))}")
    if report.waiting:
        review = command_line("link:review", *library_arguments(library))
        say(f"{count(report.waiting, 'proposal')} for a person. To decide: {review}")
