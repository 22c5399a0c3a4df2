"""Text that a document does not show is left out; text that it may show is kept."""

import pytest

from tests.builders.decks import DeckBuilder, append_xml
from tests.builders.office import docx, odf, paragraph, run


def assert_shown(reading, shown):
    text = " ".join(section.text for section in reading.sections)
    assert "Sold" in text
    assert ("Odile" in text, [doubt.kind for doubt in reading.doubts]) == (shown, [] if shown else ["hidden-text"])


@pytest.mark.parametrize(
    ("css", "markup", "shown"),
    [
        (".x, .y {display: none} p {display: block}", '<p class="x">Odile</p>', False),
        ("#x {visibility: hidden !important}", '<p id="x">Odile</p>', False),
        (".x {color: #FFF}", '<p class="x"><b>Odile</b></p>', False),
        ("", '<p style="color: rgba(0, 0, 0, 0)">Odile</p>', False),
        ("", '<p style="opacity: 0">Odile</p>', False),
        ("body {background: #fff}", '<font color="white">Odile</font>', False),
        ("@media print {.x {display: none}}", '<p class="x">Odile</p>', True),
        (".x {display: none} @media (min-width: 9em) {.x {display: block}}", '<p class="x">Odile</p>', True),
        (".x {display: none} .x.on {display: block}", '<p class="x">Odile</p>', True),
        (".x {display: none} :checked + p {display: block}", '<p class="x">Odile</p>', True),
        (".x {display: none}", '<a href="#b">B</a><p class="x" id="b">Odile</p>', True),
        (".collapse {display: none}", '<p class="collapse">Odile</p>', True),
        ("main > div {background: navy}", '<main><div><p style="color: white">Odile</p></div></main>', True),
        ("", '<table><tr><td bgcolor="navy"><font color="white">Odile</font></table>', True),
        ("", '<link rel="stylesheet" href="a.css"><p style="color: white">Odile</p>', True),
        ("", '<p style="color: white"><i style="color: red">Odile</i></p>', True),
        (".x {color: transparent; background-clip: text}", '<p class="x">Odile</p>', True),
        ("", '<noscript><style>.x {display: none}</style></noscript><p class="x">Odile</p>', True),
        (".x {visibility: hidden} .y {visibility: visible}", '<p class="x"><b class="y">Odile</b></p>', True),
        ("img {position: absolute}", '<div><img><p style="color: white">Odile</p></div>', True),
        ("", '<img><p style="color: white; margin: -90px 0 0">Odile</p>', True),
        ("", '<meta name="color-scheme" content="dark"><p style="color: white">Odile</p>', True),
        ("", '<script src="a.js"></script><p class="bg-navy" style="color: white">Odile</p>', True),
        ("", '<table><col style="background: navy"><tr><td style="color: white">Odile</table>', True),
    ],
)
def test_web_page(tmp_path, read, css, markup, shown):
    (path := tmp_path / "a.html").write_text(f"<!doctype html><html><style>{css}</style><p>Sold</p>{markup}")
    assert_shown(read(path, whole_page=True), shown)


@pytest.mark.parametrize("linked", ['<script src="a.js"></script>', '<link rel="stylesheet" href="a.css">'])
def test_what_a_linked_file_may_show_is_kept_with_a_doubt(tmp_path, read, linked):
    (path := tmp_path / "a.html").write_text(f'<html>{linked}<style>.x {{display: none}}</style><p class="x">Odile')
    reading = read(path)
    assert reading.sections[0].text == "Odile"
    assert ["was kept" in doubt.reason for doubt in reading.doubts] == [True]


def test_mail_doubts_what_it_leaves_out(tmp_path, read):
    head = "From: a@example.org\nSubject: Lot 4\nContent-Type: text/html\n\n"
    (path := tmp_path / "a.eml").write_text(head + '<p>Sold <font color="white">Odile</font>')
    assert_shown(read(path), False)


WHITE = run("Odile", '<w:color w:val="FFFFFF"/>')
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (paragraph(WHITE), False),
        (paragraph(run("Odile", "<w:textFill><w:noFill/></w:textFill>")), False),
        (paragraph(WHITE, properties=NAVY), True),
        (paragraph(WHITE, "Band"), True),
        (f"<w:tbl><w:tr><w:tc><w:tcPr>{NAVY}</w:tcPr>{paragraph(WHITE)}</w:tc></w:tr></w:tbl>", True),
        (paragraph("<w:r><w:pict/></w:r>" + WHITE), True),
    ],
)
def test_word(tmp_path, read, body, shown):
    styles = f'<w:style w:styleId="Band"><w:pPr>{NAVY}</w:pPr></w:style>'
    assert_shown(read(docx(tmp_path / "a.docx", paragraph("Sold") + body, styles=styles)), shown)


@pytest.mark.parametrize(
    ("ink", "ground", "shown"),
    [
        ('color="#ffffff"', "transparent", False),
        ('opacity="0%"', "#000080", False),
        ('color="#ffffff"', "#000080", True),
        ('use-window-font-color="true" style:opacity="0%"', "transparent", True),
    ],
)
def test_opendocument(tmp_path, read, ink, ground, shown):
    style = '<style:style style:name="{}" style:family="{}"><style:{}-properties style:{}/></style:style>'.format
    styles = style("T", "text", "text", ink) + style("P", "paragraph", "paragraph", f'background-color="{ground}"')
    body = '<text:p text:style-name="P">Sold <text:span text:style-name="T">Odile</text:span></text:p>'
    assert_shown(read(odf(tmp_path / "a.odt", "text", body, styles)), shown)


LIGHT = '<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>'
BAR = '<a:highlight><a:srgbClr val="000000"/></a:highlight>'


@pytest.mark.parametrize(
    ("properties", "on_shape", "shown"),
    [
        (LIGHT, False, False),
        (BAR, False, False),
        ("<a:noFill/>", True, False),
        (LIGHT, True, True),
        (LIGHT + BAR, False, True),
        (LIGHT + "<a:hlinkClick/>", False, True),
    ],
)
def test_deck(tmp_path, read, properties, on_shape, shown):
    deck = DeckBuilder(tmp_path / "a.pptx")
    slide = deck.slide("Title")
    if on_shape:
        slide.shapes.add_shape(1, 0, 0, 900000, 900000)
    line = slide.shapes.add_textbox(0, 0, 900000, 900000).text_frame.paragraphs[0]
    line.add_run().text = "Sold "
    name = line.add_run()
    name.text = "Odile"
    append_xml(name.font._element, properties)
    assert_shown(read(deck.save()), shown)
