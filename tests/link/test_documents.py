"""The sample tender, through the real command."""

import shutil

import pymupdf
import pytest
import rdflib

from tests.builders import tender
from tests.builders.tender import between
from tests.workspace import Workspace, load

FROM_MANUAL = {
    ("manual", span, entry, identifier)
    for entry, pairs in {
        "parts-list": {
            "P 101": "P 101",
            "P102": "P 102",
            "P103": "P 103",
            "P114": "P 114",
            "P115": "P 115",
            "P230": "P 230",
        },
        "specification": {
            "HV-2031-02": "HV-2031-02",
            "S1.1": "S 1.1",
            "s 1.2": "S 1.2",
            "S.1.3": "S 1.3",
            "S3.3": "S 3.3",
            "Section 2.4": "Ref. 2.4",
        },
    }.items()
    for span, identifier in pairs.items()
}


def from_manual(report):
    return {link for link in between(report) if link[0] == "manual"}


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("tender"))
    tender.ingest(ws)
    return ws, ws.json("link:documents")


@pytest.fixture
def ws(linked, tmp_path):
    shutil.copytree(linked[0].root, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path)


def nodes(ws, kind):
    return [node for node in load(ws.library / "links/documents.jsonld")["@graph"] if node["@type"] == kind]


def test_every_spelling_links_and_no_value_page_or_outside_clause_does(linked):
    assert from_manual(linked[1]) == FROM_MANUAL
    assert sum(link["span"] == "Section 2.4" for link in linked[1]["links"]) == 1


def test_a_sheet_both_defines_and_refers(linked):
    found = between(linked[1])
    assert ("specification", "P-103", "parts-list", "P 103") in found
    assert sum(link[0] == "parts-list" and link[2] == "specification" for link in found) == 8


def test_a_contents_entry_defines_only_what_the_body_does_not(linked):
    lines = {link["identifier"]: link["to"]["line_text"] for link in linked[1]["links"]}
    assert lines["S 1.1"] == "S 1.1 Air handling"
    assert lines["S 3.3"] == "S 3.3 Metering (issued later)"


def test_slips_and_likenesses_wait_for_a_person_at_any_gate(ws):
    report = ws.json("link:documents", "--gate", "0")
    assert between(report, "review") == {
        ("manual", "P161", "parts-list", "P 116"),
        ("vessel-sheet", "XV-0080", "parts-list", "P 116"),
    }
    assert {one["span"] for one in report["undefined"]} == {"P161", "P999"}
    assert len(ws.json("link:review")["proposals"]) == report["waiting"] == 2


def test_a_higher_gate_sends_respellings_to_review(ws):
    report = ws.json("link:documents", "--gate", "0.97")
    assert {span for _, span, _, _ in from_manual(report)} == {"P 101", "HV-2031-02"}
    assert all("REFERS_TO" not in node for node in nodes(ws, "DocMention") if node["span"] == "P114")


def test_the_graph_is_json_ld_in_which_a_product_sheet_is_the_same_item(linked):
    graph = rdflib.Graph().parse(linked[0].library / "links/documents.jsonld", format="json-ld")
    rows = graph.query(
        """PREFIX : <urn:cat:link:> SELECT ?span ?identifier ?document WHERE {
        [] a :DocMention; :span ?span; :SAME_ITEM_AS ?item.
        ?item a :DocEntry; :identifier ?identifier; :DEFINED_IN ?document }"""
    )
    [(span, identifier, document)] = rows
    assert (str(span), str(identifier)) == ("CQ-40", "P 231")
    assert str(document).endswith("/library/parts-list/manifest")


def test_a_link_carries_its_line(linked):
    [mention] = [node for node in nodes(linked[0], "DocMention") if node["span"] == "P115"]
    source = (tender.SAMPLES / "manual.md").read_text(encoding="utf-8").splitlines()
    assert source[mention["line"] - 1] == mention["line_text"]


def test_roles_overrule_the_evidence_for_one_run_or_from_cat_toml(ws):
    report = ws.json("link:documents", "--role", "parts-list.csv=refers", "--role", "specification=Defines")
    assert not any(link[2] == "parts-list" or link[0] == "specification" for link in between(report))
    assert from_manual(ws.json("link:documents")) == FROM_MANUAL
    with (ws / "cat.toml").open("a") as settings:
        settings.write('[documents.roles]\nmanual = "defines"\n')
    assert not from_manual(ws.json("link:documents"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--role", "manual=reads"], "ENTRY=defines"),
        (["--role", "manul=refers"], "did you mean manual"),
        (["--gate", "80"], "between 0 and 1"),
    ],
)
def test_a_wrong_option_is_explained(linked, arguments, said):
    assert said in linked[0].run("link:documents", *arguments, code=1).stderr


@pytest.mark.parametrize("ruled", [True, False])
def test_the_tender_as_pdfs_gives_the_same_links_with_pages_and_boxes(tmp_path, ruled):
    ws = Workspace(tmp_path)
    tender.parts_pdf(ws / "parts-list.pdf", ruled)
    tender.markdown_pdf(ws / "specification.pdf", "specification.md", "School hall HV-2031-02")
    tender.markdown_pdf(ws / "manual.pdf", "manual.md", "Read with P 231")
    ws.run("ingest", *ws.root.glob("*.pdf"), "--promote", "--waive", "image-descriptions")
    report = ws.json("link:documents")
    assert from_manual(report) == FROM_MANUAL
    for link in report["links"]:
        for end, text in (link["from"], link["span"]), (link["to"], link["identifier"]):
            with pymupdf.open(ws / end["file"]) as document:
                assert text in document[end["page"] - 1].get_textbox(pymupdf.Rect(end["box"]))
    assert not any("School hall HV" in node.get("context", "") for node in nodes(ws, "DocEntry"))
