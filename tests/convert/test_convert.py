import io
import json
import subprocess

import pytest

from cat import api
from rungs.document.reader import read_markdown
from tests.builders import documents, office, sheets
from tests.builders.every_kind import every_kind
from tests.builders.pdf import Pdf, prose
from tests.workspace import CAT, snapshot

TOLLS = [["Cargo", "Toll"], ["Salt", "$4"], ["Wool", "$7"]]


def harbour(path):
    """A sentence runs from page 1 to page 2."""
    pdf = Pdf(path).heading("1 Tides", level=1).paragraph(prose(3)).table(TOLLS)
    pdf.y = 640
    pdf.lines(*["The harbour board met on the first day of each month and went through the whole of"] * 3).page()
    pdf.lines("its ledgers before noon.").heading("1.1 Neaps", 13, level=2).paragraph(prose(3, 3)).page()
    return pdf.heading("2 Tolls", level=1).paragraph(prose(3, 6)).save()


def test_a_file_is_printed_whole_and_nothing_is_left_behind(ws):
    harbour(ws / "harbour.pdf")
    before = sorted(ws.root.rglob("*"))
    text = ws.run("convert", "harbour.pdf").stdout
    assert [line for line in text.splitlines() if line[:1] == "#"] == ["# 1 Tides", "## 1.1 Neaps", "# 2 Tolls"]
    assert "| Salt | $4 |" in text
    assert "the whole of its ledgers before noon." in text
    assert sorted(ws.root.rglob("*")) == before
    assert api.convert(ws / "harbour.pdf").markdown() == text


def test_standard_input_is_known_by_its_bytes(tmp_path):
    data = harbour(tmp_path / "a.pdf").read_bytes()
    printed = subprocess.run([CAT, "convert"], input=data, capture_output=True, check=True).stdout.decode()
    assert printed.startswith("# 1 Tides\n")
    assert api.convert(io.BytesIO(data)).markdown() == printed


def test_pages_are_cut_within_a_paragraph(tmp_path):
    path = harbour(tmp_path / "a.pdf")
    assert api.convert(path, pages="2").markdown() == f"its ledgers before noon.\n\n## 1.1 Neaps\n\n{prose(3, 3)}\n"
    assert api.convert(path, pages="1").markdown().endswith("the whole of\n")
    assert api.convert(path, pages="3-").markdown().startswith("# 2 Tolls")


@pytest.mark.parametrize(("pages", "said"), [("9", "numbered 1 to 3"), ("5-2", "names no pages"), ("x", "as 3-7")])
def test_pages_that_are_not_there_are_refused(ws, pages, said):
    assert said in ws.run("convert", harbour(ws / "a.pdf"), "--pages", pages, code=1).stderr


def test_page_marks_stand_where_pages_turn_and_break_no_block(tmp_path):
    document = api.convert(harbour(tmp_path / "a.pdf"))
    text = document.markdown(page_marks=True)
    assert text.startswith("<!-- page 1 -->\n\n# 1 Tides")
    assert "the whole of <!-- page 2 --> its ledgers" in text
    assert "<!-- page 3 -->\n\n# 2 Tolls" in text
    assert len(read_markdown(text)) == len(document.blocks) + 2


def test_json_gives_blocks_with_pages_and_boxes(ws):
    found = ws.json("convert", harbour(ws / "a.pdf"))
    assert [(block["kind"], block["pages"]) for block in found["blocks"]][:4] == [
        ("heading", [1]),
        ("paragraph", [1]),
        ("table", [1]),
        ("paragraph", [1, 2]),
    ]
    assert found["blocks"][2]["rows"] == TOLLS
    assert found["blocks"][1]["origins"][0]["box"][0] == 72
    assert found["doubts"] == []


def test_one_sentence_is_spelt_alike_from_a_pdf_and_a_word_file(tmp_path):
    pdf = Pdf(tmp_path / "a.pdf")
    pdf.at(pdf.at(72, 100, "The tank holds 10"), 96, "3", size=7)
    word = office.paragraph(office.run("The tank holds 10") + office.run("3", '<w:vertAlign w:val="superscript"/>'))
    texts = {api.convert(path).markdown() for path in (pdf.save(), office.docx(tmp_path / "a.docx", word))}
    assert texts == {"The tank holds 10<sup>3</sup>\n"}


def test_a_spreadsheet_converts_to_its_rows(tmp_path):
    sheets.xlsx(tmp_path / "a.xlsx", {"Tolls": [["Cargo", "Toll"], ["Salt | fine", 4], ["Wool", 7]]})
    rows = "| Cargo | Toll |\n| --- | --- |\n| Salt \\| fine | 4 |\n| Wool | 7 |\n"
    assert api.convert(tmp_path / "a.xlsx").markdown() == f"# Tolls\n\n{rows}"


def test_a_folder_of_every_kind_is_converted_with_pictures_beside_the_text(ws):
    sources = every_kind(ws / "in")
    before = snapshot(ws / "in")
    ws.run("convert", "in", "--out", "out", "--text")
    written = {path.name for path in (ws / "out").glob("*.md")}
    assert len(written) == len(sources)
    assert {"report.md", "letter.docx.md", "letter.odt.md"} <= written
    (figure,) = [block for block in read_markdown((ws / "out/deck.pptx.md").read_text()) if block.kind == "figure"]
    assert (ws / "out" / figure.address).stat().st_size
    assert snapshot(ws / "in") == before
    assert not list((ws / "out").glob(".*"))


def test_nothing_is_overwritten_unasked_and_one_bad_file_stops_no_other(ws):
    documents.note(ws / "notes.md")
    harbour(ws / "a.pdf"), harbour(ws / "b.pdf")
    (ws / "b.md").write_text("Mine.")
    (ws / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    report = ws.run("convert", "a.pdf", "b.pdf", "broken.pdf", "--out", ".", "--json", code=1).stdout
    assert [file["status"] for file in json.loads(report)["files"]] == ["converted", "converted", "refused"]
    said = ws.run("convert", "a.pdf", "b.pdf", "--out", ".", code=1).stderr
    assert "b.md is there already" in said
    assert (ws / "b.md").read_text() == "Mine."
    assert (ws / "a.md").exists()
    ws.run("convert", "b.pdf", "--out", ".", "--replace")
    assert (ws / "b.md").read_text().startswith("# 1 Tides")
    assert "is a source" in ws.run("convert", "notes.md", "--out", ".", "--replace", code=1).stderr


def test_struck_words_of_a_heading_are_spelt_as_in_the_text(tmp_path):
    (tmp_path / "a.html").write_text("<!doctype html><h1>Dues of <s>forty</s> thirty</h1><p>Paid in May.</p>")
    assert api.convert(tmp_path / "a.html").markdown().startswith("# Dues of <s>forty</s> thirty\n")


def test_the_note_of_a_heading_is_not_left_for_github_to_hide(tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").heading("Harbours", level=1).paragraph(prose(4))
    pdf.canvas.bookmarkPage("lights")
    pdf.canvas.addOutlineEntry("Lights", "lights")
    pdf.at(pdf.at(72, 300, "Lights", 16), 294, "1", 9)
    pdf.at(72, 330, "They burn oil all night.")
    pdf.at(pdf.at(72, 697, "1", 5), 700, " Since the great storm.", 8)
    assert api.convert(pdf.save()).markdown().endswith("<sup>1</sup> Since the great storm.\n")
