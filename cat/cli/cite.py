"""cat library:cite"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cat.api import Cat, CatError
from cat.cli.marks import doubt_line, status_labels
from cat.cli.options import EntriesOption, JsonOption, LibraryOption, PictureOption
from cat.cli.pictures import write_picture
from cat.cli.terminal import say, say_json, tell
from cat.errors import NothingToCheckError
from cat.wording import count
from rungs.request import as_text

if TYPE_CHECKING:
    from cat.api.results import Check, Place

DRAFT_ENDINGS = (".md", ".markdown", ".txt", ".qmd", ".rmd")


def cite(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUOTATION|DRAFT.md", help="The words, or a draft.", show_default=False),
    ] = None,
    entry: EntriesOption = None,
    draft: Annotated[
        Path | None, typer.Option("--draft", metavar="FILE", help="Check every quotation in it; - is stdin.")
    ] = None,
    picture: PictureOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Case, line ends, hyphens, ligatures and kinds of quotation mark may differ; digits, signs and words may not.
    An ellipsis stands for words left out. Exits 1, with the nearest passage, if a quotation is not there."""
    cat, given = Cat(library=library), " ".join(words or ())
    if draft is None and given.lower().endswith(DRAFT_ENDINGS) and (os.path.isfile(given) or " " not in given):  # noqa: PTH113 - pathlib raises on a long name
        draft, given = Path(given), ""
    if bool(given) == bool(draft) or (draft and picture):
        raise CatError("give either one quotation, which --picture can draw, or a draft")
    checks = _check_draft(cat, draft, entry) if draft else [cat.cite(as_text(given), entry)]
    for note in cat.notes:
        tell(note)
    missing = sum(not check.found for check in checks)
    if as_json:
        say_json({"found": not missing, "quotations": checks} if draft else checks[0])
    else:
        say("\n\n".join("\n".join(_lines(check)) for check in checks))
        if draft:
            say(f"\n{count(len(checks), 'quotation')} checked: {missing or 'none'} not found.")
    if picture and (place := next(iter(checks[0].places), checks[0].nearest)):
        write_picture(picture, cat.marked_page(place))
    raise typer.Exit(1 if missing else 0)


cite.context_settings = {"ignore_unknown_options": True}  # type: ignore[attr-defined]


def _check_draft(cat: Cat, draft: Path, entries: list[str] | None) -> "list[Check]":
    if str(draft) == "-":
        from rungs.decoding import decode

        checks = cat.cite_markdown(decode(sys.stdin.buffer.read()), entries)
    else:
        checks = cat.cite_draft(draft, entries)
    if not checks:
        raise NothingToCheckError(f"{draft} has no quotation; put each in quotation marks or a block quote")
    return checks


def _lines(check: "Check") -> list[str]:
    verdict = "Found" if check.found else "Not found"
    lines = [f"Line {check.line}. {verdict}: “{' '.join(check.quotation.split())}”" if check.line else f"{verdict}."]
    for place in check.places:
        lines += _place(place)
    if check.more:
        lines.append("  It stands in other places too; --entry narrows them.")
    if check.nearest:
        lines += ["  The nearest passage:", *_place(check.nearest)]
    for one in check.differences:
        quoted, source = (f"“{words}”" if words else "nothing" for words in (one.quoted, one.source))
        lines.append(f"  The quotation has {quoted} where the source has {source}.")
    return lines


def _place(place: "Place") -> list[str]:
    at = place.location
    line = f", line {at.line}" if at and at.line and at.unit not in ("line", "row") else ""
    labels = "".join(f"  ({label})" for label in status_labels(place.withheld, place.source_state))
    beneath = [f"“{place.text}”", *map(doubt_line, place.doubts), f"{place.entry} {place.section or ''}".rstrip()]
    return [f"  {place.citation}{line}{labels}", *(f"    {one}" for one in beneath)]
