"""What a reader of the document sees, where the stored characters and numbers say something else."""

import pytest

from tests.builders.office import docx, odf, outline, paragraph, run
from tests.workspace import load

BODY = "The harbour office counts every boat that enters and every boat that leaves."


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def bold(text, more=""):
    return paragraph(run(text, f"<w:b/>{more}"))


def test_symbol_fonts_in_word(tmp_path, read):
    styles = f'<w:style w:styleId="Greek"><w:rPr>{font("Symbol")}</w:rPr></w:style>'
    runs = run("50 ") + run("m", '<w:rStyle w:val="Greek"/>') + run("g ") + run("£", font("Symbol"))
    runs += run("üû", font("Wingdings")) + run("R", font("Wingdings 2")) + run("£", font("Segoe UI Symbol"))
    reading = read(docx(tmp_path / "a.docx", paragraph(runs), styles=styles))
    assert (reading.sections[0].text, reading.doubts) == ("50 μg ≤✓✗☑£", [])


def test_a_symbol_of_an_unknown_font_is_a_doubt(tmp_path, read):
    reading = read(docx(tmp_path / "a.docx", paragraph(run("\uf041", font("House Signs")))))
    assert (reading.sections[0].text, [doubt.kind for doubt in reading.doubts]) == ("\ufffd", ["glyph"])


def test_symbol_fonts_in_opendocument(tmp_path, read):
    style = '<style:style style:name="T" style:family="text">'
    style += '<style:text-properties style:font-name="Symbol"/></style:style>'
    body = '<text:p>50 <text:span text:style-name="T"><text:span>m</text:span></text:span>g</text:p>'
    assert read(odf(tmp_path / "a.odt", "text", body, style)).sections[0].text == "50 μg"


@pytest.mark.parametrize(("restart", "numbers"), [("", "1 2 1"), ('<w:lvlRestart w:val="0"/>', "1 2 3")])
def test_articles_may_be_numbered_on_across_chapters(tmp_path, read, restart, numbers):
    level = '<w:lvl w:ilvl="{}"><w:start w:val="1"/>{}<w:lvlText w:val="%{}"/></w:lvl>'.format
    numbering = f'<w:abstractNum w:abstractNumId="0">{level(0, "", 1)}{level(1, restart, 2)}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    listed = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr>'.format
    body = "".join(paragraph("x", f"Heading{depth + 1}", listed(depth)) for depth in (0, 1, 1, 0, 1))
    sections = read(docx(tmp_path / "a.docx", body, numbering=numbering)).sections
    assert [section.number for section in sections if section.level == 2] == numbers.split()


def test_bold_lines_become_a_tree_that_is_marked_as_inferred(ws, read):
    body = bold("Harbour rules", '<w:sz w:val="40"/>')
    for title in ("1. Boats", "1.1 Ferries", "2. Fees"):
        body += bold(title) + paragraph(BODY) + bold("Never tie a boat to the ladder, whatever the tide.")
    path = docx(ws / "a.docx", body)
    reading = read(path)
    assert [row[:2] for row in outline(reading)] == [(1, "Front matter"), (1, "Boats"), (2, "Ferries"), (1, "Fees")]
    assert [doubt.kind for doubt in reading.doubts] == ["heading"]
    assert load(ws.ingest(path) / "structure.json")["toc_source"] == "inferred"


@pytest.mark.parametrize(
    "body",
    [
        bold("Harbour Office") + bold("Quay Street") + paragraph(BODY) + bold("Yours truly,") + bold("The Clerk"),
        (bold("Name") + paragraph("Ada") + bold("Boat") + paragraph("Gull")) * 3 + paragraph(BODY),
        bold("Notice") + paragraph(BODY),
        paragraph("Real", "Heading1") + (bold("Bold") + paragraph(BODY)) * 2,
    ],
    ids=["letter", "form", "one line", "own headings"],
)
def test_other_bold_lines_are_no_headings(tmp_path, read, body):
    assert len(read(docx(tmp_path / "a.docx", body)).sections) == 1


def test_merged_cells_header_rows_and_the_caption_of_a_word_table(tmp_path, read):
    def cell(text, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"

    rows = [
        cell("Port", '<w:vMerge w:val="restart"/>') + cell("2024", '<w:gridSpan w:val="2"/>'),
        cell("", "<w:vMerge/>") + cell("t") + cell("€"),
        cell("A") + cell("1") + cell("2"),
    ]
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    reading = read(docx(tmp_path / "a.docx", paragraph("Catch", "Caption") + table))
    assert reading.tables[0].caption == "Catch"
    assert reading.sections[0].text.split("\n")[2] == "| Port | 2024 / t | 2024 / € |"


def assert_blacked_out(reading):
    assert reading.sections[0].text == "Sold to █ in May."
    assert [doubt.kind for doubt in reading.doubts] == ["hidden-text"]


@pytest.mark.parametrize(
    "style", ['<w:highlight w:val="black"/>', '<w:color w:val="1F3864"/><w:shd w:val="clear" w:fill="1f3864"/>']
)
def test_a_name_blacked_out_in_word_is_left_out(tmp_path, read, style):
    runs = run("Sold to ") + run("Odile ", style) + run("Marchetti", style) + run(" in May.")
    assert_blacked_out(read(docx(tmp_path / "a.docx", paragraph(runs))))


@pytest.mark.parametrize(
    "style",
    [
        '<w:highlight w:val="yellow"/>',
        '<w:color w:val="FFFFFF"/><w:highlight w:val="black"/>',
        '<w:shd w:val="clear" w:fill="000000"/>',
        '<w:color w:val="auto"/><w:shd w:val="clear" w:fill="auto"/>',
    ],
)
def test_words_that_show_on_their_background_are_kept(tmp_path, read, style):
    assert read(docx(tmp_path / "a.docx", paragraph(run("Odile", style)))).sections[0].text == "Odile"


def test_a_name_blacked_out_in_opendocument_or_a_web_page_is_left_out(tmp_path, read):
    style = '<style:style style:name="T" style:family="text">'
    style += '<style:text-properties xmlns:fo="fo" fo:color="#000000" fo:background-color="#000000"/></style:style>'
    name = '<text:a xlink:href="mailto:odile@example.org"><text:span text:style-name="T">Odile</text:span></text:a>'
    assert_blacked_out(read(odf(tmp_path / "a.odt", "text", f"<text:p>Sold to {name} in May.</text:p>", style)))
    for style in "background: black; color: #000", "background:black;mso-highlight:black":
        (tmp_path / "a.html").write_text(f'<!doctype html><p>Sold to <span style="{style}">Odile</span> in May.</p>')
        assert_blacked_out(read(tmp_path / "a.html"))
