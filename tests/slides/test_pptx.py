from datetime import date

import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt

from rungs.document.writer import markdown
from rungs.limits import Limits
from rungs.reading import Slide
from rungs.refusal import RefusalError
from tests.builders.decks import append_xml, picture, text_box
from tests.builders.office import OOXML_NAMESPACES, outline, patch, png, put, relationship
from tests.builders.readings import origins_of

SLIDE = "ppt/slides/slide1.xml"


def shape(paragraphs):
    return f"<p:sp><p:nvSpPr/><p:spPr/><p:txBody>{paragraphs}</p:txBody></p:sp>"


def words(text):
    return f"<a:r><a:t>{text}</a:t></a:r>"


def relate(path, *entry):
    return patch(
        path, "ppt/slides/_rels/slide1.xml.rels", "</Relationships>", relationship(*entry) + "</Relationships>"
    )


def test_only_the_title_placeholder_names_a_slide(deck, read):
    deck.slide("Real\vtitle")
    second = deck.slide()
    text_box(second, "Huge words", top=0).text_frame.paragraphs[0].font.size = Pt(90)
    second.element.set("show", "0")
    reading = read(deck.save())
    assert outline(reading) == [(1, "Real title", ""), (1, "Slide 2", "Huge words")]
    assert [section.place for section in reading.sections] == [Slide(1, True), Slide(2, False, hidden=True)]


def test_slides_follow_the_show_not_their_file_names(deck, read):
    deck.slide("One")
    deck.slide("Two")
    path = patch(deck.save(), "ppt/_rels/presentation.xml.rels", "slide1.xml", "swapped")
    patch(path, "ppt/_rels/presentation.xml.rels", "slide2.xml", "slide1.xml")
    patch(path, "ppt/_rels/presentation.xml.rels", "swapped", "slide2.xml")
    assert [section.title for section in read(path).sections] == ["Two", "One"]


def test_text_then_notes_then_images_with_origins(deck, read):
    slide = deck.slide("Plan")
    body = slide.placeholders[1].text_frame
    body.text = "Outer\nInner"
    body.paragraphs[1].level = 1
    text_box(slide, "## Images")
    picture(slide, "A red square")
    slide.notes_slide.notes_text_frame.text = "Say hello"
    reading = read(deck.save())
    section = reading.sections[0]
    assert section.text == (
        "- Outer\n    - Inner\n\n\\## Images\n\n![A red square](#)\n\n## Speaker notes\n\nSay hello"
    )
    boxes = {origin.offset: origin.box for origin in origins_of(section)}
    assert boxes[0] == (36, 126, 684, 482.4)
    assert boxes[section.text.index("\\##")] == (10, 100, 210, 150)
    [image] = reading.images
    assert (image.alt, image.stored.read_bytes(), image.placements[0].coverage) == ("A red square", png(), 0.5)


def test_text_in_a_group_in_a_group(deck, read):
    text_box(deck.slide().shapes.add_group_shape().shapes.add_group_shape(), "Deep inside")
    [section] = read(deck.save()).sections
    assert (section.text, origins_of(section)[0].box) == ("Deep inside", (10, 100, 210, 150))


def test_a_box_with_an_equation_is_read_once(deck, read):
    power = "<m:sSup><m:e><m:r><m:t>𝑟</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    chosen = shape(f"<a:p>{words('Area ')}<a14:m><m:oMath>{power}</m:oMath></a14:m></a:p>")
    fallback = shape(f"<a:p>{words('Area r2')}</a:p>")
    append_xml(
        deck.slide().shapes.element,
        f'<mc:AlternateContent xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main">'
        f'<mc:Choice Requires="a14">{chosen}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>',
    )
    assert read(deck.save()).sections[0].text == "Area $r^2$"


def test_smartart_labels_are_nested_as_in_the_diagram(deck, read):
    frame = "<p:graphicFrame><a:graphic><a:graphicData>{}</a:graphicData></a:graphic></p:graphicFrame>"
    append_xml(deck.slide().shapes.element, frame.format('<dgm:relIds r:dm="art"/>'))
    points = "".join(f'<dgm:pt modelId="{key}"><dgm:t><a:p>{words(key)}</a:p></dgm:t></dgm:pt>' for key in "CBA")
    edges = "".join(
        f'<dgm:cxn srcId="{upper}" destId="{lower}" srcOrd="{order}"/>'
        for upper, lower, order in ("0C1", "0A0", "AB0", "BA0")
    )
    model = f'<dgm:ptLst>{points}<dgm:pt modelId="0" type="doc"/></dgm:ptLst><dgm:cxnLst>{edges}</dgm:cxnLst>'
    path = put(deck.save(), "ppt/art.xml", f"<dgm:dataModel {OOXML_NAMESPACES}>{model}</dgm:dataModel>")
    assert read(relate(path, "art", "diagramData", "../art.xml")).sections[0].text == "- A\n    - B\n- C"


def test_shapes_without_a_position_or_at_zero_are_kept_in_order(deck, read):
    slide = deck.slide()
    text_box(slide, "At zero", top=0)
    properties = text_box(slide, "Nowhere").element.spPr
    properties.remove(properties.xfrm)
    text_box(slide, "Lower")
    [section] = read(deck.save()).sections
    assert section.text == "At zero\n\nNowhere\n\nLower"
    assert [origin.box and origin.box[1] for origin in origins_of(section)] == [0, None, 100]


def test_automatic_numbers(deck, read):
    numbered = '<a:p><a:pPr lvl="{}"><a:buAutoNum type="{}" startAt="{}"/></a:pPr>' + words("x") + "</a:p>"
    items = [(0, "arabicPeriod", 3), (1, "romanLcParenBoth", 1), (1, "romanLcParenBoth", 1), (0, "arabicPeriod", 3)]
    append_xml(deck.slide().shapes.element, shape("".join(numbered.format(*item) for item in items)))
    assert read(deck.save()).sections[0].text == "3. x\n    - (i) x\n    - (ii) x\n4. x"


def test_tables_and_charts(deck, read):
    table = deck.slide().shapes.add_table(2, 2, 0, 0, Pt(99), Pt(99)).table
    table.cell(0, 0).merge(table.cell(0, 1))
    table.cell(0, 0).text, table.cell(1, 1).text = "Both", "a|b"
    data = CategoryChartData(number_format="0%")
    data.categories = [date(2024, 1, 31), date(2024, 2, 29)]
    data.add_series("Share", [0.07, None])
    chart = deck.slide().shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, Pt(99), Pt(99), data).chart
    chart.chart_title.text_frame.text = "Growth"
    reading = read(deck.save())
    assert [(table.pages, table.rows) for table in reading.tables] == [
        ([1], [["Both", ""], ["", "a|b"]]),
        ([2], [["", "Share"], ["2024-01-31", "7%"], ["2024-02-29", ""]]),
    ]
    assert reading.sections[1].text == "Chart: Growth\n\n" + markdown([reading.tables[1].joined])


def test_a_masters_visible_text_stands_once(deck, read):
    slides = [deck.slide(), deck.slide()]
    for text, top in (("Confidential", 100), ("Palette", 900)):
        deck.presentation.slide_master.shapes.element.append(text_box(slides[0], text, top).element)
    assert [section.text for section in read(deck.save()).sections] == ["Confidential", ""]


def test_comments_and_links(deck, read):
    text_box(deck.slide(), "the site").text_frame.paragraphs[0].runs[0].hyperlink.address = "https://example.org/a b"
    path = put(deck.save(), "ppt/c.xml", f"<p:cmLst {OOXML_NAMESPACES}><p:cm><p:text>Check</p:text></p:cm></p:cmLst>")
    text = read(relate(path, "c", "comments", "../c.xml")).sections[0].text
    assert text == "the site\n\n> Comment: Check\n\nLinks:\n\n- [the site](https://example.org/a%20b)"


@pytest.mark.parametrize("form", ["slideshow", "template"])
def test_shows_and_templates(deck, read, form):
    deck.slide("Kept")
    path = patch(deck.save(), "[Content_Types].xml", "presentation.main", f"{form}.main")
    assert read(path).sections[0].title == "Kept"


def test_a_damaged_slide_is_reported_and_the_rest_read(deck, read):
    deck.slide("Lost")
    deck.slide("Kept")
    reading = read(put(deck.save(), SLIDE, "<p:sld"))
    assert [section.title for section in reading.sections] == ["Slide 1", "Kept"]
    assert [unread.where for unread in reading.unread] == ["slide 1"]


def test_refusals(deck, read):
    with pytest.raises(RefusalError, match="no slides"):
        read(deck.save())
    deck.slide("Only")
    with pytest.raises(RefusalError, match="limit on pages"):
        read(deck.save(), Limits(pages=0))
    with pytest.raises(RefusalError, match="none of its slides"):
        read(put(deck.save(), SLIDE, ""))
