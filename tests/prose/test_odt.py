import pytest

from rungs.refusal import RefusalError
from tests.builders.office import odf, outline, put


@pytest.fixture
def writer(tmp_path, read):
    return lambda body, **parts: read(odf(tmp_path / "a.odt", "text", body, **parts))


def test_headings_by_element_or_inherited_style_with_their_numbers(writer):
    styles = (
        '<style:style style:family="paragraph" style:name="Part" style:default-outline-level="2"/>'
        '<text:outline-style><text:outline-level-style text:level="1" style:num-format="I"/>'
        '<text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/></text:outline-style>'
    )
    reading = writer(
        '<text:h text:outline-level="1">Top</text:h><text:section><text:p text:style-name="P1">Sub</text:p>'
        "<text:p>a<text:s/>b<text:line-break/>c</text:p></text:section>",
        automatic='<style:style style:family="paragraph" style:name="P1" style:parent-style-name="Part"/>',
        styles=styles,
    )
    assert outline(reading) == [(1, "Top", ""), (2, "Sub", "a b\nc")]
    assert [section.number for section in reading.sections] == ["I", "I.1"]


def test_a_list_continues_only_when_it_says_so(writer):
    style = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" '
        'style:num-suffix="." text:start-value="4"/></text:list-style>'
    )
    one = '<text:list text:style-name="L" {}><text:list-item><text:p>x</text:p></text:list-item></text:list>'.format
    assert (
        writer(one("") + one('text:continue-numbering="true"') + one(""), styles=style).sections[0].text
        == "4. x\n5. x\n4. x"
    )


def test_notes_comments_boxes_and_footers_without_deletions(writer):
    reading = writer(
        "<text:tracked-changes><text:changed-region><text:deletion><text:p>gone</text:p></text:deletion>"
        "</text:changed-region></text:tracked-changes>"
        "<text:p>Claim<text:note><text:note-citation>9</text:note-citation><text:note-body><text:p>Source</text:p>"
        "</text:note-body></text:note><office:annotation><dc:creator>QA</dc:creator><text:p>Why?</text:p></office:annotation>"
        "<draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame> stands.</text:p>",
        masters="<style:master-page><style:footer><text:p>Draft <text:page-number>3</text:page-number></text:p>"
        "</style:footer></style:master-page>",
    )
    expected = "Claim[^1] stands.\n\n> Comment by QA: Why?\n\nBoxed\n\nPage footer: Draft\n\n[^1]: Source"
    assert reading.sections[0].text == expected


def test_an_equation_stays_in_its_sentence(tmp_path, read):
    body = '<text:p>So <draw:frame><draw:object xlink:href="./F"/></draw:frame> holds.</text:p>'
    math = "<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>x^2</annotation></semantics></math>"
    assert read(put(odf(tmp_path / "a.odt", "text", body), "F/content.xml", math)).sections[0].text == "So $x^2$ holds."


def test_only_repeats_with_content_are_expanded(writer):
    def row(rows, columns, content=""):
        cell = f'<table:table-cell table:number-columns-repeated="{columns}">{content}</table:table-cell>'
        return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'

    filled = "<text:p>x</text:p>"
    assert (
        writer(f"<table:table>{row(2, 2, filled)}{row(10**6, 16384)}</table:table>").tables[0].rows == [["x", "x"]] * 2
    )
    with pytest.raises(RefusalError, match="expansion ratio"):
        writer(f"<table:table>{row(10**6, 100, filled)}</table:table>")
