"""A table that runs over pages is one table, and every row keeps its page."""

import pytest
from reportlab.platypus import PageBreak

from tests.builders.pdf import Pdf, prose
from tests.builders.readings import origins_of
from tests.builders.tables import FIGURES_RIGHT, HARVEST, document, paragraph, table
from tests.workspace import load

HEADER = ["Plot", "Acres", "Rent"]
LEDGER = [HEADER, *[[f"Plot {chr(65 + n % 26)}{n}", str(n * 37 % 101), f"{n * 53 % 97}.50"] for n in range(80)]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ledger.pdf"


def test_eighty_ruled_rows_under_a_repeated_header_are_one_table(ws):
    entry = ws.ingest(document(ws / "ledger.pdf", table(LEDGER, "grid", colWidths=100, repeatRows=1)))
    (found,) = load(entry / "tables" / "index.json")["tables"]
    assert (found["rows"], found["pages"]) == (LEDGER, [1, 2, 3])
    text = "".join(section.read_text(encoding="utf-8") for section in sorted((entry / "sections").glob("*.md")))
    assert [text.count(f"| {plot} | {acres} | {rent} |") for plot, acres, rent in LEDGER[1:]] == [1] * 80


@pytest.mark.parametrize("repeated", [0, 1])
@pytest.mark.parametrize("style", ["grid", "rows ruled", "striped", "unruled"])
def test_the_parts_are_joined_with_or_without_a_repeated_header(read, path, style, repeated):
    reading = read(document(path, table(LEDGER, style, FIGURES_RIGHT, colWidths=100, repeatRows=repeated)))
    assert [(found.rows, found.pages) for found in reading.tables] == [(LEDGER, [1, 2, 3])]


def test_every_row_maps_back_to_its_own_page(read, path):
    pdf = Pdf(path).table(LEDGER[:35]).page().table([HEADER, *LEDGER[35:50]])
    pages = {}
    for section in read(pdf.save()).sections:
        for plot, *_ in LEDGER[1:50]:
            if (offset := section.text.find(f"| {plot} |")) >= 0:
                pages[plot] = [origin.page for origin in origins_of(section) if origin.offset <= offset][-1]
    assert list(pages.values()) == [1] * 34 + [2] * 15


def test_a_last_row_alone_on_the_next_page(read, path):
    pdf = Pdf(path).table(LEDGER[:35]).page().table(LEDGER[35:36]).paragraph(prose(3)).table(HARVEST)
    reading = read(pdf.save())
    assert [found.rows for found in reading.tables] == [LEDGER[:36], HARVEST]
    text = reading.sections[-1].text
    assert text.index(LEDGER[35][0]) < text.index(prose(3)) < text.index("North End")


def test_a_column_that_is_empty_on_the_next_page(read, path):
    rest = [[plot, "", rent] for plot, _, rent in LEDGER[35:40]]
    reading = read(Pdf(path).table(LEDGER[:35]).page().table(rest).save())
    assert [found.rows for found in reading.tables] == [LEDGER[:35] + rest]


@pytest.mark.parametrize(
    ("between", "tables"),
    [("Table 1 (continued)", 1), ("Table 2. The other manor", 2), ("The other manor kept its own ledger.", 2)],
)
def test_what_stands_above_the_next_table_decides(read, path, between, tables):
    first = [paragraph("Table 1. The ledger"), table(LEDGER[:28], "grid", colWidths=140)]
    second = [paragraph(between), table([HEADER, *LEDGER[28:40]], "grid", colWidths=140)]
    assert len(read(document(path, *first, PageBreak(), *second)).tables) == tables


def test_other_columns_make_another_table(read, path):
    pdf = Pdf(path).table(LEDGER[:35]).page().table([row[:3] for row in HARVEST], column_width=90)
    assert len(read(pdf.save()).tables) == 2
