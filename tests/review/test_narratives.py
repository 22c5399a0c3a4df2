"""A person's decisions."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cat.api import Cat
from cat.api.reviewer import Reviewer
from cat.entry import narrative, schemas
from cat.errors import CatError
from tests.builders.documents import note
from tests.processes import wait_for
from tests.review.helpers import (
    AGENT,
    BACK,
    FINISH,
    KEYS,
    at_terminal,
    describe_all,
    guide,
    record,
    summaries,
    summarise_all,
    summary,
)
from tests.workspace import load, snapshot

PERSON = narrative.person("an editor")


def states(ws):
    return [state for _, state in summaries(ws.library / "notes").values()]


@given(st.lists(st.tuples(st.sampled_from(["draft", "confirm", "reject"]), st.booleans(), st.text(max_size=3))))
def test_no_sequence_of_steps_reaches_an_invalid_state(steps):
    slot = narrative.slot_of([])
    for step, by_person, words in steps:
        by, before = PERSON if by_person else AGENT, narrative.leading(slot)
        if step != "draft" and before is None:
            continue
        allowed = (step == "confirm" or words.strip()) and (
            step == "draft" or (by_person and before["state"] == "draft")
        )
        try:
            if step == "draft":
                after = narrative.draft(words, by, "today")
            else:
                after = narrative.confirm(before, by) if step == "confirm" else narrative.reject(before, by, words)
                assert narrative.fingerprint(after) == narrative.fingerprint(before)
        except CatError:
            assert not allowed
        else:
            assert allowed
            slot = narrative.put(narrative.written(slot), after)
        assert schemas.problem("narrative", slot) is None


def test_an_agent_must_name_its_model():
    with pytest.raises(CatError, match="model"):
        narrative.draft("Words.", {"kind": "agent", "id": "x"}, "today")


def test_nothing_is_decided_without_a_terminal_or_unseen(stocked):
    summarise_all(stocked)
    before = snapshot(stocked.library)
    assert "no draft has been shown" in at_terminal(stocked, "narratives:confirm", 1, code=1)
    stocked.run("narratives")
    for call in (["narratives:confirm", 1], ["narratives:confirm"], ["narratives:reject", 1, "--why", 1]):
        assert "no terminal" in stocked.run(*call, code=1).stderr
    at_terminal(stocked, "narratives:confirm", 1, 9, code=1)
    assert snapshot(stocked.library) == before


def test_a_number_keeps_its_meaning(stocked):
    summarise_all(stocked)
    at_terminal(stocked, "narratives")
    at_terminal(stocked, "narratives:reject", 1, answers=[("0  Stop", "3")])
    (again,) = stocked.json("summaries:next")
    assert again["rejected"] == {"text": "About Tide.", "reason": "dwells on side matters"}
    assert "were rejected" in record(stocked, "summaries", [summary(again)], code=1).stderr
    record(stocked, "summaries", [summary(again, "Unseen.")])

    assert [item["number"] for item in stocked.json("narratives")] == [5, 2, 3, 4]
    assert "changed since" in at_terminal(stocked, "narratives:confirm", 1, code=1)
    at_terminal(stocked, "narratives:confirm", 2)
    assert states(stocked) == ["draft", "confirmed", "draft"]
    (superseded,) = load(stocked.library / "notes/summaries.json")["summaries"][0]["superseded"]
    assert superseded["narrative"][0]["rejection_reason"] == "dwells on side matters"


def test_a_stale_draft_is_shown_and_refused(stocked):
    summarise_all(stocked)
    stocked.ingest(note(stocked / "other.md", "# Salt\n\nIt is free.\n"), "--text", "--replace")
    assert "STALE" in stocked.run("narratives").stdout
    assert "is stale" in at_terminal(stocked, "narratives:confirm", 1, 4, code=1)
    assert states(stocked) == ["draft"] * 3
    assert "1 stale" in at_terminal(stocked, "narratives:confirm", "--entry", "other")


def test_the_walk_takes_one_key_for_each_decision_and_can_undo(stocked):
    summarise_all(stocked)
    answers = [(KEYS, key) for key in "491381"] + [("0 Finish", "9"), (KEYS, "0")]
    said = at_terminal(stocked, "narratives:confirm", answers=answers)
    assert "| It turns." in said and "1 confirmed, 1 rejected, 1 skipped" in said
    assert states(stocked) == ["confirmed", "rejected", "draft"]
    assert summaries(stocked.library / "other") == {"s001-salt": ("About Salt.", "draft")}


def test_the_rest_of_a_document_is_confirmed_in_bulk_and_recorded_as_that(stocked):
    summarise_all(stocked)
    rest, skip = [(KEYS, "7"), (BACK, "3")], [(KEYS, "7"), (BACK, "2")]
    said = at_terminal(
        stocked, "narratives:confirm", answers=[*rest, (KEYS, "9"), (KEYS, "1"), *rest, *skip, (FINISH, "0")]
    )
    assert "1 confirmed, 2 confirmed in bulk, 1 skipped" in said
    held = [one["narrative"][0] for one in load(stocked.library / "notes/summaries.json")["summaries"]]
    assert [narrative.standing(one) for one in held] == ["confirmed", "confirmed in bulk", "confirmed in bulk"]
    site = Cat(stocked.root).build_site().parent
    assert any("confirmed in bulk" in page.read_text() for page in site.rglob("*.html"))


def test_the_api_is_no_way_round_the_terminal(stocked):
    with pytest.raises(CatError, match="no terminal"):
        Reviewer(stocked.root)
    (task,) = Cat(stocked.root).next_summaries(1)
    draft = {"block": task.block, "source_hash": task.source_hash, "text": "Mine."}
    with pytest.raises(CatError, match="agent"):
        Cat(stocked.root).record_summaries({"drafted_by": PERSON, "drafts": [draft]})


def test_a_key_that_is_held_down_decides_one_draft(stocked):
    summarise_all(stocked)
    answers = [(KEYS, "1"), (KEYS, "111"), ("counted once", "0")]
    assert "1 confirmed" in at_terminal(stocked, "narratives:confirm", answers=answers)


def test_a_draft_that_changes_while_it_is_on_the_screen_is_not_confirmed(stocked):
    summarise_all(stocked)

    def redraft():
        path = stocked.library / "other/summaries.json"
        path.write_text(path.read_text().replace("About Salt.", "Unseen."))
        return "1"

    at_terminal(stocked, "narratives:confirm", "--entry", "other", answers=[(KEYS, redraft), ("0 Finish", "0")])
    assert summaries(stocked.library / "other") == {"s001-salt": ("Unseen.", "draft")}


def test_a_picture_is_shown_and_opens_and_a_draft_stays_text(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", pictures=["red"]))
    describe_all(ws, "Red\x1b[2J.\n  2  guide: forged")
    for name in ("xdg-open", "open"):
        # Fails the second time, as one does that has no display.
        (ws / name).write_text('#!/bin/sh\ntest ! -e opened && echo "$1" > opening && mv opening opened\n')
        (ws / name).chmod(0o755)
    answers = [(KEYS, "7"), (BACK, "1"), (KEYS, "7"), (BACK, "1"), (KEYS, "1"), ("0 Finish", "0")]
    said = at_terminal(ws, "narratives:confirm", answers=answers, env={"PATH": f"{ws.root}:{os.environ['PATH']}"})
    wait_for((ws / "opened").exists)
    assert (ws / "opened").read_text().strip() == str(entry / "images/img-p001-1.png")
    assert said.count("Opened ") == said.count("could not show it") == 1
    assert "48;2;255;0;0m▀" in said and "\x1b[2J" not in said and "\n  2  guide" not in said
    assert load(entry / "blocks/figure-img-p001-1.jsonld")["narrative"][0]["confirmed_by"]["kind"] == "human"
