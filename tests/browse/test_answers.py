"""Finding the page, reading it, and exporting it."""

import io
import json
import shlex
from pathlib import Path

import pytest
from PIL import Image

from cat.api import Cat, CatError
from tests.builders.libraries import as_earlier_dialect, copied, notes, withhold
from tests.builders.sheets import xlsx
from tests.workspace import load


@pytest.fixture
def cat(almanac):
    return Cat(almanac.root)


def pages(hits):
    return [hit.location.page for hit in hits]


def test_each_page_of_a_section_is_a_hit_and_every_occurrence_can_be_listed(almanac, cat):
    assert sorted((hit.location.page, hit.count) for hit in cat.search('"P-10"')) == [(3, 1), (4, 2)]
    assert cat.search_results('"P-10"', limit=1).total == 2
    assert "3 occurrences in 2 passages" in almanac.run("library:search", '"P-10"', "--all").stderr


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("Which cargoes are in Table 1?", 5),
        ("what is on page 6", 6),
        ("the last page", 6),
        ("sluices", 6),
        ("Who is named on the cover?", 1),
        ("When do the sluices open? Answer as a list, like ['Page 2', 'beacon'].", 6),
        ('"outer breakwater before dawn"', 3),
    ],
)
def test_the_first_hit_is_the_page_that_was_meant(cat, query, page):
    assert pages(cat.search(query, entry="almanac"))[0] == page


def test_a_contents_page_comes_after_the_text_even_if_it_alone_has_every_quotation(cat):
    assert pages(cat.search('Does "Beacons" come before "Sluices"?')).index(1) > 1


def test_operators_are_kept_when_the_list_is_filled(cat):
    assert pages(cat.search('"P-10" noon')) in ([3, 4], [4, 3])
    assert pages(cat.search("P-10 noon -dusk -red")) == [6]
    assert pages(cat.search("P-10 AND dusk")) == [4]


@pytest.mark.parametrize("query", ["α", "alpha", "ε", "∞", "equation 3.2"])
def test_formulas_are_found_by_symbol_name_and_tag(cat, query):
    assert cat.search(query)[0].heading == "Physics"


def test_a_hit_in_a_table_shows_the_row_that_was_asked_for_under_its_header(ws):
    rows = "".join(f"| Model {n} | {n}.5 | {n}.7 |\n" for n in range(40))
    notes(
        ws,
        scores=f"# Scores\n\n| Model | Physics | Chemistry |\n| --- | --- | --- |\n{rows}| Model Zed | 73.2 | 81.8 |\n",
    )
    hit = Cat(ws.root).search("What did Zed get in physics and chemistry?")[0]
    assert "‖ Model Zed | 73.2 | 81.8" in hit.snippet
    assert hit.table_header == "Model | Physics | Chemistry"


def test_a_cell_is_found_read_and_cited_by_sheet_and_row(cat):
    hit = cat.search("KT-1150")[0]
    assert (hit.citation, hit.snippet) == ("stores, sheet Stock, row 152", "KT-1150 | Shackle 1150 | 1150")
    assert hit.table_header == "Part | Name | Count"
    assert cat.read("stores", "stock", rows=152).rows[1] == ["152", "KT-1150", "Shackle 1150", "1150"]
    assert cat.cite("Shackle 1150").places[0].citation == hit.citation


def test_cells_whose_source_is_away_are_said_to_be_unsearched_until_it_is_ingested_again(ws):
    (ws / "parts.csv").write_text("Part,Name\nKT-1,Swivel\nKT-2,Cleat\n")
    ws.ingest("parts.csv")
    (ws / "parts.csv").rename(ws / "moved.csv")
    found = Cat(ws.root).search_results("swivel")
    assert not found.hits
    assert "its cells were not searched" in found.problems[0]
    ws.ingest("moved.csv")
    assert Cat(ws.root).search("swivel")[0].location.line == 2


@pytest.mark.parametrize(("given", "expected"), [("4", 4), ("p.2", 4), ("ii", 2), ("pp. 2-3", 4), ("i-ii", 1)])
def test_pages_are_named_by_pdf_number_or_printed_label(cat, given, expected):
    assert cat.read("almanac", page=given).location.page == expected


def test_a_page_gives_its_own_text_and_no_other(cat):
    page = cat.read("almanac", page=4)
    assert page.citation == "Tide Almanac, p. 2 (PDF page 4)"
    assert page.text.startswith("breakwater before dawn")
    assert page.text.endswith("P-10 is tall.")
    assert "printed 4 is PDF page 6" in page.note
    assert cat.read("almanac", page=6).text.startswith("# 2 Sluices\n")
    with pytest.raises(CatError, match="from 1 to 6"):
        cat.read("almanac", page=7)


def test_a_section_shows_where_its_pages_turn(almanac):
    shown = almanac.run("library:show", "almanac", "Beacons").stdout
    assert "pp. 1-3 (PDF pages 3-5)" in shown
    assert "outer <!-- page 4, printed 2 --> breakwater" in " ".join(shown.split())


def test_a_cut_answer_says_how_to_go_on_and_loses_nothing(almanac, cat):
    whole, parts, start = cat.read("almanac", page="3-4").text, [], 0
    while start is not None:
        answer = cat.read("almanac", page="3-4", start=start, max_chars=200)
        parts, start = [*parts, answer.text], answer.next
    assert max(map(len, parts)) <= 200
    assert " ".join(parts).split() == whole.split()
    again = almanac.run("library:show", "almanac", "--page", "3-4", "--max-chars", 200).stdout.splitlines()[-1]
    assert parts[1].strip()[:40] in almanac.run(*shlex.split(again)[1:]).stdout


def test_a_table_comes_by_name_in_three_forms(almanac, cat):
    assert "| Salt | 4 |" in cat.read("almanac", "table 1").text
    assert almanac.json("library:show", "almanac", "Table 1")["rows"][2] == ["=Wool", "7"]
    assert (
        "Cargo,Due\nSalt,4\n'=Wool,7\n" in almanac.run("library:show", "almanac", "Table 1", "--format", "csv").stdout
    )
    with pytest.raises(CatError, match="no Table 9; it has Table 1"):
        cat.read("almanac", "Table 9")


def test_a_page_and_a_table_come_as_pictures(almanac, cat, tmp_path):
    almanac.run("library:show", "almanac", "--page", 5, "--picture", tmp_path / "page.png")
    page, table = Image.open(tmp_path / "page.png"), Image.open(io.BytesIO(cat.picture("almanac", "Table 1")))
    assert table.height < page.height / 4
    assert table.convert("L").getextrema()[0] < 100


def test_doubts_go_with_the_text_that_they_touch_and_no_other(almanac, ws):
    folder = copied(almanac, ws).library / "almanac"
    line = Cat(ws.root).cite("P-10 is tall").places[0].lines[-1]
    doubt = {"kind": "ocr", "reason": "The line is smudged.", "page": 4, "box": line.box}
    section = next(key for key in load(folder / ".locations.json") if "beacons" in key)
    text = Cat(ws.root).section("almanac", section).text
    at = text.rfind("\n", 0, text.index("P-10 is tall")) + 1
    (folder / ".doubts.json").write_text(json.dumps([doubt]))
    (folder / ".blocks.json").unlink(missing_ok=True)
    (folder / ".blocks.json").write_text(json.dumps({section: [{"at": at, "doubts": [0]}]}))
    cat = Cat(ws.root)
    carried = [cat.search("tall")[0], cat.cite("P-10 is tall").places[0], cat.read("almanac", page=4)]
    assert [[one.reason for one in answer.doubts] for answer in carried] == [["The line is smudged."]] * 3
    assert not cat.cite("breakwater before dawn").places[0].doubts
    assert not cat.read("almanac", page=3).doubts
    assert [4 in chunk.pages for chunk in cat.chunks(300, "almanac") if chunk.doubts] in ([True], [True, True])
    assert cat.picture("almanac", "doubt 1").startswith(b"\x89PNG")


def test_an_entry_that_records_no_lines_says_that_it_gives_whole_sections(almanac, ws):
    as_earlier_dialect(copied(almanac, ws).library / "almanac")
    assert "whole sections" in Cat(ws.root).read("almanac", page=4).note


def test_an_edited_source_shows_wherever_its_entry_does(ws):
    notes(ws, log="# Log\n\nThe heron left.\n")
    (ws / "notes/log.md").write_text("# Log\n\nThe heron stayed on.\n")
    for arguments in (["list"], ["show", "log", "Log"], ["search", "heron"], ["cite", "The heron left"]):
        assert "out of date" in ws.run(f"library:{arguments[0]}", *arguments[1:]).stdout


def test_chunks_say_where_pages_turn_and_keep_rows_under_their_header(cat, ws):
    (chunk,) = [one for one in cat.chunks(5000, "almanac") if "beacons" in one.section]
    assert [(turn.page, turn.label) for turn in chunk.page_turns] == [(3, "1"), (4, "2"), (5, "3")]
    assert chunk.text[chunk.page_turns[1].offset :].startswith("breakwater")
    notes(ws, rates="# Rates\n\n| Cargo | Toll |\n| --- | --- |\n" + "".join(f"| Salt | {n} |\n" for n in range(30)))
    texts = [chunk.text for chunk in Cat(ws.root).chunks(100)]
    assert all("| Cargo | Toll |\n| --- | --- |\n| Salt" in text and len(text) <= 100 for text in texts)
    assert sum(text.count("Salt") for text in texts) == 30


def test_a_bibliography_has_what_is_recorded_and_nothing_else(almanac):
    book, _, stores = json.loads(almanac.run("library:export", "--format", "csl-json").stdout)
    author = [{"literal": "Ada O'Neil & Sons"}]
    assert book == {"id": "almanac", "type": "document", "title": "Tide Almanac", "author": author}
    assert "title" not in stores
    bibtex = almanac.run("library:export", "--format", "bibtex", "--entry", "almanac").stdout
    assert bibtex == "@misc{almanac,\n  title = {{Tide Almanac}},\n  author = {{Ada O'Neil \\& Sons}},\n}\n"


def test_markdown_is_exported_with_headings_and_taken_back_when_withheld(almanac, ws):
    cat = Cat(copied(almanac, ws).root)
    cat.export("markdown", "out")
    assert "\n# 2 Sluices\n" in (ws / "out/almanac.md").read_text()
    assert (ws / "out/facts.md").read_text().count("## Numbers") == 1
    withhold(ws, "almanac")
    cat.export("markdown", "out")
    assert [path.name for path in (ws / "out").glob("*.md")] == ["facts.md"]


def test_the_manuals_langchain_loader_runs(almanac, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/agents.md").read_text(encoding="utf-8")
    monkeypatch.chdir(almanac.root)
    exec(manual.partition("```python\n")[2].partition("```")[0], names := {})
    (found,) = [one for one in names["documents"] if "open at noon" in one.page_content]
    assert found.metadata["citation"] == "Tide Almanac, 2 Sluices, p. 4 (PDF page 6)"


def test_each_table_of_a_sheet_is_listed(ws):
    rows = [["Part", "Count"], ["KT-1", 4], ["KT-2", 5], [], [], ["Supplier", "Since"], ["Acme", 9], ["Bolt", 3]]
    xlsx(ws / "parts.xlsx", {"Stock": rows})
    ws.ingest("parts.xlsx")
    listed = [(row.heading, row.detail) for row in Cat(ws.root).contents("parts").rows]
    assert listed == [("Stock", ""), ("A1:B3", "Part | Count"), ("A6:B8", "Supplier | Since")]
