import pytest

from rungs import routing, tabular
from rungs.request import Request
from rungs.tabular.number_formats import formatter
from tests.builders.sheets import ods, xls, xlsx
from tests.workspace import load


def sheet_rows(path):
    request = Request(path, path.parent)
    return list(tabular.sheet_rows(request, routing.route(request)))


def cells(sheet):
    return [[int(c) if c.isdecimal() else c or None for c in line.split(",")] for line in sheet.split(" / ")]


def headings(path):
    return [",".join(table.headings) for table in dict.fromkeys(row.table for row in sheet_rows(path) if row.table)]


@pytest.mark.parametrize("build", [xlsx, ods])
@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("Catch / Port,2023,,2024, / ,t,EUR,t,EUR / A,1,2,3,4 / B,5,6,7,8", "Port,2023 t,2023 EUR,2024 t,2024 EUR"),
        (",In,,Out, / Port,2023,2024,2023,2024 / A,1,2,3,4 / B,5,6,7,8", "Port,In 2023,In 2024,Out 2023,Out 2024"),
        ("Port,In,,Out, / ,2023,2024,2023,2024 / A,1,2,3,4 / B,5,6,7,8", "Port,In 2023,In 2024,Out 2023,Out 2024"),
        ("Name,Contact, / ,Phone,Mail / Ada,none,a@x / Bo,ask,b@x", "Name,Contact Phone,Contact Mail"),
        ("Part,Mass,Length / ,kg,mm / bolt,1,2 / nut,3,4", "Part,Mass kg,Length mm"),
        ("Part,Mass / bolt,unknown / nut,3 / pin,4", "Part,Mass"),
        ("Stock,,Draft / item,price,sold / bolt,1,2 / nut,3,4", "item,price,sold"),
        ("item,mass / bolt,1 / nut,2 /  / Tools / tool,cost,owner / saw,3,Ada", "item,mass|tool,cost,owner"),
        ("name,age / Ada,36 / Bo,41 /  / city,land / York,UK / Graz,AT", "name,age|city,land"),
        ("item,mass / bolt,1 / nut,2 /  / pin,unknown / rod,3 / cog,4", "item,mass"),
        ("item,mass / bolt,1 / nut,2 /  / Small parts / pin,5 / rod,3", "item,mass"),
        ("name,city / Ada,York / Bo,Graz /  / Cy,Rome / Di,Oslo / Ed,Bern", "name,city"),
        ("item,mass,,tool,cost / bolt,1,,saw,3 / nut,2,,axe,4 / pin,5", "item,mass|tool,cost"),
        ("land,men,women,,boys,girls / A,1,2,,3,4 / B,5,6,,7,8 / C,9,9", "land,men,women,,boys,girls"),
    ],
)
def test_each_table_has_its_complete_headings(tmp_path, build, sheet, expected):
    assert headings(build(tmp_path / "x", {"S": cells(sheet)})) == expected.split("|")


def test_a_merged_group_covers_only_its_own_columns(tmp_path):
    rows = cells("Name,,Size / first,last,mass,height,paid / Ada,Byron,60,165,1")

    def merge(book):
        book["S"].merge_cells("A1:B1")
        book["S"].merge_cells("C1:D1")

    assert headings(xlsx(tmp_path / "x", {"S": rows}, merge)) == ["Name first,Name last,Size mass,Size height,paid"]


@pytest.mark.parametrize("build", [xlsx, xls, ods])
def test_rows_keep_their_numbers_and_notes_stay_outside_the_table(tmp_path, build):
    rows = sheet_rows(build(tmp_path / "x", {"S": cells(" / ,Stock /  / ,a,b,c / ,x,1 /  / ,y,2,3 /  / ,Source: us")}))
    assert [(row.number, row.role, row.cells) for row in rows] == [
        (2, "note", ["Stock"]),
        (4, "header", ["a", "b", "c"]),
        (5, "data", ["x", "1", ""]),
        (7, "data", ["y", "2", "3"]),
        (9, "note", ["Source: us"]),
    ]
    assert rows[1].table.first_column == 1


def test_the_entry_records_both_tables(ws):
    rows = cells("item,mass / bolt,1 / nut,2 /  / tool,cost,owner / saw,3,Ada")
    record = load(ws.ingest(xlsx(ws / "book.xlsx", {"S": rows})) / "tabular.jsonld")
    assert record["header_vocabulary"] == ["cost", "item", "mass", "owner", "tool"]
    assert record["sheets"][0]["tables"] == [
        {"range": "A1:B3", "headers": ["item", "mass"], "rows": 3},
        {"range": "A5:C6", "headers": ["tool", "cost", "owner"], "rows": 2},
    ]


@pytest.mark.parametrize(
    ("code", "number", "shown"),
    [
        ("00000", 417, "00417"),
        ('"PN-"000\\-00', 1234, "PN-012-34"),
        ("0.0%", 0.1525, "15.3%"),
        ("#,##0.00", -1234567.005, "-1,234,567.01"),
        ("#,##0.00\\ [$€-407]", 0.5, "0.50 €"),
        ('_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', -1200, "$(1,200)"),
        ('#,##0;-#,##0;"nil"', 0, "nil"),
        ("0;[Red]0", -3, "-3"),
        ('0.0,,"M"', 2_450_000, "2.5M"),
        ("0.00E+00", 12345, "1.23E+04"),
        ("0.##", 2, "2"),
    ],
)
def test_number_formats(code, number, shown):
    assert formatter(code)(number) == shown


@pytest.mark.parametrize("code", ["General", "", "yyyy-mm-dd", "# ?/?", "[<100]0;0.0", "@", ";;;"])
def test_other_formats_leave_the_stored_value(code):
    assert formatter(code) is None


def test_each_kind_of_workbook_shows_its_numbers_formatted(tmp_path):
    import xlwt

    def style(book):
        book["S"]["B2"].number_format = "00000"
        book["S"]["C2"].number_format = "0%"

    legacy = xlwt.Workbook()
    sheet = legacy.add_sheet("S")
    for column, (name, number, code) in enumerate([("part", 417, "00000"), ("rate", 0.15, "0%")], 1):
        sheet.write(0, column, name)
        sheet.write(1, column, number, xlwt.easyxf(num_format_str=code))
    legacy.save(tmp_path / "x.xls")
    cell = '<table:table-cell office:value-type="{}" office:value="{}"><text:p>{}</text:p></table:table-cell>'
    row = "<table:table-cell/>" + cell.format("float", 417, "00417") + cell.format("percentage", 0.15, "15%")
    header = [None, "part", "rate"]
    for path in (
        xlsx(tmp_path / "x.xlsx", {"S": [header, [None, 417, 0.15]]}, style),
        tmp_path / "x.xls",
        ods(tmp_path / "x.ods", {"R": [header], "S": [header]}, f"<table:table-row>{row}</table:table-row>"),
    ):
        assert sheet_rows(path)[-1].cells == ["00417", "15%"]
