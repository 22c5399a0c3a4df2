"""cat library:list, library:show and library:remove"""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from cat.browse.listing import Listed, listing
from cat.browse.places import short
from cat.cli.options import JsonOption, LibraryOption, library_arguments
from cat.cli.terminal import command_line, say, say_json, tell
from cat.entry.library import DECISIONS, LINKS
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.files import shown
from cat.wording import count
from cat.workspace import Workspace

if TYPE_CHECKING:
    from cat.browse.links import End, Reference
    from cat.browse.showing import Contents, Row, Section

EntryArgument = Annotated[str, typer.Argument(metavar="ENTRY", help="A slug or an entry's folder.")]
LINKS_SHOWN = 10
"""For each other entry. --json has them all."""


def list_entries(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    libraries = Workspace().libraries(library)
    rows = [row for home in libraries for row in listing(home)]
    if as_json:
        say_json(rows)
        return
    names = [f"{row.library}/{row.slug}" if len(libraries) > 1 else row.slug for row in rows]
    width = max(map(len, names), default=0)
    for name, row in zip(names, rows, strict=True):
        say(f"{name:{width}}  {_title(row)}  ({_facts(row)})")
    tell(
        f"{count(len(rows), 'entry', 'entries')}." if rows else "No entries; add one with `cat ingest FILE --promote`."
    )


def _title(row: Listed) -> str:
    return f"{row.source}, proposed title: {short(row.proposed_title)}" if row.proposed_title else short(row.title)


def _facts(row: Listed) -> str:
    facts = [count(number, name.removesuffix("s")) for name, number in row.counts.items()]
    kind = {"paged": None, "tabular": "dataset"}.get(row.kind, row.kind)
    return ", ".join(filter(None, [kind, *facts, "withheld" if row.withheld else None, row.problem]))


def show(
    entry: EntryArgument,
    section: Annotated[
        str | None, typer.Argument(metavar="[SECTION]", help="A section's id, number or title.", show_default=False)
    ] = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    from cat.browse import showing

    home, found = Workspace().entry(entry, library)
    result = showing.contents(home, found) if section is None else showing.section(home, found, section)
    if as_json:
        say_json(result)
        return
    if isinstance(result, showing.Contents):
        _show_contents(result)
    else:
        _show_section(result)
    _show_links("Refers to", [(link.target.entry, link) for link in result.refers_to])
    _show_links("Referred to by", [(link.source.entry, link) for link in result.referred_to_by])


def _show_contents(contents: "Contents") -> None:
    entry = contents.entry
    lines = [_title(entry) if entry.proposed_title else entry.title]
    lines += [f"{entry.library}/{entry.slug}{f', from {entry.source}' if entry.source else ''}"]
    lines += [_facts(entry), contents.note or ""]
    lines += [f"Keywords: {', '.join(contents.keywords)}"] if contents.keywords else []
    say("\n".join(filter(None, lines)) + "\n")
    _show_rows(contents.rows)


def _show_rows(rows: "list[Row]") -> None:
    for row in rows:
        facts = ", ".join(filter(None, [row.place, row.detail]))
        parts = [" ".join(row.heading.split()), facts and f"({facts})", row.id and f"[{row.id}]"]
        say("  " * (row.depth - rows[0].depth) + "  ".join(filter(None, parts)))


def _show_section(section: "Section") -> None:
    say(section.citation + ("  (withheld: not for publication)" if section.withheld else ""))
    if section.summary:
        say(f"\nSummary ({section.summary.status}): {section.summary.text}")
    say(f"\n{section.text}" if section.text.strip() else "\nThis heading has no text of its own.")
    if section.subsections:
        say("\nBeneath it:")
        _show_rows(section.subsections)


def _show_links(title: str, links: "list[tuple[str, Reference]]") -> None:
    for other, group in groupby(links, key=lambda pair: pair[0]):
        own = [link for _, link in group]
        say(f"\n{title} {other} ({count(len(own), 'link')}):")
        for link in own[:LINKS_SHOWN]:
            line = "(line withheld)" if link.source.line is None else short(link.source.line)
            say(f"  {link.identifier or '(withheld)'}, {_end(link.source)} -> {_end(link.target)}: {line}")
        if len(own) > LINKS_SHOWN:
            say(f"  and {len(own) - LINKS_SHOWN} more, which --json gives")


def _end(end: "End") -> str:
    return f"p. {end.page}" if end.page else end.section or end.entry


def remove(
    entry: EntryArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Remove it, and the work listed, without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """The source file is never touched. At a terminal it asks first; anywhere else it needs --yes."""
    from cat.browse import removal

    home, found = removal.removable(Workspace(), entry, library)
    work, withheld = removal.what_would_go(home, found), Withheld(home).covers(found)
    name = f"{home.name}/{found.slug}"
    tell("\n  ".join([f"This work goes with {name}:", *work]) if work else f"{name} holds no authored work.")
    again = command_line("library:remove", entry, *library_arguments(library), "--yes")
    if removed := not dry_run and (yes or _agrees(name, again)):
        removal.remove(home, found, work)
    if as_json:
        say_json({"slug": found.slug, "library": home.name, "authored_work": work, "removed": removed})
    elif removed:
        say(f"Removed {name}. Git history, and any site or export made earlier, may still hold its text.")
    else:
        say("Nothing was removed.")
    if removed and withheld:
        tell("Its item stays in withheld.json, so it will still be withheld if it is ingested again.")
    if removed and (log := home.path / LINKS / DECISIONS).exists():
        tell(f"Link decisions stay in {shown(log)}, with the names of any of its records that were decided on.")


def _agrees(name: str, again: str) -> bool:
    from cat.cli import keys

    if not keys.at_terminal():
        raise CatError(f"nothing was removed, since there is no terminal to ask at; to go on:\n  {again}")
    return keys.choose(f"Remove {name}?", ["Remove it"]) == 0
