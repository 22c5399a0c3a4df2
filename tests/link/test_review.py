"""The queue and the log that both linkers share."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cat.errors import DamagedFileError
from cat.link import decisions
from cat.link.decisions import Decision, Decisions
from cat.workspace import Workspace
from tests.builders.records import CRM_FILES, copy_crm, groups_in, nodes_of, read_csv, review, write_csv

MENU, QUESTION = "0  Stop", "0 Stop"
ANN = ["Ann Quill", "aq7@quill.example", "Nethercombe"]
HEADER = ["id", "name", "email", "town"]
OTHERS = [["x", "Tom Reed", "tom@reed.example", "Oberfels"], ["y", "Sue Marsh", "sue@marsh.example", "Port Ansel"]]


def link(ws, *ids):
    write_csv(ws / "people.csv", [HEADER, *([name, *ANN] for name in ids), *OTHERS])
    ws.run("link:records", "people.csv", "--out", "out.csv")
    return groups_in(ws / "out.csv")


def things(ws):
    holding = (node for node in nodes_of(ws.library) if "HAS_RECORD" in node)
    return {"".join(record[-1] for record in node["HAS_RECORD"]): node["@id"] for node in holding}


def decision(left, right, verdict, at="1"):
    return Decision("SAME_AS", left, right, verdict, "someone", at)


def test_review_is_refused_without_a_terminal(ws):
    link(ws, "a", "b")
    assert "terminal" in ws.run("link:review", code=1).stderr
    assert len(ws.json("link:review")["proposals"]) == 1
    assert not (ws.library / "links" / "decisions.jsonl").exists()


def test_accepting_merges_two_things_and_the_old_iri_leads_to_the_new(ws):
    link(ws, "a", "b")
    before = things(ws)
    screen, code = review(ws, (MENU, "1"), (QUESTION, "1"), (MENU, "0"))
    assert code == 0
    assert "aq7@quill.example" in screen and "email: the same" in screen

    assert things(ws)["ab"] == before["a"]
    nodes = {node["@id"]: node for node in nodes_of(ws.library)}
    assert nodes[before["b"]]["MERGED_INTO"] == before["a"]
    assert nodes["urn:cat:record:people/a"]["SAME_AS"] == ["urn:cat:record:people/b"]
    link(ws, "b", "a")
    assert nodes_of(ws.library) == list(nodes.values())

    link(ws, "b")
    assert {node["@id"]: node for node in nodes_of(ws.library)}[before["a"]]["MERGED_INTO"] == things(ws)["b"]


def test_a_rejection_outlasts_reordering_and_a_third_record(ws):
    link(ws, "a", "b")
    review(ws, (MENU, "1"), (QUESTION, "2"), (MENU, "0"))
    assert link(ws, "c", "b", "a") in ({frozenset("ac")}, {frozenset("bc")})


def test_decisions_follow_a_renamed_file(ws):
    link(ws, "a", "b")
    review(ws, (MENU, "1"), (QUESTION, "2"), (MENU, "0"))
    said = ws.run("link:records", (ws / "people.csv").rename(ws / "people (2).csv"), "--out", "out.csv").stderr
    assert "`people`" in said
    assert groups_in(ws / "out.csv") == set()


def test_going_back_withdraws_and_an_interruption_loses_nothing(ws):
    copy_crm(ws.root)
    ws.run("link:records", *CRM_FILES)
    _, code = review(ws, (MENU, "1"), (QUESTION, "2"), (QUESTION, "4"), (QUESTION, "1"), (QUESTION, "\x03"))
    assert code == 130
    assert [one.verdict for one in decisions.read(Workspace(ws.root).library()).standing.values()] == ["accepted"]
    assert sum("SAME_AS" in node for node in nodes_of(ws.library)) == 2


def test_a_band_is_accepted_at_once_and_a_mention_means_one_record(ws):
    copy_crm(ws.root)
    report = ws.json("link:records", *CRM_FILES)
    rest = [proposal["left"]["title"] for proposal in report["proposals"][report["sure"] :]]
    skips = [(QUESTION, "3")] * rest.index("Sam Pellinore")
    review(ws, (MENU, "2"), ("0 No", "1"), (MENU, "1"), *skips, (QUESTION, "1"), (QUESTION, "0"), (MENU, "0"))

    nodes = {node.get("key"): node for node in nodes_of(ws.library)}
    assert sum("SAME_AS" in node for node in nodes.values()) == 2 * report["sure"] > 0
    own = nodes["contacts/con-04#first_name+last_name#Sam Pellinore#0"]
    assert nodes["notes/note-7#body#Sam Pellinore#0"]["REFERS_TO"] == own["REFERS_TO"]
    assert [one["left"]["title"] for one in ws.json("link:review")["proposals"]] == [
        title for title in rest if title != "Sam Pellinore"
    ]


def test_an_acceptance_holds_when_the_values_no_longer_agree_until_it_is_withdrawn(ws):
    link(ws, "a", "b")
    review(ws, (MENU, "1"), (QUESTION, "1"), (MENU, "0"))
    rows = read_csv(ws / "people.csv")
    rows[2] = ["b", "Nan Other\x1b[2J", "", "Elsewhere"]
    ws.run("link:records", write_csv(ws / "people.csv", rows), "--out", "out.csv")
    assert groups_in(ws / "out.csv") == {frozenset("ab")}
    review(ws, (MENU, "1"), (QUESTION, "2"), (MENU, "0"))
    assert {"a", "b"} <= things(ws).keys()


def test_a_torn_last_line_is_passed_over_and_any_other_damage_is_reported(tmp_path):
    library, log = Workspace(tmp_path).library(), tmp_path / "library" / "links" / "decisions.jsonl"
    with library.lock():
        decisions.append(library, [decision("a", "b", "accepted")])
        log.write_bytes(log.read_bytes() + log.read_bytes()[:30])
        assert len(decisions.read(library).standing) == 1
        decisions.append(library, [decision("c", "d", "rejected")])
    assert len(decisions.read(library).standing) == 2
    log.write_bytes(b"<<<<<<< ours\n" + log.read_bytes())
    with pytest.raises(DamagedFileError, match="line 1"):
        decisions.read(library)


def test_the_latest_decision_stands_wherever_a_merge_put_it():
    log = [decision("a", "b", "accepted", at="2"), decision("b", "a", "rejected", at="1")]
    assert Decisions(log).verdict("SAME_AS", "a", "b") == "accepted"


@given(st.dictionaries(st.frozensets(st.sampled_from("abcdef"), min_size=2, max_size=2), st.booleans()))
def test_no_chain_of_acceptances_joins_what_was_kept_apart(verdicts):
    decided = Decisions(decision(*sorted(pair), "accepted" if yes else "rejected") for pair, yes in verdicts.items())
    for (one, other), yes in verdicts.items():
        joined = decided.root(one) == decided.root(other)
        assert joined == (decided.verdict("SAME_AS", one, other) == "accepted")
        assert yes or not joined
