"""A model's part in linking, played by a stand-in on the loopback interface."""

import json
import re
import shutil

import pytest

from cat.link.documents import refresh
from cat.workspace import Workspace as Opened
from tests.builders import tender
from tests.builders.endpoint import Endpoint
from tests.builders.tender import between
from tests.workspace import Workspace

FILES = {
    "plant.md": "# Plant\n\nWe call the big boiler Bertha.\nThe air handling unit is tagged LUFT.\n",
    "diary.md": "# Diary\n\nBertha was serviced.\nThe AHU was noisy.\n",
    "secret.md": "# Secret\n\nThe safe is behind Bertha.\n",
    "staff.csv": "Staff no.,Name\nE-1001,Night porter\nE-1002,Day porter\n",
}
BOILER = ("diary", "Bertha", "plant", "Bertha")
UNIT = ("diary", "AHU", "plant", "LUFT")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("plant"))
    tender.ingest_texts(ws, FILES)
    ws.run("library:withhold", "secret", "--reason", "Private")
    return ws


@pytest.fixture
def ws(original, tmp_path):
    shutil.copytree(original.root, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path)


def answer(request):
    """Right, but for one span that it invents and one that it cites a line late."""
    text = request["messages"][1]["content"]
    if text.startswith("Mention"):
        chosen = int(re.search(r"(\d+)\. LUFT", text)[1])
        return json.dumps({"answers": [{"mention": 1, "kind": "abbreviation", "candidate": chosen, "confidence": 0.9}]})

    def spans(cues, late=0):
        lines = re.findall(r"\[(\d+)\] (.*)", text)
        return [{"line": int(n) + late, "span": span} for n, line in lines for cue, span in cues.items() if cue in line]

    definitions = spans({"We call": "Bertha", "tagged": "LUFT", "big boiler": "Gertrude"})
    return json.dumps({"definitions": definitions, "mentions": spans({"serviced": "Bertha", "noisy": "AHU"}, late=1)})


def embed(text):
    return [1.0, 0.0] if "AHU" in text or "air handling" in text else [0.0, 1.0]


def link(ws, endpoint, *flags, code=0):
    named = "--endpoint", endpoint.url, "--model", "m", "--embedding-model", "e"
    return ws.json("link:documents", *named, *flags, code=code)


def test_a_model_adds_what_the_lines_hold_and_is_asked_once(ws):
    with Endpoint(answer, embed=embed) as endpoint:
        report = link(ws, endpoint)
        asked = len(endpoint.requests)
        assert link(ws, endpoint)["links"] == report["links"]
        assert len(endpoint.requests) == asked
    assert between(report) == {BOILER, UNIT}
    assert {one["basis"] for one in report["links"]} == {"model"}
    path = ws.library / "links/documents.jsonld"
    graph = path.read_text()
    assert "Gertrude" not in graph
    refresh(Opened(ws.root).library())
    assert path.read_text() == graph
    assert ws.json("link:documents")["links"] == report["links"]
    shutil.rmtree(ws.library / ".cat")
    assert between(ws.json("link:documents")) == {BOILER, UNIT}
    assert path.read_text() == graph
    tender.ingest_texts(ws, {"diary.md": "# Diary\n\nNothing was serviced.\n"}, "--replace")
    assert not between(ws.json("link:documents"))


def test_sheets_and_withheld_entries_are_sent_only_when_allowed(ws):
    with Endpoint(answer, embed=embed) as endpoint:
        link(ws, endpoint)
        assert not re.search("porter|E-100|safe", json.dumps(endpoint.requests))
        link(ws, endpoint, "--models-read-records", "--send-withheld")
        assert all(word in json.dumps(endpoint.requests) for word in ("porter", "safe"))


def test_a_refused_request_is_split_in_halves(ws):
    with Endpoint(answer, [(413, {}, "too long")], embed) as endpoint:
        assert between(link(ws, endpoint)) == {BOILER, UNIT}
    assert [request["messages"][1]["content"].count("\n") + 1 for request in endpoint.requests[:3]] == [3, 1, 2]


def test_an_answer_that_no_line_holds_is_asked_again(ws):
    def careless(request):
        wrong = {"definitions": [{"line": 1, "span": "Gertrude"}], "mentions": []}
        first_try = "last answer" not in request["messages"][0]["content"]
        return (
            json.dumps(wrong)
            if first_try and "We call" in str(request) and "Mention" not in str(request)
            else answer(request)
        )

    with Endpoint(careless, embed=embed) as endpoint:
        assert BOILER in between(link(ws, endpoint))


def test_a_spent_budget_is_reported_and_the_next_run_goes_on(ws):
    with Endpoint(answer, embed=embed) as endpoint:
        report = link(ws, endpoint, "--max-requests", "2", code=1)
        assert "budget" in report["problems"][0]
        assert between(report) == {BOILER}
        assert between(link(ws, endpoint, "--max-requests", "3")) == {BOILER, UNIT}
