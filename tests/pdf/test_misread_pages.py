"""Kinds of page that were once read wrongly and without a doubt, each built so that every distance is exact."""

from rungs.document.marking import marked
from rungs.pdf.layout.columns import put_in_order
from rungs.pdf.layout.furniture import strip_furniture
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.prose.sections import by_heading, by_page
from rungs.pdf.tables import join_tables, take_lone_rows
from rungs.pdf.tree import Heading
from tests.builders.pages import BODY, HEADER, Sheet
from tests.builders.thresholds import PROSE, line, page_of, paragraph


def ordered(*lines):
    put_in_order(page := page_of(*lines))
    return page


def texts(page):
    return [each.text for each in page.lines]


def blocks(*lines):
    return [block.text for block in by_page([page_of(*lines)], {}, None, Spelling([]))[0].blocks]


def column(name, y, x, count=4):
    return paragraph(y, count, text=f"{name} of the wardens of the marsh", x=x, width=200)


def test_a_banner_that_is_drawn_last_is_read_before_both_columns():
    left, right = column("left", 200, 72), column("right", 200, 320)
    page = ordered(*left, *right, line("Sea wall", 140, size=24), line("Unsafe", 90, 400, size=14))
    assert texts(page) == ["Unsafe", "Sea wall", *[each.text for each in left + right]]


def test_cards_in_a_grid_are_read_a_row_at_a_time():
    a, b, c, d = [column(name, y, x) for name, y, x in zip("abcd", (125, 125, 325, 325), (72, 320) * 2, strict=True)]
    titles = [line(name, y, x, size=18) for name, y, x in zip("ABCD", (100, 100, 300, 300), (72, 320) * 2, strict=True)]
    page = ordered(titles[0], *a, *b, titles[2], *c, *d, titles[1], titles[3])
    assert "".join(text[0] for text in texts(page)) == "AaaaaBbbbbCccccDdddd"


def test_the_rest_of_a_line_that_is_drawn_later_stays_in_its_place():
    first, second = line("one of the wardens went", 100, width=150), line("four of the wardens went", 136, width=150)
    rest = [line("two went out to the wall", 100, 224, width=150), *paragraph(112, 2, text="three " * 9, width=302)]
    page = ordered(first, second, *rest, line("five went out to the wall", 136, 224, width=150))
    assert [text.split()[0] for text in texts(page)] == ["one", "three", "three", "four"]
    assert not page.doubts


def test_a_number_that_is_drawn_last_stays_with_its_heading():
    page = ordered(line("Lessons", 100, 90), *paragraph(124), line("III.", 100, 72.1, width=12))
    assert texts(page)[0] == "III. Lessons"


def test_ruled_columns_with_hardly_a_gutter_are_not_read_across():
    left = [line("left of the marsh", 100 + 12 * n, width=200 - 15 * n) for n in range(5)]
    right = column("right", 100, 275, 5)
    assert texts(ordered(*right, *left)) == [each.text for each in left + right]


def test_figures_in_columns_that_are_no_table_are_a_doubt():
    def rows(*columns):
        return [line(text, 100 + 14 * n, x) for n in range(3) for x, text in zip((72, 200, 300), columns, strict=False)]

    assert [doubt.flag for doubt in ordered(*rows("Wheat", "14", "31")).doubts] == ["table not read"]
    assert not ordered(*rows("Wheat", "14")).doubts


def test_a_paragraph_that_opens_by_naming_a_table_goes_on_in_the_next_column():
    start = [line("Table 3 shows that the wardens went out", 900, width=200), line(PROSE, 912, width=200)]
    assert len(blocks(*start, line("and came back.", 100, 320))) == 1


def test_a_ragged_column_that_ends_short_goes_on_in_the_next():
    first = [*paragraph(900), line("and they saw some", 936)]
    assert len(blocks(*first, *paragraph(100, x=400, text="extraordinary tides that year"))) == 1


def test_a_minus_sign_marks_an_item_of_words_but_not_a_number():
    assert blocks(line("− Sea wall", 100), line("− 5 degrees", 130)) == ["Sea wall", "− 5 degrees"]


def test_a_sentence_goes_on_with_a_capital_across_a_wider_leading():
    usual = paragraph(100, 6)
    assert len(blocks(*usual, line(PROSE + " of", 300), line("Romney Marsh.", 316))) == 2
    assert len(blocks(*usual, line(PROSE + " and", 300), line("Romney Marsh.", 316))) == 3


def test_a_sentence_beside_a_hanging_number_wraps():
    text = "10.2 Agreement between the wardens of the marsh and the parish of New"
    assert blocks(line(text, 100, gapped=True), line("Romney.", 112, 120)) == [text + " Romney."]


def test_a_footnote_that_runs_over_a_page_is_one_note():
    cited = line(PROSE + marked("sup", "1"), 200)
    first = page_of(line("Walls", 100, size=14), cited, line(marked("sup", "1") + " See the rolls of", 900, size=8))
    second = page_of(line(PROSE + ".", 100), line("the parish.", 900, size=8), number=2)
    (section,) = by_heading([first, second], [Heading(1, "Walls", 1, 0, 1)], {}, Spelling([]))
    assert section.blocks[-1].text == "See the rolls of the parish."


def furniture(*pages):
    strip_furniture(list(pages), 10)
    return [[each.text for each in page.furniture] for page in pages]


def test_a_number_centred_under_an_extract_is_its_page_number():
    text = paragraph(800, 5, x=100, width=400)
    assert furniture(page_of(*text, line("38", 900, 295))) == [["38"]]
    assert furniture(page_of(*text, line("38", 900, 480))) == [[]]
    assert furniture(page_of(*text, line("1938", 900, 290))) == [[]]


def test_page_numbers_may_have_a_letter():
    pages = [page_of(*paragraph(300, text=PROSE + "s" * n), line(f"F-{n}", 400, 210), number=n) for n in (1, 2)]
    assert furniture(*pages) == [["F-1"], ["F-2"]]


def test_a_title_repeated_atop_the_next_page_is_kept_once():
    pages = [
        page_of(line("Findings", 100, size=20), *paragraph(300, 6, text=PROSE + "s" * n), number=n) for n in (1, 2)
    ]
    assert furniture(*pages) == [[], ["Findings"]]


def test_a_table_with_headings_of_its_own_is_not_the_rest_of_the_one_before():
    def continues(header):
        pages = [Sheet().table(700).read(), Sheet(2).rows([header], 100, bold=True).rows(BODY, 114).read()]
        join_tables(pages, Spelling(pages))
        return pages[1].tables[0].continues

    assert continues(HEADER)
    assert not continues(["Farm", "Beans", "Peas", "Flax"])


def test_a_tall_row_goes_on_though_the_page_before_had_more_columns():
    first = Sheet().rows([HEADER, *BODY], 710, 20, (105, 205, 265, 325))
    first.grid([100, 200, 260, 320, 400], [700 + 20 * n for n in range(5)])
    second = Sheet(2).rows([["", "", "more"], ["Quay", "5", "7"]], 110, 20, (105, 205, 265))
    pages = [first.read(), second.grid([100, 200, 260, 400], [100, 120, 140]).read()]
    take_lone_rows(pages)
    assert pages[1].tables[0].rows == [["", "", "more"], ["Quay", "5", "7"]]


def test_a_heading_centred_over_the_whole_table_is_over_every_column_of_values():
    sheet = Sheet().put(152, 286, "Harvest of the late summer").rows([["", *HEADER[1:]], *BODY]).rules([278, 307, 350])
    (span,) = [span for span in sheet.read().tables[0].spans if span.columns > 1]
    assert (span.row, span.column, span.columns) == (0, 1, 3)


def test_a_drawn_cell_with_a_heading_for_each_column_under_its_own_is_parted():
    columns = (105, 205, 265)
    sheet = Sheet().put(235, 307, "Harvest").rows([HEADER[:3]], 321, columns=columns).rows(BODY, 340, 20, columns)
    sheet.grid([100, 200, 320], [300, 330, 350, 370, 390]).box(259.8, 330, 260.2, 390, 0)
    assert sheet.cells()[0][:2] == [["", "Harvest", ""], ["Parish", "Wheat", "Oats"]]


def test_a_second_row_of_headings_may_have_a_label():
    sheet = Sheet().rows([["Crop", "Harvest"], HEADER[:3], *BODY], 310, 20, (105, 205, 265))
    sheet.grid([100, 200, 320], [300 + 20 * n for n in range(6)]).box(259.8, 320, 260.2, 400, 0)
    assert sheet.read().tables[0].header_rows == 2


def test_an_empty_column_keeps_its_heading_where_the_others_wrap():
    columns = (100, 200, 260, 320)
    sheet = Sheet().rows(
        [["Parish", "Rebate", "Price", "Total"], ["", "", "(net)", "(net)"]], 300, 12, columns, bold=True
    )
    sheet.rows([[name, "", price, total] for name, _, price, total in BODY], 330).rules([292, 320, 366])
    assert sheet.cells()[0][:2] == [["Parish", "Rebate", "Price (net)", "Total (net)"], ["North End", "", "31", "45"]]


def test_a_shade_inside_its_walls_adds_no_column():
    sheet = Sheet().rows([["Parish", "Wheat"]], 310, columns=(105, 215)).rows(BODY, 330, 20, (105, 215))
    sheet.grid([100, 200, 300], [300 + 20 * n for n in range(5)]).box(206.8, 300, 207.2, 320, 0)
    assert sheet.cells() == [[row[:2] for row in (HEADER, *BODY)]]


def test_a_page_number_close_under_a_table_is_in_no_cell():
    assert Sheet().table().put(175, 354, "62").rules([292, 307, 380]).cells() == [[HEADER, *BODY]]


def test_a_figure_close_to_the_last_column_of_words_is_parted_from_it():
    sheet = Sheet().rows([["Parish", "Wheat", "Oats", "Book"]], columns=(100, 200, 250, 278), bold=True)
    for n, (name, wheat, oats, _) in enumerate(BODY):
        sheet.rows([[name, wheat]], 314 + 14 * n).put(260, 314 + 14 * n, f"{oats} Tithes", space=0.8)
    assert sheet.cells()[0][1] == ["North End", "14", "31", "Tithes"]


def test_a_percent_sign_set_apart_stays_with_its_figure():
    rows = [[name, wheat, "%", oats] for name, wheat, oats, _ in BODY]
    sheet = Sheet().rows([HEADER[:3]], columns=(100, 185, 300), bold=True).rows(rows, 314, columns=(100, 200, 222, 300))
    assert sheet.cells()[0][:2] == [HEADER[:3], ["North End", "14 %", "31"]]


def test_a_year_between_an_amount_and_its_share_is_over_both():
    rows = [[name, wheat, "5%", oats, "7%"] for name, wheat, oats, _ in BODY]
    sheet = Sheet().rows([["2019", "2018"]], columns=(213, 373), bold=True).rules([292, 307, 350], 95, 460)
    (table,) = sheet.rows(rows, 314, columns=(100, 200, 280, 360, 440)).read().tables
    assert [(span.column, span.columns) for span in table.spans] == [(1, 2), (3, 2)]


def test_a_label_of_two_lines_in_the_middle_of_a_ruled_group_is_one_label():
    labels = ["", "Upper", "Marsh", "", "Coast", "", "", ""]
    rows = [[label, f"Farm {n}", "14", "31"] for n, label in enumerate(labels)]
    (cells,) = Sheet().table(body=rows).rules([292, 307, 363, 420]).cells()
    assert [row[0] for row in cells[1:6]] == ["Upper Marsh", "", "", "", "Coast"]


def test_words_that_are_underlined_one_by_one_are_no_table():
    sheet = Sheet().rules([292, 307, 321, 335], 95, 260)
    for y in (300, 314, 328):
        sheet.rows([["Wards", "never", "count", "sheep"]], y, columns=(100, 130, 160, 190))
    assert sheet.put(230, 300, "1").cells() == []


def test_a_sentence_between_two_ruled_tables_is_in_neither():
    sentence = f"These were the harvests, {PROSE}, and those of the year before:"
    sheet = Sheet().table().put(100, 356, sentence, size=5).rows(BODY, 370).rules([292, *range(307, 410, 14)], 95, 380)
    assert texts(sheet.read()) == [sentence]


def test_the_numbered_items_in_a_tall_cell_are_not_rows():
    cell = ["How much did it weigh?", "1) 0.3 g", "2) 0.5 g", "3) 0.7 g"]
    sheet = Sheet().rows([["Set", "Question", "Answer"]], columns=(100, 160, 300), bold=True).put(100, 316, "Grain")
    sheet.rows([[text] for text in cell], 316, 12, (160,)).rows([["It weighed"], ["very little"]], 316, 12, (300,))
    assert sheet.rules([292, 307, 362]).cells()[0][1:] == [["Grain", " ".join(cell), "It weighed very little"]]


def test_a_sentence_that_is_cut_between_two_rows_is_a_doubt():
    def doubts(end):
        rows = [["Parish", "Note"], ["Quay", f"Land {end}"], ["Mill", "marsh"]]
        return Sheet().rows(rows, 310, 20, (105, 205)).grid([100, 200, 300], [300, 320, 340, 360]).read().doubts

    assert [doubt.flag for doubt in doubts("east of")] == ["table uncertain"]
    assert not doubts("east")


def test_underlined_links_are_no_rules():
    sheet = Sheet()
    for n in range(4):
        sheet.put(60, 300 + 30 * n, f"3.{n}").put(100, 300 + 30 * n, PROSE).put(100, 312 + 30 * n, PROSE)
    for each in [each for each in sheet.page.lines if each.text == PROSE]:
        sheet.rules([each.y1 - 1], each.x0, each.x1)
    assert sheet.cells() == []
