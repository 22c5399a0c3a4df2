"""Files as Markdown, with no workspace."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from cat import api
from cat.cli.terminal import progress_bar, say, say_json, tell
from cat.errors import CatError
from cat.files import shown
from cat.wording import count, tally

if TYPE_CHECKING:
    from cat.api.results import Converted
    from rungs.reading import Declined, Unread


def convert(
    paths: Annotated[list[Path] | None, Argument(metavar="[FILE|DIR]...", help="With none or -, stdin.")] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="DIR", help="Write a file for each here, its pictures beside it.")
    ] = None,
    pages: Annotated[str | None, Option(metavar="3-7", help="Only these pages or slides, counted from 1.")] = None,
    page_marks: Annotated[bool, Option("--page-marks", help="Put <!-- page 3 --> where each page starts.")] = False,
    as_json: Annotated[bool, Option("--json", help="The blocks, with their pages, boxes and doubts.")] = False,
    explain: Annotated[bool, Option("--explain", help="List the doubts, and what was not taken, and why.")] = False,
    ocr: Annotated[Literal["auto", "never", "always"], Option(help="When to read a page with Tesseract.")] = "auto",
    ocr_lang: Annotated[str | None, Option(metavar="LANG", help="Tesseract's languages, such as eng+fra.")] = None,
    whole_page: Annotated[bool, Option("--whole-page", help="Keep all of a web page, not only its article.")] = False,
    text: Annotated[bool, Option("--text", help="Also convert a folder's plain text files.")] = False,
    replace: Annotated[bool, Option("--replace", help="Overwrite files in --out that differ.")] = False,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Files read at once.  [default: every core]")] = None,
) -> int:
    """One file goes to stdout; several, or a folder, need --out. Exits 1 if any was refused."""
    from_stdin = not paths or paths == [Path("-")]
    if from_stdin and (out or sys.stdin.isatty()):
        raise CatError("name the file to convert, as in `cat convert report.pdf`")
    if out is not None:
        with progress_bar("Converting") as progress:
            results = api.convert_files(
                *paths or (),
                out=out,
                pages=pages,
                ocr=ocr,
                ocr_lang=ocr_lang,
                whole_page=whole_page,
                text=text,
                as_json=as_json,
                page_marks=page_marks,
                explain=explain,
                replace=replace,
                jobs=jobs,
                progress=progress,
            )
        _report(results, as_json)
        return int(any(result.status == "refused" for result in results))
    if paths and len(paths) > 1:
        raise CatError(f"{len(paths)} files were named; add --out DIR to convert each into a file of its own")
    document = api.convert(paths[0] if paths and not from_stdin else sys.stdin.buffer, pages, ocr, ocr_lang, whole_page)
    if as_json:
        say_json(document.json(explain))
        return 0
    if sys.stdout.isatty():
        say(document.markdown(page_marks).removesuffix("\n"))
    else:
        sys.stdout.buffer.write(document.markdown(page_marks).encode())
    if explain:
        tell(f"{document.file}: {document.note or 'read whole'}")
        for doubt in document.doubts:
            tell(f"{document.file}: {_place(doubt.page, doubt.box)}doubt: {doubt.reason}")
    elif document.doubts:
        tell(f"{document.file}: {count(len(document.doubts), 'doubt')}; --explain lists them")
    _tell_left_out(document.file, document.unread, document.declined if explain else [])
    return 0


def _report(results: list["Converted"], as_json: bool) -> None:
    if as_json:
        say_json({"files": results})
        return
    for result in results:
        if result.written:
            say(shown(result.written) + (f"  ({count(result.doubts, 'doubt')})" if result.doubts else ""))
            _tell_left_out(result.file, result.unread, result.declined)
        else:
            tell(f"{result.status} {result.file}: {result.reason}")
    if len(results) > 1:
        tell(tally(Counter(result.status for result in results)))


def _tell_left_out(file: str, unread: Sequence["Unread"], declined: Sequence["Declined"]) -> None:
    for item in unread:
        tell(f"{file}: not read: {item.where}: {item.why}")
    for one in declined:
        words = f" {one.text[:60]!r}" if one.text else ""
        tell(f"{file}: {_place(one.page, one.box)}not a {one.what}{words}: {one.reason}")


def _place(page: int | None, box: Sequence[float] | None) -> str:
    return "" if page is None else f"page {page}{f' at {list(map(round, box))}' if box else ''}: "
