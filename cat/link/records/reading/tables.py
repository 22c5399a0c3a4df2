"""Read files of records into tables: delimited text, workbooks, JSON and JSON Lines."""

import io
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec

from cat.entry.slugs import unicode_slug
from cat.errors import CatError
from cat.files import file_sha256, shown
from cat.link.progress import beating
from cat.workers.pool import supervised
from cat.workers.worker import Failure
from rungs import decoding, routing, tabular
from rungs.limits import Limits
from rungs.refusal import RefusalError, UnrecognisedError
from rungs.request import Request
from rungs.tabular.records import Dialect, records

JSON = (".json", ".jsonl", ".ndjson")
CLASS_KEYS = ("class", "@type")
SEVERAL = "; "
"""Between the values of one cell."""

Columns = dict[str, Sequence[str]]
Sheets = list[tuple[str, Columns]]


class Table(msgspec.Struct):
    name: str
    """Part of each record's key."""
    file: str
    columns: Columns
    sha256: str
    """Of the file."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def subject(self) -> str:
        """The sheet's own name, without its file's."""
        return self.name.rpartition(".")[2]


def read(paths: Sequence[Path], limits: Limits, notes: list[str]) -> list[Table]:
    """Each table of each file, by name. A table is named for its file, and its sheet if there are several."""
    paths = list({path.resolve(): path for path in paths}.values())
    stems = Counter(unicode_slug(path.stem) for path in paths)
    tables: dict[str, Table] = {}
    for path, (digest, sheets) in zip(paths, _parsed(paths, limits), strict=True):
        stem, file = unicode_slug(path.stem), shown(path)
        stem = stem if stems[stem] == 1 else unicode_slug(f"{path.resolve().parent.name} {stem} {path.suffix}")
        for sheet, columns in sheets:
            name = stem if len(sheets) == 1 else f"{stem}.{unicode_slug(sheet)}"
            if name in tables:
                raise CatError(f"{file}: its records and those of {tables[name].file} are both `{name}`; rename one")
            if columns:
                tables[name] = Table(name, file, columns, digest)
            else:
                notes.append(f"{file}: `{sheet}` has no records under a header row, and was left out.")
        if not any(columns for _, columns in sheets):
            raise CatError(f"{file}: it has no records under a row of column names; add that row, or the records")
    return [tables[name] for name in sorted(tables)]


def _parsed(paths: Sequence[Path], limits: Limits) -> Iterator[tuple[str, Sheets]]:
    """Each file's digest and sheets. Parsers run in workers, where one that hangs or crashes can be stopped."""
    if missing := next((path for path in paths if not path.is_file()), None):
        raise CatError(f"{shown(missing)}: there is no such file; name a CSV file, a workbook or a JSON file")
    tasks = [partial(_sheets, path, limits) for path in paths]
    for path, sheets in zip(paths, supervised(tasks, limits, jobs=1), strict=True):
        if isinstance(sheets, Failure):
            raise CatError(f"{shown(path)}: {sheets.reason}")
        yield file_sha256(path), sheets


def _sheets(path: Path, limits: Limits) -> Sheets:
    limits.check("file_bytes", path.stat().st_size)
    if path.suffix.lower() in JSON:
        return [(name, _object_columns(objects)) for name, objects in _classes(_parse(path))]
    with tempfile.TemporaryDirectory() as scratch:
        request = Request(path, Path(scratch), limits=limits)
        try:
            route = routing.route(request)
        except UnrecognisedError:
            return [(path.stem, _row_columns(_even_rows(path)))]
        if route.rung not in ("delimited", "workbook"):
            raise RefusalError("it is not a table; give a CSV file, a workbook or a JSON file")
        return [(name, _row_columns(rows)) for name, rows in tabular.rows(request, route)]


def _even_rows(path: Path) -> Iterator[list[str]]:
    """A single column, or cells full of markup, do not look like a table; but the user has said that this is one."""
    if dialect := {".csv": Dialect(","), ".tsv": Dialect("\t")}.get(path.suffix.lower()):
        lines = io.StringIO(decoding.decode(path.read_bytes()), newline="")
        rows = [row for row in records(lines, dialect, []) if any(row)]
        if len(set(map(len, rows))) == 1:
            return iter(rows)
    raise RefusalError("it is not a table with as many cells in each row; save it again as CSV, a workbook or JSON")


def _row_columns(rows: Iterator[list[str]]) -> Columns:
    header = next(rows, [])
    body = [row for row in beating(rows) if row != header]  # Joined exports repeat their header.
    columns: Columns = {}
    if body and any(header):
        for place, values in enumerate(zip_longest(*body, fillvalue="")):
            name = header[place] if place < len(header) else ""
            if name or any(values):
                columns[name if name and name not in columns else f"{name or 'column'} {place + 1}"] = values
    return columns


def _parse(path: Path) -> Any:
    text = decoding.decode(path.read_bytes())
    decoder = msgspec.json.Decoder(float_hook=str)
    try:
        values = decoder.decode_lines(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RefusalError(f"it is not valid JSON ({error}); correct it or export it again") from None
    return values[0] if len(values) == 1 and path.suffix.lower() == ".json" else values


def _classes(value: Any, name: str = "records") -> list[tuple[str, list[dict[str, Any]]]]:
    """Each list of objects: the file itself, or those beneath its keys. Objects that name a class are sorted by it."""
    if isinstance(value, dict):
        return [found for key, child in value.items() for found in _classes(child, key)]
    if not (isinstance(value, list) and any(isinstance(item, dict) for item in value)):
        return []
    if not all(isinstance(item, dict) for item in value):
        raise RefusalError(f"`{name}` holds both objects and other values; make each record an object")
    for key in CLASS_KEYS:
        if all(isinstance(item.get(key), str) for item in value):
            classes: dict[str, list[dict[str, Any]]] = {}
            for item in value:
                classes.setdefault(item[key], []).append(item)
            # `class` is also an ordinary column. It names kinds of record only if they have different fields.
            if len({frozenset().union(*items) for items in classes.values()}) > 1:
                return list(classes.items())
    return [(name, value)]


def _object_columns(objects: list[dict[str, Any]]) -> Columns:
    rows = []
    for item in beating(objects):
        row: dict[str, str] = {}
        for name, text in _cells(item, ""):
            row[name] = row[name] + SEVERAL + text if name in row else text
        rows.append(row)
    return {name: [row.get(name, "") for row in rows] for name in dict.fromkeys(name for row in rows for name in row)}


def _cells(value: Any, name: str) -> Iterable[tuple[str, str]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _cells(child, f"{name}.{key}" if name else key)
    elif isinstance(value, list):
        for child in value:
            yield from _cells(child, name)
    else:
        yield name, "" if value is None else str(value)
