"""cat library:search"""

import os
import sys
from typing import Annotated

import typer

from cat.browse import search as searching
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.terminal import printable, say, say_json, tell
from cat.workspace import Workspace
from rungs.request import as_text

BOLD, PLAIN = "\x1b[1m", "\x1b[0m"


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY...", show_default=False)],
    entry: Annotated[
        list[str] | None, typer.Option("--entry", metavar="ENTRY", help="Only this entry; may be repeated.")
    ] = None,
    limit: Annotated[int, typer.Option("--limit", min=1, max=1_000_000, metavar="N", help="The most hits.")] = 10,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Read every entry again, as after a hand edit.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Finds every word, in any case, accent or English ending. Also: "a phrase", prefix*, this OR that, -without."""
    workspace = Workspace()
    libraries = workspace.libraries_to_use(library)
    named = [workspace.entry(name, library) for name in entry or ()]
    homes = list(dict.fromkeys(home for home, _ in named)) or libraries
    results = searching.search(homes, as_text(" ".join(query)), limit, [one for _, one in named], rebuild)
    for problem in results.problems:
        tell(problem)
    if as_json:
        say_json(results)
        return
    if results.partial:
        say("Nothing has every word. These have some of them.\n")
    for number, hit in enumerate(results.hits, 1):
        _show(number, hit)
    if not results.hits:
        tell("Nothing was found.")
    elif results.more:
        tell(f"There are more; add --limit {limit * 3}.")


search.context_settings = {"ignore_unknown_options": True}  # type: ignore[attr-defined]


def _show(number: int, hit: searching.Hit) -> None:
    labels = [hit.state, None if hit.kind == "section" else hit.kind, "(withheld)" if hit.withheld else None]
    label = " ".join(filter(None, labels))
    say(f"{number}. {hit.citation}{f'  [{label}]' if label else ''}")
    if hit.snippet:
        _show_snippet(hit)
    say(f"   {hit.entry} {hit.section or ''}".rstrip() + "\n")


def _show_snippet(hit: searching.Hit) -> None:
    line = printable(hit.snippet)
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        for start, end in reversed(hit.marks):
            line = f"{line[:start]}{BOLD}{line[start:end]}{PLAIN}{line[end:]}"
    # `say` would strip our own emphasis along with the document's control characters.
    sys.stdout.buffer.write(f"   {line}\n".encode(sys.stdout.encoding, "replace"))
