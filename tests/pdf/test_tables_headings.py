"""Every figure comes out under its whole heading and beside all its labels, or the table says that it may not."""

import csv

import pytest
from reportlab.lib import colors

from rungs.document.tables import flattened, plain_rows
from tests.builders.pages import BODY, HEADER, Sheet
from tests.builders.pdf import BOLD, Pdf, prose
from tests.builders.tables import ALL, document, set_at, table
from tests.workspace import load

CENTRED = ("ALIGN", (1, 0), (-1, -1), "CENTER")
PERIODS = [
    ["", "Three Months", "", "", "Six Months", "", ""],
    ["", "2023", "2022", "Change", "2023", "2022", "Change"],
    ["Rents", "451", "407", "11%", "889", "802", "12%"],
    ["Tolls", "130", "146", "(9)%", "250", "291", "(14)%"],
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tables.pdf"


def rule(start, end):
    return "LINEBELOW", start, end, 0.5, colors.black


def complete(reading):
    return [plain_rows(flattened(found.joined)) for found in reading.tables]


def reasons(sheet):
    return " ".join(doubt.reason for doubt in sheet.read().doubts)


def periods(path):
    over = [("SPAN", (1, 0), (2, 0)), ("SPAN", (4, 0), (5, 0)), rule((1, 0), (2, 0)), rule((4, 0), (5, 0))]
    return document(path, table(PERIODS, "unruled", *over, rule((0, 1), (-1, 1)), CENTRED, colWidths=60))


def test_a_heading_covers_the_columns_over_its_rule_and_the_rest_of_their_repeated_group(read, path):
    headings = [f"{period} Months / {head}" for period in ("Three", "Six") for head in ("2023", "2022", "Change")]
    assert complete(read(periods(path))) == [[["", *headings], *PERIODS[2:]]]


def test_a_heading_does_not_cover_a_column_beyond_its_rule():
    sheet = Sheet().put(225, 286, "Sacks", bold=True).rules([293], 195, 285)
    assert [(span.column, span.columns) for span in sheet.table().read().tables[0].spans if span.columns > 1] == [
        (1, 2)
    ]


def test_markdown_and_csv_have_whole_headings_and_the_index_keeps_the_printed_rows(ws):
    entry = ws.ingest(periods(ws / "periods.pdf"))
    (found,) = load(entry / "tables" / "index.json")["tables"]
    assert found["rows"] == PERIODS
    assert "| Six Months / 2023 |" in found["markdown"]
    ws.run("library:export", "--format", "csv", "--out", "out")
    (exported,) = (ws / "out" / entry.name).glob("*.csv")
    headings, *rows = csv.reader(exported.read_text(encoding="utf-8-sig").splitlines())
    assert (headings[4], rows[0]) == ("Six Months / 2023", PERIODS[2])


@pytest.mark.parametrize("align", ["CENTER", "LEFT"])
def test_headings_that_repeat_show_which_columns_a_short_one_covers(read, path, align):
    rows = [
        ["", "Wet", "", "", "Dry", "", ""],
        ["Parish", *["Sown", "Reaped", "Lost"] * 2],
        *[[name, *"123456"] for name in ("Estuary", "Mill Lane")],
    ]
    over = [("SPAN", (1, 0), (3, 0)), ("SPAN", (4, 0), (6, 0)), ("ALIGN", (1, 0), (-1, -1), align)]
    ((headings, *_),) = complete(read(document(path, table(rows, "unruled", *over, rule((0, 1), (-1, 1))))))
    assert headings[1:] == [f"{year} / {stage}" for year in ("Wet", "Dry") for stage in ("Sown", "Reaped", "Lost")]


def test_units_under_the_headings_go_with_every_column():
    sheet = Sheet().rows([["", "2023", "2022", "2021"]], 286, bold=True).rules([293], 195, 345)
    (found,) = sheet.put(235, 300, "(in thousands)").rows(BODY, 314).read().tables
    assert (found.header_rows, found.rows[1]) == (2, ["", "(in thousands)", "", ""])
    assert [(span.row, span.column, span.columns) for span in found.spans] == [(1, 1, 3)]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE"])
@pytest.mark.parametrize("style", ["grid", "three rules", "unruled"])
def test_a_label_beside_several_rows_goes_with_each(read, path, style, align):
    fields = [
        ["Wheat", "East", "4"],
        ["Wheat", "West", "9"],
        ["Wheat", "Far", "3"],
        ["Rye", "Low", "2"],
        ["Rye", "Top", "7"],
    ]
    rows = [["Crop", "Field", "Acres"], *[["" if n in (1, 2, 4) else row[0], *row[1:]] for n, row in enumerate(fields)]]
    spans = [("SPAN", (0, 1), (0, 3)), ("SPAN", (0, 4), (0, 5)), ("VALIGN", *ALL, align)]
    assert complete(read(document(path, table(rows, style, *spans, colWidths=80)))) == [[rows[0], *fields]]


def test_labels_left_of_the_stripes_belong_to_the_table():
    rows = [["Hundred", "Parish", "Wheat", "Oats"]]
    rows += [
        [group, f"Plot {n}", str(n + 11), str(47 - n)] for n, group in enumerate(["Upper", "", "", "Lower", "", ""])
    ]
    sheet = Sheet().rows(rows, columns=(40, 100, 200, 260))
    for y in (321, 349, 377):
        sheet.box(95, y, 300, y + 14, 0xCCDDFF)
    assert sheet.cells() == [rows]


def test_a_remark_in_a_mostly_empty_column_stays_in_its_row():
    body = [["North End", "", "31", "45"], ["Mill Lane", "Flooded", "95", "26"], ["Estuary", "", "68", "22"]]
    (found,) = Sheet().table(body=body).read().tables
    assert (found.rows[1:], found.spans) == (body, [])


def test_headings_set_flush_left_cover_the_columns_up_to_the_next():
    columns = (100, 200, 260, 320, 380, 440)
    sheet = Sheet().rows([["", "Grain", "", "", "Wool"]], 286, columns=columns, bold=True).rules([293], 195, 480)
    sheet.rows([[*HEADER, "Fine", "Coarse"]], columns=columns, bold=True)
    (found,) = sheet.rows([[*row, "7", "9"] for row in BODY], 314, columns=columns).read().tables
    assert [(span.column, span.columns) for span in found.spans if span.columns > 1] == [(1, 3), (4, 2)]


def test_a_wall_that_starts_under_a_heading_divides_it():
    sheet = Sheet().put(240, 286, "Sacks").rows([HEADER, *BODY]).grid([95, 195, 315, 360], [279, 307, 321, 335, 349])
    (found,) = sheet.box(255, 293, 255.5, 349, 0).read().tables
    assert (found.rows[0][1], found.rows[1][1:3], found.header_rows) == ("Sacks", ["Wheat", "Oats"], 2)


def test_the_page_number_above_a_rule_at_the_foot_is_in_no_cell():
    page = Sheet().table().put(200, 375, "30").rules([292, 307, 385]).read()
    assert ([found.rows for found in page.tables], [line.text for line in page.lines]) == ([[HEADER, *BODY]], ["30"])


def test_a_total_with_no_label_does_not_take_the_one_above():
    (found,) = Sheet().table(body=[*BODY, ["", "113", "194", "93"]]).rules([349], 195).read().tables
    assert (found.rows[-1][0], found.spans) == ("", [])


def test_a_subtotal_does_not_take_the_label_below_it():
    body = [*BODY, ["", "113", "194", "93"], ["Less tithe", "11", "19", "9"], ["Net", "102", "175", "84"]]
    (found,) = Sheet().table(body=body).rules([349, 377]).read().tables
    assert (found.rows[1:], found.spans) == (body, [])


def test_new_headings_start_a_new_table():
    second = [["Manor", "Rents", "Tolls", "Fines"], *BODY]
    assert Sheet().table().rows(second[:1], 356, bold=True).rows(BODY, 370).cells() == [[HEADER, *BODY], second]


def test_the_sentence_between_two_tables_is_in_neither():
    sentence = "The rents of the manors were as follows, in shillings:"
    sheet = Sheet().table().put(100, 358, sentence, size=4).rows([["Manor", "Rents", "Tolls", "Fines"]], 372, bold=True)
    page = sheet.rows(BODY, 386).read()
    assert (len(page.tables), [line.text for line in page.lines]) == (2, [sentence])


def test_a_balance_sheet_is_one_table_across_its_groups():
    sheet = Sheet().table().put(100, 380, "Debts:").rows(BODY, 394)
    assert sheet.cells() == [[HEADER, *BODY, ["Debts:", "", "", ""], *BODY]]


def test_figures_that_were_drawn_column_by_column_keep_their_rows():
    sheet = Sheet().table()
    sheet.page.lines.sort(key=lambda line: line.x0)
    assert sheet.cells() == [[HEADER, *BODY]]


def test_the_order_of_drawing_tells_a_second_line_from_a_new_row():
    sheet = Sheet().rows([["Office", "Holder", "Seat"]], bold=True)
    for y, office in ((312, "Lord"), (336, "High")):
        sheet.put(100, y, office).put(100, y + 12, "Warden").put(200, y, "Miller").put(200, y + 12, "Junior")
        sheet.put(260, y, "Estuary")
    assert sheet.cells()[0][1:] == [[f"{office} Warden", "Miller Junior", "Estuary"] for office in ("Lord", "High")]


def test_a_plain_table_has_no_doubt():
    assert reasons(Sheet().table()) == ""


def test_figures_with_no_heading_over_them_are_a_doubt():
    assert "has no heading" in reasons(
        Sheet()
        .rows([["Parish", "Wheat", "", "Rye"]], columns=(100, 200, 0, 380), bold=True)
        .rows(BODY, 314, columns=(100, 200, 230, 380))
    )


def test_headings_that_cannot_be_told_apart_are_a_doubt():
    assert "headed “Sacks”" in reasons(Sheet().rows([["Parish", "Sacks", "Sacks", "Rye"]], bold=True).rows(BODY, 314))


def test_a_first_line_that_may_head_a_group_is_a_doubt():
    assert "“Sacks” may stand over more" in reasons(Sheet().put(260, 288, "Sacks", bold=True).table())


def test_a_figure_between_two_columns_is_a_doubt():
    sheet = Sheet().table().put(100, 356, "Marsh").put(205, 356, "1,000,000,000").put(320, 356, "10")
    assert "stands between two columns" in reasons(sheet)


def test_a_table_without_headings_is_a_doubt(read, path):
    reading = read(set_at(Pdf(path).paragraph(prose(3)), BODY, [72, 200, 260, 320]).save())
    assert [doubt.reason for doubt in reading.doubts] == ["no headings were found for the columns of this table"]


def test_a_drawn_tick_does_not_read_as_an_empty_cell():
    sheet = Sheet().table(body=[*BODY[:2], ["Estuary", "12", "", "22"]])
    sheet.page.curves.append((260, 338, 268, 346))
    assert sheet.cells()[0][3][2] == "[drawn mark]"
    assert "drawn mark" in sheet.page.doubts[0].reason


def test_why_a_table_was_turned_down_is_kept(read, path):
    pdf = set_at(Pdf(path), [["Part", "Page"]], [72, 400], font=BOLD)
    reading = read(
        set_at(pdf, [[f"Chapter {name}", str(3 + 7 * n)] for n, name in enumerate("ABCDE")], [72, 400]).save()
    )
    assert [(declined.page, declined.reason) for declined in reading.declined if declined.what == "table"] == [
        (1, "it is a table of contents or an index")
    ]


def test_a_heading_in_a_shaded_bar_does_not_head_the_table_below_it(tmp_path, read):
    pdf = Pdf(tmp_path / "bar.pdf").paragraph(prose(4)).skip(30)
    pdf.canvas.setFillGray(0.8)
    pdf.canvas.rect(68, pdf.height - pdf.y - 6, 400, 20, 0, 1)
    pdf.canvas.setFillGray(0)
    pdf.at(72, pdf.y, "Specifications", 13)
    pdf.skip(26)
    rows = [["Input voltage", "8 V"], ["Idle current", "0.01 A"], ["Weight", "38 g"], ["Length", "60 mm"]]
    for label, value in [*rows, ["", ""]]:
        pdf.canvas.line(68, pdf.height - pdf.y + 12, 468, pdf.height - pdf.y + 12)
        pdf.at(72, pdf.y, label)
        pdf.at(260, pdf.y, value)
        pdf.skip(17)
    (table,) = [block for block in read(pdf.skip(20).paragraph(prose(4)).save()).blocks if block.kind == "table"]
    assert [line.split("\t") for line in table.text.splitlines()] == rows
