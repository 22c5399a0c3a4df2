"""Compare copies of a deck before choosing which to ingest."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from cat.api import Cat
from cat.cli.options import JsonOption
from cat.cli.terminal import say, say_json, tell

Report = dict[str, Any]


def a11y(
    decks: Annotated[list[Path], typer.Argument(metavar="DECK...", help="PPTX or ODP files.")],
    as_json: JsonOption = False,
) -> int:
    """Each deck is a column and each check a row. There is no overall score, and nothing is written."""
    report = Cat().check_decks(*decks)
    for refused in report["refused"]:
        tell(f"{refused['file']}: {refused['why']}")
    if as_json:
        say_json(report)
    elif report["decks"]:
        _side_by_side(report["decks"])
    return 1 if report["refused"] else 0


def _side_by_side(reports: list[Report]) -> None:
    from rich.cells import cell_len, set_cell_size

    rows = [["", *(str(report["file"]) for report in reports)]]
    rows += [[key, *(str(report[key]) for report in reports)] for key in ("format", "slides")]
    for check in reports[0]["checks"]:
        describe = _DESCRIPTIONS.get(check, lambda found: found["state"])
        rows.append([check, *(describe(report["checks"][check]) for report in reports)])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("   ".join(map(set_cell_size, row, widths)).rstrip())
    for report in reports:
        for unread in report["unread"]:
            tell(f"{report['file']}: not read, so not checked: {unread}")


def _alt_text(found: Report) -> str:
    verdicts = ("ok", "decorative", "missing", "auto-generated", "filename")
    return ", ".join(f"{found[verdict]} {verdict}" for verdict in verdicts if found[verdict]) or "no pictures"


_DESCRIPTIONS: dict[str, Callable[[Report], str]] = {
    "slide-titles": lambda found: f"{found['pass']} titled, {found['fail']} untitled",
    "alt-text": _alt_text,
    "language": lambda found: f"{' '.join(found['languages'])} ({found['scope']})" if found["pass"] else "not stated",
    "document-title": lambda found: "stated" if found["pass"] else "a stock title" if found["title"] else "not stated",
    "speaker-notes": lambda found: f"on {len(found['slides_with_notes'])} of the slides",
    "hidden-slides": lambda found: str(len(found["slides"])),
}
