"""A model's help with records, against a stand-in endpoint."""

import json

import pytest

from cat.api import Cat
from tests.builders.endpoint import Endpoint
from tests.builders.records import CRM_FILES, copy_crm, groups_in, nodes_of, write_csv

FIRMS = [
    ["id", "name", "notes"],
    ["1", "Nethercombe Water Board", ""],
    ["2", "NWB", ""],
    ["3", "Halcyon Gearworks", "Owned by old man gask."],
]


def questions(request):
    return [json.loads(line) for line in request["messages"][1]["content"].splitlines()]


def judge(request):
    """Sure of Adaeze and of the acronym, and sees one name that is there and one that is not."""
    answers = [
        {"number": one["number"], "names": ["gask", "Nobody"]}
        if "text" in one
        else {"number": one["number"], "probability": float(any(word in str(one) for word in ("Adaeze", "NWB")))}
        for one in questions(request)
    ]
    return json.dumps({"answers": answers})


@pytest.fixture
def endpoint(ws):
    with Endpoint(judge, embed=lambda text: [1.0, 0.0] if text.startswith("N") else [0.0, 1.0]) as server:
        (ws / "cat.toml").write_text(f'[model]\nendpoint = "{server.url}"\nname = "judge"\n')
        Cat(ws.root).approve(Cat(ws.root).unapproved())
        copy_crm(ws.root)
        yield server


def linked_to(ws, key):
    return next(node for node in nodes_of(ws.library) if node.get("key") == key).get("linked_to")


def test_no_model_reads_a_record_unless_told_it_may(ws, endpoint):
    ws.run("link:records", *CRM_FILES)
    assert endpoint.requests == []


def test_a_refused_batch_is_split_and_answers_are_cached(ws, endpoint):
    endpoint.faults = [(422, {}, "too much")]
    ws.run("link:records", *CRM_FILES, "--models-read-records")
    assert [len(questions(request)) for request in endpoint.requests] == [4, 2, 2]
    assert linked_to(ws, "notes/note-6#body#Nwokolo#0") == "contacts/con-06"

    endpoint.faults = [(422, {}, "too much")]
    ws.run("link:records", *CRM_FILES, "--models-read-records")
    assert len(endpoint.requests) == 4


def test_a_spent_budget_leaves_the_doubts_to_a_person(ws, endpoint):
    said = ws.run("link:records", *CRM_FILES, "--models-read-records", "--max-requests", 0).stderr
    assert "budget" in said
    assert endpoint.requests == []
    assert linked_to(ws, "notes/note-6#body#Nwokolo#0") is None


def test_meaning_finds_an_acronym_and_only_names_in_the_text_are_kept(ws, endpoint):
    (ws / "cat.toml").write_text((ws / "cat.toml").read_text() + 'embedding_name = "meaning"\n')
    (ws / "fields.json").write_text(json.dumps({"name": "name", "notes": {"role": "text", "extract": True}}))
    flags = "--fields", "fields.json", "--models-read-records", "--out", "out.csv"
    report = ws.json("link:records", write_csv(ws / "firms.csv", FIRMS), *flags)
    assert groups_in(ws / "out.csv") == {frozenset("12")}
    assert report["sure"] == 0
    assert [node["span"] for node in nodes_of(ws.library) if node.get("role") == "refers"] == ["gask"]
