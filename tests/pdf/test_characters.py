import pymupdf
import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from rungs.pdf.lines.characters import mend
from rungs.pdf.text.fonts import face_of, pictured
from tests.builders.pdf import LEFT, Pdf, edited, prose


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "text.pdf")


@pytest.fixture
def text_of(read):
    return lambda path: read(path).sections[0].text


def test_ligatures_drawn_as_runs_of_their_own_are_plain_letters(pdf, text_of):
    def write(document):
        writer, font = pymupdf.TextWriter(document[0].rect), pymupdf.Font("tiro")
        at = (72, 100)
        for run in ["veri", "\ufb01", "cation and a", "\ufb03", "nity in ", "\ufb02", "ow"]:
            _, at = writer.append(at, run, font)
        writer.write_text(document[0])

    assert text_of(edited(pdf.page().save(), write)) == "verification and affinity in flow"


def test_a_space_that_the_next_letter_is_drawn_over_is_not_a_space(pdf, text_of):
    line = pdf.canvas.beginText(72, 700)
    line.setFont("Helvetica", 10)
    line._code.append("[(we defi ) 278 (ne the wifi network)] TJ")
    pdf.canvas.drawText(line)
    assert text_of(pdf.save()) == "we define the wifi network"


def test_a_web_address_that_was_stretched_to_justify_its_line_is_closed_up(pdf, text_of):
    x = pdf.at(LEFT, 100, "The tables at ")
    for piece in ["https:", "/", "/", "example", ".", "org", "/", "tides", "/"]:
        x = pdf.at(x, 100, piece, font="Courier") + 2.5
    pdf.at(x, 100, " are free.")
    assert text_of(pdf.save()) == "The tables at https://example.org/tides/ are free."


def test_an_overdrawn_space_in_a_label_is_not_a_space(pdf, text_of):
    pdf.paragraph(prose(1))
    label = pdf.canvas.beginText(LEFT, 660)
    label.setFont("Helvetica", 10)
    label._code.append("[(NO ) 278 (TE)] TJ")
    pdf.canvas.drawText(label)
    text = text_of(pdf.skip(50).paragraph("NO ENTRY").paragraph(prose(1)).save())
    assert text.split("\n\n")[1:3] == ["NOTE", "NO ENTRY"]


@pytest.mark.parametrize("piece", ["line", "word", "letter"])
def test_overprinted_bold_is_read_once(pdf, text_of, piece):
    text, x = "Balance still 1100", LEFT
    for run in {"line": [text], "word": ["Balance ", "still ", "1100"], "letter": text}[piece]:
        pdf.at(x + 0.3, 100, run)
        x = pdf.at(x, 100, run)
    assert text_of(pdf.save()) == text


def test_a_page_drawn_twice_is_read_once_and_equal_lines_elsewhere_stay(pdf, text_of):
    for shift in (0, 0.4):
        for y in (100, 130):
            pdf.at(LEFT + shift, y + shift, "Paid in full")
    assert text_of(pdf.save()) == "Paid in full\n\nPaid in full"


@pytest.mark.parametrize("marks_last", [False, True])
def test_superscripts_stay_apart_from_their_neighbours(pdf, text_of, marks_last):
    x, later = LEFT, []
    for run, mark in [("As Smith", "3"), (" found, it is 10", "3"), (" litres by the 4", "th")]:
        x = pdf.at(x, 100, run)
        later.append((x, 96, mark, 6))
        if not marks_last:
            pdf.at(*later.pop())
        x += 2.9 * len(mark)
    pdf.at(x, 100, " of May.")
    for mark in later:
        pdf.at(*mark)
    assert text_of(pdf.save()) == "As Smith<sup>3</sup> found, it is 10<sup>3</sup> litres by the 4th of May."


def test_a_subscript_stays_in_its_word(pdf, text_of):
    pdf.at(pdf.at(pdf.at(LEFT, 100, "Pure H"), 102, "2", 6), 100, "O boils.")
    assert text_of(pdf.save()) == "Pure H2O boils."


def test_widely_set_letters_are_one_word(pdf, text_of):
    pdf.canvas.setFont("Helvetica", 10)
    pdf.canvas.drawString(72, 720, "ANNUAL ACCOUNTS", charSpace=2.5)
    assert text_of(pdf.paragraph(prose(2)).save()).startswith("ANNUAL ACCOUNTS\n")


@pytest.mark.parametrize(
    ("shown", "typed"),
    [
        (".(30 ךרעב) Python Guide רפס 2024 םלוע םולש", "שלום עולם 2024 ספר Python Guide (בערך 30)."),
        ("The words םלוע םולש are a greeting.", "The words שלום עולם are a greeting."),
        ("\ufee1\ufefc\ufeb3 15.5 \ufe8e\ufe92\ufea3\ufeae\ufee3", "مرحبا 15.5 سلام"),
    ],
)
def test_right_to_left_text_is_in_the_order_typed(pdf, text_of, shown, typed):
    def draw_from_the_left(document):
        writer = pymupdf.TextWriter(document[0].rect)
        writer.append((72, 100), shown, pymupdf.Font("helv"))
        writer.write_text(document[0])

    assert text_of(edited(pdf.page().save(), draw_from_the_left)) == typed


def test_chinese_lines_join_without_a_space(pdf, text_of):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    lines = ["本公司董事会及全体董事保证季度报告内容的真", "实准确完整并承担个别和连带的法律责任同时公", "告如下。"]
    assert text_of(pdf.lines(*lines, font="STSong-Light").save()) == "".join(lines)


@pytest.mark.parametrize(
    ("drawn", "typed"),
    [
        ("Universit¨at Erd˝os caf´e", "Universität Erdős café"),
        ("don´t run `ls`", "don´t run `ls`"),
        ("\ufee3\ufeae\ufea3\ufe92\ufe8e", "مرحبا"),
        ("pe\u7200\u6600ormance of a\u7400\u7400ributes", "performance of attributes"),
        ("Internet\xadbased", "Internet-based"),
        ("e\u0301te\u0301\x07", "été"),
    ],
)
def test_glyphs_become_typed_characters(drawn, typed):
    assert mend(drawn) == typed


def test_signs_under_private_codes_get_their_meaning():
    assert pictured("\uf0a3 10 \uf06d", "SymbolMT") == "≤ 10 μ"
    assert [pictured(sign, "Wingdings-Regular") for sign in "\uf0fe\uf0a8\uf0a7"] == ["☑", "☐", "•"]
    assert [pictured(sign, "Wingdings2") for sign in "OPR"] == ["✗", "✓", "☑"]


def test_zapf_dingbats_are_ticks_crosses_and_bullets(pdf, text_of):
    for row, (label, sign) in enumerate([("Dredged", "✔"), ("Lit", "✘")]):
        pdf.at(pdf.at(LEFT, 100 + 30 * row, f"{label} "), 100 + 30 * row, sign, font="ZapfDingbats")
    pdf.at(pdf.at(LEFT, 160, "●", font="ZapfDingbats"), 160, " Buoyed")
    assert text_of(pdf.save()).split("\n\n") == ["Dredged ✓", "Lit ✗", "- Buoyed"]


@pytest.mark.parametrize(
    ("font", "is_code"), [("SourceCodePro", True), ("FiraCode", True), ("LucidaSansUnicode", False)]
)
def test_a_fonts_name_says_whether_it_is_for_code(font, is_code):
    assert face_of(font, 0).mono == is_code


def test_a_rupee_font_keeps_its_sign_under_the_grave_accent():
    assert face_of("RupeeForadian", 0).pictorial
    assert pictured("` 500", "RupeeForadian") == "₹ 500"


def test_an_underlined_superscript_is_not_struck_out(pdf, read):
    x = pdf.at(LEFT, 100, "The court found that it was appropriate .")
    pdf.canvas.rect(x, pdf.height - 96.8, pdf.at(x, 95.5, "FN16", 6.5) - x, 0.4, 0, 1)
    assert [mark.kind for mark in read(pdf.save()).sections[0].blocks[0].marks] == ["sup"]


@pytest.mark.parametrize(
    ("base", "letter", "is_marked"),
    [("Placebo", "a", True), ("12", "a", True), ("0.25", "e", True), ("XIX", "e", False), ("N", "o", False)],
)
def test_a_raised_letter_is_a_note_unless_it_ends_an_ordinal(pdf, text_of, base, letter, is_marked):
    pdf.at(pdf.at(LEFT, 100, f"The last row says {base}"), 96, letter, 6)
    assert text_of(pdf.save()).endswith(f"{base}<sup>{letter}</sup>" if is_marked else base + letter)


@pytest.mark.parametrize(
    ("drawn", "read_as"), [("(Our) -200 (findings)", "Our findings"), ("(Hafenordnung)", "Hafenordnung")]
)
def test_a_tightly_tracked_heading_keeps_its_spaces(pdf, read, drawn, read_as):
    line = pdf.canvas.beginText(72, 700)
    line.setFont("Helvetica", 16)
    line._code.append(f"-1.2 Tc [{drawn}] TJ")
    pdf.canvas.drawText(line)
    assert read(pdf.save()).sections[0].text == read_as
