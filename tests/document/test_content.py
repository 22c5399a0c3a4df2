"""Blocks come back from an entry with what Markdown cannot say."""

from cat.entry import schemas
from cat.entry.content import Content
from cat.entry.entry import Entry, NewEntry
from cat.entry.record import FORMAT, Recipe, Record
from cat.entry.write import write_entry
from rungs.document.blocks import Caption, CellSpan, Comment, Doubt, Figure, ListItem, Origin, Paragraph, Table
from rungs.document.doubts import doubts_on
from rungs.document.pages import on_pages
from rungs.document.writer import markdown
from rungs.facts import Paged
from rungs.reading import Pages, Reading, Section

ROWS = [["", "Six Months", ""], ["", "2023", "2022"], ["Sales", "1", "2"], ["", "3", "4"]]
SPANS = [CellSpan(0, 1, 1, 2), CellSpan(2, 0, 2, 1)]
SMUDGE = Doubt("ocr", "A word may be misread.", 1, (80, 112, 99, 122))


def at(offset, line, page=1):
    return Origin(offset, page, line, (72, 88 + 12 * line, 300, 99 + 12 * line))


def stored(tmp_path):
    blocks = [
        Paragraph("First line, second line.", origins=[at(0, 1), at(12, 2)]),
        ListItem("Outer", origins=[at(0, 4)]),
        ListItem("Inner", 1, origins=[at(0, 5)], doubts=[Doubt("glyph", "A sign is unknown.")]),
        Table.of(ROWS, [at(0, 6), at(0, 7), at(0, 8), at(0, 1, page=2)], header_rows=2, spans=SPANS),
        Figure("x y", address="#page=2", caption="Figure 1: Tides", origins=[at(0, 2, page=2)]),
        Caption("Figure 1: Tides", origins=[at(0, 3, page=2)]),
        Comment("Comment: check", origins=[at(0, 4, page=2)]),
    ]
    reading = Reading(Paged(2, "none"), [Section("Tides", blocks, Pages(1, 2))], doubts=[SMUDGE])
    reading.share_doubts()
    source = {"file": "a.pdf", "sha256": "0" * 64, "bytes": 1, "mimetype_sniffed": "application/pdf"}
    write_entry(NewEntry(tmp_path / "a"), reading, source, Record(FORMAT, Recipe(1, {})))
    content = Content(Entry(tmp_path / "a"))
    return content, content.entry.sections[0]


def test_kinds_places_and_doubts_come_back(tmp_path):
    content, section = stored(tmp_path)
    paragraph, outer, inner, table, figure, *rest = content.blocks(section)
    assert [block.kind for block in rest] == ["caption", "comment"]
    assert (figure.caption, table.id) == ("Figure 1: Tides", "tab-p001-001")
    assert (doubts_on(paragraph, 0, 5), doubts_on(paragraph, 12, 18)) == ([], [SMUDGE])
    assert (outer.doubts, [doubt.kind for doubt in inner.doubts], len(content.doubts)) == ([], ["glyph"], 2)
    assert content.locate(section, table, table.text.index("4")).page == 2


def test_a_table_comes_back_flat_or_as_printed(tmp_path):
    content, section = stored(tmp_path)
    assert content.blocks(section)[3].text == "\tSix Months / 2023\tSix Months / 2022\nSales\t1\t2\nSales\t3\t4"
    printed = content.blocks(section, printed_tables=True)[3]
    assert (printed.text, printed.header_rows, printed.spans) == (Table.of(ROWS).text, 2, SPANS)
    assert content.locate(section, printed, printed.text.index("4")).page == 2


def test_the_part_of_a_table_on_a_later_page_keeps_its_header_and_labels(tmp_path):
    content, section = stored(tmp_path)
    rest = next(on_pages(content.blocks(section, printed_tables=True), {2}))
    assert markdown([rest]).splitlines()[::2] == ["|  | Six Months / 2023 | Six Months / 2022 |", "| Sales | 3 | 4 |"]


def test_the_notes_beside_the_markdown_fit_their_schemas(tmp_path):
    content, _ = stored(tmp_path)
    for name in ("doubts", "blocks", "figures"):
        assert schemas.problem(name, content.entry.json(f".{name}.json")) is None
