import pymupdf
import pytest

from tests.builders.pdf import BOLD, HEIGHT, LEFT, MONO, Pdf, edited, prose
from tests.workspace import load


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "harbour.pdf")


def with_bookmarks(path, toc):
    return edited(path, lambda document: document.set_toc(toc))


def tree(reading):
    return [(each.level, each.number, each.title) for each in reading.sections if each.unit == "heading"]


def texts(reading):
    return [each.text for each in reading.sections]


def chapters(pdf, titles=("Tides", "Dues", "Pilots", "Lights", "Moorings", "Wrecks", "Ferries", "Customs")):
    for number, title in enumerate(titles, 1):
        pdf.heading(f"{number} {title}").paragraph(prose(6, 7 * number)).page()
    return pdf.save()


def two_on_a_page(pdf):
    pdf.paragraph("Issued by the board.").heading("Tides", level=1).paragraph(prose(3))
    return pdf.heading("Dues", level=1).paragraph(prose(3, 10)).save()


def point_bookmarks(path, destinations, names=""):
    """Replace each bookmark's destination by raw PDF source, in which {page} is the first page."""

    def change(document):
        page = f"{document[0].xref} 0 R"
        for (*_, link), destination in zip(document.get_toc(simple=False), destinations, strict=True):
            document.xref_set_key(link["xref"], "Dest", destination.format(page=page))
        if names:
            document.xref_set_key(document.pdf_catalog(), "Names", f"<</Dests<</Names[{names.format(page=page)}]>>>>")

    return edited(path, change)


def test_bookmarks_become_the_entry_s_tree(ws):
    structure = load(ws.ingest(two_on_a_page(Pdf(ws / "harbour.pdf"))) / "structure.json")
    assert structure["toc_source"] == "outline"
    assert [each["id"] for each in structure["sections"]] == ["sec-front-matter", "sec-000-tides", "sec-001-dues"]


@pytest.mark.parametrize("view", ["/Fit", "/FitH 700", "/XYZ 0 null 0", "/XYZ null null null", "/FitR 0 0 600 790"])
def test_a_page_is_cut_at_each_heading_whatever_the_destination(read, pdf, view):
    reading = read(point_bookmarks(two_on_a_page(pdf), [f"[{{page}} {view}]"] * 2))
    assert texts(reading) == ["Issued by the board.", prose(3), prose(3, 10)]


def test_named_destinations_are_measured_from_the_bottom(read, pdf):
    """The titles are alike, so only the destinations say which bookmark is which."""
    pdf.heading("Notes").paragraph(prose(3)).skip(300)
    lower = pdf.y
    pdf.heading("Notes", level=1).paragraph(prose(3, 10))
    path = point_bookmarks(pdf.save(), ["(s.1)"], f"(s.1) [{{page}} /XYZ 72 {HEIGHT - lower} null]")
    assert texts(read(path))[-1] == prose(3, 10)


def test_a_title_that_is_not_printed_cuts_at_its_destination(read, pdf):
    pdf.heading("Tides", level=1).paragraph(prose(3)).heading("Dues", level=1).paragraph(prose(3, 10))
    reading = read(pdf.bookmark("Signatures", 1, pdf.y - 12).paragraph("Signed by the clerk.").save())
    assert tree(reading)[-1] == (1, None, "Signatures")
    assert texts(reading)[1:] == [prose(3, 10), "Signed by the clerk."]


def test_the_printed_number_and_every_printed_word_are_kept(read, pdf):
    pdf.bookmark("Tides of the outer harbour").lines("Chapter 3", size=14, font=BOLD).skip(20)
    pdf.lines("TIDES OF THE", "OUTER HARBOUR", size=20, font=BOLD).paragraph(prose(3))
    pdf.bookmark("Dues", 1, pdf.y).heading("Dues (for larger vessels)").paragraph(prose(3, 10))
    reading = read(pdf.save())
    assert tree(reading) == [(1, "Chapter 3", "Tides of the outer harbour"), (1, None, "Dues (for larger vessels)")]
    assert texts(reading) == [prose(3), prose(3, 10)]


def test_a_run_in_heading_leaves_its_paragraph_whole(read, pdf):
    pdf.heading("Tides", level=1).paragraph(prose(3)).bookmark("Springs", 2, pdf.y - 10)
    pdf.at(pdf.at(LEFT, pdf.y, "Springs. ", font=BOLD), pdf.y, "They come twice in the month.")
    reading = read(pdf.save())
    assert (tree(reading)[-1], texts(reading)[-1]) == ((2, None, "Springs"), "They come twice in the month.")


def test_a_sentence_that_starts_with_the_title_is_not_its_heading(read, pdf):
    pdf.heading("Tides", level=1).paragraph("Dues are set by the tide.").heading("Dues").paragraph(prose(3))
    reading = read(with_bookmarks(pdf.save(), [[1, "Tides", 1], [1, "Dues", 1]]))
    assert texts(reading) == ["Dues are set by the tide.", prose(3)]


def test_an_anchor_left_on_the_page_before_follows_its_heading(read, pdf):
    pdf.heading("Tides", level=1).paragraph(prose(3)).bookmark("Dues", 1, 700).page()
    reading = read(pdf.heading("Dues").paragraph(prose(3, 10)).save())
    assert [(each.place.start, each.text) for each in reading.sections] == [(1, prose(3)), (2, prose(3, 10))]


def test_bookmarks_out_of_order_are_read_in_page_order(read, pdf):
    path = with_bookmarks(
        chapters(pdf, ["Tides", "Dues", "Pilots"]), [[1, "Pilots", 3], [1, "Tides", 1], [1, "Dues", 2]]
    )
    assert tree(read(path)) == [(1, "1", "Tides"), (1, "2", "Dues"), (1, "3", "Pilots")]


def test_machine_made_bookmarks_are_dropped_and_their_children_move_up(read, pdf):
    toc = [[1, "harbour.pdf", 1], [2, "Tides", 1], [2, "_GoBack", 1], [2, "Dues", 2], [2, "Blank Page", 2]]
    assert tree(read(with_bookmarks(chapters(pdf, ["Tides", "Dues"]), toc))) == [(1, "1", "Tides"), (1, "2", "Dues")]


def test_years_and_the_files_of_a_bundle_are_real_bookmarks(read, pdf):
    toc = [[1, "a.pdf", 1], [2, "2023", 1], [2, "2024", 2], [1, "b.pdf", 3], [2, "Pilots", 3]]
    for index, title in enumerate(["2023", "2024", "Pilots"]):
        pdf.heading(title).paragraph(prose(4, 4 * index)).page()
    assert tree(read(with_bookmarks(pdf.save(), toc))) == [(level, None, title) for level, title, _ in toc]


@pytest.mark.parametrize("title", ["p. 1", "pp 1", "1", "Page 1", ""])
def test_junk_bookmarks_over_plain_text_give_pages(read, pdf, title):
    reading = read(with_bookmarks(pdf.paragraph(prose(9)).page().paragraph(prose(9, 9)).save(), [[1, title, 1]]))
    assert reading.facts.toc_source == "outline-unusable"
    assert [each.unit for each in reading.sections] == ["page", "page"]


def test_a_bookmark_to_a_web_page_is_not_usable(read, pdf):
    link = {"kind": pymupdf.LINK_URI, "uri": "https://example.org/"}
    path = with_bookmarks(pdf.paragraph(prose(9)).save(), [[1, "Our site", -1, link]])
    assert read(path).facts.toc_source == "outline-unusable"


@pytest.mark.parametrize(
    ("toc", "why"),
    [
        ([[1, f"p. {page}", page] for page in range(1, 9)], "none of its bookmarks"),
        ([[1, title, page] for page, title in enumerate(["Alpha", "Bravo", "Charlie", "Delta"], 1)], "not in its text"),
        ([[1, "Tides", 1]], "bookmarks only 1"),
    ],
)
def test_poor_bookmarks_lose_to_the_printed_tree(read, pdf, toc, why):
    reading = read(with_bookmarks(chapters(pdf), toc))
    assert (reading.facts.toc_source, len(tree(reading))) == ("inferred", 8)
    assert why in reading.note


def test_few_bookmarks_stand_where_nothing_better_is_printed(read, pdf):
    pdf.heading("Tides", level=1)
    for page in range(8):
        pdf.paragraph(prose(9, 9 * page)).page()
    reading = read(pdf.save())
    assert (reading.facts.toc_source, tree(reading)) == ("outline", [(1, None, "Tides")])


def test_a_comment_in_a_listing_is_not_the_bookmarks_heading(pdf, read):
    listing = ["dues = tolls(harbour)", "# dues.", "print(dues)"]
    pdf.heading("Tides").paragraph(prose(6)).page().paragraph(prose(3, 7)).skip(12).lines(*listing, font=MONO)
    reading = read(with_bookmarks(pdf.save(), [[1, "Tides", 1], [1, "Dues", 2]]))
    assert [block.text for block in reading.blocks if block.kind == "code"] == ["\n".join(listing)]
