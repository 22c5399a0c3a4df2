import json

import pytest

from rungs.facts import Notebook
from rungs.reading import Cells
from rungs.refusal import RefusalError
from tests.builders.readings import origins_of


def cell(kind, source, **more):
    return {"cell_type": kind, "source": source, **more}


CELLS = [
    cell("code", "import os"),
    cell("markdown", ["\n", "# Study\n", "Why."]),
    cell("code", ["# a comment\n", "print('```')"], outputs=[{"text": "PRINTED", "data": {"x": float("nan")}}]),
    cell("markdown", "Results\n-------"),
    cell("code", ""),
    cell("raw", "# raw"),
]


@pytest.fixture
def saved(tmp_path):
    def write(encoding="utf-8", **notebook):
        (tmp_path / "study.json").write_text(json.dumps({"nbformat": 4, **notebook}), encoding=encoding)
        return tmp_path / "study.json"

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_sections_follow_headings_and_are_located_by_cell(read, saved, encoding):
    reading = read(saved(encoding, cells=CELLS, nbformat_minor=5, metadata={"kernelspec": {"language": "python"}}))
    assert (reading.facts, reading.title) == (Notebook("4.5", "python", 6), "Study")
    assert [(section.level, section.title, section.place) for section in reading.sections] == [
        (1, "Preamble", Cells(0, 0, 1)),
        (1, "Study", Cells(1, 2, 1)),
        (2, "Results", Cells(3, 5, 1)),
    ]
    assert (
        reading.sections[1].text
        == "# Study\nWhy.\n\n````python\n# a comment\nprint('```')\n````\n\n```output\nPRINTED\n```"
    )


def test_origins_give_the_cell_and_line(read, saved):
    section = read(saved(cells=CELLS)).sections[1]
    found = [(section.text[origin.offset :].split("\n")[0], origin.page, origin.line) for origin in origins_of(section)]
    assert found == [("# Study", 1, 2), ("# a comment", 2, 1), ("PRINTED", 2, None)]


def test_a_version_3_notebook(read, saved):
    cells = [cell("heading", ["Old"], level=2), {"cell_type": "code", "input": ["x = 1"], "language": "python"}]
    [section] = read(saved(nbformat=3, worksheets=[{"cells": cells}])).sections
    assert (section.level, section.text) == (2, "## Old\n\n```python\nx = 1\n```")


def test_images_are_not_passed_over_in_silence(read, saved):
    assert read(saved(cells=[cell("markdown", "![plot](attachment:p.png)")])).images_undetermined
    assert not read(saved(cells=CELLS)).images_undetermined


def test_a_truncated_notebook_is_refused_as_one(read, saved):
    path = saved(cells=CELLS)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(RefusalError, match="notebook is damaged"):
        read(path)


def test_a_notebook_with_nothing_in_it_is_refused(read, saved):
    with pytest.raises(RefusalError, match="no text or code"):
        read(saved(cells=[cell("code", "")]))
