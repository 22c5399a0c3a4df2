"""cat library:show"""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cat.api import Cat, CatError
from cat.cli.library import EntryArgument, facts, title_of
from cat.cli.marks import doubt_line, status_labels
from cat.cli.options import JsonOption, LibraryOption, PictureOption, library_arguments
from cat.cli.pictures import write_picture
from cat.cli.terminal import command_line, say, say_json, tell
from cat.wording import count, short

if TYPE_CHECKING:
    from cat.api.results import Contents, End, Excerpt, Reference, Row, Section, Text

LINKS_SHOWN = 10
"""For each other entry. --json has them all."""
DOUBTS_SHOWN = 20
LONGEST_ANSWER = 20_000
"""Characters: five or six pages."""


def show(
    entry: EntryArgument,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]",
            help='A section\'s id, number or title; "Table 1", "Figure 2" or "doubt 3"; or a sheet.',
            show_default=False,
        ),
    ] = None,
    page: Annotated[
        str | None, typer.Option("--page", "--pages", metavar="PAGES", help="38 or 38-40; as printed, p.38 or vi.")
    ] = None,
    rows: Annotated[str | None, typer.Option("--rows", metavar="ROWS", help="A sheet's rows: 12 or 12-20.")] = None,
    form: Annotated[
        Literal["markdown", "csv", "json"] | None,
        typer.Option("--format", case_sensitive=False, help="For a table or rows; json is --json."),
    ] = None,
    picture: PictureOption = None,
    longest: Annotated[
        int | None,
        typer.Option(
            "--max-chars", min=20, metavar="N", help=f"Cut the text here: {LONGEST_ANSWER}, or never in JSON."
        ),
    ] = None,
    start: Annotated[int, typer.Option("--from", min=0, metavar="N", help="Go on with a text that was cut.")] = 0,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    cat, as_json = Cat(library=library), as_json or form == "json"
    if picture:
        write_picture(picture, cat.picture(entry, name, page))
        if as_json:
            say_json({"picture": picture})
        return
    if name is None and page is None and rows is None and form != "csv":
        contents = cat.contents(entry)
        (say_json if as_json else _show_contents)(contents)
        return
    answer = cat.read(entry, name, page, rows, start, longest or (None if as_json else LONGEST_ANSWER))
    if as_json:
        say_json(answer)
    elif form == "csv":
        _show_csv(answer)
    else:
        _show_text(answer)
        if answer.next is not None:
            options = {"--page": page, "--rows": rows, "--max-chars": longest, "--from": answer.next}
            given = [part for pair in options.items() if pair[1] is not None for part in pair]
            again = command_line("library:show", entry, *filter(None, [name]), *given, *library_arguments(library))
            say(f"\nCut at {answer.next:,} of {answer.length:,} characters. To go on:\n  {again}")


def _show_contents(contents: "Contents") -> None:
    entry = contents.entry
    lines = [title_of(entry) if entry.proposed_title else entry.title]
    lines += [f"{entry.library}/{entry.slug}{f', from {entry.source}' if entry.source else ''}"]
    lines += [facts(entry), contents.note or ""]
    lines += [f"Keywords: {', '.join(contents.keywords)}"] if contents.keywords else []
    say("\n".join(filter(None, lines)) + "\n")
    _show_rows(contents.rows)
    _show_first([f"Not read ({one.where}): {one.why}" for one in contents.unread])
    _show_first([doubt_line(one, number) for number, one in enumerate(contents.doubts, 1)])
    _show_links(contents)


def _show_first(lines: list[str]) -> None:
    if lines:
        say("\n" + "\n".join(lines[:DOUBTS_SHOWN]))
    if len(lines) > DOUBTS_SHOWN:
        say(f"and {len(lines) - DOUBTS_SHOWN:,} more, which --json gives")


def _show_rows(rows: "list[Row]") -> None:
    for row in rows:
        about = ", ".join(filter(None, [row.place, row.detail]))
        parts = [" ".join(row.heading.split()), about and f"({about})", row.id and f"[{row.id}]"]
        say("  " * (row.depth - rows[0].depth) + "  ".join(filter(None, parts)))


def _show_csv(answer: "Section | Excerpt") -> None:
    from cat.spreadsheet import csv_text

    if answer.kind == "section" or answer.rows is None:
        raise CatError('only a table or a sheet comes as CSV, and none was read here; name one, such as "Table 1"')
    say(csv_text(answer.rows).replace("\r\n", "\n").removesuffix("\n"))
    for line in (*status_labels(answer.withheld, answer.source_state), *_remarks(answer)):
        tell(line)


def _show_text(answer: "Section | Excerpt") -> None:
    labels = status_labels(answer.withheld, answer.source_state)
    say(
        answer.citation
        + "".join(f"  ({label.replace('withheld', 'withheld: not for publication')})" for label in labels)
    )
    if answer.kind == "section" and answer.summary:
        say(f"\nSummary ({answer.summary.status}{' in bulk' * answer.summary.in_bulk}): {answer.summary.text}")
    if answer.text.strip():
        say(f"\n{answer.with_page_marks()}")
    elif answer.kind == "section":
        say("\nThis heading has no text of its own.")
    if remarks := _remarks(answer):
        say("\n" + "\n".join(remarks))
    if answer.kind == "section" and answer.next is None:
        if answer.subsections:
            say("\nBeneath it:")
            _show_rows(answer.subsections)
        _show_links(answer)


def _remarks(answer: "Text") -> list[str]:
    return [*map(doubt_line, answer.doubts), *filter(None, [answer.note])]


def _show_links(shown: "Contents | Section") -> None:
    _show_group("Refers to", [(link.target.entry, link) for link in shown.refers_to])
    _show_group("Referred to by", [(link.source.entry, link) for link in shown.referred_to_by])
    _show_group("Cites", [(link.target.entry, link) for link in shown.cites])
    _show_group("Cited by", [(link.source.entry, link) for link in shown.cited_by])


def _show_group(title: str, links: "list[tuple[str, Reference]]") -> None:
    for other, group in groupby(links, key=lambda pair: pair[0]):
        own = [link for _, link in group]
        say(f"\n{title} {other} ({count(len(own), 'link')}):")
        for link in own[:LINKS_SHOWN]:
            line = "(line withheld)" if link.source.line is None else short(link.source.line)
            say(f"  {link.identifier or '(withheld)'}, {_end(link.source)} -> {_end(link.target)}: {line}")
        if len(own) > LINKS_SHOWN:
            say(f"  and {len(own) - LINKS_SHOWN} more, which --json gives")


def _end(end: "End") -> str:
    return f"PDF page {end.page}" if end.page else end.section or end.entry
