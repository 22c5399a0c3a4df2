from cat.entry.authored import added_files
from cat.workspace import Workspace
from rungs import routing
from tests import fuzz
from tests.builders.every_kind import every_kind


def test_a_folder_of_every_kind_goes_through_the_one_gate(ws):
    files = every_kind(ws / "in")
    report = ws.json("ingest", "in", "--text", "--promote", "--waive", "image-descriptions")
    assert report["counts"] == {"promoted": len(files)}
    assert {file["rung"] for file in report["files"]} == set(routing._RUNGS)
    ws.run("check:l1-complete")
    ws.run("library:jsonld", "--check")
    # A derived file that is taken for somebody's work would be carried, stale, into the next edition.
    assert [name for entry in Workspace(ws.root).library().entries() for name in added_files(entry)] == []


def test_mutated_files_are_read_or_refused_cleanly(tmp_path):
    ends, faults = fuzz.fuzz(tmp_path / "work", fuzz.good_files(tmp_path / "good"), range(120))
    assert faults == []
    assert min(ends["promoted"], ends["refused"]) > 10
