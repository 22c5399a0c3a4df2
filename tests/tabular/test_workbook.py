import datetime
import zipfile

import pytest

from rungs import routing, tabular
from rungs.facts import Sheet
from rungs.limits import Limits
from rungs.refusal import RefusalError
from rungs.request import Request
from tests.builders.archives import patch, zip_of
from tests.builders.sheets import ods, xls, xlsx
from tests.workspace import load

TITLED = [["Stock report"], [], ["item", None, "price\nnet", 2024], ["bolt", "x", 1.5, 0], [], [None, None, None, 0]]


def rows_of(path):
    request = Request(path, path.parent)
    return {name: list(rows) for name, rows in tabular.rows(request, routing.route(request))}


def with_part(path, name, data):
    with zipfile.ZipFile(path) as package:
        parts = {part: package.read(part) for part in package.namelist()}
    return zip_of(path, parts | {name: data})


@pytest.mark.parametrize("build", [xlsx, xls, ods])
def test_the_header_is_found_under_a_title_and_no_name_is_invented(read, tmp_path, build):
    reading = read(build(tmp_path / "book.csv", {"Stock": TITLED, "Blank": []}))
    assert reading.facts.format == build.__name__
    assert reading.facts.sheets == [
        Sheet("Stock", ["item", "", "price net", "2024"], 3, 4, "counted"),
        Sheet("Blank", [], 0, None, "counted"),
    ]
    assert "the header is row 3" in reading.note


def test_values_stay_as_written(tmp_path):
    values = ["NA", "NULL", None, 3.0, 0.1 + 0.2, True, datetime.date(2024, 2, 29), "#DIV/0!", "007"]
    header, row = rows_of(xlsx(tmp_path / "x.xlsx", {"S": [["NA", "NULL", None, *"defghi"], values]}))["S"]
    assert header[:4] == ["NA", "NULL", "", "d"]
    assert row == ["NA", "NULL", "", "3", "0.3", "TRUE", "2024-02-29", "#DIV/0!", "007"]


def test_blank_padding_is_not_expanded(read, tmp_path):
    padding = (
        '<table:table-row table:number-rows-repeated="1048563">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    path = ods(tmp_path / "x.ods", {"S": [["a", "b"], [1, 2], [3, 4]]}, padding)
    assert read(path, limits=Limits(sheet_cells=100)).facts.sheets == [Sheet("S", ["a", "b"], 3, 2, "counted")]


def test_repeats_of_real_data_count_against_the_limit(read, tmp_path):
    cell = '<table:table-cell table:number-columns-repeated="16384" office:value-type="float" office:value="1"/>'
    repeated = f'<table:table-row table:number-rows-repeated="1048563">{cell}</table:table-row>'
    with pytest.raises(RefusalError, match="sheet_cells"):
        read(ods(tmp_path / "x.ods", {"S": []}, repeated))


def test_a_workbook_that_does_not_declare_itself_is_known_by_its_parts(read, tmp_path):
    path = with_part(xlsx(tmp_path / "x", {"S": [["a"]]}), "[Content_Types].xml", "<Types/>")
    assert read(path).facts.format == "xlsx"


def test_a_locked_legacy_workbook_says_so(read, tmp_path):
    interface_header, file_pass = b"\xe1\0\2\0\xb0\4", b"\x2f\0\2\0\1\0"
    with pytest.raises(RefusalError, match="password-protected"):
        read(patch(xls(tmp_path / "x.xls", {"S": [["a"]]}), interface_header, file_pass))


def test_hidden_sheets_and_charts_are_noted(read, tmp_path):
    def change(book):
        from openpyxl.chart import BarChart

        book["Secret"].sheet_state = "hidden"
        book.create_chartsheet("Plot").add_chart(BarChart())

    reading = read(xlsx(tmp_path / "x.xlsx", {"S": [["a"]], "Secret": [["b"]]}, change))
    assert [sheet.name for sheet in reading.facts.sheets] == ["S", "Secret"]
    assert "Secret: hidden" in reading.note
    assert "Plot: a chart" in reading.note


def test_a_damaged_sheet_is_undetermined_and_the_rest_are_read(read, tmp_path):
    path = xlsx(tmp_path / "x.xlsx", {"Good": [["a"]], "Bad": [["b"]]})
    reading = read(with_part(path, "xl/worksheets/sheet2.xml", "<worksheet><sheetData><row><c></row>"))
    assert reading.facts.sheets == [Sheet("Good", ["a"], 1, 1, "counted"), Sheet("Bad", [], None, None, "undetermined")]
    assert [unread.where for unread in reading.unread] == ["sheet Bad"]


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/worksheets/sheet1.xml"])
def test_a_workbook_with_nothing_readable_is_refused(read, tmp_path, part):
    with pytest.raises(RefusalError, match="save it again"):
        read(with_part(xlsx(tmp_path / "x.xlsx", {"S": [["a"]]}), part, "<worksheet><sheetData><a></b>"))


def test_a_sheet_of_billions_of_cells_is_refused(read, tmp_path):
    path = xlsx(tmp_path / "x.xlsx", {"S": [["a"]]}, lambda book: book["S"].cell(1048576, 16384, "far"))
    with pytest.raises(RefusalError, match="sheet_cells"):
        read(path)


def test_the_entry_lists_every_column_name(ws):
    entry = ws.ingest(xlsx(ws / "book.xlsx", {"Stock": TITLED, "Staff": [["name", "item"]]}))
    assert load(entry / "tabular.jsonld")["header_vocabulary"] == ["2024", "item", "name", "price net"]


def test_formulas_that_were_never_calculated_are_reported(tmp_path, read):
    rows = [["item", "price"], ["bolt", 2], ["nut", 3], ["all", "=B2+B3"]]
    reading = read(xlsx(tmp_path / "a.xlsx", {"Stock": rows, "Plain": rows[:3]}))
    assert [unread.where for unread in reading.unread] == ["1 of the formulas on sheet Stock"]
