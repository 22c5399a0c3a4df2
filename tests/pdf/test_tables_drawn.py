"""Tables that are tagged, turned on their side or ruled with hairlines, and boxes that are drawn."""

import pytest

from tests.builders.pdf import HEIGHT, Pdf, edited, prose
from tests.builders.tables import HARVEST, table

DUTIES = [["Office", "Duty"], ["Reeve", "Keeps the rolls\nAnswers for the rents"], ["Beadle", "Carries the summons"]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "drawn.pdf"


def tagged(path, rows, stated=None):
    """Unruled words, with tags that give each row the `stated` cells, by their order of drawing."""
    pdf = Pdf(path).paragraph(prose(3))
    for index, cell in enumerate(cell for row in rows for cell in row):
        pdf.canvas.addLiteral(f"/TD <</MCID {index}>> BDC")
        for line, text in enumerate(cell.split("\n")):
            pdf.at(72 + 100 * (index % 2), 200 + 28 * (index // 2) + 12 * line, text)
        pdf.canvas.addLiteral("EMC")

    def add_tree(document):
        page, root, whole = document[0].xref, document.get_new_xref(), document.get_new_xref()
        cells, row_references = {}, []
        for marks in stated or [(2 * n, 2 * n + 1) for n in range(len(rows))]:
            row = document.get_new_xref()
            for mark in marks:
                cells[mark] = f"{(cell := document.get_new_xref())} 0 R"
                document.update_object(cell, f"<</Type/StructElem/S/TD/P {row} 0 R/Pg {page} 0 R/K {mark}>>")
            kids = " ".join(cells[mark] for mark in marks)
            document.update_object(row, f"<</Type/StructElem/S/TR/P {whole} 0 R/K[{kids}]>>")
            row_references.append(f"{row} 0 R")
        document.update_object(whole, f"<</Type/StructElem/S/Table/P {root} 0 R/K[{' '.join(row_references)}]>>")
        parents = " ".join(cells[mark] for mark in sorted(cells))
        document.update_object(root, f"<</Type/StructTreeRoot/K[{whole} 0 R]/ParentTree<</Nums[0[{parents}]]>>>>")
        document.xref_set_key(page, "StructParents", "0")
        document.xref_set_key(document.pdf_catalog(), "StructTreeRoot", f"{root} 0 R")

    return edited(pdf.save(), add_tree)


def test_tags_find_a_table_that_nothing_else_shows(read, path):
    (found,) = read(tagged(path, DUTIES)).tables
    assert found.rows == [[cell.replace("\n", " ") for cell in row] for row in DUTIES]


def test_tags_that_disagree_with_the_page_are_not_used(read, path):
    reading = read(tagged(path, DUTIES, stated=[(0, 2, 4), (1, 3, 5)]))
    assert reading.tables == []
    assert "Carries the summons" in reading.sections[0].text


@pytest.mark.parametrize("angle", [90, -90])
@pytest.mark.parametrize("style", ["grid", "three rules", "unruled"])
def test_a_sideways_table_under_upright_prose_keeps_its_rows(read, path, style, angle):
    pdf = Pdf(path).paragraph(prose(14))
    pdf.canvas.translate(300, 280)
    pdf.canvas.rotate(angle)
    turned = table(HARVEST, style, colWidths=80)
    turned.wrapOn(pdf.canvas, 400, 400)
    turned.drawOn(pdf.canvas, -160, -45)
    reading = read(pdf.save())
    assert [found.rows for found in reading.tables] == [HARVEST]
    assert reading.sections[0].text.startswith(prose(14))


@pytest.mark.parametrize("rotation", [0, 90])
def test_rules_of_no_thickness_part_cells_whose_texts_touch(read, path, rotation):
    rows = [["Enzyme", "Slows", "Speeds"], ["CYP2C9", "sage, rue,", "thyme"], ["CYP1A2", "mint, dill,", "tansy"]]
    pdf, xs = Pdf(path), [72, 114, 200, 260]
    for index, row in enumerate(rows):
        for x, cell in zip(xs, row, strict=False):
            pdf.at(x + 1, 212 + 16 * index, cell)
    for x in xs:
        pdf.canvas.rect(x, HEIGHT - 248, 0, 48, stroke=0, fill=1)
    for y in range(200, 249, 16):
        pdf.canvas.rect(72, HEIGHT - y, 188, 0, stroke=0, fill=1)
    (found,) = read(edited(pdf.save(), lambda document: document[0].set_rotation(rotation))).tables
    assert (found.rows, found.parts[0].strategy) == (rows, "lines")


def box(pdf, x, y, mark=None):
    pdf.canvas.rect(x, HEIGHT - y - 1, 9, 9)
    if mark == "cross":
        pdf.canvas.lines([(x, HEIGHT - y - 1, x + 9, HEIGHT - y + 8), (x, HEIGHT - y + 8, x + 9, HEIGHT - y - 1)])
    elif mark == "typed":
        pdf.at(x + 1, y, "X")
    elif mark == "filled":
        pdf.canvas.rect(x + 2, HEIGHT - y + 1, 5, 5, stroke=0, fill=1)


@pytest.mark.parametrize("mark", ["cross", "typed", "filled"])
def test_drawn_boxes_show_which_answer_was_given(read, path, mark):
    pdf = Pdf(path).paragraph(prose(3))
    for y, answer, own in ((200, "Rent was paid", mark), (216, "Tithe was paid", None)):
        box(pdf, 72, y, own)
        pdf.at(88, y, answer)
    text = read(pdf.save()).sections[0].text
    assert "☒ Rent was paid" in text
    assert "☐ Tithe was paid" in text


def test_drawn_boxes_fill_the_cells_of_a_table(read, path):
    pdf = Pdf(path).table([["Parish", "Paid", "Late"], ["Estuary", "", ""], ["Mill Lane", "", ""]])
    for x, y, mark in ((240, 131, "cross"), (360, 131, None), (240, 149, None), (360, 149, "cross")):
        box(pdf, x, y, mark)
    assert read(pdf.save()).tables[0].rows[1:] == [["Estuary", "☒", "☐"], ["Mill Lane", "☐", "☒"]]


def test_a_black_square_beside_an_empty_box_is_checked(read, path):
    pdf = Pdf(path).paragraph(prose(3))
    box(pdf, 72, 200)
    pdf.canvas.rect(122, HEIGHT - 201, 9, 9, fill=1)
    pdf.at(86, 200, "Yes")
    pdf.at(136, 200, "No")
    assert "☐ Yes ☒ No" in read(pdf.save()).sections[0].text


def test_the_colours_in_a_key_are_no_check_boxes(read, path):
    pdf = Pdf(path).paragraph(prose(3))
    for y, crop in ((200, "Wheat"), (216, "Barley")):
        pdf.at(88, y, crop)
        pdf.canvas.setFillColorRGB(y / 300, 0.5, 0)
        pdf.canvas.rect(72, HEIGHT - y - 1, 9, 9, fill=1)
    assert not set("☐☒") & set(read(pdf.save()).sections[0].text)
