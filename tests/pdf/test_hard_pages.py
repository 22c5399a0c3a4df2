"""Pages on which text once came out in the wrong order, or in the wrong sentence."""

import textwrap

import pymupdf
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.builders.pdf import BOLD, MONO, Pdf, prose

OPEN_LINE = "The harbour board met on the first day of each month and went through the whole of"


def texts(reading):
    return [block.text for block in reading.blocks]


def test_columns_under_a_title_block_with_a_gutter_of_its_own(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf")
    for x, seed in ((72, 0), (320, 20)):
        pdf.y = 200
        pdf.paragraph(prose(8, seed), x=x, characters=46)
    pdf.y = 100
    pdf.paragraph(prose(6, 40), x=220, characters=70)
    pdf.y = 110
    pdf.lines("A. Warden", "Harbour Office", x=100)
    assert texts(read(pdf.save())) == ["A. Warden\nHarbour Office", prose(6, 40), prose(8), prose(8, 20)]


def test_a_listing_stays_within_its_sentence(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").lines(OPEN_LINE, OPEN_LINE).skip(2).lines("sum = add 0", x=100, font=MONO)
    pdf.skip(2).lines("where the toll is paid.")
    assert texts(read(pdf.save())) == [f"{OPEN_LINE} {OPEN_LINE}", "sum = add 0", "where the toll is paid."]


def test_a_sentence_runs_past_a_table_and_its_note(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").heading("Tolls", level=1).skip(450).lines(OPEN_LINE, OPEN_LINE).page()
    pdf.table([["Cargo", "Toll"], ["Salt", "4"], ["Wool", "7"]]).lines("Note: " + OPEN_LINE, "tolls are in pence.")
    found = texts(read(pdf.skip(20).lines("its ledgers before noon.").save()))
    assert (found[0], found[-1][:5]) == (f"{OPEN_LINE} {OPEN_LINE} its ledgers before noon.", "Note:")


@pytest.mark.parametrize("pages", [1, 4])
def test_a_page_number_in_the_side_margin_enters_no_sentence(read, tmp_path, pages):
    pdf = Pdf(tmp_path / "a.pdf")
    for page in range(pages):
        pdf.y = 200
        pdf.paragraph(prose(6, 6 * page), x=130, characters=80).at(40, 226, str(170 + page), size=13)
        pdf.page()
    reading = read(pdf.save())
    assert [text for text in texts(reading) if text != "170"] == [prose(6, 6 * page) for page in range(pages)]
    assert len(reading.furniture) == (pages if pages > 1 else 0)


def test_a_footer_that_two_facing_pages_mirror_is_furniture(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").paragraph(prose(6))
    pdf.at(72, 750, "Volume 12"), pdf.at(400, 750, "Journal of the Quay 579")
    pdf.page().paragraph(prose(6, 6)).at(72, 750, "580 Journal of the Quay     Volume 12")
    assert texts(read(pdf.save())) == [prose(6), prose(6, 6)]


def test_japanese_in_columns_is_read_downwards_from_the_right(read, tmp_path):
    sentence = (
        "山の村では冬になると雪が深く積もり、人々は家の中で道具を直しながら春を待ちます。川の水は冷たいままです。"
    )
    with pymupdf.open() as document:
        page = document.new_page(width=300, height=400)
        for index, glyph in enumerate(sentence):
            page.insert_text((250 - 20 * (index // 18), 60 + 12 * (index % 18)), glyph, fontname="japan", fontsize=12)
        document.save(tmp_path / "a.pdf")
    (block,) = read(tmp_path / "a.pdf").blocks
    assert (block.text, block.origins[0].box[0]) == (sentence, 250)


@pytest.mark.parametrize(("cap", "rest", "whole"), [("A", "ship came", "A ship came"), ("A", "fter it", "After it")])
def test_a_drop_cap_is_a_word_or_part_of_one(read, tmp_path, cap, rest, whole):
    pdf = Pdf(tmp_path / "a.pdf")
    pdf.at(72, 124, cap, size=36)
    pdf.lines(*textwrap.wrap(f"{rest} to the quay and {prose(3)}", 80), x=98)
    assert texts(read(pdf.save()))[0].startswith(f"{whole} to the quay")


@pytest.mark.parametrize(
    ("head", "tail", "whole"), [("Fur", "thermore", "Furthermore"), ("practically", "sized", "practically-sized")]
)
def test_a_word_list_settles_a_hyphen_that_the_document_cannot(read, tmp_path, head, tail, whole):
    pdf = Pdf(tmp_path / "a.pdf").lines(f"{OPEN_LINE} {head}-", f"{tail} tolls rose.")
    assert texts(read(pdf.save())) == [f"{OPEN_LINE} {whole} tolls rose."]


def report(path, odd_page):
    pdf = Pdf(path)
    for index, title in enumerate(["Tides", "Tolls", "Crews", "Stores"]):
        pdf.heading(title, 13).paragraph(prose(9, 9 * index))
        if index == 1:
            odd_page(pdf)
            for seed in (50, 60, 70):
                pdf.page().paragraph(prose(9, seed))
        pdf.page()
    return pdf.save()


def sidebar(pdf):
    pdf.canvas.rect(60, pdf.height - pdf.y - 110, 480, 110)
    pdf.skip(6).heading("How we counted", 13).paragraph(prose(5, 80))


def test_the_title_of_a_box_does_not_head_the_pages_after_it(read, tmp_path):
    reading = read(report(tmp_path / "a.pdf", sidebar))
    assert [section.title for section in reading.sections] == ["Tides", "Tolls", "Crews", "Stores"]
    assert [(one.text, "title of a box" in one.reason) for one in reading.declined] == [("How we counted", True)]


def test_the_head_of_a_column_of_page_numbers_is_no_heading(ws):
    path = report(ws / "a.pdf", lambda pdf: pdf.heading("Page", 13).paragraph(prose(5, 80)))
    result = ws.run("convert", path, "--explain")
    assert "# Page" not in result.stdout
    assert "not a heading 'Page': it heads a column" in result.stderr


def test_words_drawn_as_a_picture_are_read_from_their_actual_text(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").paragraph(prose(3))
    pdf.canvas.addLiteral("/Span <</ActualText (Spring tides)>> BDC")
    pdf.canvas.drawImage(ImageReader(Image.new("RGB", (2, 2))), 72, 620, 150, 16)
    pdf.canvas.addLiteral("EMC")
    reading = read(pdf.skip(60).paragraph(prose(3, 3)).save())
    assert (texts(reading), reading.images) == ([prose(3), "Spring tides", prose(3, 3)], [])


def test_text_in_the_narrow_space_beside_a_figure_is_one_paragraph(read, tmp_path):
    lines = [OPEN_LINE, "its ledgers more than", "Harbour Masters or", "Wardens had done."]
    assert texts(read(Pdf(tmp_path / "a.pdf").lines(*lines).save())) == [" ".join(lines)]


def test_a_page_number_wherever_a_printed_web_page_ends_is_furniture(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf")
    for page in range(7):
        pdf.paragraph(prose(3 + 2 * page, 20 * page)).lines(str(page + 3), x=300).page()
    assert [one.text for one in read(pdf.save()).furniture] == list("3456789")


def test_pictures_side_by_side_each_keep_the_title_over_them(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").paragraph(prose(3))
    for left, title in ((72, "North quay"), (320, "South quay")):
        pdf.at(left, 180, title, font=BOLD)
        pdf.canvas.drawImage(ImageReader(Image.new("RGB", (9, 9), (left % 256, 0, 0))), left, 500, 200, 100)
    assert [block.caption for block in read(pdf.save()).blocks if block.kind == "figure"] == [
        "North quay",
        "South quay",
    ]
