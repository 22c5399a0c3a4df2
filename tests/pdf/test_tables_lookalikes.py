"""What only lines up like a table stays text."""

import random
import textwrap

import pytest

from tests.builders.pdf import BOLD, HEIGHT, MONO, Pdf, prose
from tests.builders.tables import HARVEST, set_at

CHAPTERS = ["The harbour", "The orchard", "Winter stores", "Market tolls", "The mill", "Roads", "Charters", "Rents"]


def columns_of_prose(pdf):
    for index, x in enumerate([60, 230, 400]):
        pdf.y = 100
        pdf.lines(CHAPTERS[index], x=x, font=BOLD).paragraph(prose(8, index), x=x, characters=30)


def prose_between_page_rules(pdf):
    for y in (80, 85, 400):
        pdf.canvas.line(60, HEIGHT - y, 550, HEIGHT - y)
    pdf.canvas.line(305, HEIGHT - 85, 305, HEIGHT - 400)
    for x in (66, 316):
        pdf.y = 100
        pdf.paragraph(prose(14, x), x=x, characters=46)


def contents(pdf):
    set_at(pdf, [[f"{n + 1}", title, f"{3 + 7 * n}"] for n, title in enumerate(CHAPTERS)], [72, 100, 500])


def contents_in_two_columns(pdf):
    rows = [[CHAPTERS[n], f"{3 + 7 * n}", CHAPTERS[n + 4], f"{31 + 7 * n}"] for n in range(4)]
    set_at(pdf, rows, [72, 270, 320, 520])


def contents_with_dots(pdf):
    set_at(pdf, [[title + " ." * 50, f"{3 + 7 * n}"] for n, title in enumerate(CHAPTERS)], [72, 500])


def contents_in_a_grid(pdf):
    pdf.table([["Chapter", "Page"], *[[title, f"{3 + 7 * n}"] for n, title in enumerate(CHAPTERS)]])


def numbered_list(pdf):
    set_at(pdf, [[f"{n + 1}.", title] for n, title in enumerate(CHAPTERS)], [72, 110])


def references_in_a_grid(pdf):
    pdf.table([[f"[{n + 1}]", title] for n, title in enumerate(CHAPTERS)])


def code(pdf):
    pdf.lines(*[f"MOV    R{n}, #{n * 4}      ; load the next offset" for n in range(6)], font=MONO)


def numbered_listing(pdf):
    for y in (80, 88, 180):
        pdf.canvas.line(66, HEIGHT - y, 400, HEIGHT - y)
    set_at(pdf, [[f"{n + 1}", f"total = total + rents[{n}]"] for n in range(6)], [72, 100], font=MONO)


def boxed_note(pdf):
    pdf.canvas.grid([66, 130, 540], [HEIGHT - 86, HEIGHT - 150])
    pdf.at(72, 100, "Note", font=BOLD)
    pdf.lines(*textwrap.wrap(prose(4), 80), x=136)


def running_head_box(pdf):
    pdf.y = 40
    pdf.table([["Parish survey", "Revision 2"], ["Draft", "Page 1 of 9"]], column_width=230).paragraph(prose(6))


def equations(pdf):
    set_at(pdf, [[f"f({n})", "=", f"{n * n}", f"({n})"] for n in range(1, 6)], [200, 240, 270, 500], step=20)


def bar_chart(pdf):
    pdf.canvas.rect(100, HEIGHT - 300, 300, 200)
    for step in range(6):
        pdf.canvas.line(100, HEIGHT - 300 + 40 * step, 400, HEIGHT - 300 + 40 * step)
        pdf.at(80, 303 - 40 * step, str(20 * step))
    for index, value in enumerate([35, 78, 58, 39, 75]):
        pdf.canvas.rect(115 + 56 * index, HEIGHT - 300, 30, 2 * value, fill=1)
        pdf.at(124 + 56 * index, 296 - 2 * value, str(value))
        pdf.at(118 + 56 * index, 314, str(1901 + index))


def flow_chart(pdf):
    for index, title in enumerate(CHAPTERS[:6]):
        x, y = 80 + 160 * (index % 3), 100 + 70 * (index // 3)
        pdf.canvas.rect(x, HEIGHT - y - 30, 110, 30)
        pdf.at(x + 10, y + 19, title)
        if index % 3 < 2:
            pdf.canvas.line(x + 110, HEIGHT - y - 15, x + 160, HEIGHT - y - 15)
        if index < 3:
            pdf.canvas.line(x + 55, HEIGHT - y - 30, x + 55, HEIGHT - y - 70)


@pytest.mark.parametrize(
    "draw",
    [
        columns_of_prose,
        prose_between_page_rules,
        contents,
        contents_in_two_columns,
        contents_with_dots,
        contents_in_a_grid,
        numbered_list,
        references_in_a_grid,
        code,
        numbered_listing,
        boxed_note,
        running_head_box,
        equations,
        bar_chart,
        flow_chart,
    ],
)
def test_only_the_real_table_on_the_page_is_one(read, tmp_path, draw):
    pdf = Pdf(tmp_path / "page.pdf")
    draw(pdf)
    pdf.y = 560
    assert [found.rows for found in read(pdf.table(HARVEST).save()).tables] == [HARVEST]


def test_a_page_frame_is_no_part_of_the_table_inside_it(read, tmp_path):
    pdf = Pdf(tmp_path / "framed.pdf")
    pdf.canvas.grid([30, 582], [30, 60, HEIGHT - 60, HEIGHT - 30])
    pdf.heading("The harvest").paragraph(prose(5)).table(HARVEST).paragraph(prose(5, 5))
    assert [found.rows for found in read(pdf.save()).tables] == [HARVEST]


def test_a_page_of_20000_paths_keeps_its_text_and_says_what_was_skipped(read, tmp_path):
    pdf = set_at(
        Pdf(tmp_path / "map.pdf"), [["Figure 1. The fields", "Scale 1:2500"], ["North", "Surveyed in May"]], [72, 400]
    )
    for index in range(20_000):
        x, y = 20 + 11 * (index % 50), 20 + 1.5 * (index // 50)
        pdf.canvas.line(x, y, x + 6, y)
    reading = read(pdf.save())
    assert "Figure 1. The fields" in reading.sections[0].text
    assert [unread.where for unread in reading.unread if "ruled tables" in unread.why] == ["page 1"]


def test_the_scattered_labels_of_a_map_are_no_table_and_all_stay(read, tmp_path):
    pdf, chance = Pdf(tmp_path / "map.pdf", size=(3000, 600)), random.Random(1)
    for index in range(2000):
        pdf.at(chance.uniform(0, 2950), chance.uniform(5, 590), f"{index}" if index % 3 else f"Mill Road {index}", 4)
    reading = read(pdf.save())
    assert reading.tables == []
    assert "".join(section.text for section in reading.sections).count("Mill Road") == 667
