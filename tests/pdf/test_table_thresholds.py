"""Each threshold of table finding, with a page just inside it and a page just outside."""

import pytest

from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.tables import join_tables, thresholds
from rungs.pdf.tables.bars import bar_charts
from rungs.pdf.tables.rules import page_rules
from tests.builders.pages import BODY, HEADER, Sheet

TABLE = [HEADER, *BODY]
WORDS = [["Office", "Holder"], ["Reeve", "Unfilled"], ["Beadle", "Miller"]]
CASES = {}


def pins(name, inside, outside):
    """The function says what was read: True for a page built with `inside`, and False with `outside`."""

    def register(build):
        CASES[name] = build, inside, outside
        return build

    return register


def ruled_words(step=20):
    return Sheet().rows(WORDS, 310, step, (105, 205)).grid([100, 200, 300], [300 + n * step for n in range(4)])


@pins("THICKEST_RULE", 3.5, 4.5)
def a_thick_stroke_is_one_rule(thickness):
    return len(page_rules(Sheet().rules([300], thickness=thickness).page).across) == 1


@pins("SNAP", 2.5, 3.5)
def dashes_are_one_rule(gap):
    return len(page_rules(Sheet().rules([300], 100, 150).rules([300], 150 + gap, 200).page).across) == 1


@pins("TOUCH", 0.4, 0.6)
def shades_that_touch_have_no_edge_between(gap):
    page = Sheet().box(100, 300, 200, 320, 0xCCCCCC).box(200 + gap, 300, 300, 320, 0xCCCCCC).page
    return len(page_rules(page).down) == 2


@pins("PADDING", 8, 10)
def rules_of_nearly_one_length_mark_out_a_table(overshoot):
    sheet = Sheet().table(body=BODY[:1]).rules([292], x1=360 + overshoot).rules([322])
    return sheet.cells() == [[HEADER, BODY[0]]]


@pins("WIDEST_STROKE", 19, 22)
def an_empty_outline_is_a_padded_rule(thickness):
    return len(page_rules(Sheet().box(100, 300, 400, 300 + thickness).page).across) == 1


@pins("SMALLEST_BOX", 6, 5)
@pins("LARGEST_BOX", 16, 18)
def a_square_is_a_check_box(side):
    page = Sheet().box(100 - side, 300 - side / 2, 100, 300 + side / 2).put(104, 300, "Paid").read()
    return [line.text for line in page.lines] == ["☐ Paid"]


@pins("SHORTEST_RULE", 54, 46)
def short_rules_mark_out_a_table(length):
    rows = [["Ox", "N", "P"], ["Ewe", "4", "7"]]
    return Sheet().rows(rows, columns=(100, 125, 138)).rules([292, 307, 322], 99, 99 + length).cells() == [rows]


@pins("WORD_SPACE", 0.4, 0.32)
def a_gap_on_a_gutter_parts_two_cells(space):
    sheet = Sheet().table(columns=(100, 200, 229, 320)).put(100, 356, "Marsh").put(200, 356, "Never sown", space=space)
    return sheet.put(320, 356, "10").cells()[0][-1] == ["Marsh", "Never", "sown", "10"]


@pins("WIDEST_SPACE", 0.7, 0.55)
def two_spaces_part_two_columns(gap):
    sheet = Sheet()
    for y, text in ((300, "Hill  Fair"), (314, "Mill  Poor"), (328, "Dale  Good")):
        sheet.put(100, y, text, space=gap / 2).put(200, y, "12").put(260, y, "30")
    return len(sheet.cells()[0][0]) == 4


@pins("TYPED_SPACE", 1.0, 0.85)
def typed_spaces_part_two_columns(gap):
    sheet = Sheet()
    for y, text in ((300, "10a  20b"), (314, "30a  40b"), (328, "50a  60b")):
        sheet.put(100, y, text, space=gap / 2, mono=True).put(200, y, "12").put(260, y, "30").put(320, y, "44")
    return len(sheet.rules([292, 307, 336]).cells()[0][0]) == 5


@pins("THIN_SPACE", 0.24, 0.16)
def a_space_parts_two_figures(space):
    sheet = Sheet()
    for y in (300, 314, 328):
        sheet.put(100, y, "Mill").put(200, y, "12 34", space=space).put(260, y, "30")
    return len(sheet.cells()[0][0]) == 4


@pins("ALIGNED", 0.6, 0.8)
def a_sign_goes_with_its_figure(gap):
    sheet = Sheet().table()
    for y in (314, 328, 342):
        sheet.put(330 + 10 * gap, y, "%")
    return sheet.cells()[0][1][3] == "45%"


@pins("CENTRED", 1.2, 1.8)
def a_centred_label_covers_its_row(miss):
    sheet = Sheet().rows([HEADER], bold=True).rows(BODY[:2], 314).put(207.5 + 10 * miss, 342, "Arid")
    return sheet.rows(BODY, 356).cells()[0][3] == ["Arid", "", "", ""]


@pins("INDENT", 1.7, 2.3)
def a_box_belongs_to_the_label_beside_it(gap):
    page = Sheet().box(90, 295, 100, 305).put(100 + 10 * gap, 300, "Paid").read()
    return "☐" in [line.text for line in page.lines]


@pins("PROSE_WIDTH", 13, 9)
def prose_beside_a_table_stays_out(width):
    sheet = Sheet()
    for y in range(300, 356, 14):
        sheet.put(20, y, "a" * 2 * width)
    return sheet.table(columns=(220, 300, 360, 420)).cells() == [TABLE]


@pins("SAME_LINE", 0.3, 0.5)
def a_box_is_level_with_its_label(drop):
    page = Sheet().box(90, 295 + 10 * drop, 100, 305 + 10 * drop).put(104, 300, "Paid").read()
    return page.lines[0].text == "☐ Paid"


@pins("NEXT_LINE", 0.8, 1.0)
def overlapping_lines_are_one_cell(step):
    sheet = Sheet().table(step=24).put(100, 396, "Marsh").put(100, 396 + 10 * step, "Farm")
    sheet.rows([["", "1", "2", "3"]], 396 + 10 * step).rows([["Upland Farm Estate", "4", "5", "6"]], 430)
    return sheet.cells()[0][4][0] == "Marsh Farm"


@pins("LEADING_SLACK", 0.1, 0.2)
def a_line_at_the_usual_step_may_finish_a_label(extra):
    sheet = Sheet().table(step=12).put(100, 348 + 10 * extra, "lands").rows(BODY, 360 + 10 * extra, 12)
    return sheet.cells()[0][3][0].split() == ["Estuary", "lands"]


@pins("LINE_STEP", 1.5, 1.9)
def a_line_under_the_last_row_finishes_its_label(step):
    return Sheet().table(step=20).put(100, 360 + 10 * step, "lands").cells()[0][-1][0].split() == ["Estuary", "lands"]


@pins("HEADING_STEP", 2.2, 2.8)
def a_heading_above_the_first_row_is_taken_in(step):
    return "Sacks" in Sheet().put(260, 300 - 10 * step, "Sacks").table().cells()[0][0][2]


@pins("ROW_STEP", 3.0, 3.5)
def unruled_rows_far_apart_are_a_table(step):
    return Sheet().table(step=10 * step).cells() == [TABLE]


@pins("RULED_ROW_STEP", 4.5, 5.5)
def ruled_rows_far_apart_are_a_table(step):
    return Sheet().table(step=10 * step).rules([292 + 10 * step * n for n in range(5)]).cells() == [TABLE]


@pins("CAPTION_GAP", 3.1, 3.9)
def a_caption_belongs_to_the_table(gap):
    return Sheet().put(100, 289 - 10 * gap, "Table 1. Harvest").table().read().tables[0].caption is not None


@pins("HEADING_SIZE", 1.25, 1.1)
def larger_type_parts_two_tables(ratio):
    return len(Sheet().table().put(100, 358, "Tithes", size=10 * ratio).rows(BODY, 374).cells()) == 2


@pins("NOTE_SIZE", 0.97, 0.9)
def a_row_under_the_last_rule_is_no_note(ratio):
    sheet = Sheet().table().rules([292, 307, 349]).rows([["All", "Some", "Few", "None"]], 356, size=10 * ratio)
    return len(sheet.cells()[0]) == 5


@pins("NEARLY_ALL", 0.9, 0.7)
def a_rule_under_the_first_figures_makes_them_headings(length):
    sheet = Sheet().rows([["Depth", "10", "25", "50"], *BODY]).rules([307], 100, 100 + 230 * length)
    return sheet.read().tables[0].header_rows == 1


@pins("FEW", 4, 2)
def rows_among_labels_are_a_table(rows):
    sheet = Sheet().put(100, 280, "Table 1. Harvest").rules([292, 307, 440])
    body = [BODY[0] if n in (0, 8, 3, 6)[: rows - 1] else ["Group:"] for n in range(9)]
    return len(sheet.table(body=body).cells()) == 1


@pins("MARGIN", 0.12, 0.08)
def a_grid_near_the_top_is_no_running_head(depth):
    bottom = 792 * depth
    sheet = Sheet().rows(WORDS[:2], bottom - 21, columns=(105, 205))
    return len(sheet.grid([100, 200, 300], [bottom - 28, bottom - 14, bottom]).cells()) == 1


@pins("COLUMN_DRIFT", 0.06, 0.1)
def columns_that_drift_go_on_from_the_page_before(drift):
    moved = (100, 200 + 2 * 235 * drift, 260, 325)
    pages = [Sheet().table(700).read(), Sheet(2).rows(BODY, 100, columns=moved).read()]
    join_tables(pages, Spelling(pages))
    return pages[1].tables[0].continues


@pins("SENTENCE", 56, 44)
def a_long_line_across_the_frame_is_a_note(half):
    sheet = (
        ruled_words().grid([100, 300], [360, 400]).put(105, 370, "a" * half, size=6).put(105, 385, "b" * half, size=6)
    )
    return sheet.cells() == [WORDS]


@pins("PAGE_COLUMN", 9, 4)
def two_deep_tables_side_by_side_are_two(rows):
    body = [[f"Plot {n}", str(n * 37 % 50), str(n * 53 % 40)] for n in range(rows)]
    sheet = Sheet().rows(body, step=16, columns=(60, 140, 200)).rows(body, step=16, columns=(330, 410, 470))
    return len(sheet.cells()) == 2


@pins("HEADER_LINES", 8, 12)
def every_line_of_a_tall_heading_is_taken_in(lines):
    sheet = Sheet()
    for line in range(lines):
        sheet.put(260, 300 - 11 * (lines - line), "Very")
    return sheet.table().read().lines == []


@pins("LINES_BETWEEN_ROWS", 5, 6)
def rows_with_a_long_cell_between_are_one_table(lines):
    rows = [["Office", "Duty", "Paid"], ["Reeve", "Keeps", "Yearly"], ["Warden", "Opens", "Weekly"]]
    rows += [*[["", "more"]] * lines, ["Beadle", "Calls", "Daily"], ["Hayward", "Mends", "Never"]]
    sheet = Sheet().put(200, 270, "Table 1. Offices").rows(rows, step=12)
    for line in sheet.page.lines:
        line.x0, line.x1 = (line.x0 + 4, line.x1 + 4) if line.text == "more" else (line.x0, line.x1)
    return [table[-1][0] for table in sheet.cells()] == ["Hayward"]


@pins("CAPTION_LINES", 12, 17)
def a_long_caption_is_found(lines):
    sheet = Sheet().put(100, 284 - 12 * lines, "Table 1. Harvest by parish, as the rolls give it")
    for line in range(lines):
        sheet.put(100, 284 - 12 * line, "and as the reeve counted it at the audit")
    return sheet.table().read().tables[0].caption is not None


@pins("FEWEST_ROWS", 4, 3)
def plain_words_in_columns_are_a_table(count):
    rows = [["Reeve", "Rolls", "Yearly"], ["Warden", "Gates", "Weekly"], ["Beadle", "Calls", "Daily"]] * 2
    return Sheet().rows(rows[:count]).cells() == [rows[:count]]


@pins("FEWEST_CHAPTERS", 8, 7)
def a_grid_of_rising_numbers_is_a_table_of_contents(count):
    rows = [[f"Part {chr(65 + n)}", str(3 + 7 * n)] for n in range(count)]
    sheet = Sheet().rows(rows, 310, 20, (105, 205)).grid([100, 200, 300], [300 + 20 * n for n in range(count + 1)])
    return sheet.cells() == []


@pins("CURVES_TO_A_LINE", 3, 5)
def a_grid_with_icons_is_a_table(strokes):
    sheet = ruled_words()
    sheet.page.curves = [(line.x0 + 50, line.y0, line.x0 + 58, line.y1) for line in sheet.page.lines] * strokes
    return sheet.cells() == [WORDS]


@pins("CELLS_TO_A_LINE", 50, 70)
def a_mostly_blank_form_is_a_table(cells):
    sheet = Sheet().rows(WORDS[:2], 103, 6, (105, 205), size=4)
    return sheet.grid([100, 200, 300], [100 + 6 * n for n in range(4 * cells // 3)]).cells() == [WORDS[:2]]


@pins("MOST_RULES", 1300, 1700)
def a_page_of_many_rules_is_searched(count):
    sheet = ruled_words()
    for n in range(count):
        sheet.rules([400 + 4 * (n // 40)], 15 * (n % 40), 15 * (n % 40) + 8)
    return sheet.read().unread == []


def charted(error=0.0, gap=8):
    """Stacked bars with their numbers on them, under a key. Two of four rows are too long by `error`."""
    sheet = Sheet().rows([["", "Wheat", "Oats"]], 280, columns=(100, 205, 330), bold=True)
    for n, (wheat, oats) in enumerate([(60, 30), (52, 41), (45, 36), (56, 25)]):
        y, scale = 300 + 20 * n + (gap - 8) * (n > 1), 2 * (1 + error * (n % 2))
        middle = 200 + scale * wheat
        sheet.box(200, y - 6, middle, y + 6, 0x336699).box(middle, y - 6, middle + scale * oats, y + 6, 0x996633)
        sheet.rows([[BODY[n % 3][0], str(wheat), str(oats)]], y, columns=(100, 205, 330))
    return sheet


@pins("BAR_ERROR", 0.06, 0.11)
def bars_to_scale_are_no_table(error):
    return charted(error).cells() == []


@pins("BAR_GAP", 66, 78)
def groups_of_bars_are_one_chart(gap):
    return len(bar_charts(charted(gap=gap).page)) == 1


def test_every_threshold_has_its_cases():
    assert set(CASES) == {name for name in vars(thresholds) if name.isupper()}


@pytest.mark.parametrize("name", CASES)
def test_a_page_on_either_side(name):
    build, inside, outside = CASES[name]
    assert (build(inside), build(outside)) == (True, False)
