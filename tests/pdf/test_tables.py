"""Tables are found however they are set, with every cell in its place."""

import re
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reportlab.lib import colors
from reportlab.platypus import Spacer

from rungs.document.writer import markdown
from tests.builders.pdf import BOLD, HEIGHT, MONO, Pdf, prose
from tests.builders.tables import (
    ALL,
    FIGURES_RIGHT,
    HARVEST,
    STYLES,
    TOP_ALIGNED,
    document,
    paragraph,
    set_at,
    table,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tables.pdf"


def rows_of(reading):
    return [found.rows for found in reading.tables]


def text_of(reading):
    return "\n\n".join(section.text for section in reading.sections)


@pytest.mark.parametrize("style", STYLES)
def test_a_table_stands_between_its_paragraphs(read, path, style):
    reading = read(document(path, table(HARVEST, style, FIGURES_RIGHT, colWidths=90)))
    assert rows_of(reading) == [HARVEST]
    assert text_of(reading) == f"{prose(4)}\n\n{markdown([reading.tables[0].joined])}\n\n{prose(4, seed=4)}"


@pytest.mark.parametrize("style", STYLES)
def test_a_cell_that_wraps_is_one_cell(read, path, style):
    rows = [
        ["Office", "Duty", "Paid"],
        ["Reeve", "Keeps the rolls of the manor and answers for the rents at the autumn audit", "12"],
        ["Warden of the lower mill and sluices", "Opens the gates", "7"],
        ["Hayward", "Mends the hedges and pounds the cattle that stray into the standing corn", "3"],
        ["Beadle", "Carries the summons", "20"],
    ]
    cells = [rows[0], *[[paragraph(cell) for cell in row] for row in rows[1:]]]
    assert rows_of(read(document(path, table(cells, style, TOP_ALIGNED, colWidths=[110, 200, 50])))) == [rows]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
def test_figures_may_stand_level_with_any_line_of_their_label(read, path, align):
    rows = [*HARVEST[:2], ["Lands beyond the\nold boundary", "5", "6", "0.1%"], *HARVEST[2:]]
    reading = read(document(path, table(rows, "three rules", FIGURES_RIGHT, ("VALIGN", *ALL, align), colWidths=100)))
    assert rows_of(reading) == [[[cell.replace("\n", " ") for cell in row] for row in rows]]


@pytest.mark.parametrize("style", ["grid", "three rules"])
def test_a_head_over_several_columns_stands_in_the_first(read, path, style):
    rows = [
        ["Parish", "First harvest", "", "Second harvest", ""],
        ["", "Sacks\nsown", "Sacks\nreaped", "Sacks\nsown", "Sacks\nreaped"],
        *[[name, "10", "52", "11", str(60 + n)] for n, name in enumerate(["North End", "Mill Lane", "Estuary"])],
    ]
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
    under_heads = ("LINEBELOW", (0, 1), (-1, 1), 0.5, colors.black)
    built = table(rows, style, *spans, under_heads, ("ALIGN", (1, 0), (-1, -1), "CENTER"), colWidths=70)
    assert rows_of(read(document(path, built))) == [[[cell.replace("\n", " ") for cell in row] for row in rows]]


def test_a_label_over_several_rows_stands_in_the_first(read, path):
    rows = [["Crop", "Field", "Acres"], ["Wheat", "East", "4"], ["", "West", "9"], ["Barley", "South", "2"]]
    assert rows_of(read(document(path, table(rows, "grid", ("SPAN", (0, 1), (0, 2)), colWidths=80)))) == [rows]


def test_rules_between_groups_of_columns_do_not_merge_the_columns(read, path):
    after_labels = ("LINEAFTER", (0, 0), (0, -1), 0.5, colors.black)
    assert rows_of(read(document(path, table(HARVEST, "rows ruled", after_labels, colWidths=80)))) == [HARVEST]


def test_labels_beside_ruled_figures_belong_to_the_table(read, path):
    under_figures = ("LINEBELOW", (1, 0), (-1, -1), 0.5, colors.black)
    assert rows_of(read(document(path, table(HARVEST, "unruled", under_figures, colWidths=80)))) == [HARVEST]


def test_a_currency_sign_goes_with_its_amount(read, path):
    pdf = Pdf(path).paragraph(prose(3))
    set_at(pdf, [["", "2023", "2022"]], [72, 330, 430], font=BOLD)
    amounts = [["Rents", "$", "4,517", "$", "4,070"], ["Tolls", "", "1,130", "", "1,146"]]
    set_at(pdf, [*amounts, ["Total", "$", "5,647", "$", "5,216"]], [72, 280, 330, 380, 430])
    assert rows_of(read(pdf.save())) == [
        [
            ["", "2023", "2022"],
            ["Rents", "$ 4,517", "$ 4,070"],
            ["Tolls", "1,130", "1,146"],
            ["Total", "$ 5,647", "$ 5,216"],
        ]
    ]


def test_a_currency_sign_after_the_amount_stays_with_it(read, path):
    rows = [
        ["Posten", "Soll", "Haben"],
        ["Miete", "12,50 €", "7,00 €"],
        ["Zoll", "3,10 €", "1 200,00 €"],
        ["Rest", "9 €", "4 €"],
    ]
    assert rows_of(read(document(path, table(rows, "three rules", FIGURES_RIGHT, colWidths=90)))) == [rows]


def test_a_long_group_label_is_a_row_of_its_own(read, path):
    pdf = set_at(Pdf(path), [["Holding", "Acres", "Rent"]], [72, 300, 360], font=BOLD)
    groups = {"Lands held of the abbey by custom": ["Mill Lane", "Estuary"], "Freehold": ["North End", "Old Harbour"]}
    expected = [["Holding", "Acres", "Rent"]]
    for label, names in groups.items():
        rows = [[name, str(len(name)), "1.50"] for name in names]
        set_at(pdf.skip(8).lines(label), rows, [80, 300, 360], step=12)
        expected += [[label, "", ""], *rows]
    assert rows_of(read(pdf.save())) == [expected]


def test_evenly_spaced_lower_case_heads_are_no_line_of_prose(read, path):
    rows = [
        ["parish of record", "sacks sown", "sacks reaped", "tithe"],
        ["Estuary", "4", "12", "1"],
        ["Mill Lane", "9", "41", "4"],
    ]
    assert rows_of(read(document(path, table(rows, "three rules")))) == [rows]


def test_blank_lines_across_a_ruled_row_part_it_into_rows(read, path):
    rows = [["Office", "Duty"], ["Reeve\n\n\nBeadle", "Keeps the rolls\nof the manor\n\nCarries the summons"]]
    assert rows_of(read(document(path, table(rows, "grid", TOP_ALIGNED)))) == [
        [["Office", "Duty"], ["Reeve", "Keeps the rolls of the manor"], ["Beadle", "Carries the summons"]]
    ]


def test_a_numbered_heading_of_body_size_is_not_swallowed(read, path):
    pdf = set_at(Pdf(path), HARVEST, [72, 200, 260, 320])
    set_at(set_at(pdf, [["3.2", "Second year"]], [72, 96], font=BOLD), HARVEST, [72, 200, 260, 320])
    assert rows_of(read(pdf.save())) == [HARVEST, HARVEST]


def test_dots_that_lead_to_figures_make_no_contents_page(read, path):
    rows = [["Estuary", "12.5", "13.4"], ["Mill Lane", "7.1", "14.6"], ["North End", "9.0", "21.8"]]
    pdf = set_at(Pdf(path), [["Parish", "Wheat", "Oats"]], [72, 260, 320])
    set_at(pdf, [[f"{name} {'.' * 40}", *figures] for name, *figures in rows], [72, 260, 320])
    assert rows_of(read(pdf.save())) == [[["Parish", "Wheat", "Oats"], *rows]]


def test_columns_drawn_only_in_the_header_hold_for_the_body(read, path):
    rows = [*HARVEST[:3], ["Lands beyond the old boundary", "", "", ""], *HARVEST[3:]]
    in_header = ("GRID", (0, 0), (-1, 0), 0.5, colors.black)
    assert rows_of(read(document(path, table(rows, "frame", in_header, FIGURES_RIGHT, colWidths=100)))) == [rows]


def test_a_typewritten_table(read, path):
    typed = [
        "Parish           1901  1911  1921",
        "---------------------------------",
        "Estuary ....... 1,040 1,120 1,200",
        "Mill Lane .....   208   224   240",
        "North End .....    96   104   112",
    ]
    assert rows_of(read(Pdf(path).paragraph(prose(3)).lines(*typed, font=MONO).save())) == [
        [
            ["Parish", "1901", "1911", "1921"],
            ["Estuary", "1,040", "1,120", "1,200"],
            ["Mill Lane", "208", "224", "240"],
            ["North End", "96", "104", "112"],
        ]
    ]


def test_text_that_nearly_touches_across_a_rule_is_cut_there(read, path):
    rows = [["Name of the", "parish"], ["Name of one", "manor"], ["Name of any", "mill"]]
    tight = [("LEFTPADDING", *ALL, 2), ("RIGHTPADDING", *ALL, 2), ("ALIGN", (0, 0), (0, -1), "RIGHT")]
    assert rows_of(read(document(path, table(rows, "grid", *tight, colWidths=90)))) == [rows]


def test_rules_on_a_page_drawn_at_ten_times_its_size(read, path):
    pdf = set_at(Pdf(path), [["Office", "Holder"], ["Reeve", "unfilled"], ["Beadle", "the miller"]], [76, 176], step=20)
    pdf.canvas.scale(0.1, 0.1)
    pdf.canvas.setLineWidth(10)
    pdf.canvas.grid([720, 1720, 2720], [10 * (HEIGHT - y) for y in (86, 106, 126, 146)])
    (found,) = read(pdf.save()).tables
    assert found.rows == [["Office", "Holder"], ["Reeve", "unfilled"], ["Beadle", "the miller"]]
    assert found.joined.column_edges == pytest.approx([72, 172, 272], abs=0.5)


def test_a_table_in_one_of_two_columns_leaves_the_other_alone(read, path):
    pdf = Pdf(path).paragraph(prose(14), characters=46)
    pdf.y = 130
    set_at(pdf, HARVEST, [330, 410, 460, 510])
    reading = read(pdf.save())
    assert rows_of(reading) == [HARVEST]
    assert prose(14) in text_of(reading)


@pytest.mark.parametrize("style", ["grid", "three rules", "striped", "unruled"])
def test_a_heading_between_two_tables_is_in_neither(read, path, style):
    tables = [table(HARVEST, style, colWidths=90) for _ in range(2)]
    reading = read(document(path, tables[0], paragraph("The second year", "Heading2"), tables[1]))
    assert rows_of(reading) == [HARVEST, HARVEST]


def test_a_caption_and_a_note_inside_the_frame_stay_text(read, path):
    caption, note = "Table 4. Harvest by parish", "Source: the tithe rolls."
    spans = [("SPAN", (0, 0), (-1, 0)), ("SPAN", (0, -1), (-1, -1))]
    reading = read(document(path, table([[caption], *HARVEST, [note]], "grid", *spans, colWidths=90)))
    assert [(found.rows, found.caption) for found in reading.tables] == [(HARVEST, caption)]
    assert text_of(reading).count(caption) == text_of(reading).count(note) == 1


@pytest.mark.parametrize("side", ["above", "below"])
def test_each_table_gets_its_own_caption(read, path, side):
    parts = []
    for caption in ("Table 1: First year", "Table 2: Second year"):
        pair = [paragraph(caption), Spacer(1, 4), table(HARVEST, "grid", colWidths=110)]
        parts += [*(pair if side == "above" else pair[::-1]), Spacer(1, 30)]
    assert [(found.caption, found.joined.caption_source) for found in read(document(path, *parts)).tables] == [
        ("Table 1: First year", side),
        ("Table 2: Second year", side),
    ]


def test_a_sentence_that_mentions_a_table_is_no_caption(read, path):
    reading = read(document(path, paragraph("Table 1 shows the harvest."), table(HARVEST, "grid", colWidths=110)))
    assert reading.tables[0].caption is None


def test_a_word_broken_in_a_cell_is_whole_again_and_a_real_hyphen_stays(read, path):
    rows = [["Place", "Kind"], ["The or-\nchard", "IL2-\nreceptor"], ["The mill", "none"]]
    assert read(document(path, table(rows, "grid", colWidths=90))).tables[0].rows[1] == ["The orchard", "IL2-receptor"]


def test_a_word_or_address_that_a_narrow_column_cut_is_whole_again(read, path):
    rows = [["Place", "Kind"], ["Orchar\nd", "https://example.org/m\nills/index.html"], ["Market\ntolls", "none"]]
    assert read(document(path, table(rows, "grid", colWidths=120))).tables[0].rows[1:] == [
        ["Orchard", "https://example.org/mills/index.html"],
        ["Market tolls", "none"],
    ]


CELLS = st.sampled_from(["", "7", "1,204", "(3.5)", "oats", "Mill Lane", "a few\nsmall lots", "n/a", "12 15"])


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    body=st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=1, max_size=7), style=st.sampled_from(list(STYLES))
)
def test_no_word_is_lost_or_doubled(read, path, body, style):
    rows = [HARVEST[0], *body]
    reading = read(document(path, table(rows, style, colWidths=80)))
    written = " ".join([prose(8), *[cell for row in rows for cell in row]])
    found = " ".join([block.text for block in reading.blocks])
    assert Counter(re.findall(r"\w+", found)) == Counter(re.findall(r"\w+", written))


def test_a_plot_whose_points_are_characters_is_no_table(read, path):
    pdf = Pdf(path).paragraph(prose(4))
    pdf.canvas.grid(range(100, 401, 60), range(300, 541, 40))
    for column, row in [(0, 0), (1, 0), (2, 0), (3, 0), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3), (4, 3), (4, 4), (0, 5)]:
        pdf.at(125 + 60 * column, 275 + 40 * row, "●", font="ZapfDingbats")
    assert read(pdf.save()).tables == []
