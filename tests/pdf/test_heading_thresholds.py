"""The thresholds by which headings are picked out, vetoed and trusted, each with a case on either side."""

from rungs.pdf import measures
from rungs.pdf.headings import scanning, trust, vetoes
from rungs.pdf.headings.typography import Typography
from rungs.pdf.page import Span
from rungs.pdf.tree import Heading
from tests.builders.thresholds import PROSE, line, page_of, paragraph, pins


def candidates(*lines, leading=12):
    """Under a paragraph of 10 pt type whose last baseline is at 100."""
    page = page_of(*paragraph(100 - 4 * leading, 5, leading), *lines)
    return scanning.find_candidates(page, Typography([page_of(*paragraph(100, 5, leading))]))


def texts(*lines, **options):
    return [found.text for found in candidates(*lines, **options)]


@pins(
    scanning,
    SMALLEST=("size", 8, 7.5, {"bold": True}),
    PARAGRAPH_STEP=("step", 15, 13.5),
    PLAIN_CHARACTERS=("length", 68, 72),
    MOST_CHARACTERS=("length", 210, 230, {"bold": True}),
    LEAST_LARGER=("size", 10.8, 10.5, {"length": 100}),
)
def test_a_line_may_be_a_heading(size=10, step=30, length=12, bold=False):
    return texts(line("Tides".ljust(length, "s"), 100 + step, size=size, bold=bold))


@pins(
    scanning,
    measures,
    MOST_LINES=("count", 4, 5),
    TITLE_STEP_EM=("step", 1.5, 1.6),
    TITLE_STEP=("step", 2.2, 2.4, {"leading": 20}),
    DISPLAY_SIZE=("size", 16, 14, {"step": 1.7}),
    DISPLAY_STEP_EM=("step", 1.7, 1.8, {"size": 20}),
    SAME_ROW_EM=("step", 0.6, 0.4),
    LONGEST_ACRONYM=("first", "UNESCO", "FLOODING"),
    MOST_ROOM=("width", 120, 100),
    FREELY_BROKEN_SIZE=("size", 13.5, 12.5, {"width": 50}),
)
def test_a_title_wraps(count=2, step=1.2, size=12, first="Tides", width=200, leading=12):
    rest = paragraph(200 + step * size, count - 1, step * size, "Of Kent", size=size, width=200, bold=True)
    found = texts(line(first, 200, size=size, width=width, bold=True), *rest, leading=leading)
    return found == [first + " Of Kent" * (count - 1)]


@pins(scanning, LABEL_GAP_EM=("gap", 140, 160), TITLE_UNDER_LABEL=("size", 14, 13))
def test_a_chapter_label_joins_its_title(gap=20, size=20):
    return texts(line("Chapter 3", 200, size=30), line("Tides", 200 + gap + size, size=size)) == ["Chapter 3 Tides"]


@pins(scanning, RUN_IN_TEXT_SIZE=("size", 11, 11.5), LONGEST_NUMBER=("number", "1.2.3.4 ", "11.12.13.14 "))
def test_bold_words_open_a_paragraph(size=10, number="1 "):
    pieces = [(number, False), ("Tides. ", True), ("The sea rose", False)]
    spans = tuple(Span(text, 72, 300, size, "Serif", bold, False, 0) for text, bold in pieces)
    found = candidates(line("".join(text for text, _ in pieces), 200, size=size, spans=spans))
    return any(each.place.run_in for each in found)


def is_vetoed(*lines, **fields):
    heading = candidates(*lines)[0]
    pages = [page_of(*paragraph(52, 5), *lines, **fields), page_of(number=2), page_of(number=3)]
    return not vetoes.without_misleading([heading], pages)


@pins(vetoes, COLUMN_HEAD_SHARE=("width", 70, 90))
def test_a_word_over_figures_heads_a_column(width):
    return is_vetoed(
        line("Cost", 200, 472 - width, width=width, font="Sans", bold=True), line("sea wall 120", 212, width=400)
    )


@pins(vetoes, BOX_LINES=("lines", 3, 2), BOX_PADDING_EM=("padding", 25, 35), TALLEST_BOX=("height", 750, 820))
def test_the_title_of_a_box_heads_no_section(lines=3, padding=5, height=100):
    box = (72 - padding, 170, 500, 170 + height)
    return is_vetoed(line("Did you know", 200, font="Sans", bold=True), *paragraph(212, lines), drawings=[box])


def objection(starts, page_count, confidence=0.9, bodies=(), filler=3, **fields):
    """To a tree with a heading on each page in `starts`. The first ones have `bodies`, and the rest a paragraph."""
    pages = [page_of(number=number + 1, **fields) for number in range(page_count)]
    headings = []
    for index, start in enumerate(starts):
        lines = pages[start - 1].lines
        headings.append(Heading(1, None, "Tides", start, len(lines), confidence=confidence))
        lines += [line("Tides", 100), *(bodies[index] if index < len(bodies) else paragraph(120))]
    for page in pages:
        page.lines = page.lines or paragraph(100, filler)
    return trust.Trust(headings, pages).objection() or ""


@pins(
    trust,
    FEWEST_HEADINGS=("count", 3, 2),
    SURE=("confidence", 0.85, 0.75, {"count": 2}),
    LEAST_MEAN_CONFIDENCE=("confidence", 0.65, 0.55),
)
def test_a_small_tree_is_trusted(count=4, confidence=0.7):
    return not objection(range(1, count + 1), count, confidence)


@pins(
    trust,
    MOST_CONCENTRATION=("together", 12, 10, {"apart": 7, "pages": 40}),
    FEW_PAGES=("pages", 7, 6),
    TOGETHER_BY_CHANCE=("together", 5, 4, {"apart": 1}),
    MOST_DENSITY=("filler", 4, 3),
)
def test_headings_crowded_on_two_pages_are_a_list(together=10, apart=0, pages=20, filler=30):
    starts = sorted(1 + index % 2 for index in range(together)) + list(range(3, 3 + apart))
    return "two pages" in objection(starts, pages, filler=filler)


@pins(
    trust,
    MOST_EMPTY_SHARE=("empty", 3, 2),
    LEAST_TESTED=("count", 5, 4),
    EMPTY_CHARACTERS=("characters", 45, 55),
    EMPTY_LINES=("lines", 8, 9, {"characters": 2}),
    LOWEST_FIGURE=("graphic", 18, 22),
)
def test_empty_sections_are_labels(count=10, empty=3, characters=5, lines=1, graphic=1):
    bodies = [paragraph(120, lines, text="x" * characters)] * empty
    return "empty" in objection(range(1, count + 1), count, bodies=bodies, curves=[(72, 500, 300, 500 + graphic)])


@pins(trust, LEAST_SPAN=("count", 9, 11))
def test_headings_on_a_few_pages_do_not_cover_the_rest(count):
    return "only on pages" in objection(range(1, count + 1), 50)


@pins(trust, MOST_IN_ONE_SECTION=("length", 30, 26), LONG_SECTION=("length", 11, 10, {"pages": 14}))
def test_one_section_cannot_hold_most_pages(length, pages=40):
    return "no heading was found" in objection([1, 2, 2 + length], pages)


@pins(
    trust,
    LEAST_PROSE_SHARE=("labels", 7, 6),
    SENTENCE_WORDS=("text", "Ann Lee of the old Mill", "Ann Lee of the old mill"),
    FEWEST_SPACED_WORDS=("text", "海" * 18 + " 潮 風", "海" * 18 + " 潮風"),
    LINES_READ=("lines", 45, 35, {"then": [line(PROSE, 900)]}),
)
def test_sections_with_no_sentences_are_a_form(labels=10, text="Ann Lee, Mill Lane", lines=5, then=()):
    return "no prose" in objection(range(1, 11), 10, bodies=[[*paragraph(120, lines, text=text), *then]] * labels)
