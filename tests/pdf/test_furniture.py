import pytest

from tests.builders.pdf import BOLD, Pdf, prose


@pytest.fixture
def book(read, tmp_path):
    """Read pages of prose, each of which `decorate(pdf, number)` has drawn on first."""

    def build(decorate, pages=6):
        pdf = Pdf(tmp_path / "book.pdf")
        for number in range(1, pages + 1):
            decorate(pdf, number)
            pdf.paragraph(prose(14, seed=11 * number)).page()
        reading = read(pdf.save(), by_page=True)
        return [section.text for section in reading.sections], [(each.page, each.text) for each in reading.furniture]

    return build


def bodies(pages=6):
    return [prose(14, seed=11 * number) for number in range(1, pages + 1)]


def test_heads_and_page_numbers_leave_the_body_and_are_recorded(book):
    def decorate(pdf, number):
        pdf.at(72, 50, "Harbour Survey" if number % 2 else "County Records Office", 8)
        pdf.at(290, 750, f"Page {number} of 6", 8)

    texts, furniture = book(decorate)
    assert texts == bodies()
    assert furniture[:4] == [
        (1, "Harbour Survey"),
        (1, "Page 1 of 6"),
        (2, "County Records Office"),
        (2, "Page 2 of 6"),
    ]


def test_a_head_that_changes_on_every_page_goes_with_its_page_number(book):
    def decorate(pdf, number):
        pdf.at(72, 50, ["Tides", "Moorings", "Dues", "Pilots", "Wrecks", "Lights"][number - 1], 8)
        pdf.at(520, 50, str(number + 40), 8)

    assert book(decorate)[0] == bodies()


def test_a_chapters_first_page_has_its_number_at_the_foot(book):
    texts, furniture = book(lambda pdf, number: pdf.at(300, 750 if number == 4 else 50, str(number + 10)))
    assert texts == bodies()
    assert (4, "14") in furniture


def test_a_watermark_is_furniture(book):
    def decorate(pdf, number):
        pdf.canvas.saveState()
        pdf.canvas.rotate(45)
        pdf.at(400, 700, "DRAFT", 60)
        pdf.canvas.restoreState()

    assert book(decorate) == (bodies(), [(number, "DRAFT") for number in range(1, 7)])


def test_a_manuscripts_line_numbers_are_furniture(book):
    def decorate(pdf, number):
        for line in range(11):
            pdf.at(40, 100 + 12 * line, str(11 * number + line), 7)

    texts, furniture = book(decorate)
    assert texts == bodies()
    assert len(furniture) == 66


def test_a_head_ruled_like_a_table_is_furniture(book):
    def decorate(pdf, number):
        pdf.y = 30
        pdf.table([["Procedure", "Revision", "Sheet"], ["Mooring", "C", f"{number} of 6"]])

    texts, furniture = book(decorate)
    assert texts == bodies()
    assert (3, "3 of 6") in furniture


@pytest.mark.parametrize("size", [10, 18])
def test_a_chapter_heading_on_every_page_stays(book, size):
    texts, furniture = book(lambda pdf, number: pdf.at(72, 60, f"Chapter {number}", size, BOLD))
    assert texts[2].startswith("Chapter 3\n")
    assert not furniture


def test_a_last_line_that_some_pages_share_stays(book):
    endings = [
        "Ibid.",
        "See the tide tables.",
        "Ibid.",
        "Compare the older chart.",
        "No longer dredged.",
        "Now silted.",
    ]
    assert not book(lambda pdf, number: pdf.at(72, 700, endings[number - 1], 8))[1]


@pytest.mark.parametrize("marker", ["•", "1."])
def test_a_list_item_at_the_top_of_each_page_stays(book, marker):
    def decorate(pdf, number):
        pdf.at(72, 60, marker)
        pdf.at(96, 60, prose(1, 100 + number))

    assert not book(decorate)[1]


def test_numbered_headings_that_keep_step_with_the_pages_stay(book):
    titles = ["Tides", "Moorings", "Dues", "Pilots", "Wrecks", "Lights"]
    assert not book(lambda pdf, number: pdf.at(72, 76, f"{number} {titles[number - 1]}", font=BOLD))[1]


def test_amounts_at_the_foot_of_each_page_stay(book):
    assert not book(lambda pdf, number: pdf.at(480, 700, str(number * 137 % 500)))[1]


def test_a_short_letter_keeps_its_letterhead(book):
    def decorate(pdf, number):
        for row, text in enumerate(["Quay Traders", "4 Mill Lane", "Account 48567", "Sort code 50-75"]):
            pdf.at(72, 740 + 9 * row, text, 7)

    assert "Account 48567" in book(decorate, pages=2)[0][0]


def test_pages_of_one_line_keep_it(read, tmp_path):
    pdf = Pdf(tmp_path / "sparse.pdf")
    for number in range(1, 6):
        pdf.lines(f"This is the whole text of sheet {number}").page()
    assert read(pdf.save()).sections[2].text == "This is the whole text of sheet 3"


def test_a_form_letter_keeps_the_opening_that_every_copy_has(tmp_path, read):
    pdf = Pdf(tmp_path / "letters.pdf")
    for name in "Aas", "Berg", "Dahl":
        pdf.at(72, 40, "Harbour office", 8)
        pdf.at(72, 84, "5 May 2023")
        pdf.at(72, 110, "Your berth is renewed for the winter.")
        pdf.y = 200
        pdf.paragraph(prose(5)).paragraph(f"Issued to {name}.").page()
    texts = [section.text for section in read(pdf.save()).sections]
    assert len(texts) == 3
    assert all("5 May 2023" in text and "berth is renewed" in text and "Harbour office" not in text for text in texts)
