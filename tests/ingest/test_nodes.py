import json

import pytest
import rdflib
from rdflib.namespace import DCTERMS

from cat.entry import context
from cat.entry.title import is_junk
from tests.builders.archives import zip_of
from tests.builders.documents import note, report
from tests.builders.sheets import xlsx
from tests.workspace import load


def catalogue(ws, record):
    (ws / "catalogue/nodes").mkdir(parents=True)
    (ws / "catalogue/nodes/a.json").write_text(json.dumps({"libraryId": "a", "metadataRef": "dc.json"}))
    (ws / "dc.json").write_text(record)


def test_rdflib_loads_every_node_from_disk_with_no_key_dropped(ws):
    entry = ws.ingest(report(ws / "in/é a.pdf", figure=True))
    (entry / "licence.json").write_text('{"status": "stated", "id": "CC0-1.0", "basis": "page 1"}')
    xlsx(ws / "in/b.xlsx", {"Tolls": [["cargo", "toll"], ["salt", 4]]})
    zip_of(ws / "in/c.zip", {"x.txt": b"x"})
    ws.ingest("in")
    ws.run("library:jsonld")

    nodes = list(ws.library.glob("*/**/*.jsonld"))
    assert {"tabular.jsonld", "contents.jsonld", "figure-img-p001-1.jsonld", "table-001.jsonld"} <= {
        n.name for n in nodes
    }
    for path in nodes:
        graph = rdflib.Graph().parse(path, format="json-ld")
        keys = {key for key, value in load(path).items() if key not in ("@context", "@id") and value != []}
        assert set(graph.subjects()) == {rdflib.URIRef(context.BASE + load(path)["@id"])}, path
        assert len(set(graph.predicates())) == len(keys), path


def test_a_node_in_the_earlier_dialect_loads_without_the_network():
    node = {"@context": [context.EARLIER_URL], "@id": "x", "@type": ["folio-assistant-core:Prose"], "title": "T"}
    graph = rdflib.Graph().parse(data=json.dumps(context.self_contained(node)), format="json-ld")
    assert list(graph.objects(predicate=DCTERMS.title)) == [rdflib.Literal("T")]
    assert list(graph.objects(predicate=rdflib.RDF.type)) == [rdflib.URIRef(context.EARLIER_NAMESPACE + "Prose")]


def test_titles_follow_the_order_of_authority_and_drift_is_reported(ws):
    def title():
        manifest = load(entry / "manifest.jsonld")
        return manifest["title"], manifest["meta"]["title_source"]

    entry = ws.ingest(report(ws / "a.pdf", title="Microsoft Word - a.doc"))
    assert title() == ("a", "slug")
    ws.ingest(report(ws / "a.pdf", title="Harbour Accounts"), "--replace")
    assert title() == ("Harbour Accounts", "pdf-info")
    ws.run("library:jsonld", "--check")

    fields = [{"element": "title", "qualifier": q, "values": [{"value": v}]} for q, v in (("alt", "No"), (None, "Yes"))]
    catalogue(ws, json.dumps({"fields": fields}))
    assert ws.json("library:jsonld", "--check", code=1)[0]["drifted"] == ["manifest.jsonld"]
    ws.run("library:jsonld")
    assert title() == ("Yes", "dc-record")


def test_a_named_but_unreadable_catalogue_record_is_an_error(ws):
    catalogue(ws, "{")
    assert "dc.json" in ws.run("ingest", note(ws / "a.md"), "--text", "--promote", code=1).stderr


def test_nodes_are_minted_for_the_destination_as_it_is_at_promotion(ws):
    ws.run("ingest", note(ws / "a.md"), "--text")
    (ws / "cat.toml").write_text('[instance]\nname = "port"\niri_base = "https://example.org/port/"\n')
    ws.run("ingest", "--promote")
    manifest = load(ws.library / "a/manifest.jsonld")
    assert manifest["@id"].endswith("/jsonld/port/source/a")
    assert manifest["@context"][0] == "https://example.org/port/ns/context/v1.jsonld"
    assert manifest["meta"]["title_source"] == "text-heading"


@pytest.mark.parametrize(
    "title",
    [
        "ab",
        "12345",
        "(Untitled)",
        "Document1",
        "Slide 3",
        "arXiv:0909.4061v2",
        "notes.TEX",
        "My File",
        "my-file",
        "Sans titre-2",
        "Layout 1",
        "PowerPoint-Präsentation",
        "Presentación de PowerPoint",
        "cover.qxd",
    ],
)
def test_a_programs_default_is_not_a_title(title):
    assert is_junk(title, "My File.pdf", "my-file")
    assert not is_junk("Documenting the Harbour", "My File.pdf", "my-file")
