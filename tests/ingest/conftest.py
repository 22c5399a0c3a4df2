import pytest

from cat.workers.pool import Pool
from tests.ingest.folders import Folder, run_here


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A workspace with a folder to follow. Files are read in this process, which saves a start-up for each sync."""
    monkeypatch.setattr(Pool, "run", run_here)
    return Folder(tmp_path / "workspace")
