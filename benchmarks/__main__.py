"""Time every rung and command, through the command line and the Python API, at one size and at ten times it."""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import anyio
import psutil
from mcp import Client, StdioServerParameters

from benchmarks import comparisons, inputs, records
from benchmarks.measure import CAT, PROMOTE, best, heading, row, run, timed
from cat.api import Cat
from tests.cluster import dask_cluster

SCALES = (1, 10)
ENTRIES = 100
CROWD = 10_000
AGENT = {"kind": "agent", "id": "benchmark", "model": "none"}
COUNT = "SELECT (COUNT(*) AS ?n) WHERE { ?s a doco:Section }"
QUOTATION = "The survey records the northern road"
MCP_CALLS = [
    ("search", {"query": "KT-1003"}),
    ("search", {"query": "northern road"}),
    ("read", {"entry": "d7", "page": 2}),
    ("cite", {"quotation": QUOTATION, "entry": "d7"}),
]

Call = Callable[[Cat], object]
COMMANDS: list[tuple[list[str], Call | None]] = [
    (["ingest", "in", *PROMOTE], lambda cat: cat.ingest("in", promote=True)),
    (["check:l1-complete"], Cat.check),
    (["check:library-qa"], None),
    (["library:jsonld", "--check"], None),
    (["library:list"], Cat.entries),
    (["library:show", "d7"], lambda cat: cat.contents("d7")),
    (["library:search", "KT-1003"], lambda cat: cat.search("KT-1003")),
    (["library:cite", QUOTATION], lambda cat: cat.cite(QUOTATION)),
    (["status"], None),
    (["library:keywords"], Cat.write_keywords),
    (["library:keywords:check"], None),
    (["library:viz"], Cat.build_site),
    (["library:export", "--format", "chunks", "--out", "o"], lambda cat: cat.export("chunks", "o")),
    (["library:export", "--format", "nquads", "--out", "o"], lambda cat: cat.export("nquads", "o")),
    (["library:query", COUNT], lambda cat: list(cat.query(COUNT))),
    (["summaries"], None),
    (["summaries:next"], Cat.next_summaries),
    (["images:next"], Cat.next_images),
    (["datasets:next"], Cat.next_datasets),
    (["narratives"], Cat.waiting),
    (["link:documents"], Cat.link_documents),
    (["link:records", "people.csv", "--id", "id"], lambda cat: cat.link_records("people.csv", id_column="id")),
    (["folio:seed", "--entry", "d7", "--slug", "s", "--force"], None),
    (["folio:check"], None),
]


def start_up(work: Path) -> None:
    heading("Start-up", "Call", "ms", "× `import typer`")
    calls = {
        "python -c pass": [sys.executable, "-c", "pass"],
        'python -c "import typer"': [sys.executable, "-c", "import typer"],
        "cat FILE": [CAT, "/dev/null"],
        "cat --help": [CAT, "--help"],
        "cat ingest --help": [CAT, "ingest", "--help"],
    }
    seconds = {name: best(command, work, 15).seconds for name, command in calls.items()}
    for name, taken in seconds.items():
        row(f"`{name}`", round(1000 * taken), taken / seconds['python -c "import typer"'])


def rungs(work: Path) -> None:
    heading("Rungs", "File", "1×", "s at 1×", "s at 10×", "API s at 1×", "API s at 10×", "MB at 1×", "MB at 10×")
    for name, (write, size, unit) in inputs.RUNGS.items():
        costs, calls, text = [], [], name.endswith(".md")
        for scale in SCALES:
            with tempfile.TemporaryDirectory(dir=work) as folder:
                write(Path(folder, name), size * scale)
                costs.append(run([CAT, "ingest", name, *PROMOTE, *["--text"] * text], Path(folder)))
                calls.append(timed(partial(Cat(folder, "api").ingest, name, text=text, promote=True)))
        row(name, f"{size:,} {unit}", *(c.seconds for c in costs), *calls, *(round(c.megabytes) for c in costs))


def make_library(folder: Path, entries: int) -> float:
    """Four-page PDFs with a draft summary each, and a hundred records for each. Returns the seconds to ingest them."""
    (folder / "in").mkdir(parents=True)
    for number in range(entries):
        inputs.pdf(folder / f"in/d{number}.pdf", 4)
    records.write(folder, 100 * entries)
    first = run([CAT, "ingest", "in", *PROMOTE], folder).seconds
    tasks = {task.entry: task for task in Cat(folder).next_summaries(10 * entries)}.values()
    drafts = [{"block": task.block, "source_hash": task.source_hash, "text": "A summary."} for task in tasks]
    (folder / "drafts.json").write_text(json.dumps({"drafted_by": AGENT, "drafts": drafts}))
    run([CAT, "summaries:record", "drafts.json"], folder)
    return first


def commands(work: Path) -> None:
    folders = [work / f"library-{scale}" for scale in SCALES]
    first = [make_library(folder, ENTRIES * scale) for folder, scale in zip(folders, SCALES, strict=True)]
    columns = ("First s at 10×", "s at 1×", "s at 10×", "API s at 10×", "MB at 1×", "MB at 10×")
    heading(f"Commands (1× is {ENTRIES} entries)", "Command", *columns)
    for arguments, call in COMMANDS:
        command = [CAT, *arguments]
        cold = [run(command, folder) for folder in folders][-1]
        warm = [best(command, folder, 1 if cold.seconds > 3 else 5) for folder in folders]
        api = timed(partial(call, Cat(folders[-1]))) if call else ""
        name = " ".join(arguments[: 3 if "--format" in arguments else 1])
        once = first[-1] if name == "ingest" else cold.seconds
        row(f"`{name}`", once, *(cost.seconds for cost in warm), api, *(round(cost.megabytes) for cost in warm))


def daily(work: Path) -> None:
    steps = {
        "sync": [CAT, "ingest", "in", "--text", "--replace", *PROMOTE],
        "search": [CAT, "library:search", "KT-1003"],
        "links": [CAT, "link:documents"],
        "site": [CAT, "library:viz"],
    }
    heading(f"A folder of {CROWD:,} notes", "Changed", *(f"{name} s" for name in steps))
    folder = work / "crowd"
    (folder / "in").mkdir(parents=True)
    for changed in (CROWD, 10, 10, 1):
        for number in range(changed):
            with (folder / f"in/n{number}.md").open("a") as note:
                note.write(f"# Note {number}\n\n{inputs.paragraph(number)}\n\n")
        row(f"{changed:,}", *(run(command, folder).seconds for command in steps.values()))


def over_mcp(work: Path) -> None:
    folder = work / f"library-{SCALES[-1]}"
    if not folder.exists():
        make_library(folder, ENTRIES * SCALES[-1])
    heading(f"Over MCP, warm, at {ENTRIES * SCALES[-1]:,} entries", "Call", "ms")

    async def session() -> None:
        async with Client(StdioServerParameters(command=str(CAT), args=["mcp", "--workspace", str(folder)])) as client:
            for tool, arguments in MCP_CALLS:
                seconds = []
                for _ in range(6):
                    start = time.perf_counter()
                    assert not (await client.call_tool(tool, arguments)).is_error
                    seconds.append(time.perf_counter() - start)
                row(f"`{tool}` {' '.join(map(str, arguments.values()))}", round(1000 * min(seconds)))

    anyio.run(session)


def cores(work: Path) -> None:
    heading("Cores", "Work", "s with `--jobs 1`", "s on every core", "Speed-up")
    (work / "small").mkdir()
    for number in range(500):
        inputs.pdf(work / f"small/s{number}.pdf", 1)
    inputs.pdf(work / "long.pdf", 2000)
    inputs.scan(work / "scan.pdf", 20)
    for name, label in {"small": "500 one-page PDFs", "long.pdf": "2,000 pages", "scan.pdf": "A 20-page scan"}.items():
        calls = [["--library", f"{name}-one", "--jobs", "1"], ["--library", f"{name}-all"]]
        one, every = (run([CAT, "ingest", name, *PROMOTE, *flags], work).seconds for flags in calls)
        row(label, one, every, one / every)


def cluster(work: Path) -> None:
    """What more workers cannot share: the command's own work, and the scheduler's."""
    heading("Cluster", "One-page PDFs", "Command CPU s", "Command MB", "Scheduler CPU s", "Scheduler MB")
    for files in (1_000, 10_000):
        folder = work / f"cluster-{files}"
        (folder / "in").mkdir(parents=True)
        for number in range(files):
            inputs.pdf(folder / f"in/c{number}.pdf", 1)
        with dask_cluster(folder) as (address, processes):
            scheduler = psutil.Process(processes[0].pid)
            cost = run([CAT, "ingest", "in", *PROMOTE, "--scheduler", address], folder)
            used, held = sum(scheduler.cpu_times()[:2]), scheduler.memory_info().rss // 10**6
        row(f"{files:,}", cost.cpu_seconds, round(cost.megabytes), used, held)


def main() -> None:
    parts = {
        part.__name__.replace("_", "-"): part for part in (start_up, rungs, commands, over_mcp, daily, cores, cluster)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="also time this folder of PDFs")
    parser.add_argument("--peers", type=Path, help="a Python in which benchmarks/requirements.txt is installed")
    parser.add_argument("--only", choices=[*parts, "one-file", "other-kinds", "folder"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for name, part in parts.items():
            if options.only in (None, name):
                part(Path(work))
        if options.peers and options.only in (None, "one-file"):
            comparisons.one_file(Path(work), options.peers)
        if options.peers and options.only in (None, "other-kinds"):
            comparisons.other_kinds(Path(work), options.peers)
        if options.folder and options.only in (None, "folder"):
            comparisons.own_folder(Path(work), options.folder.resolve(), options.peers)


main()
