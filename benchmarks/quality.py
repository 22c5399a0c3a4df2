"""Measure reading quality on any folder of PDFs.

usage: python -m benchmarks.quality FOLDER

Headings are judged on the PDFs that have bookmarks, which are hidden first and serve as the key. Tables are judged
on those with a NAME.json beside them: a list of accepted readings, each a list of tables, each a list of rows.
"""

import json
import re
import statistics
import sys
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from pathlib import Path

import pymupdf
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from cat import api
from cat.entry.entry import Entry

Heading = tuple[int, str]
Grid = list[list[str]]

ALIKE = 85
_NUMBERING = re.compile(
    r"^\W*(?:(?:chapter|part|section|appendix|annex) )?(?:\d+|[ivx]+|[a-z])(?:[.-]\d+)*[.):]? ", re.I
)
# Authors bookmark these or not as they please.
_OPTIONAL = re.compile(
    r"(tableof)?contents|(listof)?(figures|tables)|abstract|keywords|references|bibliography|index|acknowledge?ments"
    r"|notes|cover|titlepage|"
)


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def compared(headings: list[Heading]) -> list[Heading]:
    bare = [(level, letters(_NUMBERING.sub("", title)) or letters(title)) for level, title in headings]
    return [(level, title) for level, title in bare if not _OPTIONAL.fullmatch(title)]


def without_bookmarks(source: Path, copy: Path) -> list[Heading]:
    """Write the copy, and return the bookmarks whose titles are printed on their pages."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    with pymupdf.open(source) as document:
        pages = [letters(page.get_text()) for page in document]
        marks = [(compared([(level, title)]), page) for level, title, page in document.get_toc() if page > 0]
        document.xref_set_key(document.pdf_catalog(), "Outlines", "null")
        for page in document:
            document.xref_set_key(page.xref, "Annots", "null")
        document.save(copy, garbage=1)
    return [mark[0] for mark, page in marks if mark and mark[0][1] in pages[page - 1]]


def f1(right: int, found: int, wanted: int) -> float:
    return 2 * right / (found + wanted or 1)


def heading_scores(found: list[Heading], wanted: list[Heading]) -> tuple[float, float]:
    """Titles, and titles with levels, matched in order, at the depth that suits: bookmarks often stop early."""
    titles = [title for _, title in wanted]
    nearest = [
        (level, process.extractOne(title, titles, scorer=fuzz.ratio, score_cutoff=ALIKE)) for level, title in found
    ]
    by_title = by_level = 0.0
    for depth in {level for level, _ in found}:
        cut = [(level, match and match[0]) for level, match in nearest if level <= depth]
        by_title = max(by_title, f1(LCSseq.similarity([title for _, title in cut], titles), len(cut), len(wanted)))
        for shift in range(-3, 4):
            shifted = [(level + shift, title) for level, title in cut]
            by_level = max(by_level, f1(LCSseq.similarity(shifted, wanted), len(cut), len(wanted)))
    return by_title, by_level


def adjacent_cells(tables: list[Grid]) -> Counter[tuple[bool, str, str]]:
    """The measure of the ICDAR 2013 table competition: each filled cell with the next across, and the next down."""
    return Counter(
        (down, *pair)
        for rows in tables
        for down, lines in ((False, rows), (True, zip_longest(*rows, fillvalue="")))
        for line in lines
        for pair in pairwise(filter(None, map(letters, line)))
    )


def scores(source: Path, entry: Entry, wanted: list[Heading]) -> Iterator[tuple[str, float]]:
    if wanted:
        found = compared([(s.level, s.title) for s in entry.sections if re.match(r"sec-\d", s.id)])
        by_title, by_level = heading_scores(found, wanted)
        yield from {
            "titles": by_title,
            "levels": by_level,
            "wrong trees": float(bool(found) and by_title < 0.5),
        }.items()
    if (key := source.with_suffix(".json")).exists():
        ours = adjacent_cells([table["rows"] for table in entry.json("tables/index.json")["tables"]])
        readings = map(adjacent_cells, json.loads(key.read_text(encoding="utf-8")))
        yield "tables", max(f1((ours & theirs).total(), ours.total(), theirs.total()) for theirs in readings)


def main(folder: Path) -> None:
    results: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as work:
        keys = {source.name: without_bookmarks(source, Path(work, source.name)) for source in folder.glob("*.pdf")}
        for outcome in api.Cat(work).ingest(*keys, image_files=False):
            if outcome.entry is None:
                sys.exit(f"{outcome.file}: {outcome.reason}")
            name = Path(outcome.file).name
            for measure, value in scores(folder / name, Entry(outcome.entry), keys[name]):
                results.setdefault(measure, []).append(value)
    for measure, values in results.items():
        print(f"{measure}: {statistics.mean(values):.3f} over {len(values)} documents")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
