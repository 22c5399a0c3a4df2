import json
import shutil

import pexpect
import pytest

from tests.builders.archives import zip_of
from tests.builders.documents import IDENTITY, report
from tests.builders.libraries import AGENT, copied, holding, notes, summarise, withhold
from tests.builders.scans import printed, scanned
from tests.workspace import CAT, Workspace, load, snapshot


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("library"))
    (ws / "parts.csv").write_text("Part No,Name\n" + "".join(f"P {n},Brass widget {n}\n" for n in range(110, 120)))
    zip_of(ws / "box.zip", {"charts/depths.txt": b"deep"})
    ws.ingest(report(ws / "port.pdf", title="Port Report", figure=True), "parts.csv", "box.zip", "--jobs", 1)
    (ws / "identity.json").write_text(json.dumps(IDENTITY))
    ws.ingest(report(ws / "standard.pdf", seed=3), "--reference", "identity.json")
    notes(
        ws, manual="# Manual\n\n## Fitting\n\nTighten P114 with a quokka spanner.\n\n## Care\n\nOil P115.\n\n## Care\n"
    )
    summarise(ws.library / "port", 1, "What ships pay.")
    ws.run("link:documents")
    return ws


def test_the_list_says_what_each_entry_is_and_follows_changes(stocked, ws):
    rows = {row["slug"]: row for row in copied(stocked, ws).json("library:list")}
    assert list(rows) == ["box", "manual", "parts", "port", "standard"]
    assert (rows["port"]["title"], rows["port"]["counts"]["pages"]) == ("Port Report", 2)
    notes(ws, manual="# Second Manual\n\nShort.\n")
    withhold(ws, "port")
    lines = ws.run("library:list").stdout.splitlines()
    assert "Second Manual" in lines[1]
    assert [line.split()[0] for line in lines if "withheld" in line] == ["port"]


@pytest.mark.parametrize(
    ("slug", "expected"),
    [
        ("port", "\n  1.1 Tolls  (p. 1,"),
        ("parts", "Part No | Name"),
        ("box", "charts/depths.txt"),
        ("standard", IDENTITY["withheld"]),
    ],
)
def test_each_kind_of_entry_is_shown(stocked, slug, expected):
    assert expected in stocked.run("library:show", slug).stdout


@pytest.mark.parametrize("name", ["1.1", "tolls", "sec-001", "sec-001-11-tolls"])
def test_a_section_is_named_by_number_title_or_id(stocked, name):
    shown = stocked.json("library:show", "port", name)
    assert shown["citation"] == "Port Report, 1.1 Tolls, p. 1"
    assert shown["summary"] == {"text": "What ships pay.", "status": "draft"}
    assert "| Salt | 4 |" in shown["text"]


def test_an_unknown_or_ambiguous_section_is_refused(stocked):
    assert "no section 'rigging'" in stocked.run("library:show", "port", "rigging", code=1).stderr
    assert "fits 2 sections" in stocked.run("library:show", "manual", "care", code=1).stderr


def test_links_are_shown_both_ways_without_a_withheld_entrys_lines(stocked, ws):
    assert "Refers to parts (2 links)" in stocked.run("library:show", "manual").stdout
    assert len(stocked.json("library:show", "manual", "Fitting")["refers_to"]) == 1
    assert "quokka" in stocked.run("library:show", "parts").stdout
    withhold(copied(stocked, ws), "manual")
    shown = ws.json("library:show", "parts")
    assert [link["identifier"] for link in shown["referred_to_by"]] == ["P 114", "P 115"]
    assert "quokka" not in json.dumps(shown)


def test_removal_says_what_would_go_and_needs_a_flag_without_a_terminal(stocked):
    before = snapshot(stocked.library)
    said = stocked.run("library:remove", "port", code=1).stderr
    assert "1 summary" in said
    assert "library:remove port --yes" in said
    assert not stocked.json("library:remove", "port", "--yes", "--dry-run")["removed"]
    assert snapshot(stocked.library) == before


@pytest.mark.parametrize(("key", "stays"), [("0", True), ("1", False)])
def test_at_a_terminal_one_key_decides(stocked, ws, key, stays):
    child = pexpect.spawn(str(CAT), ["library:remove", "port"], cwd=copied(stocked, ws).root, timeout=120)
    child.expect("1 summary.*Stop")
    child.send(key)
    child.expect(pexpect.EOF)
    assert (ws.library / "port").exists() == stays


def test_a_folder_outside_the_libraries_is_never_removed(ws):
    (ws / "site/blocks").mkdir(parents=True)
    assert "none of this workspace's libraries" in ws.run("library:remove", "site", "--yes", code=1).stderr
    assert (ws / "site/blocks").exists()


def test_no_copy_of_a_removed_entrys_text_stays(stocked, ws):
    copied(stocked, ws).run("library:search", "quokka")
    assert {"search.sqlite", "documents.jsonld"} <= set(holding(ws.library, "quokka"))
    withhold(ws, "manual")
    assert "stays in withheld.json" in ws.run("library:remove", "manual", "--yes").stderr
    assert holding(ws.library, "quokka") == []
    assert (ws / "notes/manual.md").exists()
    assert ws.json("library:search", "salt")["hits"]


def test_removal_takes_the_entrys_ocr_and_no_other(ws):
    scanned(printed()).save(ws / "scan.pdf")
    ws.ingest("scan.pdf")
    (ws.library / ".cat/ocr/other").mkdir()
    assert any((ws.library / ".cat/ocr/scan").iterdir())
    ws.run("library:remove", "scan", "--yes")
    assert [path.name for path in (ws.library / ".cat/ocr").iterdir()] == ["other"]


def test_removal_takes_the_entrys_verdicts_and_no_others(stocked, ws):
    verdict = {"img-p001-1": {"role": "figure", "saw": "A teal box.", "draft": "A teal box."}}
    path = copied(stocked, ws).library / "image-verdicts.json"
    head = {"$schema": "folio-image-verdicts/v1", "inspected_by": AGENT, "inspected_at": "2020-01-01"}
    path.write_text(json.dumps(head | {"verdicts": {"port": verdict, "other": verdict}}))
    assert "1 image verdict" in ws.json("library:remove", "port", "--yes")["authored_work"]
    assert load(path) == head | {"verdicts": {"other": verdict, "": {}}}


def test_an_entry_is_removed_though_a_file_stands_where_the_caches_would(stocked, ws):
    shutil.rmtree(copied(stocked, ws).library / ".cat")
    (ws.library / ".cat").write_text("not a folder")
    assert ws.json("library:remove", "manual", "--yes")["removed"]
    assert holding(ws.library, "quokka") == []


def test_a_null_in_place_of_text_costs_only_its_own_entry(stocked, ws):
    path = copied(stocked, ws).library / "standard/referenced.json"
    path.write_text(json.dumps(load(path) | {"outline": [{"level": 1, "title": None, "page": 1}]}))
    found = ws.json("library:search", "quokka")
    assert [hit["entry"] for hit in found["hits"]] == ["manual"]
    assert "standard: it was not searched" in found["problems"][0]
    assert "standard/referenced.json: Expected `str`" in ws.run("library:viz", code=1).stderr
    assert "quokka" in (ws / "site/entries/manual/text.html").read_text()
    for slug in ("manual", "standard"):
        assert ws.json("library:remove", slug, "--yes")["removed"]
