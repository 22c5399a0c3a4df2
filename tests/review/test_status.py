"""cat status, and the menu of cat review."""

import shutil

import pytest

from cat.api import Cat
from tests.builders.documents import note
from tests.builders.records import CRM_FILES, copy_crm
from tests.review.helpers import FINISH, KEYS, STOP, at_terminal, guide, summarise_all


def counts(ws):
    return {item.kind: item.count for item in Cat(ws.root).status().items}


def test_an_empty_folder_is_told_how_to_start_and_left_empty(ws):
    assert "ingest FILE --promote" in ws.run("status").stdout
    assert not list(ws.root.iterdir())
    (ws / "uploads").mkdir()
    guide(ws / "uploads/guide.pdf")
    assert ws.json("status")["next"] == ["ingest", "uploads", "--promote"]


def test_it_follows_every_change(ws):
    (ws / "papers").mkdir()
    for name in ("tide", "wind", "fog"):
        note(ws / f"papers/{name}.md", f"# The {name}\n\nThe {name} comes.\n")
    cat = Cat(ws.root)
    cat.ingest("papers", text=True, promote=True)
    assert counts(ws) == {"licences": 3, "undrafted-licences": 3, "summaries": 3}

    cat.withhold("fog", "Private.")
    summarise_all(ws)
    assert counts(ws) == {"drafts": 2, "licences": 3, "undrafted-licences": 2}

    section = ws.library / "tide/sections/s001-the-tide.md"
    section.write_text(section.read_text() + "And goes.\n")
    (ws / "papers/wind.md").write_text("# The wind\n\nIt has dropped.\n")
    (ws.library / "fog/structure.json").write_text("{")
    guide(ws / "papers/guide.pdf", pictures=["red"])
    found = counts(ws)
    assert [found.get(kind) for kind in ("drafts", "stale-summaries", "out-of-date", "new", "damaged")] == [1] * 5
    screen = ws.run("status").stdout
    assert "cat ingest papers --promote --replace" in screen and screen.endswith("check:l1-complete fog\n")

    (ws / "papers/tide.md").unlink()
    shutil.rmtree(ws.library / "fog")
    assert counts(ws)["gone"] == 1
    ws.run(*ws.json("status")["next"], code=1)
    found = counts(ws)
    assert (found["gone"], found["blocking-pictures"]) == (1, 1) and not found.keys() & {"new", "out-of-date"}


def test_a_folder_is_followed_only_if_it_was_ingested_and_into_its_own_library(ws):
    (ws / "drafts").mkdir()
    for name in ("tide", "wind", "fog"):
        note(ws / f"drafts/{name}.md", f"# The {name}\n\nIt comes.\n")
    Cat(ws.root, "shelf").ingest("drafts/tide.md", text=True, promote=True)
    note(ws / "drafts/tide.md", "# The tide\n\nIt comes and goes.\n")
    assert Cat(ws.root).status().next == ["ingest", "drafts/tide.md", "--library", "shelf", "--promote", "--replace"]
    shutil.rmtree(ws / "drafts")
    assert not counts(ws).keys() & {"new", "gone"}


def test_one_command_reaches_everything_that_waits(ws):
    Cat(ws.root).ingest(guide(ws / "guide.pdf", pictures=["red"]))
    assert "no terminal" in ws.run("review", code=1).stderr
    picture, title, licence = (
        [(STOP, "1"), (KEYS, "2"), (FINISH, "0")],
        [(STOP, "1"), (KEYS, "1")],
        [(STOP, "1"), (KEYS, "5")],
    )
    assert "Nothing waits for you" in at_terminal(ws, "review", answers=picture + title + licence)
    assert {item.group for item in Cat(ws.root).status().items} == {"agent"}


@pytest.mark.parametrize("promote", [False, True])
def test_the_command_beside_what_was_not_read_shows_it(ws, promote):
    head = "From: a@example.org\nDate: 1 Jun 2020 09:00 +0000\nSubject: Tide\n"
    (ws / "cut.eml").write_text(f"{head}Content-Type: multipart/mixed; boundary=b\n\n--b\n\nIt turns at")
    Cat(ws.root).ingest("cut.eml", promote=promote)
    [unread] = [item for item in Cat(ws.root).status().items if item.kind == "unread"]
    assert "Not read (its end): the message is cut short" in ws.run(*unread.command).stdout


def test_links_are_skipped_and_undone_with_the_keys_of_every_other_walk(ws):
    copy_crm(ws.root)
    waiting = len(ws.json("link:records", *CRM_FILES)["proposals"])
    keys = [(STOP, "1"), *((KEYS, key) for key in "81920"), (STOP, "0")]
    assert f"1 decision saved, {waiting - 1} waiting" in at_terminal(ws, "link:review", answers=keys)
