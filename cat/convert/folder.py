"""Many files converted into a folder, each in a worker that may be killed."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cat.convert.reading import Job, read_document
from cat.errors import CatError, explain
from cat.files import dump_json, shown
from cat.walking import walk
from cat.workers.pool import Pool, available_cores
from cat.workers.worker import Failure
from rungs.reading import Declined, Unread
from rungs.request import as_text


class Output(Struct, frozen=True):
    as_json: bool = False
    page_marks: bool = False
    explain: bool = False
    replace: bool = False


class Converted(Struct):
    file: str
    status: Literal["converted", "skipped", "refused"]
    written: Path | None = None
    reason: str | None = None
    doubts: int = 0
    unread: list[Unread] = []
    declined: list[Declined] = []


def convert_files(
    paths: Sequence[Path], out: Path, model: Job, output: Output, jobs: int | None, progress: Callable[[int, int], None]
) -> list[Converted]:
    """`model` is the job for every file, but for the fields that name one."""
    sources, results = _sources(paths, out)
    targets = _targets([name for _, name, _ in sources], out, ".json" if output.as_json else ".md")
    originals = {path.resolve() for path, _, _ in sources}
    out.mkdir(parents=True, exist_ok=True)
    jobs = jobs or available_cores()
    with TemporaryDirectory(dir=out, prefix=".convert-") as work, closing(Pool(jobs, model.limits, Path(work))) as pool:
        folders = [Path(work, str(index)) for index in range(len(sources))]
        cores = max(jobs // max(len(sources), 1), 1)
        tasks = [
            partial(
                _write,
                replace(model, path=path, name=shown(path), cores=cores, or_text=named or model.or_text),
                folder / target.name,
                output,
            )
            for (path, _, named), target, folder in zip(sources, targets, folders, strict=True)
        ]
        for done, (index, result) in enumerate(pool.run(tasks), 1):
            path, _, named = sources[index]
            if isinstance(result, Failure):
                status: Literal["skipped", "refused"] = "skipped" if result.undetermined and not named else "refused"
                result = Converted(shown(path), status, reason=result.reason)
            elif reason := _move_in(folders[index], targets[index].parent, originals, output.replace):
                result = Converted(shown(path), "refused", reason=reason)
            else:
                result.written = targets[index]
            results.append(result)
            progress(done, len(tasks))
    return sorted(results, key=lambda result: result.file)


def _sources(paths: Sequence[Path], out: Path) -> tuple[list[tuple[Path, Path, bool]], list[Converted]]:
    """Each file, its name in the output, and whether the user named it; and what is passed over."""
    sources: dict[Path, tuple[Path, Path, bool]] = {}
    passed = []
    for top in (Path(os.path.abspath(path)) for path in paths):  # noqa: PTH100  A link keeps its own name.
        if top.is_file():
            sources[top] = top, Path(top.name), True
        elif not top.is_dir():
            passed.append(Converted(shown(top), "refused", reason="there is no such file or folder"))
        else:
            for path, reason in walk(top, {Path(os.path.abspath(out))}):  # noqa: PTH100
                if isinstance(reason, OSError):
                    passed.append(Converted(shown(path), "refused", reason=explain(reason)))
                elif reason:
                    passed.append(Converted(shown(path), "skipped", reason=reason))
                else:
                    sources.setdefault(path, (path, path.relative_to(top.parent if len(paths) > 1 else top), False))
    if not sources and not passed:
        raise CatError("the folder holds no files; check its path")
    return list(sources.values()), passed


def _targets(names: list[Path], out: Path, suffix: str) -> list[Path]:
    """report.pdf gives report.md, or report.pdf.md beside a report.docx, and report.pdf-2.md beside its namesake."""
    stems = Counter([str(name.with_suffix("")).casefold() for name in names])
    seen: Counter[str] = Counter()
    targets = []
    for name in names:
        stem = str(name if stems[str(name.with_suffix("")).casefold()] > 1 else name.with_suffix(""))
        seen[stem.casefold()] += 1
        count = seen[stem.casefold()]
        targets.append(out / as_text(f"{stem}-{count}{suffix}" if count > 1 else stem + suffix))
    return targets


def _write(job: Job, target: Path, output: Output) -> Converted:
    target.parent.mkdir()
    document = read_document(replace(job, pictures=target.with_name(f"{target.stem}-figures")))
    content = dump_json(document.json(output.explain)) if output.as_json else document.markdown(output.page_marks)
    target.write_bytes(content if isinstance(content, bytes) else content.encode())
    declined = document.declined if output.explain else []
    return Converted(job.name, "converted", None, None, len(document.doubts), document.unread, declined)


def _move_in(folder: Path, destination: Path, originals: set[Path], may_replace: bool) -> str | None:
    """All of a document's files, or none and the reason."""
    moves = [(file, destination / file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()]
    for file, target in moves:
        if target.resolve() in originals:
            return f"it would overwrite {shown(target)}, which is a source; choose another --out"
        if target.exists() and not (target.is_file() and (may_replace or target.read_bytes() == file.read_bytes())):
            return f"{shown(target)} is there already and differs; add --replace, or choose another --out"
    for file, target in moves:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
    return None
