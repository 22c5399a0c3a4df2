"""The sample tender, as it is shipped and as PDFs, and ways to read a linking's report."""

import csv
import shutil
from pathlib import Path

from tests.builders.pdf import Pdf

SAMPLES = Path(__file__).parents[2] / "samples" / "tender"


def ingest(ws, *names):
    """Copy the named samples, or all, into the workspace and promote them."""
    for name in names or [path.name for path in SAMPLES.iterdir()]:
        shutil.copy(SAMPLES / name, ws / name)
    ws.run("ingest", *(names or ["."]), "--text", "--promote")


def ingest_texts(ws, files, *flags):
    for name, text in files.items():
        (ws / name).write_text(text, encoding="utf-8")
    ws.run("ingest", *files, "--text", "--promote", *flags)


def parts_pdf(path, ruled):
    with (SAMPLES / "parts-list.csv").open(encoding="utf-8") as file:
        rows = [row[:2] for row in csv.reader(file)]
    pdf = Pdf(path).heading("Parts list")
    return (pdf.table(rows, column_width=230) if ruled else pdf.lines(*map(" ".join, rows))).save()


def markdown_pdf(path, name, running_head):
    """A page for each second-level heading."""
    pdf = Pdf(path)
    for line in filter(None, (SAMPLES / name).read_text(encoding="utf-8").splitlines()):
        marks, _, title = line.partition(" ")
        if marks == "##":
            pdf.page()
        if marks in ("#", "##"):
            pdf.at(72, 40, running_head, size=8)
        if marks.startswith("#"):
            pdf.heading(title, size=20 - 3 * len(marks))
        else:
            pdf.paragraph(line, characters=110)
    return pdf.save()


def between(report, state="linked"):
    """(mentioning entry, span, defining entry, identifier) of each link between two documents."""
    return {
        (link["from"]["entry"], link["span"], link["to"]["entry"], link["identifier"])
        for link in report["links"]
        if link["state"] == state and link["from"]["entry"] != link["to"]["entry"]
    }
