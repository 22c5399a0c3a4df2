"""Documents that get no tree, and true trees that the same tests let through."""

import pytest

from rungs.pdf.headings.trust import Trust
from rungs.pdf.page import Line, Page
from rungs.pdf.tree import Heading
from tests.builders.pdf import LEFT, Pdf, prose

TITLES = ["Tides and currents", "Harbour dues", "Pilots and tugs", "Lights and buoys", "Winter moorings", "Old wrecks"]


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "harbour.pdf")


def refusal(reading):
    assert {each.unit for each in reading.sections} == {"page"}
    assert reading.facts.toc_source == "undetermined"
    assert reading.facts.diagnostics.toc_inferred_entries > 0
    return reading.facts.toc_undetermined_reason


def sections(pdf, count=3):
    for index, title in enumerate(TITLES[:count]):
        pdf.heading(title, 14).paragraph(prose(4, 4 * index))
    return pdf


def test_plain_prose_has_no_tree(read, pdf):
    reading = read(pdf.paragraph(prose(9)).paragraph(prose(9, 9)).page().paragraph(prose(9, 18)).save())
    assert (reading.facts.toc_source, [each.unit for each in reading.sections]) == ("none", ["page", "page"])


def test_a_one_page_note_with_headings_has_a_tree(read, pdf):
    assert [each.title for each in read(sections(pdf, 6).save()).sections] == TITLES


def test_a_letter(read, pdf):
    sections(pdf.paragraph("Dear Harbour Master,")).paragraph("Yours sincerely,")
    assert refusal(read(pdf.save())) == "it is a letter"


def test_an_invoice(read, pdf):
    assert refusal(read(sections(pdf.heading("Invoice No. 2041", 20)).save())) == "it is an invoice"


def test_a_printed_form(read, pdf):
    for number, title in enumerate(TITLES[:4], 1):
        pdf.heading(f"{number}. {title}", 14).lines("Name of vessel ______________", "Port of registry ______________")
    assert refusal(read(pdf.save())) == "it is a form"


def test_a_form_with_fields(read, pdf):
    for number, title in enumerate(TITLES, 1):
        pdf.heading(f"{number}. {title}", 14).paragraph(prose(2, number))
        pdf.canvas.acroForm.textfield(name=f"answer{number}", x=LEFT, y=pdf.height - pdf.y - 10, height=14)
        pdf.skip(20)
    assert refusal(read(pdf.save())) == "it is a form"


def test_a_slide_print(read, tmp_path):
    pdf = Pdf(tmp_path / "talk.pdf", (720, 405))
    for index, title in enumerate(TITLES):
        pdf.heading(title, 32).paragraph(prose(2, 2 * index), characters=60, size=18).page()
    assert "slides" in refusal(read(pdf.save()))


def test_a_directory(read, pdf):
    for index, name in enumerate(
        f"{kind} {word} Ltd" for kind in ("North", "South", "Bay") for word in ("Tugs", "Coal", "Rope")
    ):
        pdf.heading(name, 16).lines(
            f"{index + 1} Quay Street, Upper Harbour Estate", "Port Town 4410", "Telephone 555 0100"
        )
        if index % 3 == 2:
            pdf.page()
    assert "labels in a list" in refusal(read(pdf.save()))


def test_a_bundle_whose_page_numbers_start_again(read, pdf):
    for index, number in enumerate([1, 2, 3, 1, 2, 3]):
        if index < 3:
            pdf.heading(TITLES[index])
        pdf.paragraph(prose(9, 9 * index)).at(300, 750, str(number))
        pdf.page()
    assert "another document starts on page 4" in refusal(read(pdf.save()))


def test_headings_read_off_one_page_of_many(read, pdf):
    for page in range(12):
        (sections(pdf, 6) if page == 7 else pdf.paragraph(prose(20, 9 * page))).page()
    assert "start on two pages" in refusal(read(pdf.save()))


def trust(*sections, confidence=0.9):
    """A page for each (level, body)."""
    pages = [
        Page(
            number,
            612,
            792,
            lines=[Line(text, 72, y, 500, y + 10, 10, "F") for text, y in (("Title", 80), (body, 99)) if text],
        )
        for number, (_, body) in enumerate(sections, 1)
    ]
    headings = [
        Heading(level, None, "Title", page, 0, confidence=confidence) for page, (level, _) in enumerate(sections, 1)
    ]
    return Trust(headings, pages)


def test_a_heading_followed_by_its_subheading_is_not_empty():
    judged = trust(*[(1, ""), (2, prose(1))] * 3)
    assert (judged.empty_share, judged.objection()) == (0, None)


def test_a_tree_of_empty_sections_is_refused():
    assert "50% of the sections would be empty" in trust(*[(1, ""), (1, prose(1))] * 3).objection()


def test_a_tree_of_doubtful_headings_is_refused():
    assert "mean confidence" in trust(*[(1, prose(1))] * 6, confidence=0.55).objection()
