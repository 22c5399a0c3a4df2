"""The links follow the library as entries come, change and go."""

import json
import re
import shutil
import subprocess

import pytest

from cat.api import Cat
from cat.link.documents import outcomes
from cat.link.documents.resolving.linking import Linking
from cat.link.documents.scanning import scans
from cat.link.review import ReviewSession
from cat.workspace import Workspace as Opened
from tests.builders import tender
from tests.builders.tender import between
from tests.workspace import CAT, Workspace

CORE = ("manual.md", "parts-list.csv", "specification.md")
PUMP = ("manual", "P114", "parts-list", "P 114")
SLIP = ("manual", "P161", "parts-list", "P 116")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("tender"))
    tender.ingest(ws, *CORE)
    ws.run("link:documents")
    return ws


@pytest.fixture
def ws(original, tmp_path):
    shutil.copytree(original.root, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path)


def graph(ws):
    return (ws.library / "links/documents.jsonld").read_text(encoding="utf-8")


def held(ws):
    """Everything in the library, caches too."""
    return b"".join(path.read_bytes() for path in ws.library.rglob("*") if path.is_file())


def decide(ws, span, verdict):
    sitting = ReviewSession(Opened(ws.root).library(), "A reviewer")
    assert sitting.decide([one for one in sitting.waiting() if one.left.title.startswith(span)], verdict)
    sitting.finish()


def test_the_order_of_ingest_changes_nothing_and_only_new_entries_are_read(original, tmp_path):
    ws = Workspace(tmp_path)
    for seed, name in enumerate(CORE):
        tender.ingest(ws, name)
        assert ws.json("link:documents", env={"PYTHONHASHSEED": str(seed)})["entries_read"] == 1
    assert graph(ws) == graph(original)


def test_one_more_entry_rewrites_one_file_of_the_cache_and_one_fewer_leaves_no_line(tmp_path):
    def written():
        return {path.name: path.stat().st_ino for path in (ws.library / ".cat/link-scans").iterdir()}

    ws = Workspace(tmp_path)
    tender.ingest_texts(ws, {f"n{number}.md": f"# 1 Valve {number} of many\n\nShut it.\n" for number in range(150)})
    ws.run("link:documents")
    before = written()
    assert len(before) <= scans.SHARDS
    tender.ingest_texts(ws, {"last.md": "# 1 Pump\n\nSee section 1 of n7.\n"})
    assert ws.json("link:documents")["entries_read"] == 1
    assert len(written().items() - before.items()) == 1
    shutil.rmtree(ws.library / "n149")
    assert ws.json("link:documents")["entries_read"] == 0
    assert b"Valve 149 of" not in held(ws)
    grown = graph(ws)
    shutil.rmtree(ws.library / ".cat")
    ws.run("link:documents")
    assert graph(ws) == grown


def test_decisions_survive_a_reordered_list_and_a_longer_manual(ws):
    ws.run("link:documents", "--gate", "0.97")
    decide(ws, "P161", "accepted")
    decide(ws, "P114", "rejected")
    assert '"gate":0.97' in graph(ws)
    assert graph(ws).count('"basis":"person"') == 1
    header, *rows = (ws / "parts-list.csv").read_text().splitlines()
    # Without the vessel's name on the line, the rules no longer suggest P 116.
    manual = "# Preface\n\nRead on.\n\n" + (ws / "manual.md").read_text().replace("the expansion vessel ", "")
    tender.ingest_texts(ws, {"parts-list.csv": "\n".join([header, *rows[::-1]]), "manual.md": manual}, "--replace")
    report = ws.json("link:documents")
    assert SLIP in between(report)
    assert PUMP not in between(report) | between(report, "review")
    assert report["waiting"] == 0


def test_a_decision_names_no_identifier_of_a_withheld_table_and_holds_in_a_clone(ws):
    ws.run("link:documents")
    decide(ws, "P161", "accepted")
    ws.run("library:withhold", "parts-list", "--reason", "Private")
    log = (ws.library / "links/decisions.jsonl").read_text()
    assert not re.search(r"p ?(116|161)", log, re.IGNORECASE)
    ws.run("library:withhold", "parts-list", "--release")
    (ws.library / ".cat/link-keys.json").unlink()
    assert SLIP in between(ws.json("link:documents"))


def test_a_definition_that_goes_takes_its_links_and_proposals_along(ws):
    rows = (ws / "parts-list.csv").read_text().splitlines()
    tender.ingest_texts(ws, {"parts-list.csv": "\n".join(row for row in rows if "P 11" not in row)}, "--replace")
    assert PUMP not in between(ws.json("link:documents"))
    assert "Circulation pump" not in graph(ws)
    assert ws.json("link:review")["proposals"] == []


def test_a_deleted_entry_leaves_no_line_behind(ws):
    shutil.rmtree(ws.library / "manual")
    ws.run("link:documents")
    assert b"Close the valve" not in held(ws)


def test_an_entry_that_becomes_referenced_loses_its_lines_at_once_and_keeps_its_number(ws):
    identity = dict.fromkeys(("title", "version", "date", "publisher", "withheld"), "Not to be copied")
    identity |= {"document_number": "HV-2031-02", "url": "https://example.org/specification"}
    (ws / "identity.json").write_text(json.dumps(identity))
    tender.markdown_pdf(ws / "specification.pdf", "specification.md", "School hall")
    assert "before the screed" in graph(ws)
    ws.run("ingest", "specification.pdf", "--reference", "identity.json", "--replace", "--promote")
    assert b"before the screed" not in held(ws)
    assert "definition:specification" not in graph(ws)
    assert "Close the valve" in graph(ws)
    to_it = {link for link in between(ws.json("link:documents")) if link[2] == "specification"}
    assert to_it == {("manual", "HV-2031-02", "specification", "HV-2031-02")}


def test_a_withheld_entry_is_linked_and_not_quoted(ws):
    ws.run("library:withhold", "manual", "--reason", "Private")
    assert PUMP in between(ws.json("link:documents"))
    assert "Close the valve" not in graph(ws)


def test_a_sheet_whose_source_is_gone_keeps_what_it_had(ws):
    before = graph(ws)
    (ws / "parts-list.csv").unlink()
    shutil.rmtree(ws.library / ".cat")
    assert "ingest parts-list.csv again" in ws.run("link:documents", code=1).stderr
    assert graph(ws) == before


def test_damaged_caches_a_torn_write_and_two_runs_at_once_do_no_harm(ws):
    before = graph(ws)
    for path in (ws.library / ".cat/link-scans").iterdir():
        path.write_bytes(path.read_bytes()[:40])
    (ws.library / "links/documents.jsonld").write_text(before[:200])
    (ws.library / "links/.documents.jsonld.partial").write_text(before[:100])
    runs = [subprocess.Popen([CAT, "link:documents"], cwd=ws.root, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert graph(ws) == before
    assert [path.name for path in (ws.library / "links").iterdir()] == ["documents.jsonld"]


def test_a_run_links_only_what_a_change_touches_and_gives_what_a_first_run_would(ws, monkeypatch):
    resolved, resolve = [], Linking.resolve
    monkeypatch.setattr(Linking, "resolve", lambda self, scan: resolved.append(scan.slug) or resolve(self, scan))
    api = Cat(ws.root)
    api.link_documents()
    changes = [
        ("note.md", "# Note\n\nOrder P777, and see Section 2 of the Roof Handbook and doi:10.5555/r1.\n", {"note"}),
        ("other.md", "# Other\n\nNothing here.\n", {"other"}),
        ("roof.md", "# Roof Handbook\n\n## 1 Tiles\n## 2 Gutters\n", {"roof", "note"}),
        ("paper.md", "# On roofs\n\nDOI: 10.5555/r1\n", {"paper", "note"}),
        ("more.csv", "Part no.,Name\nP 777,Flue\nP 114,Ladder\nP 101,Hook\nP 102,Rope\n", None),
        ("note.md", "# Note\n\nNothing after all.\n", {"note"}),
    ]
    for name, text, touched in changes:
        (ws / name).write_text(text)
        api.ingest(name, text=True, promote=True, replace=True)
        resolved.clear()
        report, written = api.link_documents(), graph(ws)
        assert touched in (None, set(resolved))
        (ws.library / ".cat" / outcomes.CACHE).unlink()
        afresh = api.link_documents()
        assert (afresh.links, afresh.missing, afresh.waiting) == (report.links, report.missing, report.waiting)
        assert graph(ws) == written
