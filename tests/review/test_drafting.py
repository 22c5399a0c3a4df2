"""cat narratives:draft"""

import json

from tests.builders.endpoint import Endpoint
from tests.review.helpers import at_terminal, descriptions, guide
from tests.workspace import load


def draft(ws, endpoint, *flags, code=0):
    return ws.json("narratives:draft", "--endpoint", endpoint.url, "--model", "stand-in", *flags, code=code)


def test_it_is_off_until_an_endpoint_is_named(stocked):
    assert "nothing was sent" in stocked.run("narratives:draft", code=1).stderr


def test_a_stopped_run_resumes_and_a_rerun_pays_nothing(stocked):
    with Endpoint() as endpoint:
        assert "budget" in draft(stocked, endpoint, "--max-requests", 1, code=1)["stopped"]
        assert len(draft(stocked, endpoint, "--n", 2)["drafted"]) == 2
        (stocked.library / "notes/summaries.json").unlink()
        assert draft(stocked, endpoint, "--entry", "notes")["spent"] == {"requests": 0, "cached": 3, "tokens": 0}
    assert "2 sentences" in endpoint.requests[1]["messages"][0]["content"]
    assert {item["drafted_by"]["model"] for item in stocked.json("narratives")} == {"stand-in"}


def test_a_withheld_entry_is_sent_only_when_asked(stocked):
    stocked.run("library:withhold", "other", "--reason", "Not ours.")
    with Endpoint() as endpoint:
        assert "withheld" in draft(stocked, endpoint)["notes"][0]
        assert "taxed" not in json.dumps(endpoint.requests)
        draft(stocked, endpoint, "--send-withheld")
        assert "taxed" in json.dumps(endpoint.requests)


def test_a_rejection_reaches_the_model_and_a_failure_goes_to_the_back(stocked):
    with Endpoint(faults=[(400, {}, "too long")]) as endpoint:
        assert len(draft(stocked, endpoint, "--n", 1, code=1)["failed"]) == 1
        stocked.run("narratives")
        at_terminal(stocked, "narratives:reject", 1, "--why-text", "Name the wind.")
        endpoint.answer = lambda request: "Better."
        assert draft(stocked, endpoint, "--n", 1)["drafted"] == ["notes sections/s002-wind.md"]
    assert "Name the wind." in endpoint.requests[-1]["messages"][0]["content"]


def test_a_long_section_is_sent_whole_in_parts(stocked):
    with (stocked / "cat.toml").open("a") as settings:
        settings.write("\n[model]\nmax_input_characters = 400\n")
    with Endpoint() as endpoint:
        draft(stocked, endpoint, "--entry", "notes")
    sent = [request["messages"][1]["content"] for request in endpoint.requests]
    assert max(map(len, sent)) <= 400 and "".join(sent).count("backs") == 100


def test_pictures_and_datasets_are_drafted(ws):
    (ws / "tolls.csv").write_text("cargo,toll\nsalt,4\nwool,7\n")
    dataset = ws.ingest("tolls.csv")
    ws.run("ingest", guide(ws / "guide.pdf", pictures=["red"]))
    seen = json.dumps({"saw": "Red.", "role": "figure", "text": "A red swatch."})
    with Endpoint(lambda request: seen if "response_format" in request else "Tolls.") as endpoint:
        draft(ws, endpoint)
    assert endpoint.requests[0]["messages"][1]["content"][1]["image_url"]["url"].startswith("data:image/png;base64,")
    ws.run("ingest", "--promote")
    assert descriptions(ws.library / "guide") == {"#ff0000": ("A red swatch.", "draft")}
    assert load(dataset / "tabular.jsonld")["narrative"][0]["text"] == "Tolls."


def test_a_refused_promotion_offers_the_workspaces_model(ws):
    guide(ws / "guide.pdf", pictures=["#ff0000"])
    seen = json.dumps({"saw": "A swatch.", "role": "figure", "text": "Plain red."})
    with Endpoint(lambda request: seen) as endpoint:
        (ws / "cat.toml").write_text(f'[model]\nendpoint = "{endpoint.url}"\nname = "stand-in"\n')
        ws.run("approve", "--yes")
        at_terminal(ws, "ingest", "guide.pdf", "--promote", answers=[("0  Stop", "3")])
    assert descriptions(ws.library / "guide") == {"#ff0000": ("Plain red.", "draft")}
