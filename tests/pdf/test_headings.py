"""Trees inferred from the page, in documents with no bookmarks."""

import pymupdf
import pytest

from tests.builders.pdf import BOLD, ITALIC, LEFT, WIDTH, Pdf, edited, prose
from tests.workspace import load

TITLES = ["Tides and currents", "Harbour dues", "Pilots and tugs", "Lights and buoys", "Winter moorings"]


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path / "harbour.pdf")


def tree(reading):
    return [(each.level, each.number, each.title) for each in reading.sections if each.unit == "heading"]


def titles(reading):
    return [title for _, _, title in tree(reading)]


def contents_page(pdf, entries):
    pdf.heading("Contents")
    for title, page in entries:
        pdf.at(LEFT, pdf.y, f"{title} {'.' * 60}")
        pdf.at(520, pdf.y, str(page))
        pdf.skip(16)
    return pdf.page()


def test_numbered_headings_keep_their_levels(ws):
    pdf = Pdf(ws / "harbour.pdf")
    sizes = {1: 18, 2: 14, 3: 12, 4: 10}
    numbers = ["1", "1.1", "1.1.1", "1.1.1.1", "1.1.2", "1.2", "2", "2.1", "2.1.1"]
    for index, number in enumerate(numbers):
        pdf.heading(f"{number} {TITLES[index % 5]}", sizes[number.count(".") + 1]).paragraph(prose(4, 4 * index))
        if index % 3 == 2:
            pdf.page()
    structure = load(ws.ingest(pdf.save()) / "structure.json")
    assert structure["toc_source"] == "inferred"
    assert [(each["number"], each["level"]) for each in structure["sections"]] == [
        (n, n.count(".") + 1) for n in numbers
    ]
    assert all({"number", "style"} <= set(each["evidence"]) and each["confidence"] >= 0.6 for each in structure["toc"])


def test_large_numbered_lines_are_chapters_and_a_list_is_not(read, pdf):
    for number, title in enumerate(TITLES, 1):
        pdf.heading(f"{number}. {title}", 21).paragraph(prose(4, 4 * number))
        pdf.lines("1. Check the rope", "2. Check the lamp", "3. Sign the book").skip(10).paragraph(prose(3, 50)).page()
    reading = read(pdf.save())
    assert tree(reading) == [(1, str(number), title) for number, title in enumerate(TITLES, 1)]
    assert all("2. Check the lamp" in each.text for each in reading.sections)


def test_a_chapter_label_joins_the_title_wrapped_beneath_it(read, pdf):
    for number, title in enumerate(TITLES[:3], 1):
        pdf.lines(f"Chapter {number}", size=14, font=BOLD).skip(24).lines(
            title, "of the outer port", size=22, font=BOLD
        )
        pdf.skip(10).paragraph(prose(9, 9 * number)).page()
    assert tree(read(pdf.save())) == [(1, f"Chapter {n}", f"{TITLES[n - 1]} of the outer port") for n in (1, 2, 3)]


def test_a_word_broken_in_a_heading_is_mended(read, pdf):
    for title in TITLES[:3]:
        pdf.skip(16).lines(f"{title} and their manage-", "ment", size=16, font=BOLD).paragraph(prose(6))
    assert titles(read(pdf.save())) == [f"{title} and their management" for title in TITLES[:3]]


def test_run_in_headings_are_split_from_their_paragraphs(read, pdf):
    for chapter in (1, 2):
        pdf.heading(f"{chapter} {TITLES[chapter]}").paragraph(prose(4, chapter))
        for number, title in enumerate(["Springs", "Neaps"], 1):
            pdf.at(pdf.at(LEFT, pdf.y, f"{chapter}.{number}. {title}. ", font=BOLD), pdf.y, prose(1, 20))
            pdf.skip(12).paragraph(prose(3, 30))
    reading = read(pdf.save())
    assert tree(reading)[:3] == [(1, "1", TITLES[1]), (2, "1.1", "Springs"), (2, "1.2", "Neaps")]
    assert reading.sections[1].text.startswith(prose(1, 20))


def test_body_size_headings_nest_by_case_and_weight(read, pdf):
    for index, title in enumerate(TITLES[:3]):
        pdf.heading(title.upper(), 10).paragraph(prose(4, index))
        for minor in TITLES[3:]:
            pdf.heading(f"{minor} in zone {'ABC'[index]}", 10).paragraph(prose(4, 9 + index))
        pdf.page()
    assert [level for level, _, _ in tree(read(pdf.save()))] == [1, 2, 2] * 3


def test_parts_hold_chapters_and_back_matter_stands_beside_them(read, pdf):
    printed = ["Part I Water", "1 Tides", "2 Currents", "Part II Money", "3 Dues", "Appendix A Rates", "A.1 Coal"]
    for index, text in enumerate(printed):
        pdf.heading(text, 24 if "Part" in text else 13 if "A.1" in text else 18).paragraph(prose(6, 6 * index)).page()
    levels = {number: level for level, number, _ in tree(read(pdf.save()))}
    assert [levels[number] for number in ("Part I", "1", "2", "Part II", "3")] == [1, 2, 2, 1, 2]
    assert levels["A.1"] == levels["Appendix A"] + 1 <= 3


def test_roman_numerals_and_letters_nest_in_one_style(read, pdf):
    printed = ["I. Water", "A. Tides", "B. Currents", "II. Money", "A. Dues", "B. Fines", "III. Lights"]
    for index, text in enumerate(printed):
        pdf.heading(text, 12).paragraph(prose(3, 3 * index))
    assert [level for level, _, _ in tree(read(pdf.save()))] == [1, 2, 2, 1, 2, 2, 1]


def test_chinese_chapters_and_sections(read, tmp_path):
    printed = [("第一章 潮汐", 18), ("一、大潮", 14), ("二、小潮", 14), ("第二章 港务费", 18), ("一、费率", 14)]
    with pymupdf.open() as document:
        for text, size in printed:
            page = document.new_page()
            page.insert_text((72, 120), text, fontname="china-s", fontsize=size)
            body = "\n".join([f"{text[-2:]}的记录由港务局在每个季节整理并且向所有进出港口的船只公布以便查阅使用"] * 6)
            page.insert_text((72, 160), body + "。", fontname="china-s", fontsize=10.5)
        document.save(tmp_path / "gang.pdf")
    assert [level for level, _, _ in tree(read(tmp_path / "gang.pdf"))] == [1, 2, 2, 1, 2]


def test_covers_captions_table_heads_and_quotations_are_not_headings(read, pdf):
    pdf.skip(150).lines("The Harbour Survey", size=30, font=BOLD).skip(30).lines("Port Authority", size=14).page()
    for number, title in enumerate(TITLES, 1):
        pdf.heading(title).paragraph(prose(4, 4 * number)).heading(f"Table {number}: Landings by quay", 11)
        pdf.table([["Quay", "Tons"], ["North", "120"], ["South", "85"]]).paragraph(prose(3, 40 + number))
        pdf.lines(
            f"“No ship has waited more than {number} days", "for a berth this year.”", x=130, size=14, font=ITALIC
        )
        pdf.skip(10).paragraph(prose(3, 60 + number)).page()
    assert titles(read(pdf.save())) == TITLES


def test_the_contents_page_finds_headings_set_like_the_body(read, pdf):
    contents_page(pdf, [(title, page) for page, title in enumerate(TITLES, 1)])
    for index, title in enumerate(TITLES):
        pdf.paragraph(prose(3, 50 + index)).skip(6).lines(title).skip(4).paragraph(prose(6, 6 * index)).page()
    reading = read(pdf.save())
    listed = [(each.title, each.page) for each in reading.facts.toc if "contents" in each.evidence]
    assert listed == [(title, page) for page, title in enumerate(TITLES, 2)]
    assert reading.facts.diagnostics.toc_inferred_method == "contents"


def test_a_chapter_s_own_list_of_sections_is_not_its_sections(read, pdf):
    for chapter in (1, 2):
        sections = [f"{chapter}.{number} {title}" for number, title in enumerate(TITLES[:3], 1)]
        pdf.heading(f"{chapter} {TITLES[2 + chapter]}", 22)
        for text in sections:
            pdf.lines(text).skip(8)
        for text in sections:
            pdf.heading(text, 14).paragraph(prose(4, chapter))
        pdf.page()
    assert [number for _, number, _ in tree(read(pdf.save()))] == ["1", "1.1", "1.2", "1.3", "2", "2.1", "2.2", "2.3"]


@pytest.mark.parametrize("level", [None, 1], ids=["inferred", "bookmarked"])
def test_contents_and_numbers_are_checked_against_the_body(read, pdf, level):
    listed = [("1 Tides", 2), ("2 Dues", 3), ("3 Wrecks", 4), ("4 Pilots", 4), ("5 Lights", 6), ("7 Ferries", 7)]
    contents_page(pdf, listed)
    for index, text in enumerate(["1 Tides", "2 Dues", "4 Pilots", "5 Lights", "6 Moorings", "7 Ferries"]):
        pdf.heading(text, level=level).paragraph(prose(6, 6 * index)).page()
    reading = read(pdf.save())
    found = reading.facts.diagnostics.toc_alignment
    assert found.listed_not_found.items == ["3 Wrecks (listed on page 4)"]
    assert found.found_not_listed.items == ["6 Moorings (physical page 6)"]
    assert found.page_mismatch.items == ["5 Lights (listed on page 6, which is physical page 6; found on 5)"]
    assert "skip 3" in reading.note


def test_tags_give_headings_and_levels(read, pdf):
    """Every line is set alike, so only the structure tree tells them apart."""
    tags = ["H1", "H2", "H2", "H1", "H2"]
    for index, (tag, title) in enumerate(zip(tags, TITLES, strict=True)):
        pdf.canvas._code.append(f"/{tag} <</MCID {index}>> BDC")
        pdf.skip(6).lines(title).skip(4).canvas._code.append("EMC")
        pdf.paragraph(prose(4, 4 * index))

    def add(document, source):
        xref = document.get_new_xref()
        document.update_object(xref, source)
        return xref

    def tag_it(document):
        root, page = add(document, "<</Type/StructTreeRoot>>"), document[0].xref
        elements = [add(document, f"<</S/{tag}/P {root} 0 R/Pg {page} 0 R/K {n}>>") for n, tag in enumerate(tags)]
        kids = " ".join(f"{xref} 0 R" for xref in elements)
        document.xref_set_key(root, "K", f"[{kids}]")
        document.xref_set_key(root, "ParentTree", f"<</Nums[0 [{kids}]]>>")
        document.xref_set_key(page, "StructParents", "0")
        document.xref_set_key(document.pdf_catalog(), "StructTreeRoot", f"{root} 0 R")
        document.xref_set_key(document.pdf_catalog(), "MarkInfo", "<</Marked true>>")

    reading = read(edited(pdf.save(), tag_it))
    assert tree(reading) == [(int(tag[1]), None, title) for tag, title in zip(tags, TITLES, strict=True)]


def test_headings_are_found_in_recognised_text(read, pdf):
    for number, title in enumerate(TITLES[:3], 1):
        pdf.heading(f"{number}. {title}", 18).paragraph(prose(3, 3 * number), characters=75, size=12)
    assert tree(read(pdf.save(), ocr="always")) == [(1, str(n), TITLES[n - 1]) for n in (1, 2, 3)]


def test_later_documents_of_a_bundle_are_not_filed_under_the_first(read, pdf):
    pdf.heading("Report of the Harbour Master", 24).paragraph(prose(9)).page()
    for index, title in enumerate(["Notice to Mariners", "Minutes of the Board"], 1):
        pdf.at((WIDTH - pdf.canvas.stringWidth(title, BOLD, 10)) / 2, pdf.y, title, font=BOLD)
        pdf.skip(24).paragraph(prose(9, 20 * index)).page()
    sections = read(pdf.save()).sections
    assert {each.level for each in sections} == {1}
    assert [(each.place.start, each.place.end) for each in sections] == [(1, 1), (2, 2), (3, 3)]


def test_a_heading_repeated_on_its_section_s_next_page_starts_nothing(read, pdf):
    for index, title in enumerate([TITLES[0], TITLES[1], TITLES[1], TITLES[2], TITLES[3]]):
        pdf.heading(title, 20).paragraph(prose(9, 9 * index)).page()
    assert titles(read(pdf.save())) == TITLES[:4]
