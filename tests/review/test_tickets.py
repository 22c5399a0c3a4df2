"""A staging folder may come from anyone, and its tickets lead no write out of the workspace."""

import json
import shutil

import pytest

from tests.builders.documents import note
from tests.review.helpers import describe_all, descriptions, guide, record, verdict
from tests.workspace import load


@pytest.fixture
def outside(tmp_path_factory):
    return tmp_path_factory.mktemp("outside")


@pytest.mark.parametrize("way", ["path", "link", "declared"])
def test_a_ticket_alone_leads_no_command_out_of_the_workspace(ws, outside, way):
    ws.run("ingest", guide(ws / "guide.pdf", bars=[10, 50, 30]))
    ws.run("ingest", note(ws / "own.md"), "--text")
    (task,) = ws.json("images:next")
    ticket = ws.staging / "guide/.staged.json"
    ticket.write_text(json.dumps(load(ticket) | {"library": "../door" if way == "link" else str(outside)}))
    if way == "link":
        (ws / "door").symlink_to(outside)
    elif way == "declared":
        (ws / "cat.toml").write_text(f'libraries = ["{outside}"]\n')

    for result in (
        ws.run("images:next", code=1),
        record(ws, "images", [verdict(task, "A chart.")], code=1),
        ws.run("ingest", "--promote", "--dry-run", code=1),
        ws.run("ingest", "--promote", code=1),
    ):
        assert f"ingest-staging/guide/.staged.json names the library {outside}" in result.stderr
    assert list(outside.iterdir()) == []
    assert (ws.library / "own").is_dir()

    ws.run("ingest", "--promote", "--library", outside)
    assert (outside / "guide").is_dir()


def test_the_users_own_library_elsewhere_is_named_only_once(ws, outside):
    ws.run("ingest", guide(ws / "guide.pdf", pictures=["red"]), "--library", outside / "new")
    describe_all(ws, "Red.")
    ws.run("ingest", "--promote")
    assert descriptions(outside / "new/guide") == {"#ff0000": ("Red.", "draft")}


def test_a_library_admits_only_the_staging_folder_that_was_used_for_it(ws, outside):
    ws.run("ingest", guide(ws / "guide.pdf"), "--library", outside)
    shutil.copytree(ws.staging, ws / "theirs")
    assert "outside this workspace" in ws.run("ingest", "--promote", "--staging", "theirs", code=1).stderr
