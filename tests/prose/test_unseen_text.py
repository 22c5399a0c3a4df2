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
    ],
)
def test_web_page(tmp_path, read, css, markup, shown):
    (path := tmp_path / "a.html").write_text(f"<!doctype html><html><style>{css}</style><p>Sold</p>{markup}")
    assert_shown(read(path, whole_page=True), shown)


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
