import csv
import json
import socket

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from cat.browse.pieces import pieces
from tests.builders.decks import DeckBuilder, picture
from tests.builders.libraries import as_earlier_dialect, copied, holding, notes, withhold
from tests.builders.pdf import Pdf, prose
from tests.workspace import Workspace, load, snapshot

SECRETS = ("quokka", "numbat", "bilby", "wombat", "dunnart", "potoroo", "p114")
FORMATS = ("turtle", "nquads", "jsonld", "chunks", "csv")
TITLES = "SELECT ?title { ?entry dcterms:title ?title; cat-harness:blockMeta [] } ORDER BY ?title"


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("export"))
    pdf = Pdf(ws / "port.pdf").heading("1 Harbour", level=1).paragraph(prose(4))
    pdf.heading("1.1 Tolls", 13, level=2).paragraph("On the first page. " + prose(3)).page()
    pdf.paragraph("On the second page. " + prose(3))
    pdf.table([["Cargo", "Toll"], ["=SUM(A1)", "-4.5"], ["@café", "-2+3"]]).save()
    pdf = (
        Pdf(ws / "secret.pdf").heading("1 Fitting", level=1).paragraph(prose(4)).paragraph("Tighten P114 on a quokka.")
    )
    pdf.table([["Numbat", "Count"], ["Bilby", "4"], ["Other", "7"]]).save()
    deck = DeckBuilder(ws / "talk.pptx")
    picture(deck.slide("Burrows"), "A sleeping wombat")
    rows = "".join(f"P {n},Potoroo widget {n}\n" for n in range(110, 120))
    (ws / "parts.csv").write_text(f"Part No,Dunnart name\n{rows}")
    ws.ingest("port.pdf", "secret.pdf", deck.save(), "parts.csv", "--jobs", 1)
    ws.run("link:documents")
    ws.run("link:records", "parts.csv")
    return ws


def export_all(ws, env=None):
    for form in FORMATS:
        ws.run("library:export", "--format", form, "--out", f"out/{form}", env=env)
    return ws / "out"


def chunks(ws, *options):
    return [json.loads(line) for line in ws.run("library:export", "--format", "chunks", *options).stdout.splitlines()]


@pytest.fixture
def listener():
    """A local port that would notice a request."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_graph_formats_agree_and_every_export_repeats_exactly(stocked, ws):
    out = export_all(copied(stocked, ws), {"PYTHONHASHSEED": "1"})
    turtle = set(rdflib.Graph().parse(out / "turtle", format="turtle"))
    assert turtle == set(rdflib.Graph().parse(out / "jsonld", format="json-ld"))
    assert turtle == {quad[:3] for quad in rdflib.Dataset().parse(out / "nquads", format="nquads").quads()}
    assert {rdflib.DCTERMS.hasPart, rdflib.URIRef("urn:cat:link:REFERS_TO")} <= {triple[1] for triple in turtle}
    before = snapshot(out)
    assert snapshot(export_all(ws, {"PYTHONHASHSEED": "2"})) == before


def test_exporting_again_takes_back_every_word_of_a_withheld_entry(stocked, ws):
    out = export_all(copied(stocked, ws))
    assert all(holding(out, word) for word in SECRETS)
    (out / "csv/mine.txt").write_text("kept")
    withhold(ws, "secret", "talk", "parts")
    export_all(ws)
    assert [holding(out, word) for word in SECRETS] == [[]] * len(SECRETS)
    assert sorted(path.name for path in (out / "csv").glob("[!.]*")) == ["index.csv", "mine.txt", "port"]
    assert "1 Fitting" in (out / "turtle").read_text()
    everything = ws.run("library:query", "SELECT * { ?s ?p ?o }").stdout.lower()
    assert "urn:cat:link:refers_to" in everything
    assert not any(word in everything for word in SECRETS)


@pytest.mark.parametrize("form", ["turtle", "chunks", "csv"])
def test_an_unreadable_withheld_list_stops_an_export(stocked, ws, form):
    (copied(stocked, ws).library / "withheld.json").write_text('{"paths": [')
    assert "withheld.json" in ws.run("library:export", "--format", form, "--out", "out", code=1).stderr
    assert not (ws / "out").exists()


def test_chunks_keep_to_a_section_a_size_and_their_own_pages(stocked):
    tolls = [chunk for chunk in chunks(stocked, "--max-chars", 300) if chunk["section"].endswith("tolls")]
    assert all(len(chunk["text"]) <= 300 and chunk["headings"] == ["1 Harbour", "1.1 Tolls"] for chunk in tolls)
    assert [(chunk["text"][:13], chunk["pages"]) for chunk in tolls[:2]] == [
        ("On the first ", [1]),
        ("On the second", [2]),
    ]
    assert [chunk["pages"] for chunk in chunks(stocked) if chunk["section"].endswith("tolls")] == [[1, 2]]


def test_chunk_ids_outlast_a_new_section_and_a_cut_table_keeps_its_header(ws):
    text = "# Rates\n\n| Cargo | Toll |\n| --- | --- |\n" + "| Salt | 4 |\n" * 30
    notes(ws, doc=text)
    before = chunks(ws, "--max-chars", 100)
    assert len({chunk["id"] for chunk in before}) == len(before) > 3
    assert [chunk["table_header"] for chunk in before[:2]] == [None, "| Cargo | Toll |\n| --- | --- |"]
    notes(ws, doc="# Preface\n\nNew.\n\n" + text)
    assert [chunk["id"] for chunk in chunks(ws, "--max-chars", 100)[1:]] == [chunk["id"] for chunk in before]


@given(st.text("ab .。\n", max_size=200), st.integers(20, 50))
def test_pieces_lose_only_white_space(text, limit):
    parts = [text[start:end] for start, end in pieces(text, limit)]
    assert all(part.strip() and len(part) <= limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_formulas_in_tables_stay_text(stocked, ws):
    copied(stocked, ws).run("library:export", "--format", "csv")
    with (ws / "export/tables/port/tab-p002-001.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["Cargo", "Toll"], ["'=SUM(A1)", "-4.5"], ["'@café", "'-2+3"]]


def test_an_export_overwrites_neither_the_library_nor_a_users_table(stocked, ws):
    (copied(stocked, ws) / "index.csv").write_text("mine")
    assert "in the way" in ws.run("library:export", "--format", "csv", "--out", ".", code=1).stderr
    assert (ws / "index.csv").read_text() == "mine"
    assert "inside the library" in ws.run("library:export", "--format", "turtle", "--out", "library/x", code=1).stderr


def test_each_form_of_query_is_answered(stocked):
    assert stocked.run("library:query", TITLES).stdout.split() == ["title", "parts", "port", "secret", "talk"]
    assert stocked.json("library:query", 'ASK { ?service link:span "P114" } # SERVICE')["boolean"]
    made = stocked.run("library:query", "CONSTRUCT WHERE { ?s dcterms:title '1.1 Tolls' }").stdout
    assert len(made.splitlines()) == 2
    assert "is not a SELECT" in stocked.run("library:query", "CLEAR ALL", code=1).stderr
    assert "titles.rq: there is no such file" in stocked.run("library:query", "titles.rq", code=1).stderr


@pytest.mark.parametrize("keyword", ["SERVICE", "service silent", r"\u0053ERVICE"])
def test_a_query_cannot_call_a_service(stocked, listener, keyword):
    said = stocked.run("library:query", f"SELECT * {{ {keyword} <{listener}> {{ ?s ?p ?o }} }}", code=1).stderr
    assert "SERVICE is not allowed" in said


def test_from_chooses_among_the_entries_and_fetches_nothing(stocked, listener):
    assert stocked.run("library:query", f"SELECT ?s FROM <{listener}> {{ ?s ?p ?o }}").stdout == "s\n"
    one = TITLES.replace("{", "FROM <https://litlfred.github.io/folio/library/port> {")
    assert stocked.run("library:query", one).stdout.split() == ["title", "port"]


def test_no_context_is_fetched_in_either_dialect(stocked, ws, listener):
    as_earlier_dialect(copied(stocked, ws).library / "port")
    manifest = ws.library / "talk/manifest.jsonld"
    manifest.write_text(json.dumps(load(manifest) | {"@context": [listener, {"@import": listener}]}))
    assert ws.json("library:query", "ASK { [] earlier:meta []; dcterms:title 'port' . [] dcterms:title 'talk' }")[
        "boolean"
    ]
    (ws.library / "links/other.jsonld").write_text(json.dumps({"@context": listener, "@graph": [{"@id": "urn:x"}]}))
    assert "other.jsonld" in ws.run("library:export", "--format", "turtle", code=1).stderr
