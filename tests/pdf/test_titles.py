import json

import pytest

from tests.builders.pdf import BOLD, Pdf, edited, prose

TITLE = "Tides of the Northern Estuary"
XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><dc:title><rdf:Alt><rdf:li xml:lang="x-default">'
    f"{TITLE}</rdf:li></rdf:Alt></dc:title></x:xmpmeta>"
)


def report(path, head=None, bookmarks=(), xmp="", masthead=None, **info):
    pdf = Pdf(path)
    if masthead:
        pdf.lines(masthead, size=28).skip(30)
    pdf.lines("Tides of the", "Northern Estuary", size=20, font=BOLD).skip(10).lines("Maren Holt").skip(20)
    for page in range(4):
        if head and page:
            pdf.at(72, 40, head, 8)
        pdf.heading(f"{page + 1} Survey of the {['harbour', 'bar', 'river', 'marsh'][page]}", 13)
        pdf.paragraph(prose(12, 12 * page)).page()

    def describe(document):
        document.set_metadata({"title": "", "author": ""} | info)
        document.set_toc([[1, title, 1] for title in bookmarks])
        if xmp:
            document.set_xml_metadata(xmp)

    return edited(pdf.save(), describe)


def listed(ws, path):
    ws.run("ingest", path.name, "--promote")
    return json.loads(ws.run("library:list", "--json").stdout)[0]


def test_page_one_alone_gives_a_proposal_and_never_a_title(ws):
    row = listed(ws, report(ws / "r17.pdf", title="System Model", author="Administrator"))
    assert (row["title"], row["proposed_title"]) == ("r17", TITLE)
    assert f"r17.pdf, proposed title: {TITLE}" in ws.run("library:list").stdout
    assert not any("System Model" in file.read_text() for file in (ws / "library/r17/sections").iterdir())
    ws.run("library:title", "r17", "--title", TITLE, "--basis", "the cover")
    (row,) = json.loads(ws.run("library:list", "--json").stdout)
    assert (row["title"], row["proposed_title"]) == (TITLE, None)


def test_a_title_that_the_file_name_bears_out_is_corroborated(ws):
    row = listed(ws, report(ws / f"{TITLE}.pdf"))
    assert (row["title"], row["proposed_title"]) == (TITLE, None)
    manifest = json.loads((ws / "library" / row["slug"] / "manifest.jsonld").read_text())
    assert manifest["meta"]["title_source"] == "corroborated"


@pytest.mark.parametrize(
    ("witness", "sources"),
    [
        ({"head": TITLE.upper()}, ["running head"]),
        ({"xmp": XMP}, ["XMP"]),
        ({"bookmarks": [TITLE, "Survey of the bar"]}, ["first bookmark"]),
        ({"title": f"Microsoft Word - {TITLE}.docx"}, ["document information"]),
        ({"head": "Journal of Coastal Studies", "masthead": "Journal of Coastal Studies"}, []),
        ({"bookmarks": ["Survey of the harbour"], "head": "Maren Holt"}, []),
    ],
)
def test_second_sources(read, tmp_path, witness, sources):
    naming = read(report(tmp_path / "r17.pdf", **witness)).facts.naming
    assert (naming.title, naming.agrees_with) == (TITLE, sources)


@pytest.mark.parametrize(
    ("info", "junk"),
    [
        ({"title": "Contents", "author": "Administrator"}, {"Title", "Author"}),
        ({"title": "Adobe Photoshop PDF", "author": "Holt, Maren"}, {"Title"}),
        ({"title": "Minutes of the Finance Committee", "author": "Piet Typist"}, {"Title", "Author"}),
        ({"title": f"{TITLE}, 2nd edition", "author": "M. Holt"}, set()),
    ],
)
def test_properties_that_the_document_contradicts(read, tmp_path, info, junk):
    assert set(read(report(tmp_path / "r17.pdf", **info)).facts.naming.contradicted) == junk


def test_a_short_title_does_not_take_in_the_authors_and_date(ws):
    pdf = Pdf(ws / "r17.pdf").lines("Tidal Concordance", size=17).skip(10)
    pdf.lines("The harbour office", "February 6, 2023", size=12).skip(20).paragraph(prose(20))
    assert listed(ws, pdf.save())["proposed_title"] == "Tidal Concordance"
