"""No value of an entry that may not be published gets out through the records' links."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cat.entry import record_links
from cat.link import decisions
from cat.link.proposals import Proposal, Side
from cat.link.review import ReviewSession
from cat.workspace import Workspace as Opened
from tests.builders.records import nodes_of, read_csv, write_csv
from tests.workspace import Workspace, snapshot

MANUAL = Path(__file__).parents[2] / "docs/link-records.md"
PEOPLE = [["id", "name", "email"], ["secret-1", "Ann Quokka", "numbat@q.example"], ["secret-2", "Tom Bilby", ""]]
LEADS = [["id", "name", "town"], ["l1", "Ann Quill", "Ely"], ["l2", "Joan Reed", "Bath"], ["l3", "Mary Ash", "Hull"]]
SECRETS = ("quokka", "numbat", "bilby", "secret-")
ACCEPTED = {"relation": "SAME_AS", "left": "copy/secret-1", "right": "leads/l1", "verdict": "accepted", "by": "t"}


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """The entry, its source and the linked copy all have different names, and one record is joined to a public one."""
    ws = Workspace(tmp_path_factory.mktemp("privacy"))
    shutil.copy(write_csv(ws / "people.csv", PEOPLE), ws / "copy.csv")
    write_csv(ws / "leads.csv", LEADS)
    (ws.library / "links").mkdir(parents=True)
    (ws.library / "links" / "decisions.jsonl").write_text(json.dumps(ACCEPTED | {"at": "2030"}) + "\n")
    ws.run("link:records", "copy.csv", "leads.csv")
    ws.ingest("people.csv", "--doc-id", "clients")
    assert leaked(json.dumps(nodes_of(ws.library))) == list(SECRETS)
    return ws


@pytest.fixture
def ws(linked, tmp_path):
    shutil.copytree(linked.root, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path)


def leaked(text):
    return [word for word in SECRETS if word in text.lower()]


def write_identity(ws):
    identity = dict.fromkeys(
        ("title", "version", "date", "publisher", "withheld", "document_number"), "Not to be copied"
    )
    (ws / "identity.json").write_text(json.dumps(identity | {"url": "https://example.org/clients"}))


def assert_only_the_leads_are_exported(ws):
    exported = ws.run("library:export", "--format", "nquads").stdout
    assert leaked(exported) == []
    assert "Ann Quill" in exported


def test_a_withheld_entry_costs_only_its_own_table(ws):
    ws.run("library:withhold", "clients", "--reason", "private")
    assert_only_the_leads_are_exported(ws)


def test_a_copy_with_its_rows_reordered_is_still_withheld(ws):
    write_csv(ws / "copy.csv", [PEOPLE[0], *reversed(PEOPLE[1:])])
    ws.run("library:withhold", "clients", "--reason", "private")
    ws.run("link:records", "copy.csv", "leads.csv")
    assert_only_the_leads_are_exported(ws)


def test_a_withheld_table_has_no_value_in_a_tracked_file_and_keeps_its_decisions(ws):
    def tracked():
        return b"".join(snapshot(ws.library).values()).decode()

    ws.run("library:withhold", "clients", "--reason", "private")
    assert leaked(tracked()) == []
    shutil.rmtree(ws.library / ".cat")
    ws.run("link:records", "copy.csv", "leads.csv")
    library = Opened(ws.root).library()
    proposal = Proposal("SAME_AS", Side("copy/secret-2", "Tom Bilby"), Side("leads/l2", "Joan Reed"), 0.9, [])
    ReviewSession(library, "A reviewer").decide([proposal], "rejected")
    assert leaked(tracked()) == []
    decided = decisions.read(library)
    assert decided.verdict("SAME_AS", "copy/secret-1", "leads/l1") == "accepted"
    assert decided.verdict("SAME_AS", "copy/secret-2", "leads/l2") == "rejected"


def test_removing_an_entry_takes_its_values_out_of_the_graph(ws):
    ws.run("library:remove", "clients", "--yes")
    assert leaked(json.dumps(nodes_of(ws.library))) == []
    ws.run("link:records", "leads.csv")
    assert_only_the_leads_are_exported(ws)


@pytest.mark.parametrize("command", [("library:remove", "--yes"), ("library:withhold", "--reason", "private")])
def test_a_decision_publishes_nothing_once_another_file_takes_the_tables_name(ws, command):
    ws.run(command[0], "clients", *command[1:])
    write_csv(ws / "copy.csv", [["id", "name"], ["c1", "Ruth Vane"]])
    ws.run("link:records", "copy.csv", "leads.csv")
    assert leaked(json.dumps(nodes_of(ws.library))) == []
    assert_only_the_leads_are_exported(ws)
    ws.run("library:viz", "--out", "site")
    assert leaked("".join(path.read_text() for path in (ws / "site").rglob("*") if path.is_file())) == []


@pytest.mark.parametrize("in_graph", [True, False])
def test_a_review_that_outlasts_a_removal_keeps_its_decision_and_brings_no_name_back(ws, in_graph):
    if not in_graph:  # As after a large run.
        (ws.library / "links/records.jsonld").unlink()
    session = ReviewSession(Opened(ws.root).library(), "A reviewer")
    ws.run("library:remove", "clients", "--yes")
    proposal = Proposal("SAME_AS", Side("copy/secret-2", "Tom Bilby"), Side("leads/l2", "Joan Reed"), 0.9, [])
    session.decide([proposal], "accepted")
    session.finish()
    assert "Tom Bilby" in (ws.library / "links/decisions.jsonl").read_text()
    assert leaked(json.dumps(nodes_of(ws.library))) == []


def test_only_the_log_outlasts_a_removal_and_the_manuals_command_clears_it(ws):
    def holders():
        files = (path for path in ws.library.rglob("*") if path.is_file())
        return [path.name for path in files if leaked(path.read_text(errors="replace"))]

    log = ws.library / "links/decisions.jsonl"
    other = json.dumps(ACCEPTED | {"left": "leads/l2", "at": "2031"}) + "\n"
    log.write_text(log.read_text() + other)
    assert "library/links/decisions.jsonl" in ws.run("library:remove", "clients", "--yes").stderr
    ws.run("link:records", "leads.csv")
    assert holders() == [log.name]
    (command,) = re.findall(r"^sed .*", MANUAL.read_text(), re.MULTILINE)
    subprocess.run(command.replace("contacts", "copy"), shell=True, cwd=ws.root, check=True)
    assert holders() == []
    assert log.read_text() == other


def test_an_entry_deleted_by_hand_is_not_exported(ws):
    ws.run("link:records", "clients", "copy.csv")
    shutil.rmtree(ws.library / "clients")
    assert_only_the_leads_are_exported(ws)


def test_a_referenced_source_leaves_no_values_and_gets_none_back(ws):
    write_identity(ws)
    ws.ingest("people.csv", "--doc-id", "clients", "--reference", "identity.json", "--replace")
    assert leaked(json.dumps(nodes_of(ws.library))) == []
    assert "clients, which is referenced" in ws.run("link:records", "copy.csv", code=1).stderr
    ws.run("link:records", "copy.csv", "--library", "elsewhere", "--out", "out.csv")
    assert len(read_csv(ws / "out.csv")) == len(PEOPLE)


def test_a_linked_file_that_is_first_ingested_as_a_reference_leaves_no_values(ws):
    write_identity(ws)
    ws.ingest("leads.csv", "--doc-id", "prospects", "--reference", "identity.json")
    graph = json.dumps(nodes_of(ws.library))
    assert "Joan Reed" not in graph
    assert "Tom Bilby" in graph


def test_a_mention_of_a_barred_record_stays_without_its_link(ws):
    write_csv(ws / "notes.csv", [["id", "body"], ["n1", "Met Tom Bilby at the fair."]])
    ws.run("link:records", "copy.csv", "notes.csv")
    assert any(node.get("linked_to") == "copy/secret-2" for node in nodes_of(ws.library))
    left = record_links.without(nodes_of(ws.library), {"copy"})
    assert leaked(json.dumps(left)) == ["bilby"]
    assert {node["REFERS_TO"] for node in left if "span" in node} <= {node["@id"] for node in left}


def test_a_clone_does_not_pass_for_having_nothing_to_review(ws):
    assert not ws.run("link:review", "--list").stderr
    shutil.rmtree(ws.library / ".cat")
    assert "run `cat link:records` again" in ws.run("link:review", "--list").stderr
