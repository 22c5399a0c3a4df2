"""--scheduler, on a real `dask scheduler` with two `dask worker` processes."""

import json
import os
import subprocess

import pytest
from distributed import Client

from tests.builders.documents import note, report
from tests.processes import wait_for
from tests.workspace import CAT, load, snapshot


@pytest.fixture
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    common = ["--scheduler-file", folder / "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder]
    processes = [
        subprocess.Popen([CAT.with_name("dask"), *role, *common], cwd=folder, stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        wait_for(lambda: (folder / "scheduler.json").exists() and (folder / "scheduler.json").stat().st_size)
        address = load(folder / "scheduler.json")["address"]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=90)
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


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
