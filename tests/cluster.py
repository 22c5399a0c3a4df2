"""A real `dask scheduler` with two `dask worker` processes, on loopback."""

import subprocess
from contextlib import contextmanager

from distributed import Client

from tests.processes import wait_for
from tests.workspace import CAT, load


@contextmanager
def dask_cluster(folder):
    """Gives the address, and the processes: the scheduler first."""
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
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()
