"""cat library:search"""

import os
import shlex
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from cat.api import Cat
from cat.cli.marks import doubt_line, status_labels
from cat.cli.options import EntriesOption, JsonOption, LibraryOption
from cat.cli.terminal import printable, say, say_json, tell
from cat.wording import count
from rungs.request import as_text

if TYPE_CHECKING:
    from cat.api.results import Hit, Results

BOLD, PLAIN = "\x1b[1m", "\x1b[0m"
PROBLEMS_SHOWN = 5


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY...", show_default=False)],
    entry: EntriesOption = None,
    limit: Annotated[int, typer.Option("--limit", min=1, max=1_000_000, metavar="N", help="The most hits.")] = 10,
    every: Annotated[bool, typer.Option("--all", help="List every occurrence, in order, with no limit.")] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Read every entry again, as after a hand edit.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Takes words or a whole question, in any case, accent or English ending. Passages with every word come first.
    Also: "a phrase", prefix*, this OR that, -without, Table 3, page 12."""
    results = Cat(library=library).search_results(as_text(" ".join(query)), limit, entry, every, rebuild)
    for problem in results.problems[:PROBLEMS_SHOWN]:
        tell(problem)
    if len(results.problems) > PROBLEMS_SHOWN:
        tell(f"and {len(results.problems) - PROBLEMS_SHOWN:,} more, which --json lists")
    if as_json:
        say_json(results)
        return
    if results.partial:
        say("Nothing has every word. These have some of them.\n")
    for number, hit in enumerate(results.hits, 1):
        _show(number, hit, not results.partial)
    if summary := _summary(results, limit, every):
        tell(summary)


search.context_settings = {"ignore_unknown_options": True}  # type: ignore[attr-defined]


def _summary(results: "Results", limit: int, every: bool) -> str:
    passages, shown = count(results.total or 0, "passage"), [hit for hit in results.hits if not hit.partial]
    if not results.hits:
        return "Nothing has every word." if every else "Nothing was found."
    if every:
        return f"{count(sum(hit.count for hit in shown), 'occurrence')} in {passages}."
    more = [f"There are more; add --limit {limit * 3}."] if results.more else []
    if (results.total or 0) > len(shown) or any(hit.count > max(len(hit.marks), 1) for hit in shown):
        more.append(f"Every word is in {passages}; --all lists each occurrence.")
    return " ".join(more)


def _show(number: int, hit: "Hit", says_what_is_missing: bool) -> None:
    labels = [hit.state, "in bulk" * hit.in_bulk, None if hit.kind == "section" else hit.kind]
    labels += [f"({label})" for label in status_labels(hit.withheld, hit.source_state)]
    labels += [f"lacks {', '.join(hit.missing)}"] if hit.partial and says_what_is_missing else []
    labels += [f"{hit.count} matches"] if hit.count > max(len(hit.marks), 1) and not hit.partial else []
    label = " ".join(filter(None, labels))
    say(f"{number}. {hit.citation}{f'  [{label}]' if label else ''}")
    if hit.table_header:
        say(f"   Columns: {hit.table_header}")
    if hit.snippet:
        _show_snippet(hit)
    for doubt in hit.doubts:
        say(f"   {doubt_line(doubt)}")
    say(f"   {_show_arguments(hit)}\n")


def _show_arguments(hit: "Hit") -> str:
    if hit.location and hit.location.unit == "row":
        return shlex.join([hit.entry, *filter(None, [hit.location.sheet]), "--rows", str(hit.location.line)])
    return f"{hit.entry} {hit.section or ''}".rstrip()


def _show_snippet(hit: "Hit") -> None:
    line = printable(hit.snippet)
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        for start, end in reversed(hit.marks):
            line = f"{line[:start]}{BOLD}{line[start:end]}{PLAIN}{line[end:]}"
    # `say` would strip our own emphasis along with the document's control characters.
    sys.stdout.buffer.write(f"   {line}\n".encode(sys.stdout.encoding, "replace"))
