"""Kill each writing command at the steps that touch the disk, and fill the disk at those that need room.

EVERY_STEP=1 tries them all, which takes some minutes.
"""

import errno
import json
import os
import pty
import random
import re
import shutil
import signal
import sys
from itertools import count

import pytest

from cat import swap
from cat.cli import main
from cat.workspace import Workspace as Declared
from tests.builders.documents import note
from tests.review.helpers import AGENT, at_terminal, guide, record, summary, verdict
from tests.workspace import CAT, Workspace, snapshot

TAKES_ROOM = ("open", "os.mkdir", "os.link")
STEPS = (*TAKES_ROOM, "os.rename", "os.remove", "os.rmdir")
DECISION = b"About Tides."
TEXT = "# Tides\n\nThe pump KT-101 runs at noon.\n\n# Tolls\n\n{}\n"

# Each command, and at how many of its steps, a seeded sample, it is killed: over 200 in all.
SCENARIOS = {
    "stage": (["ingest", "new.md", "--text"], 6),
    "promote": (["ingest", "--promote", "--doc-id", "waiting"], 36),
    "replace": (["ingest", "--promote", "--doc-id", "notes"], 60),
    "replace without an atomic exchange": (["ingest", "--promote", "--doc-id", "notes"], 60),
    "ingest and replace at once": (["ingest", "notes.md", "--text", "--promote", "--replace", "--staging", "s"], 6),
    "record summaries": (["summaries:record", "summaries.json"], 12),
    "record images": (["images:record", "images.json"], 18),
    "confirm": (["narratives:confirm", "1"], 6),
    "link documents": (["link:documents"], 12),
    "link records": (["link:records", "people.csv"], 6),
}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A library with a confirmed summary and a draft, a new entry and a new edition in staging, and more to record."""
    ws = Workspace(tmp_path_factory.mktemp("prepared"))
    note(
        ws / "parts.md",
        "# Parts\n\n| Part | Name |\n|---|---|\n| KT-101 | Pump |\n| KT-102 | Hose |\n| KT-103 | Tap |\n",
    )
    ws.ingest(note(ws / "notes.md", TEXT.format("Four pence.")), "parts.md", "--text")
    ws.ingest(guide(ws / "guide.pdf", chapters=[("Harbour", 0)], pictures=["red"]))
    record(ws, "summaries", [summary(task) for task in ws.json("summaries:next", "--entry", "notes")])
    at_terminal(ws, "narratives")
    at_terminal(ws, "narratives:confirm", "1")
    for kind, drafts in {
        "summaries": [summary(task) for task in ws.json("summaries:next")],
        "images": [verdict(task, "A red swatch.") for task in ws.json("images:next")],
    }.items():
        (ws / f"{kind}.json").write_text(json.dumps({"drafted_by": AGENT, "drafts": drafts}))
    note(ws / "notes.md", TEXT.format("Five pence."))
    ws.run("ingest", "notes.md", note(ws / "waiting.md"), "--text", "--replace")
    note(ws / "new.md", "New.\n")
    note(ws / "people.csv", "name,email\n" + "".join(f"Person {n % 9},p{n % 9}@example.org\n" for n in range(12)))
    return ws.root


def run(folder, scenario, stop_at=None, disk_full=False):
    """Run the command in a fork, which costs no start-up. Returns its exit code, and how many steps it took."""
    arguments = SCENARIOS[scenario][0]
    main.command(arguments[0])
    taken, telling = os.pipe()
    if child := os.fork():
        os.close(telling)
        with os.fdopen(taken, "rb") as pipe:
            steps = len(pipe.read())
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), steps
    try:
        os.chdir(folder)
        sys.stdout, sys.argv = (folder.parent / "said").open("w"), [str(CAT), *arguments]
        sys.stdin = sys.stderr = os.fdopen(pty.openpty()[1], "w") if scenario == "confirm" else sys.stdout
        if scenario == "confirm":
            main.command("narratives").main([], standalone_mode=False)
        if "without" in scenario:
            swap._exchange = lambda *_: False
        sys.addaudithook(interference(stop_at, disk_full, telling))
        main.main()
    except SystemExit as ending:
        sys.stdout.flush()
        os._exit(ending.code)
    finally:
        os._exit(99)


def interference(stop_at, disk_full, telling):
    steps = count()

    def hook(event, details):
        if event not in (TAKES_ROOM if disk_full else STEPS) or "__pycache__" in str(details[0]):
            return
        if event == "open" and not (details[2] & os.O_CREAT and not isinstance(details[0], int)):
            return
        if disk_full and os.path.lexists(details[event == "os.link"]):
            return
        os.write(telling, b".")
        step = next(steps)
        if disk_full and stop_at is not None and step >= stop_at:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if step == stop_at:
            if event == "open":
                # The worst moment: the file is open, and still empty.
                os.close(os.open(details[0], details[2]))
            os.kill(os.getpid(), signal.SIGKILL)

    return hook


def state(folder):
    """Each entry's files, and each file of the library's own, without the times at which things were recorded."""
    parts = {}
    for name, data in snapshot(folder / "library").items():
        if not name.endswith(".partial"):
            part = name if name.startswith("links/") else name.split("/")[0]
            parts.setdefault(part, {})[name] = re.sub(rb"\d{4}-\d\d-\d\dT[\d:]+Z|.verdicts.: .[0-9a-f]+", b"", data)
    return parts


def litter(folder):
    return [path for path in folder.rglob(".*") if re.search(r"partial$|^\.(work-|transit|journal)", path.name)]


@pytest.mark.parametrize("disk_full", [False, True], ids=["killed", "disk full"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_entry_is_wholly_old_or_wholly_new(prepared, tmp_path, scenario, disk_full):
    def fresh(name):
        return shutil.copytree(prepared, tmp_path / str(name))

    old, finished = state(prepared), fresh("finished")
    code, steps = run(finished, scenario, disk_full=disk_full)
    new = state(finished)
    assert code == 0, (tmp_path / "said").read_text()
    assert (new != old) == (scenario != "stage")

    stops = SCENARIOS[scenario][1] // (6 if disk_full else 1)
    for step in range(steps) if os.environ.get("EVERY_STEP") else random.Random(0).sample(range(steps), stops):
        folder = fresh(step)
        code, _ = run(folder, scenario, step, disk_full)
        assert code in ((0, 1) if disk_full else (-signal.SIGKILL,)), step
        if scenario in ("promote", "replace", "ingest and replace at once"):
            assert state(folder).get("notes") in (old["notes"], new["notes"]), "it needs no recovery at all"

        Declared(folder).library().tidy()
        found = state(folder)
        assert [part for part in old | found if found.get(part) not in (old.get(part), new.get(part))] == [], step
        kept = found["notes"]["notes/summaries.json"]
        assert DECISION in kept
        assert b'"confirmed"' in kept

        run(folder, scenario)
        assert state(folder) == new, step
        assert litter(folder) == [], step
