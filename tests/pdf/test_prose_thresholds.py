"""The thresholds of paragraphs, lists, listings and footnotes, each with lines on either side."""

from rungs.document.blocks import Origin
from rungs.document.marking import marked
from rungs.pdf import measures
from rungs.pdf.layout import typography
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.prose import building, continuation, footnotes, joints, paragraphs
from rungs.pdf.prose.group import Group
from tests.builders.thresholds import PROSE, line, page_of, paragraph, pins

SENTENCE = "The wardens of the marsh went out to see the sea wall."


def grouped(*lines, page=1, pitch=12):
    style = typography.Typography({10: pitch} if pitch else {}, False)
    return list(paragraphs.group_lines(list(lines), [Origin(0, page) for _ in lines], style))


def blocks(*lines):
    return building.build_blocks(grouped(*lines), Spelling([]))


@pins(
    paragraphs,
    typography,
    measures,
    PITCH_SLACK_EM=("step", 14, 14.5),
    USUAL_PITCH=("step", 15, 15.5, {"pitch": None}),
    SMALLER=("size", 9.2, 8.8),
    LARGER=("size", 10.8, 11.2),
    DEEPEST_INDENT_EM=("indent", 55, 65),
)
def test_a_line_carries_its_paragraph_on(step=12, size=10, indent=0, pitch=12):
    return len(grouped(line(PROSE, 100, 72 + indent), line("today", 100 + step, size=size, width=20), pitch=pitch)) == 1


@pins(paragraphs, CODE_STEP_EM=("step", 36, 48))
def test_a_listing_goes_on_across_blank_lines(step):
    return len(grouped(*paragraph(100, 2, step, "x = 1", mono=True))) == 1


@pins(joints, WRAPPED_WIDTH=("width", 140, 120))
def test_a_wide_line_wraps_to_a_capital(width):
    (group,) = grouped(*paragraph(100, 2, text="Romney Marsh Level", width=width))
    return not group.breaks


@pins(joints, RAGGED_SHARE=("room", 45, 55))
def test_a_ragged_line_wraps(room):
    lines = line("Wardens went westward", 100, width=300 - room), line("a " + PROSE, 112, width=300)
    return not grouped(*lines)[0].breaks


@pins(joints, LONGEST_LINKING_WORD=("word", "with", "wheat"))
def test_a_short_line_that_ends_in_a_linking_word_wraps(word):
    return not grouped(line(PROSE, 100), line(f"and came {word}", 112), line("Romney men", 124))[0].breaks


@pins(joints, INDENT_EM=("indent", 8, 6))
def test_an_indent_starts_a_paragraph(indent):
    return (
        len(grouped(line(PROSE, 100, width=300), line(SENTENCE, 112, width=300), line("Then", 124, 72 + indent))) == 2
    )


@pins(joints, LEADER_DOTS=("text", "Tides.... 4", "Tides... 4"))
def test_dots_lead_to_a_page_number(text):
    return joints.is_contents_line(line(text, 100))


@pins(joints, LINE_NUMBER_DIGITS=("first", 1000, 10_000))
def test_numbered_lines_are_kept_apart(first):
    return grouped(line(f"{first} {PROSE}", 100), line(f"{first + 1} {PROSE}", 112))[0].breaks


@pins(
    paragraphs,
    FULL_LINE_ROOM=("last", 235, 215),
    NARROWEST_OPEN_END=("last", 95, 85, {"width": 100}),
    MARGIN_LINES=("count", 5, 4, {"first": 450}),
    RAGGED_POINTS=("others", 275, 265, {"first": 450}),
)
def test_a_full_last_line_may_go_on_in_the_next_column(width=300, first=None, others=None, last=None, count=5):
    widths = [first or width, *[others or width] * (count - 2), last or width]
    return grouped(*[line(PROSE, 100 + 12 * row, width=each) for row, each in enumerate(widths)])[-1].open_ended


@pins(
    continuation,
    SIZE_SLACK=("size", 10.5, 10.8),
    FULL_LINE=("width", 225, 195),
    MAX_INTERRUPTION=("captions", 35, 45),
)
def test_a_sentence_goes_on_overleaf(size=10, width=300, captions=0):
    between = [Group("caption", [line("Figure 1: Tides", 950)], [Origin(0, 1)])] * captions
    start, rest = grouped(line(PROSE, 900, width=width)), grouped(line(PROSE, 100, size=size, width=300), page=2)
    return len(continuation.rejoin([*start, *between, *rest])[0].lines) == 2


@pins(continuation, measures, DOUBLE_PITCH_EM=("step", 25, 27), NEXT_LINE_EM=("step", 14, 16, {"text": SENTENCE}))
def test_a_sentence_goes_on_past_a_note_beside_it(step, text=PROSE):
    parts = grouped(line(PROSE, 100), line("Tides", 104, 450, 7), line(text, 100 + step))
    return len(continuation.rejoin(parts)[0].lines) == 2


@pins(building, NESTING_EM=("indent", 9, 7), NEW_LIST_EM=("indent", 55, 65))
def test_an_indented_item_is_nested(indent):
    return blocks(line("• Walls", 100), line("• Sluices", 112, 72 + indent))[1].depth == 1


@pins(building, BLANK_LINE_PITCH=("step", 22, 19), LEAST_CODE_PITCH_EM=("pitch", 9, 7, {"step": 24}))
def test_a_listing_keeps_a_blank_line(step, pitch=12):
    (code,) = blocks(*[line("x = 1", y, mono=True) for y in (100, 100 + pitch, 100 + pitch + step)])
    return code.text == "x = 1\nx = 1\n\nx = 1"


@pins(building, DEEPEST_INDENT=("columns", 55, 65))
def test_a_listing_keeps_its_indent(columns):
    (code,) = blocks(line("if tide:", 100, mono=True), line("go", 112, 72 + 5 * columns, mono=True))
    return code.text == f"if tide:\n{' ' * columns}go"


@pins(footnotes, measures, AS_LARGE=("size", 9.4, 9.6), NOTE_SLACK=("below", 9.7, 10, {"size": 9.4}))
def test_small_print_at_the_foot_is_a_footnote(size=8, below=8):
    page = page_of(
        line(PROSE + marked("sup", "1"), 100), line("1 In May.", 900, size=size), line(PROSE, 950, size=below)
    )
    return footnotes.find_footnotes(page, set(), set())
