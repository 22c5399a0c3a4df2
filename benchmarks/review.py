"""Time the review queue on a library of made-up documents, each with twenty sections.

usage: python benchmarks/review.py 1000 [--drafts 5]
"""

import argparse
import json
import os
import pty
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CAT = str(Path(sys.executable).with_name("cat-ingest"))
SECTIONS = 20
RUNS = 3


def run(*arguments: object) -> bytes:
    return subprocess.run([CAT, *map(str, arguments)], check=True, capture_output=True, stdin=subprocess.DEVNULL).stdout


def run_at_terminal(*arguments: object) -> None:
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb"), os.fdopen(theirs, "rb") as terminal:
        subprocess.run([CAT, *map(str, arguments)], check=True, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE)


def build(entries: int, drafts: int) -> None:
    Path("uploads").mkdir()
    for number in range(entries):
        words = f"Report {number} says this in each part. " * 50
        sections = (f"# Part {part}\n\n{words}\n" for part in range(SECTIONS))
        Path(f"uploads/report-{number}.md").write_text("\n".join(sections))
    run("ingest", "uploads", "--text", "--promote")
    tasks = json.loads(run("summaries:next", "--n", entries * SECTIONS))
    written = [
        {"block": task["block"], "source_hash": task["source_hash"], "text": "The part says one thing. " * 8}
        for position, task in enumerate(tasks)
        if position % SECTIONS < drafts
    ]
    author = {"kind": "agent", "id": "benchmark", "model": "none"}
    Path("drafts.json").write_text(json.dumps({"drafted_by": author, "drafts": written}))
    run("summaries:record", "drafts.json")


def measure(label: str, *arguments: object, at_terminal: bool = False) -> None:
    """The best of a few runs."""
    taken = []
    for attempt in range(1, RUNS + 1):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        (run_at_terminal if at_terminal else run)(*(attempt if word == "N" else word for word in arguments))
        after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
        taken.append((after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall))
    print(f"{label:32} {min(cpu for cpu, _ in taken):6.2f} s CPU {min(wall for _, wall in taken):6.2f} s wall")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", type=int)
    parser.add_argument("--drafts", type=int, default=5, help="waiting in each entry")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        build(options.entries, options.drafts)
        measure("narratives, all, into a pipe", "narratives")
        measure("narratives, at a terminal", "narratives", at_terminal=True)
        measure("narratives:confirm N", "narratives:confirm", "N", at_terminal=True)
        for command in ("summaries", "summaries:next", "images:next", "check:library-qa"):
            measure(command, command)


if __name__ == "__main__":
    main()
