"""The whole way from a refused PDF to a changed edition, through the real command."""

from tests.builders.endpoint import Endpoint
from tests.review.helpers import KEYS, at_terminal, describe_all, descriptions, guide, summaries
from tests.workspace import load

RED, BLUE, GREEN = "#ff0000", "#0000ff", "#00ff00"


def test_every_decision_outlives_a_new_edition(ws):
    guide(ws / "guide.pdf", [("Harbour", 0), ("Orchard", 10), ("Mill", 20)], [RED, BLUE])
    said = at_terminal(ws, "ingest", "guide.pdf", "--promote", answers=[("0  Stop", "0")], code=1)
    assert "1  Promote anyway" in said and not ws.library.exists()

    describe_all(ws, "A red swatch.", "A blue swatch.")
    ws.run("ingest", "--promote")
    with Endpoint(lambda request: "On the " + request["messages"][1]["content"].split()[1]) as endpoint:
        ws.run("narratives:draft", "--endpoint", endpoint.url, "--model", "stand-in")

    assert "3  guide: summary of sec-002-mill" in at_terminal(ws, "narratives")
    at_terminal(ws, "narratives:confirm", 1)
    at_terminal(ws, "narratives:reject", 2, "--why", 2)
    at_terminal(ws, "narratives:confirm", answers=[(KEYS, "1"), (KEYS, "1"), (KEYS, "0")])

    guide(ws / "guide.pdf", [("Preface", 40), ("Harbour", 0), ("Orchard", 10), ("Mill", 30)], [GREEN, RED, BLUE])
    said = at_terminal(ws, "ingest", "guide.pdf", "--promote", "--replace", answers=[("0  Stop", "1")])
    entry = ws.library / "guide"
    assert "1 of 3 summaries are stale" in said
    assert summaries(entry) == {
        "sec-001-harbour": ("On the Harbour", "confirmed"),
        "sec-002-orchard": ("On the Orchard", "rejected"),
        "sec-003-mill": ("On the Mill", "confirmed"),
    }
    assert descriptions(entry) == {GREEN: None, RED: ("A red swatch.", "confirmed"), BLUE: ("A blue swatch.", "draft")}
    waiting = {task["title"]: (task["status"], task.get("rejected")) for task in ws.json("summaries:next")}
    assert waiting == {
        "Preface": ("not-summarised", None),
        "Orchard": ("rejected", {"text": "On the Orchard", "reason": "too vague"}),
        "Mill": ("stale", None),
    }
    verdicts = load(ws.library / "image-verdicts.json")["verdicts"]["guide"]
    assert {key: one["draft"] for key, one in verdicts.items()} == {
        "img-p001-2": "A red swatch.",
        "img-p001-3": "A blue swatch.",
    }
    ws.run("check:l1-complete")
    ws.run("library:jsonld", "--check")
    assert ws.json("ingest", "guide.pdf", "--promote")["counts"] == {"unchanged": 1}
