import re
import textwrap

import pytest

from tests.builders.pdf import BOLD, HEIGHT, Pdf, edited, prose
from tests.builders.readings import origins_of


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "layout.pdf")


def numbers(reading):
    return [int(number) for section in reading.sections for number in re.findall(r"entence (\d+)", section.text)]


def columns(count, rows, top=120, first=1, pitch=12):
    """(x, y, text), column by column."""
    return [
        (60 + column * 510 // count, top + row * pitch, f"Sentence {first + column * rows + row} runs down the page.")
        for column in range(count)
        for row in range(rows)
    ]


DRAWING_ORDERS = {
    "by column": list,
    "by row": lambda lines: sorted(lines, key=lambda line: (line[1], line[0])),
    "backwards": lambda lines: lines[::-1],
}


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("pitch", [12, 22])
@pytest.mark.parametrize("drawn", DRAWING_ORDERS)
def test_columns_are_read_whole_despite_a_page_number_beneath(read, pdf, count, pitch, drawn):
    for line in DRAWING_ORDERS[drawn](columns(count, 20, pitch=pitch)):
        pdf.at(*line)
    pdf.at(303, 120 + 20 * pitch, "7")
    assert numbers(read(pdf.save())) == list(range(1, 20 * count + 1))


@pytest.mark.parametrize("drawn", DRAWING_ORDERS)
def test_a_line_across_the_page_ends_the_columns_above_it(read, pdf, drawn):
    across = (60, 260, "Sentence 21 is set right across the page, between two stretches that are both in columns.")
    for line in DRAWING_ORDERS[drawn]([*columns(2, 10), across, *columns(2, 10, top=290, first=22)]):
        pdf.at(*line)
    assert numbers(read(pdf.save())) == list(range(1, 42))


def test_a_sidebar_is_not_mixed_into_the_text_beside_it(read, pdf):
    pdf.paragraph(
        "Visitors may see the mill on any weekday if they ask at the lodge first.", x=440, characters=22, size=8
    )
    pdf.y = 100
    pdf.paragraph(prose(8), characters=70)
    first, second = read(pdf.save()).sections[0].text.split("\n\n")
    assert first == prose(8)
    assert second.split()[:4] == ["Visitors", "may", "see", "the"]


def test_text_that_runs_round_a_sidebar_is_one_paragraph(read, pdf):
    pdf.lines(
        "Visitors may see the", "mill on any weekday", "if they ask at the", "lodge and sign first.", x=440, size=8
    )
    pdf.y = 100
    beside = textwrap.wrap(prose(10), 70)[:4]
    pdf.lines(*beside).paragraph(prose(10).removeprefix(" ".join(beside) + " "), characters=100)
    assert read(pdf.save()).sections[0].text.split("\n\n")[0] == prose(10)


def test_labels_drawn_before_their_values_are_read_with_them(read, pdf):
    pdf.lines("Invoice number:", "Date of issue:", "Amount due:", font=BOLD)
    pdf.y = 100
    pdf.lines("2024-0117", "3 March 2024", "1,250.00", x=220)
    assert read(pdf.save()).sections[0].text.splitlines() == [
        "Invoice number: 2024-0117",
        "Date of issue: 3 March 2024",
        "Amount due: 1,250.00",
    ]


def test_two_addresses_side_by_side_stay_apart(read, pdf):
    seller, buyer = ["Quay Traders", "Mill Lane", "Port Isaac"], ["Anchor Inn", "Fore Street", "Padstow"]
    pdf.lines(*seller).y = 100
    assert read(pdf.lines(*buyer, x=330).save()).sections[0].text.split("\n\n") == ["\n".join(seller), "\n".join(buyer)]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_turned_page_is_read_upright_and_located_as_displayed(read, pdf, rotation):
    for line in DRAWING_ORDERS["by row"](columns(2, 8)):
        pdf.at(*line)
    shown = []

    def turn(document):
        page = document[0]
        page.set_rotation(rotation)
        shown.append(page.search_for("Sentence 1 runs down the page.")[0] * page.rotation_matrix)

    reading = read(edited(pdf.save(), turn))
    assert numbers(reading) == list(range(1, 17))
    assert origins_of(reading.sections[0])[0].box == pytest.approx(tuple(shown[0]), abs=3)


def test_a_note_up_the_margin_is_kept_after_the_text(read, pdf):
    pdf.canvas.saveState()
    pdf.canvas.rotate(90)
    pdf.at(500, HEIGHT + 40, "Received 4 June")
    pdf.canvas.restoreState()
    assert read(pdf.paragraph(prose(9)).save()).sections[0].text == prose(9) + "\n\nReceived 4 June"
