import io

import pytest
from docx import Document

from rungs.document.writer import markdown
from tests.builders.office import (
    OOXML,
    docx,
    members_of,
    outline,
    paragraph,
    png,
    put,
    relationship,
    run,
    write_package,
)
from tests.workspace import load


@pytest.fixture
def word(tmp_path, read):
    return lambda *body, **parts: read(docx(tmp_path / "a.docx", "".join(body), **parts))


def style(identifier, name, more=""):
    return f'<w:style w:styleId="{identifier}"><w:name w:val="{name}"/>{more}</w:style>'


def listed(text, list_id, depth=0, style=""):
    return paragraph(text, style, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')


def field(instruction, result):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return mark("begin") + code + mark("separate") + run(result) + mark("end")


LEVELS = "".join(
    f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
    for depth, (form, text) in enumerate([("decimal", "%1."), ("lowerLetter", "%1.%2)"), ("bullet", "o")])
)
NUMBERING = (
    f'<w:abstractNum w:abstractNumId="0">{LEVELS}</w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
)


def test_a_whole_document_becomes_an_entry(ws):
    document = Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.add_heading("Field Report", 0)
    document.add_heading("Method", 1)
    document.add_paragraph("Count", style="List Number")
    document.add_heading("Sites", 2)
    document.add_picture(io.BytesIO(png()))._inline.docPr.set("descr", "A map")
    document.save(ws / "report.docx")
    entry = ws.ingest("report.docx")
    sections = load(entry / "structure.json")["sections"]
    assert [(section["level"], section["title"]) for section in sections[1:]] == [(1, "Method"), (2, "Sites")]
    endings = ["Field Report\n\nPage header: Draft\n", "1. Count\n", "![A map](../images/img-p003-1.png)\n"]
    for section, ending in zip(sections, endings, strict=True):
        assert (entry / "sections" / f"{section['id']}.md").read_text().endswith(ending)


def test_localised_inherited_and_direct_heading_levels(word):
    styles = [
        style("berschrift1", "heading 1"),
        style("T2", "Titre 2"),
        style("Mine", "Annex", '<w:basedOn w:val="T2"/>'),
        style("Toc", "TOC Heading", '<w:basedOn w:val="berschrift1"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>'),
        style("Loop", "Loop", '<w:basedOn w:val="Loop"/>'),
    ]
    body = [paragraph(name, name) for name in ("Toc", "berschrift1", "Mine", "Loop")]
    reading = word(
        *body, paragraph("", "T2"), paragraph("Direct", "", '<w:outlineLvl w:val="2"/>'), styles="".join(styles)
    )
    assert outline(reading) == [
        (1, "Front matter", "Toc"),
        (1, "berschrift1", ""),
        (2, "Mine", "Loop"),
        (3, "Direct", ""),
    ]
    assert reading.sections[0].unit == "front-matter"


def test_bold_text_is_no_heading(word):
    [section] = word(paragraph(run("Big", '<w:b/><w:sz w:val="60"/>')), paragraph("# small")).sections
    assert (section.unit, section.text) == ("document", "Big\n\n\\# small")


def test_lists_count_on_and_restart_as_in_word(word):
    items = [
        listed("a", 1),
        listed("b", 1, 1),
        listed("c", 1, 2),
        paragraph("pause"),
        listed("d", 1),
        listed("e", 1, 1),
    ]
    reading = word(*items, listed("f", 2), listed("Next", 2, style="Heading1"), numbering=NUMBERING)
    assert reading.sections[0].text == "1. a\n    - 1.a) b\n        - c\n\npause\n\n2. d\n    - 2.a) e\n7. f"
    assert (reading.sections[1].number, reading.sections[1].title) == ("8", "Next")


def test_tracked_changes_are_read_as_accepted(word):
    changed = run("Keep ") + "<w:del><w:r><w:delText>gone </w:delText></w:r></w:del>"
    changed += f"<w:moveFrom>{run('moved')}</w:moveFrom>"
    deleted_row = f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('row')}</w:tc></w:tr></w:tbl>"
    second = paragraph(f"<w:ins>{run('new')}</w:ins>" + run("secret", "<w:vanish/>"))
    reading = word(paragraph(changed, "", "<w:rPr><w:del/></w:rPr>"), second, deleted_row)
    assert reading.sections[0].text == "Keep new"
    assert "deleted tracked changes; hidden text" in reading.note


def test_notes_and_comments_stay_in_their_section(word):
    marks = "".join(f'<w:r><w:{kind}Reference w:id="5"/></w:r>' for kind in ("footnote", "endnote", "comment"))
    parts = {
        f"{kind}s": f'<w:{kind} w:id="5" w:author="QA">{paragraph(f"A {kind}")}</w:{kind}>'
        for kind in ("footnote", "endnote", "comment")
    }
    reading = word(paragraph(run("One") + marks), paragraph("Two", "Heading1"), **parts)
    assert (
        reading.sections[0].text == "One[^1][^e1]\n\n> Comment by QA: A comment\n\n[^1]: A footnote\n\n[^e1]: A endnote"
    )


def test_a_text_box_is_read_once_and_heads_nothing(word):
    box = f"<w:txbxContent>{paragraph('Boxed', 'Heading1')}</w:txbxContent>"
    both = (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>{box}</w:drawing></mc:Choice>'
        f"<mc:Fallback><w:pict><v:textbox>{box}</v:textbox></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
    assert outline(word(paragraph(run("Left ") + both + run("right")))) == [(1, "Document", "Left right\n\nBoxed")]


def test_spanned_nested_and_wrapped_cells(word):
    def cell(content, span=1):
        return f'<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{content}</w:tc>'

    inner = f"<w:tbl><w:tr>{cell(paragraph('x'))}{cell(paragraph('y'))}</w:tr></w:tbl>"
    first = f"<w:tr>{cell(paragraph('Wide'), 2)}{cell(paragraph('End'))}</w:tr>"
    second = f"<w:sdt><w:sdtContent><w:tr>{cell(paragraph('1'))}{cell(inner)}</w:tr></w:sdtContent></w:sdt>"
    reading = word(paragraph("Data", "Heading1"), f"<w:tbl>{first}{second}</w:tbl>")
    assert reading.tables[0].rows == [["Wide", "", "End"], ["1", "x, y", ""]]
    assert markdown([reading.tables[0].joined]) == reading.sections[0].text


def test_fields_show_their_results_and_links_their_targets(word):
    line = field(' HYPERLINK "https://example.org/1" ', "one") + f'<w:hyperlink r:id="two">{run(" two ")}</w:hyperlink>'
    reading = word(
        paragraph(line + field("DATE", "today")), links=[relationship("two", "hyperlink", "https://example.org/2")]
    )
    assert (
        reading.sections[0].text
        == "one two today\n\nLinks:\n\n- [one](https://example.org/1)\n- [two](https://example.org/2)"
    )


def test_raised_text_symbols_and_equations(word):
    up, down = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>n</m:t></m:r></m:den></m:f>"
    pieces = [run("10"), run("1", up), run("2", up), run(" 1"), run("st", up), run(" CO"), run("2", down), run(" ")]
    pieces += [
        '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>',
        run("g "),
        f"<m:oMath><m:rad><m:e>{half}</m:e></m:rad></m:oMath>",
    ]
    assert word(paragraph("".join(pieces))).sections[0].text == r"10<sup>12</sup> 1st CO2 μg $\sqrt{\frac{1}{n}}$"


def test_what_cannot_be_read_is_reported(word):
    content = '<w:r><w:object><o:OLEObject ProgID="Visio"/></w:object></w:r>'
    content += '<w:r><w:drawing><a:blip r:embed="lost"/></w:drawing></w:r>'
    reading = word(paragraph(content), "<w:altChunk/>", links=[relationship("lost", "image", "media/lost.png")])
    assert [unread.where for unread in reading.unread] == ["embedded object Visio", "picture", "imported content"]


@pytest.mark.parametrize(
    ("part", "data"),
    [
        ("chunk.html", "<h1>Merged</h1><p>café"),
        (
            "chunk.mht",
            "Content-Type: multipart/related; boundary=B\n\n--B\nContent-Type: text/html; charset=cp1252\n"
            "Content-Transfer-Encoding: quoted-printable\n\n<h1>Merged</h1><p>caf=E9\n--B--",
        ),
    ],
)
def test_imported_web_pages_are_read_in_place(tmp_path, read, part, data):
    path = docx(tmp_path / "a.docx", '<w:altChunk r:id="c"/>', [relationship("c", "aFChunk", part)])
    assert outline(read(put(path, f"word/{part}", data))) == [(1, "Merged", "café")]


def test_strict_ooxml(tmp_path, read):
    path = docx(tmp_path / "a.docx", paragraph("Strict", "H") + paragraph("Body"), styles=style("H", "heading 2"))
    members = members_of(path)
    for vocabulary in ("wordprocessingml", "officeDocument"):
        old, new = f"{OOXML}/{vocabulary}/2006".encode(), f"http://purl.oclc.org/ooxml/{vocabulary}".encode()
        members = {name: data.replace(old, new) for name, data in members.items()}
    assert outline(read(write_package(path, members))) == [(2, "Strict", "Body")]
