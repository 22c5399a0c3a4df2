import pytest

from rungs.limits import Limits
from rungs.pdf.parallel import each_page
from rungs.pdf.pipeline import page_steps
from rungs.pdf.source.opening import open_pdf
from rungs.request import Request
from tests.builders.pdf import LEFT, Pdf, edited, prose


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "form.pdf")


def test_form_values_stand_by_their_labels(read, pdf):
    form = pdf.canvas.acroForm
    for y, label in [(100, "Vessel:"), (130, "Flag:")]:
        pdf.at(LEFT, y, label)
    pdf.at(90, 160, "Insured")
    pdf.at(190, 160, "Laid up")
    form.textfield(name="vessel", value="Morning Star of the Western Isles", x=130, y=688, width=50, height=14)
    form.choice(name="flag", value="NO", options=[("Norway", "NO"), ("Malta", "MT")], x=130, y=658, height=14)
    form.checkbox(name="insured", checked=True, x=LEFT, y=630, size=10)
    form.checkbox(name="laid up", checked=False, x=172, y=630, size=10)
    assert [line for line in read(pdf.save()).sections[0].text.splitlines() if line] == [
        "Vessel: Morning Star of the Western Isles",
        "Flag: Norway",
        "[x] Insured [ ] Laid up",
    ]


def test_a_password_fields_value_is_not_stored(read, pdf):
    pdf.canvas.acroForm.textfield(name="pin", value="hunter2", fieldFlags="password", x=130, y=688, height=14)
    assert read(pdf.lines("Password:").save()).sections[0].text == "Password: [password, not stored]"


def test_attachments_and_an_xfa_form_are_reported_as_unread(read, pdf):
    def enclose(document):
        document.embfile_add("dues", b"1,2", filename="dues.csv")
        document[0].add_file_annot((72, 300), b"3,4", "tides.csv")
        document.xref_set_key(document.pdf_catalog(), "AcroForm", "<</XFA[]/Fields[]>>")

    assert [unread.where for unread in read(edited(pdf.paragraph(prose(3)).save(), enclose)).unread] == [
        "the attachment tides.csv on page 1",
        "the attachment dues.csv",
        "the XFA form",
    ]


def test_a_comment_follows_the_paragraph_that_it_is_on(read, pdf):
    def comment(document):
        page = document[0]
        note = page.add_highlight_annot((72, 92, 200, 102))
        note.set_info(content="Check this\nagainst the ledger.", title="Clerk")
        page.add_freetext_annot((72, 400, 300, 420), "Typed on the page")

    path = edited(pdf.paragraph(prose(3)).paragraph(prose(3, 9)).save(), comment)
    assert read(path).sections[0].text.split("\n\n") == [
        prose(3),
        "> Comment by Clerk: Check this against the ledger.",
        prose(3, 9),
        "Typed on the page",
    ]


def test_a_links_target_is_given_unless_it_is_printed(read, pdf):
    pdf.paragraph("See the tide tables.").paragraph("Or visit example.org/lights today.")
    pdf.canvas.linkURL("https://example.org/tides", (90, 690, 160, 700))
    pdf.canvas.linkURL("https://example.org/lights", (110, 668, 190, 678))
    assert read(pdf.save()).sections[0].text.split("\n\n") == [
        "See the tide tables.",
        "Link: https://example.org/tides",
        "Or visit example.org/lights today.",
    ]


def test_a_line_that_the_tags_call_a_heading_says_so(pdf, tmp_path):
    pdf.canvas.addLiteral("/H2 <</MCID 0>> BDC")
    pdf.paragraph("Moorings")
    pdf.canvas.addLiteral("EMC")

    pdf.canvas.addLiteral("/P <</MCID 1>> BDC")
    pdf.paragraph(prose(1))
    pdf.canvas.addLiteral("EMC")

    def tag(document):
        root, heading, body, page = *[document.get_new_xref() for _ in range(3)], document[0].xref
        kids = f"[{heading} 0 R {body} 0 R]"
        document.update_object(body, f"<</S/P/P {root} 0 R/Pg {page} 0 R/K 1>>")
        document.update_object(heading, f"<</S/H2/P {root} 0 R/Pg {page} 0 R/K 0>>")
        document.update_object(root, f"<</Type/StructTreeRoot/K{kids}/ParentTree<</Nums[0{kids}]>>>>")
        document.xref_set_key(page, "StructParents", "0")
        document.xref_set_key(document.pdf_catalog(), "StructTreeRoot", f"{root} 0 R")

    path = edited(pdf.save(), tag)
    (page,) = each_page(open_pdf(path, Limits()), Request(path, tmp_path), page_steps)
    assert [line.tag for line in page.lines] == ["H2", ""]
