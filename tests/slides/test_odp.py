from odf import draw, presentation, style, text
from odf.namespaces import PRESENTATIONNS
from odf.opendocument import OpenDocumentPresentation

from tests.builders.office import odf, odf_content, outline, png, put
from tests.builders.readings import origins_of


def frame(words, kind=None):
    shape = draw.Frame(x="1in", y="1in", width="2in", height="1in")
    if kind:
        shape.setAttrNS(PRESENTATIONNS, "class", kind)
    shape.addElement(box := draw.TextBox())
    box.addElement(text.P(text=words))
    return shape


def test_titles_groups_notes_and_hidden_slides(tmp_path, read):
    document = OpenDocumentPresentation()
    document.masterstyles.addElement(master := style.MasterPage(name="Plain", pagelayoutname="Page"))
    document.automaticstyles.addElement(hidden := style.Style(name="Hidden", family="drawing-page"))
    hidden.addElement(style.DrawingPageProperties(visibility="hidden"))
    first, second = draw.Page(masterpagename=master), draw.Page(masterpagename=master, stylename=hidden)
    first.addElement(frame("Opening", "title"))
    first.addElement(notes := presentation.Notes())
    notes.addElement(frame("Breathe", "notes"))
    second.addElement(group := draw.G())
    group.addElement(frame("Grouped"))
    for page in (first, second):
        document.presentation.addElement(page)
    document.save(tmp_path / "deck.odp")
    reading = read(tmp_path / "deck.odp")
    assert outline(reading) == [(1, "Opening", "## Speaker notes\n\nBreathe"), (1, "Slide 2", "Grouped")]
    assert origins_of(reading.sections[1])[0].box == (72, 72, 216, 144)
    assert reading.facts.checks["hidden-slides"] == {"slides": [2]}


def test_a_chart_is_read_instead_of_its_preview(tmp_path, read):
    page = (
        '<draw:page><draw:frame><draw:object xlink:href="./Object 1"/><draw:image xlink:href="./Preview"/></draw:frame>'
        '<draw:frame><draw:image xlink:href="Pictures/a.png"/><svg:desc>A square</svg:desc></draw:frame></draw:page>'
    )
    row = "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in ("May", "4"))
    chart = (
        "<chart:chart><chart:title><text:p>Rain</text:p></chart:title>"
        f"<table:table><table:table-rows><table:table-row>{row}</table:table-row></table:table-rows></table:table></chart:chart>"
    )
    path = put(odf(tmp_path / "d.odp", "presentation", page), "Object 1/content.xml", odf_content("chart", chart))
    reading = read(put(path, "Pictures/a.png", png()))
    assert reading.sections[0].text == "Chart: Rain\n\n| May | 4 |\n| --- | --- |\n\n![A square](#)"
    assert reading.unread == []
