import re

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cat.entry.locations import TITLE_OFFSET
from rungs.document.writer import markdown
from rungs.pdf import pipeline as rung
from rungs.reading import Pages
from rungs.refusal import RefusalError
from rungs.request import Options, Request
from tests.builders.pdf import BOLD, LEFT, Pdf, edited, prose
from tests.builders.readings import origins_of
from tests.workspace import load


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "survey.pdf")


@pytest.fixture
def survey(pdf):
    pdf.paragraph("Issued by the harbour board.").heading("1 Tides", level=1).paragraph(prose(4))
    pdf.heading("1.1 Springs", 13, level=2).paragraph(prose(4, 10)).page().paragraph(prose(4, 20)).page()
    return pdf.page().heading("2 Dues", level=1).paragraph(prose(4, 30)).save()


def test_sections_are_cut_at_their_headings(read, survey):
    assert [(each.unit, each.level, each.number, each.text, each.place) for each in read(survey).sections] == [
        ("front-matter", 1, None, "Issued by the harbour board.", Pages(1, 1)),
        ("heading", 1, "1", prose(4), Pages(1, 1)),
        ("heading", 2, "1.1", f"{prose(4, 10)}\n\n{prose(4, 20)}", Pages(1, 3)),
        ("heading", 1, "2", prose(4, 30), Pages(4, 4)),
    ]


def test_a_cover_that_is_only_a_picture_is_front_matter(read, pdf):
    def add_cover(document):
        document[0].insert_image((99, 99, 199, 199), pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 2, 2, b"\0\1\2\3", False))

    path = edited(pdf.page().heading("Tides", level=1).paragraph(prose(3)).save(), add_cover)
    assert [(each.unit, each.place) for each in read(path, ocr="never").sections] == [
        ("front-matter", Pages(1, 1)),
        ("heading", Pages(2, 2)),
    ]


def test_a_run_in_heading_leaves_the_rest_of_its_line(read, pdf):
    pdf.heading("Tides", level=1).paragraph(prose(3)).bookmark("Springs", 2, pdf.y - 10)
    pdf.at(pdf.at(LEFT, pdf.y, "Springs. ", font=BOLD), pdf.y, prose(1, 9))
    springs = read(pdf.save()).sections[1]
    assert (springs.title.rstrip("."), springs.text) == ("Springs", prose(1, 9))


def test_every_origin_points_at_its_own_words(read, survey):
    with pymupdf.open(survey) as document:
        for section in read(survey).sections[1:]:
            title, *origins = origins_of(section)
            assert title.offset == TITLE_OFFSET
            assert section.title in document[title.page - 1].get_textbox(title.box)
            for origin, end in zip(origins, [*[each.offset for each in origins[1:]], None], strict=True):
                x0, y0, x1, y1 = origin.box
                printed = document[origin.page - 1].get_textbox((x0, y0 + 4, x1, y1 - 4))
                assert printed.strip() == section.text[origin.offset : end].strip()


def test_pages_on_request_with_a_blank_one_empty(read, survey):
    reading = read(survey, by_page=True)
    assert [(each.title, bool(each.text)) for each in reading.sections] == [
        ("Page 1", True),
        ("Page 2", True),
        ("Page 3", False),
        ("Page 4", True),
    ]
    assert "1 Tides" in reading.sections[0].text
    assert reading.facts.diagnostics.pages_without_text == 1


@pytest.mark.parametrize(("first", "last"), [("177", "180"), ("viii", "xi"), ("S-08", "S-11")])
def test_pages_are_counted_on_from_a_given_label(read, survey, first, last):
    section = read(survey, by_page=True, first_page_label=first).sections[-1]
    assert (section.title, section.place) == (f"p. {last}", Pages(4, 4, last, last))


def test_a_label_that_cannot_be_counted_on_is_refused(read, survey):
    with pytest.raises(RefusalError, match="--first-page-label"):
        read(survey, by_page=True, first_page_label="cover")


@pytest.mark.parametrize("by_page", [False, True])
def test_a_table_over_two_pages_is_one_table_whose_rows_keep_their_pages(read, pdf, by_page):
    header, rows = ["Berth", "Depth"], [[f"B{number}", f"{number}.5 m"] for number in range(45)]
    pdf.heading("Berths", level=1).paragraph(prose(2)).table([header, *rows[:30]]).page()
    reading = read(pdf.table([header, *rows[30:]]).paragraph(prose(2, 9)).save(), by_page=by_page)
    (table,) = reading.tables
    assert (table.rows, table.pages) == ([header, *rows], [1, 2])
    pages = {
        found[1]: origin.page
        for section in reading.sections
        for origin in origins_of(section)
        if (found := re.match(r"\| (B\d+) ", section.text[origin.offset :]))
    }
    assert pages == {f"B{number}": 1 if number < 30 else 2 for number in range(45)}
    if not by_page:
        assert reading.sections[table.section].text == f"{prose(2)}\n\n{markdown([table.joined])}\n\n{prose(2, 9)}"


def test_a_long_document_reads_the_same_on_two_cores(read, pdf, tmp_path):
    for number in range(130):
        pdf.at(300, 750, str(number + 1))
        pdf.heading(f"Harbour {number}", level=1).paragraph(prose(6, number)).page()
    beats = []
    path = pdf.save()
    assert rung.read(Request(path, tmp_path, cores=2, heartbeat=lambda: beats.append(1))) == read(path)
    assert len(beats) >= 130


def test_the_command_writes_the_sections(ws, survey):
    entry = ws.ingest(survey)
    assert [section["title"] for section in load(entry / "structure.json")["sections"]][1:] == [
        "Tides",
        "Springs",
        "Dues",
    ]
    assert (entry / "sections" / "sec-front-matter.md").read_text().rstrip().endswith("Issued by the harbour board.")


PIECES = st.tuples(st.sampled_from(["heading", "unprinted", "paragraph", "list", "table", "page"]), st.integers(2, 40))


@given(st.lists(PIECES, min_size=1, max_size=14), st.booleans())
def test_sections_hold_every_word_once_and_in_order(tmp_path_factory, pieces, by_page):
    folder = tmp_path_factory.mktemp("partition")
    pdf, written = Pdf(folder / "any.pdf"), []

    def words(count):
        written.extend(
            ["w" + str(len(written) + n).translate(str.maketrans("0123456789", "abcdeiouyz")) for n in range(count)]
        )
        return written[-count:]

    for kind, count in [("paragraph", 30), *pieces, ("paragraph", 9)]:
        if kind == "page" or pdf.y > 560:
            pdf.page()
        if kind == "heading":
            pdf.heading(" ".join(words(2)), level=1)
        elif kind == "unprinted":
            pdf.bookmark("Not printed", y=pdf.y - 10)
        elif kind == "list":
            pdf.lines(*[f"• {word}" for word in words(count % 5 + 1)]).skip(10)
        elif kind == "table":
            pdf.table([words(3) for _ in range(count % 4 + 2)])
        else:
            pdf.paragraph(" ".join(words(count)))
    sections = rung.read(Request(pdf.save(), folder, Options(by_page=by_page))).sections
    assert re.findall(r"\bw[a-z]+", " ".join([f"{section.title} {section.text}" for section in sections])) == written
    for section in sections:
        offsets = [origin.offset for origin in origins_of(section)]
        assert offsets == sorted(offsets)
        assert section.text == section.text.strip()
