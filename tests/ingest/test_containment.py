"""A reader that misbehaves costs its own file, and a run that is stopped leaves nothing behind."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from cat.workers.pool import supervised
from cat.workers.worker import Failure
from rungs.limits import Limits
from tests.builders import scans
from tests.builders.documents import note, report
from tests.processes import descendants, running, wait_for
from tests.workspace import CAT, snapshot


class Unloadable:
    def __reduce__(self):
        return __import__, ("absent",)


@pytest.mark.parametrize(
    ("task", "said"),
    [
        (partial(time.sleep, 60), "stalled_seconds"),
        (partial(signal.raise_signal, signal.SIGSEGV), "crashed"),
        (partial(signal.raise_signal, signal.SIGKILL), "memory"),
        (partial(bytearray, 2**30), "memory_bytes"),
        (partial(int, "x"), "could not be read"),
        (partial(sys.exit, 3), "status 3"),
        (Unloadable(), "could not be loaded (No module named 'absent')"),
    ],
)
def test_a_task_that_fails_in_any_way_costs_only_itself(task, said):
    limits = Limits(stalled_seconds=1, memory_bytes=2**28)
    before, failed, after = supervised([partial(abs, -1), task, partial(abs, -2)], limits, jobs=1)
    assert (before, after) == (1, 2)
    assert isinstance(failed, Failure)
    assert said in failed.reason


def test_workers_die_with_their_parent_where_sigio_is_ignored(tmp_path):
    script = (
        "import functools, os, signal; signal.signal(signal.SIGIO, signal.SIG_IGN)\n"
        "from cat.workers.pool import Limits, supervised\n"
        "supervised([functools.partial(os.system, 'touch began; sleep 60')], Limits())"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"TMPDIR": "."}) as parent:
        wait_for((tmp_path / "began").exists)
        family = descendants(parent)
        parent.kill()
    wait_for(lambda: not running(family), seconds=20)


@pytest.fixture
def stuck(ws):
    """An ingest of a scan and a note, caught while a Tesseract that never answers has the scan."""
    note(ws / "in/note.md")
    scans.saved(scans.scanned(scans.printed()), ws / "in", "scan.pdf")
    engine = note(
        ws / "bin/tesseract",
        f'#!/bin/sh\ncase $1 in --*) echo x; echo eng;; *) touch "{ws.root}/began"; sleep 600;; esac\n',
    )
    engine.chmod(0o755)
    (ws / "tmp").mkdir()
    environment = os.environ | {"PATH": f"{engine.parent}{os.pathsep}{os.defpath}", "TMPDIR": str(ws / "tmp")}
    command = [CAT, "ingest", "in", "--text", "--promote", "--json", "--jobs", "2"]
    with subprocess.Popen(command, cwd=ws.root, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        wait_for(lambda: (ws / "began").exists() and (ws.library / "note").exists())
        yield run
        run.kill()


def test_a_worker_that_segfaults_is_reported_by_its_files_name(ws, stuck):
    family = descendants(stuck)
    next(child for child in family if child.ppid() == stuck.pid and child.children()).send_signal(signal.SIGSEGV)
    output, messages = stuck.communicate(timeout=60)
    assert json.loads(output)["counts"] == {"promoted": 1, "refused": 1}
    assert b"in/scan.pdf: its reader crashed" in messages
    wait_for(lambda: not running(family))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_leaves_no_process_and_running_again_resumes(ws, stuck, stop):
    family = descendants(stuck)
    stuck.send_signal(stop)
    assert b"Traceback" not in stuck.communicate(timeout=60)[1]
    wait_for(lambda: not running(family))
    assert os.listdir(ws / "tmp") == []
    if stop != signal.SIGKILL:
        assert (stuck.returncode, os.listdir(ws.staging)) == (130, [])

    assert ws.json("ingest", "in", "--text", "--promote")["counts"] == {"unchanged": 1, "promoted": 1}
    assert os.listdir(ws.staging) == []


def test_a_write_that_the_disk_refuses_is_one_clear_line(ws):
    entry = ws.ingest(report(ws / "a.pdf"))
    before = snapshot(ws.library)
    report(ws / "a.pdf", seed=1)
    cap = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (600, 600))
    command = [CAT, "ingest", "a.pdf", "--promote", "--replace"]
    result = subprocess.run(command, cwd=ws.root, preexec_fn=cap, capture_output=True, text=True)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "a.pdf" in line
    assert "free some disk space" in line
    assert (snapshot(entry.parent), os.listdir(ws.staging)) == (before, [])


@pytest.mark.parametrize(("limit", "value"), [("file_bytes", 100), ("pages", 1)])
def test_a_limit_in_cat_toml_refuses_by_name(ws, limit, value):
    (ws / "cat.toml").write_text(f"[limits]\n{limit} = {value}\n")
    assert f"raise `{limit}`" in ws.run("ingest", report(ws / "a.pdf"), code=1).stderr


def test_runs_at_once_on_one_library_and_staging_folder_corrupt_nothing(ws):
    for number in range(12):
        note(ws / f"in/n{number}.md", f"# Note {number}\n\nText.\n")
    calls = [["in", "--text", "--promote"], ["in", "--text"], ["in", "--text", "--promote"]]
    runs = [subprocess.Popen([CAT, "ingest", *call], cwd=ws.root, stdout=subprocess.DEVNULL) for call in calls]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert len(ws.json("check:l1-complete", "--strict")) == 12
    ws.ingest("in", "--text", "--library", "alone")
    assert snapshot(ws.library) == snapshot(ws / "alone")
