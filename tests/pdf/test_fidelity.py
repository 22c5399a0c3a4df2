"""Signs, strokes and spaces that change what a page says if they are misread."""

import pymupdf
import pytest

from tests.builders.pdf import LEFT, MONO, Pdf, edited, prose


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "signs.pdf").heading("Harbours", level=1)


@pytest.fixture
def text_of(read):
    return lambda pdf: read(pdf.save()).sections[0].text


def with_signs(pdf, *placed):
    """Each of `placed` is an x, a y and a text. MuPDF's own fallback font has the boxes that ReportLab's lack."""

    def write(document):
        for x, y, text in placed:
            writer = pymupdf.TextWriter(document[0].rect)
            writer.append((x, y), text, fontsize=10)
            writer.write_text(document[0])

    path = pdf.save()
    edited(path, write)
    return path


def rule(pdf, x0, x1, y, thickness=0.5):
    pdf.canvas.rect(x0, pdf.height - y, x1 - x0, thickness, stroke=0, fill=1)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["□ Yes ■ No"], "- □ Yes ■ No"),
        (["○ Yes ● No"], "- ○ Yes ● No"),
        (["■ By sea", "□ By land"], "- ■ By sea\n- □ By land"),
        (["■ Rope", "■ Tar"], "- Rope\n- Tar"),
    ],
)
def test_a_check_box_is_kept_and_a_square_bullet_is_not(read, pdf, lines, expected):
    path = with_signs(pdf, *[(LEFT, 200 + 12 * n, line) for n, line in enumerate(lines)])
    assert read(path).sections[0].text == expected


def test_boxes_stay_after_their_wrapped_labels(read, pdf):
    cells = [(72, 200, "Large fishing"), (85, 210, "boat"), (145, 200, "☒")]
    cells += [(170, 200, "Small sailing"), (185, 210, "yacht"), (240, 200, "☐")]
    assert read(with_signs(pdf, *cells)).sections[0].text == "Large fishing boat ☒ Small sailing yacht ☐"


def test_padding_painted_apart_makes_no_columns(read, pdf):
    rows = [["Port", "Berths", "Depth"], ["Looe", "12", "4"], ["Fowey", "30", "7"]]
    top = pdf.y = 200
    for column in range(3):
        x = LEFT + 120 * column
        pdf.canvas.setFillGray(0.85)
        for start, width in ((x, 5.5), (x + 114.5, 5.5), (x + 5.5, 109)):
            pdf.canvas.rect(start, pdf.height - top - 18, width, 18, stroke=0, fill=1)
    pdf.canvas.setFillGray(0)
    for n, row in enumerate(rows):
        for column, cell in enumerate(row):
            pdf.at(LEFT + 120 * column + 6, top + 18 * n + 13, cell)
    pdf.canvas.grid([LEFT + 120 * n for n in range(4)], [pdf.height - top - 18 * n for n in range(4)])
    assert read(pdf.save()).tables[0].rows == rows


def test_heads_centred_on_other_heads_span_their_columns(read, pdf):
    def centred(y, texts, first, step):
        for n, text in enumerate(texts):
            pdf.canvas.setFont("Helvetica-Bold", 8)
            pdf.canvas.drawCentredString(first + step * n, pdf.height - y, text)

    centred(200, ["Three Months Ended", "Six Months Ended"], 348, 144)
    centred(212, ["June", "July", "June", "July"], 312, 72)
    centred(224, ["Increase/(Decrease)"] * 2, 348, 144)
    for y in (190, 228, 292):
        rule(pdf, LEFT, 565, y)
    for n, label in enumerate(["Dues", "Tolls", "Rents", "Fines"]):
        pdf.at(LEFT, 240 + 15 * n, label)
        for column in range(4):
            pdf.at(322 + 72 * column, 240 + 15 * n, f"1,{n}{column}5")
    assert read(pdf.save()).tables[0].rows[:3] == [
        ["", "Three Months Ended", "", "Six Months Ended", ""],
        ["", "June", "July", "June", "July"],
        ["", "Increase/(Decrease)", "", "Increase/(Decrease)", ""],
    ]


def test_a_table_stays_above_a_heading_too_short_to_reach_under_it(read, pdf):
    pdf.y = 200
    pdf.table([["Lamp", "Hue"], ["1", "Red"], ["2", "Green"]], column_width=40).y = 200
    pdf.table([["Pin", "Use"], ["1", "Ground"], ["2", "Power"]], x=250)
    harbours, lights = read(pdf.skip(20).heading("Lights", 11, level=1).paragraph(prose(6)).save()).sections
    assert "Ground" in harbours.text
    assert lights.text == prose(6)


def test_wrapped_captions_side_by_side_are_read_one_by_one(pdf, text_of):
    pdf.at(120, 200, "(State or other place of")
    pdf.at(120, 211, "first registration)")
    pdf.at(400, 200, "(Official hull")
    pdf.at(400, 211, "number)")
    assert "(State or other place of first registration)" in text_of(pdf)


def test_struck_words_are_marked_and_underlined_ones_are_not(pdf, text_of):
    start = pdf.at(LEFT, 200, "The toll is ")
    end = pdf.at(start, 200, "forty pounds")
    last = pdf.at(end, 200, " thirty")
    rule(pdf, start, end, 197.5)
    rule(pdf, end + 3, last, 201.5)
    assert text_of(pdf) == "The toll is <s>forty pounds</s> thirty"


def test_a_fraction_bar_strikes_nothing(pdf, text_of):
    end = pdf.at(LEFT, 200, "a + b")
    rule(pdf, LEFT, end, 197.5)
    pdf.at(LEFT + 8, 194, "c", 7)
    assert "~~" not in text_of(pdf)


@pytest.mark.parametrize("width", [3.5, 8])
def test_a_drawn_underscore_joins_its_words(pdf, text_of, width):
    end = pdf.at(LEFT, 200, "Call tide")
    rule(pdf, end + 0.6, end + 0.6 + width, 200, 0.4)
    pdf.at(end + width + 1, 200, "table first.")
    assert text_of(pdf) == "Call tide_table first."


def test_words_squeezed_together_are_parted(pdf, text_of):
    sentence, x = "Put the names of all the boats into the harbour register today", LEFT
    for word in sentence.split():
        x = pdf.at(x, 200, word) + 1.4
    assert text_of(pdf) == sentence


def test_a_listings_spread_letters_are_closed_up(pdf, text_of):
    x = LEFT
    for letter in "return the result":
        x = x + 5 if letter == " " else pdf.at(x, 200, letter) + 1.8
    assert text_of(pdf) == "return the result"


@pytest.mark.parametrize(
    ("before", "script", "rise", "after", "expected"),
    [
        ("It is on the I", "2", 4, "C bus.", "It is on the I<sup>2</sup>C bus."),
        ("Five is written 101", "2", -2, " here.", "Five is written 101₂ here."),
        ("t", "Harbour", 4, "", "t<sup>Harbour</sup>"),
    ],
)
def test_a_script_neither_splits_a_symbol_nor_changes_a_number(pdf, text_of, before, script, rise, after, expected):
    pdf.at(pdf.at(pdf.at(LEFT, 200, before), 200 - rise, script, 7), 200, after)
    assert text_of(pdf) == expected


def test_a_subscript_drawn_last_finds_a_single_letter(pdf, text_of):
    end = pdf.at(LEFT, 200, "B")
    pdf.at(end + 12, 200, "is a vitamin that sailors lack.")
    pdf.at(LEFT, 300, prose(1))
    pdf.at(LEFT, 400, prose(1, 3))
    pdf.at(end, 202, "12", 8)
    assert text_of(pdf).startswith("B12 is a vitamin")


@pytest.mark.parametrize("line", ["(408) 555-0100", "– 12 % change in flow."])
def test_an_area_code_or_a_minus_sign_starts_no_list(pdf, text_of, line):
    assert text_of(pdf.lines(line)) == line


def test_a_list_of_names_in_a_typewriter_face_is_a_list(pdf, text_of):
    pdf.paragraph(prose(4)).lines("• tide_table", "• toll_rate", font=MONO)
    assert text_of(pdf).endswith("\n\n- tide_table\n- toll_rate")


def test_a_typed_table_in_a_typewritten_document_keeps_its_shape(pdf, text_of):
    table = ["+------+-------+", "| Port | Depth |", "+------+-------+"]
    pdf.paragraph(prose(12), characters=70, font=MONO).lines(*table, font=MONO)
    assert text_of(pdf) == "\n".join([prose(12), "", "```", *table, "```"])


def test_small_capitals_do_not_end_a_paragraph(pdf, text_of):
    pdf.at(pdf.at(LEFT, 200, "FOR FURTHER INFORMATION ON BERTHS AND DUES", 8), 200, ": ask at")
    pdf.at(LEFT, 212, "the harbour office.")
    assert text_of(pdf) == "FOR FURTHER INFORMATION ON BERTHS AND DUES: ask at the harbour office."


def test_an_email_address_is_joined_after_its_at_sign(pdf, text_of):
    pdf.lines("Questions about berths and dues may be sent at any time to office@", "example.org by email.")
    assert "office@example.org" in text_of(pdf)


def test_large_heads_that_alternate_are_furniture(read, tmp_path):
    pdf = Pdf(tmp_path / "paper.pdf")
    for number in range(1, 11):
        pdf.at(LEFT, 40, str(number), 13)
        pdf.at(200, 40, "Tides of the west" if number % 2 else "The harbour board", 13)
        pdf.paragraph(prose(12, 12 * number)).page()
    text = " ".join(section.text for section in read(pdf.save()).sections)
    assert "Tides of the west" not in text
    assert "The harbour board" not in text


def test_a_printers_frame_count_is_not_the_page_number(read, tmp_path):
    pdf = Pdf(tmp_path / "register.pdf")
    for number in range(1, 6):
        if number > 1:
            pdf.at(LEFT, 40, str(4700 + number))
        pdf.at(LEFT, pdf.height - 20, f"Frm {number:05}", 6)
        pdf.paragraph(prose(12, 12 * number)).page()
    assert [page.label for page in read(pdf.save()).facts.labels][1:] == ["4702", "4703", "4704", "4705"]


def test_a_lone_roman_number_labels_its_page(read, tmp_path):
    pdf = Pdf(tmp_path / "manual.pdf")
    for seed, label in enumerate(["", "", "iii", "1", "2", "3"]):
        pdf.at(300, pdf.height - 40, label)
        pdf.paragraph(prose(12, 12 * seed)).page()
    assert [page.label for page in read(pdf.save()).facts.labels][2:4] == ["iii", "1"]
