"""Files to Markdown or blocks. Nothing here needs a workspace or leaves anything behind."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import IO, TYPE_CHECKING

from cat.errors import CatError, as_cat_errors
from rungs.request import Ocr, Options

if TYPE_CHECKING:
    from cat.convert.document import Document
    from cat.convert.folder import Converted
    from cat.convert.reading import Job


@as_cat_errors()
def convert(
    source: Path | str | IO[bytes],
    pages: str | None = None,
    ocr: Ocr = "auto",
    ocr_lang: str | None = None,
    whole_page: bool = False,
) -> "Document":
    """`source` is a path or an open binary file, and `pages` reads like "3-7,12"."""
    import shutil
    from functools import partial
    from tempfile import TemporaryDirectory

    from msgspec.structs import replace

    from cat.convert.reading import read_document
    from cat.files import shown
    from cat.workers.pool import available_cores, supervised
    from cat.workers.worker import Failure

    job = _job(pages, ocr, ocr_lang, whole_page, True)
    with TemporaryDirectory() as folder:
        if isinstance(source, Path | str) and Path(source).is_file():
            path, name = Path(source).absolute(), shown(Path(source))
        elif isinstance(source, Path | str) and Path(source).is_dir():
            raise CatError(f"{source} is a folder; add --out DIR to convert its files")
        else:
            # A stream, or a pipe with a name such as /dev/stdin. Readers need to seek.
            path, name = Path(folder, "input"), str(source) if isinstance(source, Path | str) else "standard input"
            with (
                Path(source).open("rb") if isinstance(source, Path | str) else nullcontext(source) as stream,
                path.open("wb") as copy,
            ):
                shutil.copyfileobj(stream, copy)
        task = partial(read_document, replace(job, path=path, name=name, cores=available_cores()))
        (result,) = supervised([task], job.limits, 1)
    if isinstance(result, Failure):
        raise CatError(f"{name}: {result.reason}")
    return result


@as_cat_errors()
def convert_files(
    *paths: Path | str,
    out: Path | str,
    pages: str | None = None,
    ocr: Ocr = "auto",
    ocr_lang: str | None = None,
    whole_page: bool = False,
    text: bool = False,
    as_json: bool = False,
    page_marks: bool = False,
    explain: bool = False,
    replace: bool = False,
    jobs: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> "list[Converted]":
    """Write each file's Markdown or JSON into `out`, with its pictures beside it. A refusal is a result."""
    from cat.convert import folder

    output = folder.Output(as_json, page_marks, explain, replace)
    job = _job(pages, ocr, ocr_lang, whole_page, text)
    return folder.convert_files(list(map(Path, paths)), Path(out).absolute(), job, output, jobs, progress)


def _job(pages: str | None, ocr: Ocr, ocr_lang: str | None, whole_page: bool, or_text: bool) -> "Job":
    from cat.convert.reading import Job
    from cat.workspace import Workspace
    from rungs.document.pages import PageRanges

    try:
        ranges = None if pages is None else PageRanges(pages)
    except ValueError as error:
        raise CatError(str(error)) from None
    options = Options(ocr, ocr_lang or Options().ocr_lang, whole_page=whole_page)
    return Job(Path(), "", options, Workspace().limits, ranges, or_text=or_text)
