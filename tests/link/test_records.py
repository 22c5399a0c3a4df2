"""The sample CRM, through the real command."""

import json
import random
import shutil

import openpyxl
import pytest
import rdflib

from tests.builders.records import CRM, CRM_FILES, copy_crm, groups_in, nodes_of, read_csv, write_csv
from tests.workspace import Workspace, snapshot

SAME = {
    frozenset(pair.split())
    for pair in (
        "con-01 lead-5",  # An initial.
        "con-02 lead-1",  # A nickname.
        "con-03 lead-2",  # An umlaut written out.
        "con-10 lead-4",  # A typo.
        "con-11 lead-3",  # Family name first.
        "con-12 lead-6",  # Cyrillic.
        "org-1 org-5",  # A legal form.
    )
}


@pytest.fixture(scope="module")
def crm(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("crm"))
    copy_crm(ws.root)
    ws.report = ws.json("link:records", *CRM_FILES, "--out", "out.csv")
    return ws


def test_variants_of_a_name_are_joined_and_namesakes_and_colleagues_are_not(crm):
    assert groups_in(crm / "out.csv") == SAME
    assert len(read_csv(crm / "out.csv")) == 1 + sum(table["records"] for table in crm.report["tables"])


def test_roles_are_proposed_and_shown(crm):
    tables = {table["name"]: table for table in crm.report["tables"]}
    assert list(tables["contacts"]["roles"].values()) == [
        *("id", "name:given", "name:family", "key:email", "key:phone", "ref")
    ]
    assert tables["notes"]["roles"] == {"id": "id", "about": "ref", "body": "text"}
    assert [table["kind"] for table in tables.values()] == ["person", "thing", "person", None, "thing"]


def test_a_proposal_gives_reasons_that_add_up_to_its_confidence(crm):
    proposal = next(one for one in crm.report["proposals"] if one["right"]["key"] == "leads/lead-6")
    odds = 2 ** sum(reason["bits"] for reason in proposal["reasons"])
    assert proposal["confidence"] == pytest.approx(odds / (1 + odds), abs=0.002)
    assert proposal["left"]["details"]["organisation_id"] == "Halcyon Gearworks"
    assert {"about": "organisation", "finding": "the same"}.items() <= proposal["reasons"][2].items()


def test_mentions_link_by_key_name_and_neighbour(crm):
    nodes = [node for node in nodes_of(crm.library) if node.get("role") == "refers"]
    assert {(node["key"].split("#")[0][6:], node["span"]): node.get("linked_to") for node in nodes} == {
        ("note-1", "Ilse Quint"): "contacts/con-01",
        ("note-1", "Sam Pellinore"): "contacts/con-04",
        ("note-1", "Quillmarsh"): "organisations/org-1",
        ("note-2", "Sam Pellinore"): "contacts/con-05",
        ("note-2", "Zoe"): "contacts/con-08",
        ("note-3", "A. Nwokolo"): "contacts/con-06",
        ("note-3", "chidi@halcyongear.example"): "contacts/con-07",
        ("note-4", "Jurgen"): "contacts/con-03",
        ("note-4", "brueckenwolf.example"): "organisations/org-3",
        ("note-5", "Bob Thistlewaite"): "leads/lead-1",
        ("note-5", "John Nwokolo"): None,
        ("note-5", "wren.teal@postbox.example"): None,
        ("note-6", "Nwokolo"): None,
        ("note-6", "wren.teal@postbox.example"): None,
        ("note-7", "Sam Pellinore"): None,
        ("note-7", "info@tidewaterkelp.example"): "organisations/org-4",
    }
    assert len({node["REFERS_TO"] for node in nodes if node["span"].startswith("wren")}) == 1
    doubts = [one["right"]["key"] for one in crm.report["proposals"] if one["left"]["title"] == "Sam Pellinore"]
    assert doubts == ["contacts/con-04", "contacts/con-05"]


def test_the_graph_loads_offline_and_joins_no_records_unasked(crm):
    graph = rdflib.Graph().parse(crm.library / "links" / "records.jsonld")
    terms = rdflib.Namespace("urn:cat:link:")
    assert not list(graph.subject_objects(terms.SAME_AS))
    holders = list(graph.subjects(terms.HAS_RECORD))
    assert len(holders) == len(set(holders)) == 29
    assert all((thing, rdflib.RDF.type, terms.LinkedThing) in graph for thing in graph.objects(None, terms.REFERS_TO))


def test_the_order_of_rows_and_files_changes_nothing(crm, ws):
    for name in CRM_FILES:
        header, *rows = read_csv(CRM / name)
        random.Random(1).shuffle(rows)
        write_csv(ws / name, [header, *rows])
    assert ws.json("link:records", *CRM_FILES[::-1], env={"PYTHONHASHSEED": "7"}) == crm.report
    digests = {"links/tables.json": None}
    assert snapshot(ws.library) | digests == snapshot(crm.library) | digests


def test_a_workbook_and_json_give_the_same_groups(ws):
    book, classes = openpyxl.Workbook(), {}
    for name in CRM_FILES:
        header, *rows = read_csv(CRM / name)
        classes[name.removesuffix(".csv")] = [dict(zip(header, row, strict=True)) for row in rows]
        sheet = book.create_sheet(name.removesuffix(".csv"))
        for row in [["Exported for the year's end"], [], header, *rows]:
            sheet.append(row)
    book.save(ws / "crm.xlsx")
    (ws / "system.json").write_text(json.dumps({"data": classes}, indent=2))
    for source in ("crm.xlsx", "system.json"):
        ws.run("link:records", source, "--out", "out.csv")
        assert groups_in(ws / "out.csv") == SAME
    assert {"crm.leads/lead-1", "system.leads/lead-1"} <= {node.get("key") for node in nodes_of(ws.library)}


def test_an_entry_is_linked_from_its_source(ws):
    copy_crm(ws.root)
    ws.ingest("organisations.csv")
    assert "1 group of 2 records" in ws.run("link:records", "organisations").stdout
    (ws / "organisations.csv").unlink()
    assert "ingest organisations.csv again" in ws.run("link:records", "organisations", code=1).stderr


def test_grades(crm):
    grades = crm.json("link:grade", "--gold", "gold.json")
    # 11 of 11 right: Wilson's lower bound is n / (n + 1.96²).
    assert grades["link_precision"] == {"value": 1.0, "of": 11, "wilson_95": [0.7412, 1.0]}
    assert grades["mentions_not_found"] == 0
    assert grades["identity_recall"] == {"value": 1.0, "of": 7, "wilson_95": None}
    assert grades["review_share"]["value"] == 2 / 16
    assert grades["pairwise_precision"]["value"] == grades["purity"]["value"] == 1
    assert grades["pairwise_recall"]["value"] == round(12 / 27, 4)
    assert grades["pairwise_recall_if_accepted"]["value"] == round(23 / 27, 4)


def test_grades_against_a_list_of_entities(crm):
    gold = [["id", "entity"], ["con-01", "a"], ["lead-5", "a"], ["con-04", "a"], ["con-02", "b"], ["lead-1", "c"]]
    said = crm.run("link:grade", "--gold", write_csv(crm / "gold.csv", gold)).stdout
    assert [line.split()[2:] for line in said.splitlines()] == [["0.500", "of", "2"], ["0.333", "of", "3"]]


def test_a_clone_without_the_queue_is_not_graded(crm, ws):
    shutil.copytree(crm.library / "links", ws.library / "links")
    assert "run `cat link:records` first" in ws.run("link:grade", "--gold", CRM / "gold.json", code=1).stderr
