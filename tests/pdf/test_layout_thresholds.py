"""The thresholds of reading order and of furniture, each with a page on either side."""

from rungs.pdf import measures
from rungs.pdf.layout import choices, columns, furniture, gutters, margins, running, typography, vertical
from rungs.pdf.page import PageTable
from tests.builders.thresholds import PROSE, line, page_of, paragraph, pins

WORDS = "ash beech cedar elm fir hazel larch lime oak pine plane rowan spruce teak willow yew box bay holly gum".split()  # noqa: SIM905


def in_order(*lines):
    page = page_of(*lines)
    columns.put_in_order(page)
    return [each.text for each in page.lines]


def row_by_row(left, right):
    return [each for pair in zip(left, right, strict=True) for each in pair]


@pins(
    gutters,
    columns,
    GUTTER=("gap", 7, 5),
    FEWEST_COLUMN_LINES=("rows", 3, 2),
    NARROWEST_PROSE=("width", 80, 65, {"text": "of the marsh"}),
)
def test_two_columns_of_prose(gap=20, rows=4, width=200, text="Wardens of the marsh"):
    left = paragraph(100, rows, text=text + " left", width=width)
    right = paragraph(100, rows, text=text + " right", x=72 + width + gap, width=width)
    return in_order(*row_by_row(right, left)) == [each.text for each in left + right]


@pins(gutters, HEADING_GAP_EM=("gap", 13, 17))
def test_columns_end_above_a_heading_and_its_wide_text(gap):
    left, right = paragraph(100, 4, width=200), paragraph(100, 4, x=300, width=200)
    heading, wide = line("Costs", 165), line(PROSE, 175 + gap, width=428)
    return gutters.cut_around_columns(gutters.bands_of([*left, *right, heading, wide]), 10)[1:] == [[heading, wide]]


@pins(gutters, OVERLAP_EM=("overlap", 2.5, 3.5))
def test_tightly_set_lines_are_not_side_by_side(overlap):
    return len(gutters.bands_of(paragraph(100, 2, 10 - overlap))) == 2


@pins(
    columns,
    LEAST_GAP_EM=("gap", 6, 4),
    SURE_GAP_EM=("gap", 35, 25, {"by_rows": True}),
    FEWEST_CROSSINGS=("rows", 5, 6, {"by_rows": True, "gap": 10}),
)
def test_a_gap_across_both_columns_parts_two_stories(gap, by_rows=False, rows=8):
    def story(y, count, name):
        left = paragraph(y, count, text=f"{name} on the left", width=200)
        right = paragraph(y, count, text=f"{name} on the right", x=300, width=200)
        return row_by_row(left, right) if by_rows else left + right

    order = in_order(*story(100, 3, "first"), *story(136 + gap, rows - 3, "second"))
    return order[3] == "first on the right"


@pins(columns, NARROWEST_COLUMN_EM=("width", 35, 25), PAIRED_SHARE=("paired", 7, 9, {"label": "Name:"}))
def test_short_lines_drawn_apart_are_columns(width=60, paired=10, label="Name"):
    left = paragraph(100, 10, 30, label, width=width)
    right = [line("Value", 100 + 30 * row + 3 * (row >= paired), 300, width=60) for row in range(10)]
    return in_order(*left, *right)[:10] == [label] * 10


@pins(columns, WIDEST_TAG=("width", 125, 145))
def test_text_set_flush_right_stays_on_its_row(width):
    left, right = paragraph(100, 2, text="Warden"), paragraph(100, 2, text="Since May", x=400, width=width)
    return in_order(*left, *right) == ["Warden Since May"] * 2


@pins(columns, OTHER_SIZE=("size", 8.5, 9))
def test_a_note_in_the_margin_is_kept_out_of_the_sentence(size):
    text = paragraph(100, 4, x=150)
    return in_order(*text[:2], line("Tides", 114, 20, size), *text[2:])[0] == "Tides"


@pins(choices, TALLEST_LABEL_EM=("drop", 25, 35))
def test_boxes_stay_after_their_wrapped_labels(drop):
    row = [line("Yes,", 100), line("always", 100 + drop), line("☒", 100, 120), line("No", 100, 150)]
    return len(choices.join_trailing_boxes([*row, line("☐", 100, 170)])) == 1


@pins(vertical, SHORTEST_COLUMN=("count", 4, 3), STEP_EM=("step", 14, 15), SIDEWAYS_EM=("shift", 6, 8))
def test_stacked_ideographs_are_a_column(count=6, step=11, shift=0):
    glyphs = [line("海", 100 + step * index, 72 + shift * (index % 2)) for index in range(count)]
    return vertical.read_vertical_text(page_of(*glyphs))


@pins(
    typography,
    measures,
    WRAPPED_EM=("width", 120, 100),
    WIDEST_PITCH_EM=("step", 30, 34),
    TIGHTEST_PITCH_EM=("step", 9.5, 8.5),
    SIZE_ROUNDING=("above", 10.4, 10.6),
)
def test_the_pitch_is_measured_between_wrapped_lines(width=200, step=12, above=10):
    page = page_of(line(PROSE, 100, size=above, width=width), line(PROSE, 100 + step))
    return typography.typography([page]).pitches == {10: step}


@pins(typography, FEW_LINES=("typed", 4, 3), TYPEWRITTEN_RATIO=("typed", 9, 8, {"others": 2}))
def test_a_document_is_typewritten(typed, others=0):
    pages = [page_of(*paragraph(100, typed + 1, mono=True)), page_of(*paragraph(100, others + 1))]
    return typography.typography(pages).typewritten


def stripped(pages):
    """The furniture of the first page, given the lines of each."""
    pages = [page_of(*lines, number=number) for number, lines in enumerate(pages, 1)]
    furniture.strip_furniture(pages, 10)
    return [each.text for each in pages[0].furniture]


def body(number, y=400, count=8):
    return paragraph(y, count, text=f"{PROSE} by the {WORDS[number]}")


@pins(
    running,
    measures,
    ZONE=("y", 190, 210),
    LARGEST=("size", 23, 25),
    MARGIN=("y", 80, 90, {"step": 12}),
    SPACED_EM=("step", 19, 17, {"y": 150}),
    FEWEST_REPEATS=("pages_with", 3, 2),
    OUTER_SHARE=("pages_with", 11, 9, {"others": True}),
    LARGE_HEAD_SHARE=("pages_with", 13, 11, {"size": 14}),
    HEADING_SIZE=("size", 11.4, 11.6, {"pages_with": 5}),
    TITLE_PAGE_LINES=("lines", 5, 4, {"size": 14}),
)
def test_a_repeated_line_is_a_running_head(y=60, size=10, step=200, pages_with=20, others=False, lines=8):
    heads = [[line("Marsh survey", y, size=size)] for _ in range(pages_with)]
    heads += [[line(word, y)] if others else [] for word in WORDS[pages_with:]]
    return stripped([head + body(index, y + step, lines) for index, head in enumerate(heads)]) == ["Marsh survey"]


@pins(running, INNER_SHARE=("pages_with", 17, 15), MAX_ROWS=("above", 4, 5))
def test_an_inner_row_is_a_running_head_too(pages_with=20, above=1):
    def head(index):
        outer = [line(f"Survey of the {word}", 20 + 25 * row) for row, word in enumerate(WORDS[:above])]
        return [*outer, line("Draft" if index < pages_with else WORDS[index], 20 + 25 * above)]

    return "Draft" in stripped([head(index) + body(index) for index in range(20)])


@pins(running, USUAL_SHARE=("repeating", 15, 13))
def test_the_head_of_a_one_page_section_goes_with_the_rest(repeating):
    titles = WORDS[: 20 - repeating] + ["Tides"] * repeating
    return stripped([[line(title, 60), *body(index)] for index, title in enumerate(titles)]) == ["ash"]


@pins(running, SET_OFF_SHARE=("spaced", 13, 11))
def test_a_head_is_set_off_on_most_pages(spaced):
    return stripped([[line("Tides", 150), *body(index, 400 if index < spaced else 162)] for index in range(20)])


@pins(running, LARGE_NUMBER_SHARE=("numbered", 9, 7))
def test_large_numbers_on_many_pages_are_page_numbers(numbered):
    return stripped([[line(str(index + 1), 60, size=16)] * (index < numbered) + body(index) for index in range(20)])


@pins(running, SCAN_SLACK=("shift", 7, 9))
def test_a_scanned_head_may_shift(shift):
    pages = [page_of(line("Tides", 60 + shift * (not n)), *body(n), number=n + 1, ocr_reason="scan") for n in range(6)]
    furniture.strip_furniture(pages, 10)
    return pages[0].furniture


@pins(running, LOWEST_QUARTER=("y", 780, 740))
def test_a_lone_number_low_on_the_page_is_its_number(y):
    return stripped([[*body(0), line("1", y)]]) == ["1"]


@pins(furniture, RUNNING_SHARE=("pages_with", 9, 7))
def test_a_ruled_running_head(pages_with):
    box = (72, 40, 500, 60)
    pages = [page_of(*body(index), number=index + 1) for index in range(20)]
    for page in pages[:pages_with]:
        page.tables = [PageTable(box, [["Manual", "Issue B"]], [box], [72, 300, 500], "lines")]
    furniture.strip_furniture(pages, 10)
    return not pages[0].tables


@pins(
    margins,
    measures,
    FEWEST_LINE_NUMBERS=("count", 8, 7),
    NUMBERED_EVERY=("step", 5, 10),
    COUNTING_SHARE=("skips", 2, 4),
    TOO_MANY_DIGITS=("first", 10_000, 100_000),
    AS_LARGE=("size", 9.4, 9.6),
    PROSE_CHARACTERS=("characters", 31, 30),
)
def test_numbers_down_the_margin_number_the_lines(count=20, step=1, skips=0, first=40, size=8, characters=50):
    values = [first + step * row + 2 * min(row, skips) for row in range(count)]
    numbers = [line(str(value), 300 + 12 * row, 10, size) for row, value in enumerate(values)]
    pages = [page_of(*numbers, *paragraph(300, count, text=PROSE[:characters])) for _ in range(2)]
    margins.strip_line_numbers(pages, 10)
    return len(pages[0].furniture) == count


@pins(margins, SIDE_SHARE=("x", 85, 105), REPEATING_SHARE=("pages_with", 7, 5))
def test_a_running_head_in_the_side_margin(x=20, pages_with=20):
    heads = [[line("Tides", 503, x, 8)] * (index < pages_with) for index in range(20)]
    return stripped([head + paragraph(400, x=200) for head in heads]) == ["Tides"]


@pins(running, NUMBERED_HEAD_SHARE=("pages_with", 7, 5))
def test_a_large_head_beside_the_page_number(pages_with):
    heads = [[line("Tides", 60, size=14)] * (index < pages_with) for index in range(20)]
    return "Tides" in stripped([[*head, line(str(n + 1), 60, 500), *body(n)] for n, head in enumerate(heads)])


@pins(running, FIXED_SHARE=("pages_with", 17, 15))
def test_a_year_in_the_margin_is_furniture(pages_with):
    heads = [[line("Tides", 60), *[line("1998", 60, 500)] * (index < pages_with)] for index in range(20)]
    return "1998" in stripped([head + body(index, 72) for index, head in enumerate(heads)])


@pins(running, INNER_SPACED_EM=("step", 21, 19))
def test_a_head_of_two_rows_is_set_off(step):
    return stripped([[line("Tides", 130), line("Draft", 142), *body(index, 142 + step)] for index in range(20)])


@pins(running, FEW_PAGES=("count", 5, 6))
def test_a_short_document_may_mirror_its_head(count):
    heads = ["Marsh survey | Ann Lee"] + ["Ann Lee | Marsh survey"] * (count - 1)
    pages = [[line(head, 60, font=head), *body(index)] for index, head in enumerate(heads)]
    return stripped(pages)


@pins(columns, TALLEST_CELL_EM=("lines", 9, 13))
def test_cells_drawn_one_by_one_are_read_one_by_one(lines):
    def row(y):
        return paragraph(y, lines, text="Left") + paragraph(y + 3, lines, text="Right", x=300)

    return in_order(*row(100), *row(100 + 12 * lines))[: 2 * lines] == ["Left"] * lines + ["Right"] * lines


def test_a_numbered_caption_atop_each_page_is_no_running_head():
    assert not stripped([[line(f"Tabelle {index + 1}", 60), *body(index)] for index in range(6)])
