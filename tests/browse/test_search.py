import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cat.api import Cat
from cat.browse.search import index
from tests.builders.archives import zip_of
from tests.builders.decks import DeckBuilder, text_box
from tests.builders.documents import IDENTITY
from tests.builders.libraries import as_earlier_dialect, copied, holding, notes, summarise, withhold
from tests.builders.pdf import Pdf, edited, prose
from tests.workspace import CAT, Workspace

TONGUES = """# Tongues

## Chinese

开发板的电源接口。湖在山中，国旗在飘。

## Accents

Une crème brûlée in der Straße, by Søren; a plain resume. Ασφάλεια.

## Russian

Балансировка деревьев поиска.

## Code

Call C++ with --force. WHO said 10³ of CO₂. The organization generates pumping.

## Echo

Gulls raid skiffs, and gulls raid skiffs.

## Log

One gull raids skiffs.
Nets were dried on the quay while the crews slept, and nothing else was written down for the rest of that long week.
Then gulls raided skiffs.

## Apart

Rope, tar, length.

## Together

The rope length is set by the master of the vessel.

## Fees

| Berth | | Fee |
| --- | --- | --- |
| Pontoon | | 4 |

Slipway.......... 9
"""


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("search"))
    pdf = Pdf(ws / "harbour.pdf")
    pdf.canvas.setTitle("Harbour Handbook")
    pdf.heading("1 Moorings", level=1).paragraph(prose(5) + " A lantern is lit.").page()
    pdf.paragraph(prose(5, 5) + " Each buoy has a chain.").page()
    pdf.paragraph(prose(5, 9) + " The lantern hangs on the buoy at dusk.")
    pdf.heading("2 Dredging", level=1).paragraph(prose(3) + " Silt gathers near moorings.").save()
    labels = [{"startpage": 0, "style": "r", "firstpagenum": 4}]
    edited(ws / "harbour.pdf", lambda document: document.set_page_labels(labels))
    deck = DeckBuilder(ws / "talk.pptx")
    deck.slide("Welcome")
    text_box(deck.slide("Birds"), "The cormorant dives.")
    (ws / "tides.csv").write_text("station,salinity\nNorth,31\nSouth,33\n")
    zip_of(ws / "box.zip", {"charts/estuary_depths.txt": b"deep"})
    ws.ingest("harbour.pdf", deck.save(), "tides.csv", "box.zip", "--jobs", 1)
    notes(ws, tongues=TONGUES)
    summarise(ws.library / "harbour", 1, "How mud is cleared.")
    return ws


def find(ws, text, **options):
    return Cat(ws.root).search_results(text, **options)


def headings(ws, text):
    return [hit.heading for hit in find(ws, text).hits if not hit.partial]


def test_a_hit_cites_the_page_where_its_words_stand_together(stocked):
    hit, *others = stocked.json("library:search", "lantern", "buoy")["hits"]
    assert not hit["partial"]
    assert sorted((one["location"]["page"], one["missing"]) for one in others) == [(1, ["buoy"]), (2, ["lantern"])]
    assert hit["citation"] == "Harbour Handbook, 1 Moorings, p. vi (PDF page 3)"
    assert [hit["snippet"][start:end] for start, end in hit["marks"]] == ["lantern", "buoy"]
    assert find(stocked, "chain").hits[0].location.page == 2
    assert hit["citation"] in stocked.run("library:search", "lantern buoy").stdout


@pytest.mark.parametrize(
    ("query", "kind", "citation"),
    [
        ("cormorant", "section", "Birds, slide 2"),
        ("brulee", "section", "Accents, tongues.md, line 9"),
        ("salinity", "headers", "tides"),
        ("estuary depths", "member", "box"),
        ("mud", "summary", "2 Dredging, p. vi (PDF page 3)"),
        ("handbook", "title", "Harbour Handbook"),
    ],
)
def test_each_kind_of_text_is_found_and_cited(stocked, query, kind, citation):
    (hit,) = [hit for hit in find(stocked, query).hits if not hit.partial]
    assert hit.kind == kind
    assert hit.citation.endswith(citation)


@pytest.mark.parametrize(
    ("heading", "queries"),
    [
        ("Chinese", ["电", "电源", "开发板的电源", "湖，电源"]),
        ("Accents", ["creme", "CRÈME", "cre\u0300me", "résumé", "strasse", "soren", "ασφαλειας", '"creme brulee"']),
        ("Russian", ["дерево", "балансировкой"]),
        ("Code", ["c++", "--force", "WHO", "co2", "pumps", "organiz*", "generat*", "what does the pump generate?"]),
    ],
)
def test_words_are_found_as_people_type_them(stocked, heading, queries):
    assert {query: headings(stocked, query) for query in queries} == {query: [heading] for query in queries}


@pytest.mark.parametrize("query", ["中国", "103", '"brulee creme"', "organ1", "()", ""])
def test_words_that_are_not_there_are_not_found(stocked, query):
    assert find(stocked, query).hits == []


def test_operators_and_ranking(stocked):
    assert headings(stocked, "moorings") == ["1 Moorings", "2 Dredging"]
    assert headings(stocked, "moorings NOT lantern") == ["2 Dredging"]
    assert headings(stocked, "handbook silt") == ["2 Dredging"]
    assert sorted(headings(stocked, "silt OR cormorant")) == ["2 Dredging", "Birds"]
    assert [hit["heading"] for hit in stocked.json("library:search", "moorings", "-silt")["hits"]] == ["1 Moorings"]
    assert find(stocked, "moorings", limit=1).more


def test_a_quotation_keeps_its_endings_and_is_cited_where_it_stands(stocked):
    (hit,) = find(stocked, '"gulls raided skiffs"').hits
    assert [hit.snippet[start:end] for start, end in hit.marks] == ["gulls raided skiffs"]
    assert hit.location.line == TONGUES.splitlines().index("Then gulls raided skiffs.") + 1
    assert headings(stocked, '"raided" OR "raids"') == ["Log"]
    assert find(stocked, '"gulls raiding skiffs"').partial


def test_a_questions_words_count_for_more_where_they_stand_together(stocked):
    assert [hit.heading for hit in find(stocked, "What is the least rope length?").hits] == ["Together", "Apart"]


def test_a_snippet_leaves_out_table_rules_and_leader_dots(stocked):
    assert find(stocked, "berth").hits[0].snippet.endswith("Berth | Fee ‖ Pontoon | 4 Slipway … 9")


def test_hits_with_only_some_of_the_words_say_so(stocked):
    assert "Nothing has every word" in stocked.run("library:search", "silt zeppelin").stdout
    assert [hit.heading for hit in find(stocked, "电源说明").hits] == ["Chinese"]


def test_a_search_can_keep_to_one_entry(stocked):
    hits = stocked.json("library:search", "silt OR cormorant", "--entry", "talk")["hits"]
    assert [hit["entry"] for hit in hits] == ["talk"]


PARTS = ['"', "*", "-", " ", "AND", "OR", "NOT", "NEAR(", ")", "text:", "^", "{", "silt", "电", "，", "\0", "'", "́"]


@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=12).map("".join))
def test_no_query_is_an_error(stocked, query):
    for hit in find(stocked, query).hits:
        assert all(0 <= start < end <= len(hit.snippet) for start, end in hit.marks)


def test_a_pasted_page_is_a_query(stocked):
    assert find(stocked, "silt " + " ".join(f"word{number}*" for number in range(2000))).hits


def test_only_changed_entries_are_read_again(stocked, ws):
    copied(stocked, ws)
    assert find(ws, "silt").hits
    section = next((ws.library / "harbour/sections").glob("*dredging.md"))
    section.write_text(section.read_text().replace("Silt", "Sand"))
    notes(ws, tongues="# Tongues\n\nA zeppelin.\n")
    assert find(ws, "zeppelin").hits
    assert not find(ws, "brulee").hits
    assert not find(ws, "sand").hits
    assert find(ws, "sand", rebuild=True).hits


def test_a_section_edited_by_hand_is_never_quoted_as_it_was(stocked, ws):
    assert find(copied(stocked, ws), "silt").hits
    section = next((ws.library / "harbour/sections").glob("*dredging.md"))
    section.write_text(section.read_text().replace("Silt", "Sand"))
    assert not find(ws, "silt").hits
    (ws / "saved").write_text(section.read_text().replace("Sand", "Gravel"))
    (ws / "saved").replace(section)
    assert find(ws, "gravel").hits


def test_an_entry_deleted_by_hand_leaves_no_word_in_the_index(stocked, ws):
    assert find(copied(stocked, ws), "cormorant").hits
    shutil.rmtree(ws.library / "talk")
    assert not find(ws, "cormorant").hits
    assert holding(ws.library, "cormor") == []


def test_an_entry_that_becomes_a_reference_leaves_no_word_in_the_index(stocked, ws, tmp_path_factory):
    other = Workspace(tmp_path_factory.mktemp("other"))
    (other / "identity.json").write_text(json.dumps(IDENTITY))
    reference = other.ingest(stocked / "harbour.pdf", "--reference", "identity.json")
    assert find(copied(stocked, ws), "lantern").hits
    shutil.rmtree(ws.library / "harbour")
    reference.rename(ws.library / "harbour")
    assert [hit.kind for hit in find(ws, "dredging").hits] == ["outline"]
    assert holding(ws.library, "lantern") == []


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: b"junk" * 999, lambda data: data[:9000], lambda data: data[:8192].ljust(len(data))],
)
def test_a_damaged_index_is_built_again(stocked, ws, damage):
    find(copied(stocked, ws), "silt")
    path = ws.library / ".cat" / index.FILE
    path.write_bytes(damage(path.read_bytes()))
    assert headings(ws, "silt") == ["2 Dredging"]


def test_a_library_whose_caches_cannot_be_written_is_still_searched(stocked, ws):
    shutil.rmtree(copied(stocked, ws).library / ".cat")
    (ws.library / ".cat").write_text("in the way")
    assert headings(ws, "silt") == ["2 Dredging"]
    assert len(ws.json("library:list")) == 5


def test_a_read_only_library_with_a_stale_index_gives_fresh_answers(stocked, ws):
    find(copied(stocked, ws), "silt")
    notes(ws, later="# Later\n\nA zeppelin.\n")
    before = (ws.library / ".cat" / index.FILE).read_bytes()
    subprocess.run(["chmod", "-R", "a-w", ws.library], check=True)
    # Permissions do not bind root until it gives up the right to override them.
    humble = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    said = subprocess.run([*humble, CAT, "library:search", "zeppelin"], cwd=ws.root, capture_output=True, text=True)
    subprocess.run(["chmod", "-R", "u+w", ws.library], check=True)
    assert "A zeppelin." in said.stdout, said.stderr
    assert (ws.library / ".cat" / index.FILE).read_bytes() == before


def test_runs_at_once_all_answer(stocked, ws):
    shutil.rmtree(copied(stocked, ws).library / ".cat")
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda _: ws.json("library:search", "silt"), range(4)))
    assert [len(answer["hits"]) for answer in answers] == [1] * 4


def test_a_damaged_entry_is_reported_and_the_rest_searched(stocked, ws):
    (copied(stocked, ws).library / "talk/structure.json").write_text("{")
    withhold(ws, "harbour")
    result = ws.run("library:search", "silt")
    assert "2 Dredging" in result.stdout
    assert "(withheld)" in result.stdout
    assert "library/talk: it was not searched" in result.stderr


def test_without_recorded_lines_a_hit_cites_its_sections_pages(stocked, ws):
    as_earlier_dialect(copied(stocked, ws).library / "harbour")
    assert find(ws, "chain").hits[0].citation.endswith("pp. iv-vi (PDF pages 1-3)")


def test_a_very_long_section_is_cited_at_the_right_line(ws):
    notes(ws, long="# Long\n\n" + "Common filler words here.\n" * 3000 + "A rare heron.\n")
    assert find(ws, "heron").hits[0].location.line == 3003
    assert [hit.location.line for hit in find(ws, "filler", every=True).hits] == list(range(3, 3003))


@pytest.mark.parametrize(
    ("query", "marked"), [("4.3", ["4.3"]), ("4,3", ["4,3"]), ("2024", ["2024"]), ("6,779", ["6 779", "6,779"])]
)
def test_a_decimal_sign_is_part_of_its_number(ws, query, marked):
    notes(ws, sums="# Sums\n\nSo 4 3 and 4,3 and (4) 3 and é 4.3 on 15.01.2024, or 6 779, 6.779 and 6,779.\n")
    (hit,) = Cat(ws.root).search(query)
    assert [hit.snippet[start:end] for start, end in hit.marks] == marked


def test_a_snippet_shows_what_was_asked_rather_than_the_documents_name(ws):
    notes(ws, acme=f"# Acme\n\n## Sums\n\nAcme's total staff grew. {prose(6)} Total assets were 59.\n")
    assert "Total assets were 59" in Cat(ws.root).search("Acme total assets")[0].snippet
