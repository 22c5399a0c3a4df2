"""--scheduler, on a real `dask scheduler` with two `dask worker` processes."""

import json
import os
import subprocess

import pytest

from tests.builders.documents import note, report
from tests.cluster import dask_cluster
from tests.processes import wait_for
from tests.workspace import CAT, snapshot


@pytest.fixture
def cluster(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("dask")) as (address, processes):
        yield address, processes[1]


def test_a_cluster_writes_the_same_bytes_and_survives_a_lost_worker(ws, cluster):
    address, worker = cluster
    for seed in range(40):
        report(ws / f"in/r{seed}.pdf", seed)
    (ws / "in/broken.pdf").write_bytes(b"%PDF-1.4\n")
    command = [CAT, "ingest", "in", "--promote", "--json", "--scheduler", address]
    with subprocess.Popen(command, cwd=ws.root, stdout=subprocess.PIPE) as run:
        wait_for(lambda: any(ws.staging.glob(".work-*/*/r*")) or any(ws.library.glob("r*")))
        worker.kill()
        assert run.poll() is None
        assert json.loads(run.communicate(timeout=120)[0])["counts"] == {"promoted": 40, "refused": 1}

    ws.run("ingest", "in", "--promote", "--library", "local", code=1)
    assert snapshot(ws.library) == snapshot(ws / "local")
    assert os.listdir(ws.staging) == []


def test_an_address_that_is_no_scheduler_says_how_to_start_one(ws):
    note(ws / "a.md")
    assert "dask scheduler" in ws.run("ingest", "a.md", "--text", "--scheduler", "odd://127.0.0.1:1", code=1).stderr
