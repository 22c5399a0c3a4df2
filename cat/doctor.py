"""What this installation has, what it lacks, and how to get it."""

import os
import re
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from importlib import import_module, metadata
from pathlib import Path

from msgspec import Struct

from cat.entry.library import CONTEXT, SCHEMAS
from cat.errors import CatError
from cat.workers.pool import supervised
from cat.workspace import Workspace
from rungs.limits import Limits
from rungs.refusal import RefusalError


class Check(Struct):
    name: str
    present: bool
    detail: str
    """What was found, or what is lost without it and how to get it."""
    required: bool = True


def examine(workspace: Workspace) -> list[Check]:
    return [*_packages(), _readers(), _data(), _full_text(), _tesseract(), _cluster(), _on_path(), _settings(workspace)]


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _packages() -> Iterator[Check]:
    needed = [re.split(r"[^\w.-]", line)[0] for line in metadata.requires("cat-ingest") or [] if ";" not in line]
    python = f"Python {sys.version.split()[0]}, cat-ingest {_version('cat-ingest')}, PyMuPDF {_version('pymupdf')}"
    missing = [name for name in needed if not _version(name)]
    yield Check(
        "packages", not missing, f"missing {', '.join(missing)}; install cat-ingest again" if missing else python
    )


def _load_readers() -> None:
    for module in ("pymupdf", "lxml.etree", "turbohtml", "python_calamine", "PIL.Image"):
        import_module(module)


def _readers() -> Check:
    """A package can be installed and still not load, as when it was built for another C++ library."""
    [failure] = supervised([_load_readers], Limits(), jobs=1)
    if failure is None:
        return Check("readers", True, "they load in a worker")
    return Check("readers", False, f"{failure.reason.partition('; ')[0]}; install cat-ingest in a new environment")


def _data() -> Check:
    present = (SCHEMAS / CONTEXT).is_file()
    return Check("schemas", present, "bundled" if present else "not in the package; install cat-ingest again")


def _full_text() -> Check:
    with closing(sqlite3.connect(":memory:")) as database:
        present = ("ENABLE_FTS5",) in database.execute("PRAGMA compile_options").fetchall()
    lacking = "library:search needs SQLite's FTS5; use a Python from python.org, conda-forge or uv"
    return Check("search", present, f"SQLite {sqlite3.sqlite_version} with FTS5" if present else lacking)


def _tesseract() -> Check:
    from rungs.pdf.ocr.tesseract import OcrError, find_engine

    try:
        engine = find_engine("eng")
    except (OcrError, RefusalError) as error:
        return Check("tesseract", False, f"scans cannot be read: {error}", required=False)
    if not engine.detects_orientation:
        return Check("tesseract", False, "turned pages cannot be read; install its `osd` data", required=False)
    return Check("tesseract", True, engine.version, required=False)


def _cluster() -> Check:
    version = _version("distributed")
    lacking = "--scheduler needs Dask; install the `cluster` extra: pip install '.[cluster]'"
    return Check("cluster", bool(version), f"Dask {version}" if version else lacking, required=False)


def _on_path() -> Check:
    ours, first = Path(sys.executable).with_name("cat"), shutil.which("cat")
    if first and ours.exists() and ours.samefile(first):
        return Check("path", True, "`cat` reaches this tool, which hands other calls to the system's", required=False)
    advice = f'`cat` is {first}; use cat-ingest, or: export PATH="{ours.parent}{os.pathsep}$PATH"'
    return Check("path", False, advice, required=False)


def _settings(workspace: Workspace) -> Check:
    try:
        workspace.settings("limits", Limits)
        names = [library.name for library in workspace.libraries()]
    except CatError as error:
        return Check("workspace", False, str(error))
    return Check("workspace", True, f"libraries: {', '.join(names)}" if names else "no library here yet")
