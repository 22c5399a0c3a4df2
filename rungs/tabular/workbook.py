"""The rung for XLSX, XLSB, XLS and ODS. Calamine reads them all, far faster than the Python readers do."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from python_calamine import CalamineWorkbook, PasswordError, SheetMetadata, SheetTypeEnum, SheetVisibleEnum

from rungs import sniff
from rungs.archive.expansion import check_expansion
from rungs.facts import Dataset, Sheet
from rungs.reading import Reading, Unread
from rungs.refusal import RefusalError
from rungs.request import Request
from rungs.tabular.grid import Grid
from rungs.tabular.headings import Merges

Rows = Iterator[Sequence[object]]
Formats = Callable[[str, Rows, int], Rows]

_TOO_MANY_CELLS = re.compile(r"limit exceeded \((\d+) cells")


class _CalamineError(RefusalError):
    def __init__(self, cause: BaseException) -> None:
        super().__init__(f"the workbook is damaged ({cause}); open it in a spreadsheet program and save it again")


def read(request: Request) -> Reading:
    sheets: list[Sheet] = []
    unread: list[Unread] = []
    remarks: list[str | None] = []
    with _open(request) as book:
        for index, about in enumerate(book.sheets_metadata):
            remarks.append(_remark(about))
            if about.typ == SheetTypeEnum.ChartSheet:
                continue
            grid = _grid(book, index, request, unread)
            sheets.append(grid.measure() if grid else Sheet(about.name, [], None, None, "undetermined"))
            remarks += grid.remarks if grid else []
    if len(unread) == len(sheets):
        cause = unread[0].why if unread else "it has no sheet of cells"
        raise RefusalError(f"no sheet can be read ({cause}); open it in a spreadsheet program and save it again")
    unread += _uncalculated(request)
    return Reading(Dataset(_format(request), sheets), note=" ".join(filter(None, remarks)) or None, unread=unread)


def grids(request: Request, unread: list[Unread], formatted: bool) -> Iterator[Grid]:
    with _open(request) as book:
        formats = _formats(request) if formatted else None
        for index, about in enumerate(book.sheets_metadata):
            if about.typ != SheetTypeEnum.ChartSheet and (grid := _grid(book, index, request, unread, formats)):
                yield grid
    if formatted:
        unread += _uncalculated(request)


def _uncalculated(request: Request) -> list[Unread]:
    from rungs.tabular.cell_formats import Xlsx

    with _calamine_errors(request):
        counts = Xlsx(request).uncalculated() if _format(request) == "xlsx" else {}
    why = "no value was saved, so they read as empty; open the workbook in a spreadsheet program and save it again"
    return [Unread(f"{count} of the formulas on sheet {sheet}", why) for sheet, count in counts.items()]


def _open(request: Request) -> CalamineWorkbook:
    """Calamine goes by the extension. Given none it tries each format, and then cannot say why the right one failed."""
    kind = _format(request)
    with TemporaryDirectory(dir=request.scratch) as folder:
        link = Path(folder, f"workbook.{kind}")
        link.symlink_to(request.path.absolute())
        with _calamine_errors(request):
            if kind != "xls":
                with zipfile.ZipFile(link) as package:
                    check_expansion(request, sum(part.file_size for part in package.infolist()))
            return CalamineWorkbook.from_path(link)


def _formats(request: Request) -> Formats | None:
    from rungs.tabular import cell_formats

    kind = _format(request)
    if kind == "xlsb":
        return None
    with _calamine_errors(request):
        return cell_formats.READERS[kind](request).rows


def _grid(
    book: CalamineWorkbook, index: int, request: Request, unread: list[Unread], formats: Formats | None = None
) -> Grid | None:
    name = book.sheet_names[index]
    request.heartbeat()
    try:
        with _calamine_errors(request):
            sheet = book.get_sheet_by_index(index, load_merged_cells=False)
    except _CalamineError as error:
        unread.append(Unread(f"sheet {name}", str(error.__cause__)))
        return None
    request.limits.check("sheet_cells", sheet.height * sheet.width)
    first = sheet.start[1] if sheet.start else 0

    def merges() -> Merges:
        if _format(request) == "ods":
            return {}
        with _calamine_errors(request):
            ranges = book.get_sheet_by_index(index, load_merged_cells=True).merged_cell_ranges
        return {(top + 1, left - first): right - left + 1 for (top, left), (_, right) in ranges}

    rows: Rows = sheet.iter_rows(preserve_errors=True)
    return Grid(name, formats(name, rows, first) if formats else rows, request, first, merges)


@contextmanager
def _calamine_errors(request: Request) -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        raise RefusalError(sniff.PASSWORD_PROTECTED) from error
    except (RefusalError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is not an Exception.
        if cells := _TOO_MANY_CELLS.search(str(error)):
            request.limits.check("sheet_cells", int(cells[1]))
        raise _CalamineError(error) from error


def _remark(about: SheetMetadata) -> str | None:
    if about.typ == SheetTypeEnum.ChartSheet:
        return f"{about.name}: a chart with no cells, so not listed."
    return None if about.visible == SheetVisibleEnum.Visible else f"{about.name}: hidden in the workbook."


def _format(request: Request) -> Literal["xlsx", "xlsb", "xls", "ods"]:
    is_zip = sniff.magic(sniff.read_head(request.path)) == sniff.ZIP
    if not is_zip or not (declared := sniff.zip_package(request.path)):
        return "xls"
    return "ods" if declared.startswith(sniff.ODF) else "xlsb" if "binary" in declared else "xlsx"
