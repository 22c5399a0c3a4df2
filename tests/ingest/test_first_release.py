"""fixtures/workspace-0.1.0.tar.xz is what release 0.1.0 wrote from uploads/ and samples/tender/.

Every section, figure and dataset in it has a confirmed narrative; one entry has a title and a licence, one is
withheld, and one reserves all rights.
"""

import shutil
import tarfile
from collections import Counter
from pathlib import Path

import pytest

from cat import gate
from cat.entry import datasets, narrative
from cat.entry.pictures import Pictures
from cat.entry.summaries import Summaries
from cat.ingest import batch
from cat.workspace import Workspace
from rungs import READER_VERSION
from tests.workspace import snapshot

FIXTURE = Path(__file__).parent.parent / "fixtures/workspace-0.1.0.tar.xz"


@pytest.fixture
def old(folder):
    with tarfile.open(FIXTURE) as archive:
        archive.extractall(folder.root)
    return folder


def entries(folder):
    return Workspace(folder.root).library().entries()


def work(folder):
    """Each narrative's entry, text and status."""
    found = Counter()
    for entry in entries(folder):
        found.update(
            (entry.slug, one.narrative["text"], one.status) for one in Summaries(entry).blocks() if one.narrative
        )
        pictures = (narrative.leading(row.get("narrative")) for row in Pictures(entry).rows.values())
        found.update((entry.slug, one["text"], one["state"]) for one in pictures if one)
        found.update([(entry.slug, "the dataset", datasets.status(entry))] * (entry.kind == "tabular"))
    return found


def sync(folder):
    return folder.cat.ingest("uploads", "samples", promote=True, replace=True)


def test_it_opens_whole_and_reading_it_changes_nothing(old):
    before = snapshot(old.library)
    assert all(gate.passes(findings) for findings in old.cat.check().values())
    assert {status for _, _, status in work(old)} == {"confirmed"}
    assert [row.slug for row in old.cat.entries() if row.withheld] == ["sensor-sheet", "vessel-sheet"]
    assert old.cat.search("float switch")
    assert "REFERS_TO" in old.published()
    assert old.cat.build_site().exists()
    assert snapshot(old.library) == before


@pytest.mark.parametrize("cloned", [False, True], ids=["where it was written", "in a clone"])
def test_a_newer_reader_leaves_confirmed_work_confirmed(old, cloned):
    if cloned:
        shutil.rmtree(old.library / ".cat")
    before = work(old)
    assert {(outcome.status, outcome.change) for outcome in sync(old)} == {("promoted", None)}
    assert work(old) == before
    assert all(entry.record.recipe.reader == READER_VERSION for entry in entries(old))
    assert not list(old.library.glob("*/.set-aside.json"))
    assert old.entry("manual")[1].title == "Operating manual"
    assert all(status.file for status in old.statuses().values())
    assert len(list(old.library.glob(".withheld/*.json"))) == 2
    assert {outcome.status for outcome in sync(old)} == {"unchanged"}


def test_an_entry_whose_summaries_would_fit_no_section_stays_as_it_was_read(old, monkeypatch):
    monkeypatch.setattr(batch, "stranded", lambda old, new: int(old.slug == "manual"))
    before = work(old)
    (kept,) = [outcome for outcome in sync(old) if outcome.status == "unchanged"]
    assert "--doc-id manual" in kept.notes[0]
    assert (old.entry("manual")[1].record.recipe.reader, work(old)) == (1, before)
    assert not any(outcome.notes for outcome in sync(old))
    old.sync("samples/tender/manual.md", doc_id="manual")
    assert old.entry("manual")[1].record.recipe.reader == READER_VERSION


def test_files_that_changed_before_the_first_sync_of_a_clone_keep_their_entries(old):
    shutil.rmtree(old.library / ".cat")
    tender = old.root / "samples/tender"
    (tender / "manual.md").write_text((tender / "manual.md").read_text() + "\nA last word.\n")
    (tender / "sensor-sheet.md").rename(tender / "renamed.md")
    changes = {outcome.slug: outcome.change for outcome in sync(old) if outcome.change}
    assert changes == {"manual": "changed", "sensor-sheet": "moved"}
    assert old.labels()["sensor-sheet"] == ["withheld"]


def test_the_first_sync_of_a_clone_notices_what_was_deleted_or_renamed_and_edited(old):
    shutil.rmtree(old.library / ".cat")
    tender = old.root / "samples/tender"
    (tender / "renamed.md").write_text((tender / "manual.md").read_text() + "\nA last word.\n")
    (tender / "manual.md").unlink()
    deleted = (tender / "sensor-sheet.md").rename(old.root.parent / "sensor-sheet.md")
    assert old.sync("samples", prune=True) == {"manual": ("changed", "promoted"), "sensor-sheet": ("gone", "gone")}
    labelled = {slug: labels for slug, labels in old.labels().items() if labels}
    assert labelled == {"sensor-sheet": ["withheld", "source not found"], "vessel-sheet": ["withheld"]}
    old.write("sensor-sheet.md", deleted.read_text() + "\nA last word.\n")
    assert old.sync() == {"sensor-sheet": ("changed", "promoted")}
    assert old.labels()["sensor-sheet"] == ["withheld"]
