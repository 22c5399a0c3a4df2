"""The thresholds of figures, their lettering and their captions, each with a page on either side."""

from rungs.document.marking import marked
from rungs.pdf import measures
from rungs.pdf.figures import axes, captions, finding, graphics, lettering, page_text
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.page import PageTable
from rungs.pdf.picture import Picture
from rungs.pdf.tables import thresholds
from tests.builders.thresholds import PROSE, line, page_of, paragraph, pins

CHART = (100, 200, 400, 400)
CAPTION = "Figure 1: Tides"


def figures(*lines, curves=(CHART,) * 10, **fields):
    page = page_of(*lines, curves=list(curves), **fields)
    finding.find_figures([page], 10)
    return page.figures


@pins(
    finding,
    graphics,
    measures,
    FEWEST_CURVES=("count", 8, 7),
    SMALLEST_SIDE=("height", 26, 22),
    SMALLEST_DRAWING=("width", 45, 35, {"height": 100}),
    BACKGROUND_SHARE=("height", 750, 850, {"width": 520}),
    PANEL_LINES=("lines", 2, 3),
    SMALL_PRINT=("size", 8.4, 8.6, {"lines": 3, "caption": True}),
)
def test_curves_make_a_drawing(count=10, width=400, height=200, lines=0, size=10, caption=False):
    text = paragraph(150, lines, x=60, size=size) + [line(CAPTION, 120 + height)] * caption
    return figures(*text, curves=[(50, 100, 50 + width, 100 + height)] * count)


@pins(
    finding,
    CAPTION_REACH=("gap", 80, 100),
    FEWEST_RECTANGLES=("bars", 5, 4),
    FEWEST_TEXT_LINES=("code", 2, 3),
)
def test_a_caption_takes_the_bars_above_it(gap=10, bars=6, code=0):
    listing = paragraph(250, code, text="x = 1", x=150, mono=True)
    return figures(*listing, line(CAPTION, 410 + gap, 100), curves=[], drawings=[CHART] * bars)


@pins(finding, CURVES_TO_A_NAME=("curves", 35, 25))
def test_a_map_may_name_a_place_in_large_type(curves):
    return figures(line("Romney", 300, 200, size=16), curves=[CHART] * curves)


@pins(finding, MANY_LABELS=("labels", 21, 18))
def test_labels_left_in_the_text_are_a_doubt(labels):
    names = [line("Mill Lane", 215 + 20 * (n // 3), 100 + 100 * (n % 3), width=95) for n in range(labels)]
    finding.find_figures([page := page_of(*names, curves=[(100, 200, 400, 350)] * 40)], 10)
    return page.doubts


@pins(finding, LOGO_SHARE=("width", 80, 100))
def test_text_in_a_frame_with_a_logo_stays_text(width):
    logo = Picture("logo", "png", 10_000, (110, 210, 110 + width, 310), None)
    names = paragraph(340, text="Romney", x=120)
    return not figures(*names, curves=[], drawings=[CHART], fills=[None], placed=[logo])[0].lettering


@pins(axes, FEWEST_TICKS=("ticks", 4, 3), TICK_REACH_EM=("gap", 18, 24))
def test_a_scale_makes_a_few_strokes_a_chart(ticks=5, gap=5):
    scale = [line(str(90 - 10 * n), 210 + 40 * n, 90 - gap) for n in range(ticks)]
    found = figures(*scale, curves=[CHART] * 5)
    return found and found[0].lettering == scale


@pins(lettering, TURNED_REACH=("gap", 30, 34))
def test_an_axis_title_may_stand_further_off(gap):
    title = line("Metres", 300, 90 - gap, width=10, upright=False)
    return figures(title, line(CAPTION, 420, 100))[0].lettering


def test_a_diagram_takes_the_labels_that_were_read_as_formulas():
    label = line(marked("math", "T_r"), 300, 200, width=20, formula=True)
    assert figures(label, line(CAPTION, 420, 100))[0].lettering == [label]


def test_bars_as_long_as_their_numbers_are_a_figure_with_the_labels_of_their_rows():
    rows = list(enumerate({"Wheat": 61, "Oats": 35, "Rye": 80, "Beans": 47}.items()))
    bars = [(200, 200 + 20 * n, 200 + 2 * value, 212 + 20 * n) for n, (_, value) in rows]
    text = [line(word, 211 + 20 * n, x) for n, (crop, value) in rows for x, word in ((120, crop), (205, str(value)))]
    (chart,) = figures(*text, curves=[], drawings=bars, fills=[0x336699] * 4)
    assert " ".join(each.text for each in chart.lettering) == "Wheat 61 Oats 35 Rye 80 Beans 47"


@pins(finding, TITLE_REACH_EM=("gap", 13, 17))
def test_pictures_side_by_side_take_their_titles(gap):
    placed = [Picture(str(x), "png", 10_000, (x, 200, x + 150, 300), None) for x in (100, 300)]
    return figures(line("High water", 310 + gap, 120), curves=[], placed=placed)[0].caption


@pins(graphics, TOUCHING=("gap", 5, 7), THIN=("thickness", 3, 2, {"width": 400}), LONG_RULE_SHARE=("width", 340, 380))
def test_a_rule_beside_a_drawing_is_part_of_it(gap=2, thickness=1, width=100):
    page = page_of(curves=[CHART], drawings=[(100, 400 + gap, 100 + width, 400 + gap + thickness)])
    return graphics.clusters_of(page, [], paragraph(100), [])[0].rectangles == 1


@pins(graphics, PADDING=("outside", 9, 11))
def test_the_frame_of_a_table_is_no_drawing(outside):
    table = PageTable((100 + outside, 200, 400, 400), [], [], [], "text")
    return not figures(tables=[table])


@pins(
    lettering,
    REACH_EM=("gap", 14, 18),
    SMALL=("size", 9.2, 9.4),
    STEPS=("rows", 3, 4),
    LONGEST_LABEL=("text", "x" * 28, "x" * 32, {"size": 10, "beside": True}),
)
def test_words_near_a_figure_are_its_lettering(gap=10, size=8, rows=1, text="Metres", beside=False):
    labels = [line(text, 300, 405, size)] if beside else paragraph(200 - gap, rows, -20, text, x=150, size=size)
    return figures(*labels, line(CAPTION, 420, 100))[0].lettering == labels[::-1]


@pins(lettering, LARGE=("size", 11.5, 12.5), DENSEST=("count", 13, 17))
def test_words_on_a_drawing_are_its_lettering(size=10, count=1):
    return any(found.lettering for found in figures(*paragraph(215, count, 11, "Tide", x=150, size=size, width=100)))


@pins(
    page_text,
    measures,
    LONG_LINE_EM=("width", 105, 85),
    FEWEST_WORDS=("text", "one two three four five", "one two three four"),
    STEP_EM=("step", 16, 18),
    INDENT_EM=("indent", 22, 26),
    SAME_SIZE_POINTS=("size", 8.5, 8.7),
)
def test_long_lines_under_one_another_are_prose(width=200, text=PROSE, step=10, indent=0, size=8):
    lines = [line(text, 100, 72 + indent, size, width), line(text, 100 + step, size=8, width=width)]
    return page_text.prose_lines(lines, 10) == lines


@pins(
    page_text,
    CAPTION_STEP_EM=("step", 14, 16),
    CAPTION_SIZE_SLACK=("size", 9, 8.5),
    MOST_CAPTION_LINES=("count", 22, 28),
)
def test_a_caption_wraps(step=12, size=10, count=1):
    (caption,) = page_text.printed_captions(page_of(line(CAPTION, 100), *paragraph(100 + step, count, size=size)))
    return len(caption.lines) == count + 1


def listed(*lines, **fields):
    return captions.captions([page_of(*lines, **fields)], [], Spelling([]))


@pins(captions, LINE_GAP_EM=("step", 14, 16), OVERLAP_EM=("step", 5, 3), CAPTION_LINES=("count", 5, 6))
def test_a_listed_caption_has_its_wrapped_lines(step=12, count=1):
    (caption,) = listed(line(CAPTION, 100), *paragraph(100 + step, count, text="and winds"))
    return caption.title == "Tides" + " and winds" * count


@pins(captions, PROSE_LINE=("characters", 38, 42))
def test_a_caption_is_not_the_end_of_a_sentence(characters):
    return listed(line(PROSE[:characters], 100), line("Figure 1. Tides", 112))


@pins(captions, GRAPHIC_REACH=("gap", 55, 65), THICKEST_RULE=("height", 4, 2))
def test_a_graphic_nearby_bears_out_a_caption(gap=10, height=100):
    return "graphic" in listed(line(CAPTION, 410 + gap), drawings=[(100, 400 - height, 400, 400)])[0].evidence


@pins(
    captions,
    FEWEST_LISTED=("count", 3, 2, {"ending": " 12"}),
    FEWEST_UNPAGED=("count", 8, 7),
    LINES_PER_ENTRY=("others", 28, 32),
)
def test_a_list_of_figures_holds_no_captions(count=10, ending="", others=0):
    entries = [line(f"Figure {number + 1}: Tides{ending}", 100 + 20 * number) for number in range(count)]
    return not listed(*entries, *paragraph(400, others))


@pins(captions, LONGEST_GAP=("second", 19, 25))
def test_skipped_numbers_are_reported(second):
    return captions.sequence_gaps(listed(line(CAPTION, 100), line(f"Figure {second}: Winds", 300)))


@pins(thresholds, SAME_LINE=("drop", 3, 5))
def test_labels_in_a_row_are_read_from_the_left(drop):
    left, right = line("Ebb", 120 + drop, block=1), line("Flood", 120, 300, block=2)
    return lettering.in_reading_order([right, left]) == [left, right]
