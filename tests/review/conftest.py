import shutil

import pytest

from tests.builders.documents import note
from tests.workspace import Workspace


@pytest.fixture(scope="session")
def _ingested(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("ingested"))
    note(ws / "notes.md", f"# Tide\n\nIt turns.\n\n# Wind\n\n{'It backs. ' * 100}\n\n# Fog\n\nIt lifts.\n")
    note(ws / "other.md", "# Salt\n\nIt is taxed. Licensed under CC BY-NC 4.0, as the cover says.\n")
    ws.ingest("notes.md", "other.md", "--text")
    return ws.root


@pytest.fixture
def stocked(ws, _ingested):
    """A library of two entries: `notes` with Tide, Wind and Fog, and `other` with Salt."""
    shutil.copytree(_ingested, ws.root, dirs_exist_ok=True)
    return ws
