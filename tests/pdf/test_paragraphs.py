import textwrap

import pytest

from rungs.document.marking import marked
from rungs.pdf.prose.footnotes import find_footnotes
from tests.builders.pdf import LEFT, MONO, Pdf, prose
from tests.builders.thresholds import line, page_of


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "prose.pdf").heading("Harbours", level=1)


@pytest.fixture
def text_of(read):
    return lambda pdf: read(pdf.save()).sections[0].text


def test_paragraphs_are_parted_by_space_or_by_an_indent(pdf, text_of):
    pdf.paragraph(prose(4))
    for seed in (10, 20):
        first, *rest = textwrap.wrap(prose(5, seed), 90, initial_indent="    ")
        pdf.lines(first.strip(), x=LEFT + 14).lines(*rest)
    assert text_of(pdf).split("\n\n") == [prose(4), prose(5, 10), prose(5, 20)]


def test_a_line_stretched_to_the_margin_is_one_line(pdf, text_of):
    first, stretched, *rest = textwrap.wrap(prose(5), 80)
    pdf.lines(first)
    x = LEFT
    for piece in textwrap.wrap(stretched, 28):
        x = pdf.at(x, pdf.y, piece) + 11
    assert text_of(pdf.skip(12).lines(*rest)) == prose(5)


def test_double_spaced_lines_are_one_paragraph(pdf, text_of):
    for text in textwrap.wrap(prose(12), 90):
        pdf.lines(text).skip(12)
    assert text_of(pdf) == prose(12)


def test_a_sentence_is_followed_over_a_column_a_page_and_a_caption(pdf, text_of):
    lines, top = textwrap.wrap(prose(10), 44), pdf.y
    pdf.lines(*lines[:5])
    pdf.y = top
    pdf.lines(*lines[5:10], x=320).page().paragraph("Figure 1. The quay at low water.").skip(20).lines(*lines[10:])
    assert text_of(pdf) == prose(10) + "\n\nFigure 1. The quay at low water."


def test_an_address_keeps_its_lines(pdf, text_of):
    address = ["Quay Traders Limited", "4 Mill Lane", "Port Isaac PL29"]
    assert text_of(pdf.lines(*address)).splitlines() == address


def test_lists_are_markdown_lists(pdf, text_of):
    pdf.lines("Bring these:", "• rope", "• " + prose(1)[:-1] + " and it also")
    pdf.lines("wraps to a second line", x=LEFT + 7).lines("– tarred twine", x=LEFT + 20).skip(10)
    pdf.lines("1. Cast off.", "2. Steer north.")
    assert text_of(pdf).splitlines() == [
        "Bring these:",
        "",
        "- rope",
        f"- {prose(1)[:-1]} and it also wraps to a second line",
        "    - tarred twine",
        "1. Cast off.",
        "2. Steer north.",
    ]


def test_bullets_drawn_as_dots_make_a_list(pdf, text_of):
    for item in ("Rope", "Tar"):
        pdf.canvas.circle(LEFT + 4, pdf.height - pdf.y + 3, 1.7, stroke=0, fill=1)
        pdf.lines(item, x=LEFT + 14)
    assert text_of(pdf) == "- Rope\n- Tar"


def test_a_number_that_a_sentence_wraps_to_starts_no_list(pdf, text_of):
    lines = [
        "The dues for a vessel of that draught are all set out, with the exemptions, in Table",
        "2. They are paid yearly.",
    ]
    assert text_of(pdf.lines(*lines)) == " ".join(lines)


def test_code_keeps_its_indentation_and_blank_lines(pdf, text_of):
    pdf.paragraph(prose(3)).lines("def toll(boat):", font=MONO).lines("return boat.tons", x=LEFT + 24, font=MONO)
    pdf.skip(12).lines("# ``` ends nothing", font=MONO)
    assert text_of(pdf) == f"{prose(3)}\n\n````\ndef toll(boat):\n    return boat.tons\n\n# ``` ends nothing\n````"


def test_a_typewritten_document_is_not_code(pdf, text_of):
    assert text_of(pdf.paragraph(prose(12), characters=70, font=MONO)) == prose(12)


def test_text_that_looks_like_markup_stays_text(pdf, text_of):
    assert text_of(pdf.paragraph("# of berths").paragraph("> 40 tons")) == "\\# of berths\n\n\\> 40 tons"


def test_only_a_number_that_has_a_note_cites_one(read, pdf):
    pdf.at(pdf.at(LEFT, pdf.y, "The quay was rebuilt twice."), pdf.y - 4, "1,2", 6)
    pdf.at(pdf.at(LEFT, 697, "1", 5), 700, " Once after the great storm.", 8)
    assert read(pdf.save()).sections[0].text.startswith("The quay was rebuilt twice.[^1]<sup>2</sup>\n")


def test_an_item_of_a_list_is_not_the_note_of_a_heading():
    lines = [line("Lights" + marked("sup", "2"), 100, size=16), line("1. Oil", 130), line("2. Wicks", 145)]
    assert find_footnotes(page_of(*lines, line("2 Since May.", 900, size=8)), {0}, set())[0].lines == range(3, 4)


def test_a_footnote_goes_to_the_section_that_cites_it(read, pdf):
    pdf.at(pdf.at(LEFT, pdf.y, "The quay was rebuilt twice."), pdf.y - 4, "1", 6)
    pdf.skip(20).heading("Lights", level=1).paragraph(prose(4))
    pdf.at(pdf.at(LEFT, 697, "1", 5), 700, " Once after the great storm, as the minutes of the harbour board record", 8)
    pdf.at(LEFT, 710, "for that winter.", 8)
    harbours, lights = read(pdf.save()).sections
    assert harbours.text == (
        "The quay was rebuilt twice.[^1]\n\n"
        "[^1]: Once after the great storm, as the minutes of the harbour board record for that winter."
    )
    assert lights.text == prose(4)


@pytest.mark.parametrize(
    ("head", "tail", "elsewhere", "joined"),
    [
        ("IL2-", "receptor", "", "IL2-receptor"),
        ("docu-", "ment", "", "document"),
        ("long-", "lived", "", "long-lived"),
        ("light-", "house", "A lighthouse stood there.", "lighthouse"),
        ("co-", "operate", "They co-operate.", "co-operate"),
        ("Anglo-", "Saxon", "", "Anglo-Saxon"),
        ("pre-", "and post-war", "", "pre- and post-war"),
        ("https://example.org/tide-", "tables", "", "https://example.org/tide-tables"),
    ],
)
def test_a_hyphen_at_a_lines_end_is_kept_unless_it_only_breaks_a_word(pdf, text_of, head, tail, elsewhere, joined):
    pdf.lines(f"In the opinion of all who were asked, what counts is the {head}", f"{tail} question.").skip(20)
    assert f"is the {joined} question." in text_of(pdf.paragraph(elsewhere))


@pytest.mark.parametrize(
    ("head", "between", "tail"),
    [
        ("https://example.org/tid", "", "es/2017.html for the rest."),
        ("www.example", "", ".org/tides for the rest."),
        ("https://example.org/watch?v", "", "=T7 for the rest."),
        ("https://example.org/the-hi", "", "gh-and-low-tides for the rest."),
        ("<https://example.org/?id=26", "", "53> for the rest."),
        ("https://example.org/harb", "", "our. That has the rest."),
        ("https://doi.org/10.1109/TIDE.", "", "2023.00211 for the rest."),
        ("https://example.org/tides/", " ", "for the rest."),
        ("https://example.org/tides", " ", "online. That has the rest."),
        ("https://example.org/tides", " ", "and/or the almanac."),
        ("https://example.org/tides", " ", "https://example.org/lights and the rest."),
        ("https://doi.org/10.1000/182", " ", "arXiv:https://doi.org/10.1000/182"),
        ("https://example.org/tides;", " ", "tides.pdf has the rest."),
    ],
)
def test_a_wrapped_web_address_is_whole_and_takes_no_prose_with_it(pdf, text_of, head, between, tail):
    pdf.lines(f"In the opinion of the harbour board the best tables are at {head}", tail)
    assert text_of(pdf).endswith(f"at {head}{between}{tail}")


def test_a_web_address_may_fill_whole_lines(pdf, text_of):
    lines = [
        "The tables are at https://example.org/harbour/ti",
        "des/of/the/northern/estuary/in/every/season/ind",
        "ex.html now.",
    ]
    assert text_of(pdf.lines(*lines)) == "".join(lines)


def test_the_second_of_two_dashes_starts_no_list(pdf, text_of):
    lines = ["The boats may lie at the northern quay all winter – but this is not recommended!", "– if they pay."]
    assert text_of(pdf.lines(*lines)) == " ".join(lines)


def test_text_after_a_heading_on_its_line_cites_a_note():
    page = page_of(line("Lights. They burn oil." + marked("sup", "2"), 100), line("2 Since May.", 900, size=8))
    find_footnotes(page, {0}, set(), {0: len("Lights.")})
    assert page.lines[0].text.endswith(marked("note", target="2"))
