"""Generated inputs of any size."""

import csv
import json
import random
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import openpyxl
import pptx

from benchmarks.records import Words
from tests.builders import office, scans
from tests.builders.pdf import Pdf, prose

_WORDS = Words(random.Random(0), 20_000)


def paragraph(seed: int) -> str:
    """Common words, rare ones, and a part number that other documents mention too."""
    return f"{prose(3, seed)} {' '.join(_WORDS.pick() for _ in range(25))} need part KT-{1000 + seed % 500}."


def chapters(count: int) -> Iterator[tuple[str, str]]:
    return ((f"{number} {_WORDS.pick()} {_WORDS.pick()}", paragraph(number)) for number in range(1, count + 1))


def pdf(path: Path, pages: int) -> None:
    document = Pdf(path)
    for page, (title, text) in enumerate(chapters(pages)):
        document.heading(title).paragraph(text)
        for more in range(4):
            document.paragraph(paragraph(5 * page + more))
        if page % 5 == 0:
            document.table([[_WORDS.pick() for _ in range(3)] for _ in range(4)])
        document.page()
    document.save()


def scan(path: Path, pages: int) -> None:
    images = (scans.printed([prose(1, 9 * page + line) for line in range(9)]) for page in range(pages))
    scans.scanned(*images).save(path, deflate=True)


def deck(path: Path, slides: int) -> None:
    presentation = pptx.Presentation()
    for title, text in chapters(slides):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    presentation.save(path)


def docx(path: Path, sections: int) -> None:
    parts = (
        office.paragraph(office.run(title), "Heading1") + office.paragraph(office.run(text))
        for title, text in chapters(sections)
    )
    office.docx(path, "".join(parts))


def html(path: Path, sections: int) -> None:
    path.write_text("<!DOCTYPE html>" + "".join(f"<h1>{title}</h1><p>{text}</p>" for title, text in chapters(sections)))


def markdown(path: Path, sections: int) -> None:
    path.write_text("".join(f"# {title}\n\n{text}\n\n" for title, text in chapters(sections)))


def notebook(path: Path, sections: int) -> None:
    cells = [{"cell_type": "markdown", "source": f"# {title}\n{text}"} for title, text in chapters(sections)]
    path.write_text(json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}))


def _rows(count: int) -> Iterator[list[object]]:
    yield ["name", "town", "amount", "share"]
    yield from ([_WORDS.pick(), _WORDS.pick(), number, number / 7] for number in range(count))


def delimited(path: Path, rows: int) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(_rows(rows))


def workbook(path: Path, rows: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in _rows(rows):
        sheet.append(cells)
    book.save(path)


def archive(path: Path, megabytes: int) -> None:
    chance = random.Random(0)
    with zipfile.ZipFile(path, "w") as packed:
        for number in range(10 * megabytes):
            packed.writestr(f"part/{number}.bin", chance.randbytes(100_000))


RUNGS: dict[str, tuple[Callable[[Path, int], None], int, str]] = {
    "a.pdf": (pdf, 500, "pages"),
    "scan.pdf": (scan, 2, "pages"),
    "a.pptx": (deck, 50, "slides"),
    "a.docx": (docx, 300, "sections"),
    "a.html": (html, 300, "sections"),
    "a.md": (markdown, 300, "sections"),
    "a.ipynb": (notebook, 300, "cells"),
    "a.csv": (delimited, 100_000, "rows"),
    "a.xlsx": (workbook, 20_000, "rows"),
    "a.zip": (archive, 50, "MB"),
}
"""Each file's writer, and its usual size."""
