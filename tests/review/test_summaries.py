"""The agent's loop."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from cat.review.summaries import target
from tests.review.helpers import AGENT, killed_at, record, summaries, summary
from tests.workspace import load, snapshot


def test_the_queue_is_derived_and_drains(stocked):
    tide, wind = stocked.json("summaries:next", "--n", 2)
    assert (tide["block"], tide["source"]) == ("library/notes/blocks/prose-s001-tide", "sections/s001-tide.md")
    assert (tide["target"]["sentences"], wind["target"]["sentences"]) == (1, 2)
    record(stocked, "summaries", [summary(wind), summary(tide)], lang="en")
    assert [task["title"] for task in stocked.json("summaries:next", "--entry", "notes")] == ["Fog"]
    assert stocked.json("summaries")[0]["statuses"] == {"draft": 2, "not-summarised": 1}
    first = load(stocked.library / "notes/summaries.json")["summaries"][0]
    assert (first["block"], first["narrative"][0]["lang"]) == (tide["block"], "en")
    assert "current draft" in record(stocked, "summaries", [summary(tide, "Again.")], code=1).stderr
    stocked.run("check:l1-complete", "--strict")


@pytest.mark.parametrize(
    ("text", "sentences"), [("a " * 149, 1), ("a " * 150, 2), ("a " * 600, 3), ("a " * 2000, 4), ("港" * 7000, 3)]
)
def test_the_target_length_grows_with_the_text(text, sentences):
    assert target(text).sentences == sentences


def test_one_bad_draft_refuses_them_all(stocked):
    tide, wind, fog, salt = map(summary, stocked.json("summaries:next"))
    before = snapshot(stocked.library)
    bad = [tide, tide, wind | {"text": " "}, fog | {"source_hash": "0" * 64}, fog | {"block": "library/notes/blocks/x"}]
    said = record(stocked, "summaries", [salt, *bad], code=1).stderr
    assert re.findall(r"draft (\d)", said) == ["3", "4", "5", "6"]
    assert "state" in record(stocked, "summaries", [tide | {"state": "confirmed"}], code=1).stderr
    for author in ({"kind": "agent", "id": "x"}, {"kind": "human", "id": "x"}, AGENT | {"model": "not-disclosed"}):
        assert "drafted_by" in record(stocked, "summaries", [tide], code=1, drafted_by=author).stderr
    assert snapshot(stocked.library) == before


def test_calls_at_once_lose_nothing(stocked):
    drafts = list(map(summary, stocked.json("summaries:next", "--entry", "notes")))
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda n: record(stocked, "summaries", [drafts[n]], name=f"{n}.json"), range(3)))
    assert len(summaries(stocked.library / "notes")) == 3


def test_a_kill_at_any_step_leaves_all_of_the_drafts_or_none(stocked):
    drafts = list(map(summary, stocked.json("summaries:next")))
    (stocked / "drafts.json").write_text(json.dumps({"drafted_by": AGENT, "drafts": drafts}))
    seen = set()
    for step in count():
        if not killed_at(step, stocked, "summaries:record", "drafts.json"):
            break
        seen.add(len(stocked.json("summaries:next")))
        assert not (stocked.library / ".journal").exists()
        for recorded in stocked.library.glob("*/summaries.json"):
            recorded.unlink()
    assert seen == {0, 4}
