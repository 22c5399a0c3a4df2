"""Time us beside other readers, which are installed in a Python of their own."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks import inputs, quality
from benchmarks.measure import CAT, PROMOTE, Cost, best, heading, row, run, timed
from cat import api

RUNS = 3
FILES = 10
SCAN_PAGES = 10


def own_folder(work: Path, folder: Path, peers: Path | None) -> None:
    """The peers only write Markdown, so we write no image files; and without bookmarks we must infer every tree."""
    pdfs, run_in = work / "pdfs", work / "run"
    pdfs.mkdir()
    for source in folder.glob("*.pdf"):
        quality.without_bookmarks(source, pdfs / source.name)
    ours = [CAT, "ingest", pdfs, *PROMOTE, "--ocr", "never"]
    contenders = {"cat, no image files": [*ours, "--no-image-files"], "cat": ours}
    if peers:
        script = _script(peers)
        for line in subprocess.run(script, capture_output=True, text=True, check=True).stdout.splitlines():
            contenders[line] = [*script, line.split()[0], pdfs, "out"]
    costs: dict[str, list] = {}
    for _ in range(RUNS):
        for name, command in contenders.items():
            run_in.mkdir()
            costs.setdefault(name, []).append(run(command, run_in))
            if name == "cat":
                costs.setdefault("cat, a second time", []).append(run(command, run_in))
            shutil.rmtree(run_in)
    heading(folder.name, "Reader", "s", "CPU s", "× our time")
    for name, runs in costs.items():
        row(
            name,
            min(runs).seconds,
            min(runs).cpu_seconds,
            min(runs).seconds / min(costs["cat, no image files"]).seconds,
        )


def one_file(work: Path, peers: Path) -> None:
    heading("`cat convert`, start to finish", "File", "Our s", "API s", "markitdown s", "× our time")
    for name, size in (("a.pdf", 3), ("a.docx", 5), ("a.pdf", 100)):
        write, _, unit = inputs.RUNGS[name]
        write(path := work / f"{size}{name}", size)
        ours, theirs = (
            best([*program, path], work).seconds
            for program in ([CAT, "convert"], [peers.absolute(), "-m", "markitdown"])
        )
        row(f"{name[2:].upper()} of {size} {unit}", ours, timed(partial(api.convert, path)), theirs, theirs / ours)


def other_kinds(work: Path, peers: Path) -> None:
    heading("Other kinds", "Files", "Peer", "Our s", "Its s", "× our time")
    for name in ("a.pptx", "a.docx", "a.html", "a.md", "a.ipynb", "a.csv", "a.xlsx"):
        (write, size, unit), folder = inputs.RUNGS[name], work / f"many-{name}"
        folder.mkdir()
        for number in range(FILES):
            write(folder / f"{number}{name}", size)
        ours = _afresh([CAT, "ingest", folder, "--text", *PROMOTE], work).seconds
        theirs = _afresh([*_script(peers), "markitdown", folder, "out"], work).seconds
        row(f"{FILES} {name[2:].upper()} of {size:,} {unit}", "markitdown", ours, theirs, theirs / ours)
    inputs.scan(scan := work / "beside.pdf", SCAN_PAGES)
    ours = _afresh([CAT, "ingest", scan, *PROMOTE], work).seconds
    # We too look for pages that are turned or askew. It is spared its PDF/A conversion and optimising.
    flags = ["--rotate-pages", "--deskew", "--output-type", "none", "--sidecar", "out.txt"]
    theirs = _afresh([peers.absolute(), "-m", "ocrmypdf", *flags, scan, "-"], work).seconds
    row(f"A scan of {SCAN_PAGES} pages", "OCRmyPDF", ours, theirs, theirs / ours)


def _script(peers: Path) -> list[Path]:
    return [peers.absolute(), Path(__file__).with_name("peers.py")]


def _afresh(command: Sequence[object], work: Path) -> Cost:
    costs = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory(dir=work) as folder:
            costs.append(run(command, Path(folder)))
    return min(costs)
