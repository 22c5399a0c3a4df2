import io
import json
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rungs.facts import Notebook
from rungs.notebook.json_stream import JsonStream
from rungs.reading import Cells
from rungs.refusal import RefusalError
from tests.builders.office import png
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


def shown(**forms):
    return {"data": {kind.replace("_", "/"): value for kind, value in forms.items()}, "output_type": "display_data"}


def printed(text):
    return {"name": "stdout", "output_type": "stream", "text": text}


@pytest.mark.parametrize(
    ("outputs", "text"),
    [
        ([printed(["a\n", "10%\r"]), printed("100%\n")], "```output\na\n100%\n```"),
        ([{"output_type": "error", "traceback": ["\x1b[31mKeyError", "'x'"]}], "```output\nKeyError\n'x'\n```"),
        (
            [shown(text_html="<table><tr><th>a<th>b<tr><td>1<td>2</table>", text_plain="a b")],
            "| a | b |\n| --- | --- |\n| 1 | 2 |",
        ),
        ([shown(text_latex="$\\displaystyle x^{2}$", text_plain="x**2")], "$$x^{2}$$"),
        ([shown(text_plain="[<Line2D at 0x7f>]"), shown(image_png=b64encode(png()).decode())], "![](#)"),
    ],
    ids=["stream", "error", "table", "formula", "plot"],
)
def test_outputs_follow_their_code(read, saved, outputs, text):
    reading = read(saved(cells=[cell("code", "x", outputs=outputs)]))
    assert reading.sections[0].text == f"```\nx\n```\n\n{text}"
    assert [image.stored.read_bytes() for image in reading.images] == [png()] * text.startswith("![")


def test_a_long_output_is_cut_with_a_mark(read, saved):
    reading = read(saved(cells=[cell("code", "x", outputs=[printed([f"step {n}\n" for n in range(1000)])])]))
    assert "step 39\n[… 950 lines cut …]\nstep 990" in reading.sections[0].text
    assert [doubt.kind for doubt in reading.doubts] == ["text"]


def test_formulas_that_only_jupyter_typesets_are_respelled(read, saved):
    source = "If $ a_i $ costs $5 or $6, `$ b_i $`:\n\n\\begin{equation}x\\end{equation}"
    assert (
        read(saved(cells=[cell("markdown", source)])).sections[0].text == "If $a_i$ costs $5 or $6, `$ b_i $`:\n\n$$x$$"
    )


class Trickle(io.StringIO):
    def read(self, size):
        return super().read(70)


VALUES = st.recursive(
    st.floats() | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)


@given(st.lists(st.text('a"\\\n😀é[', max_size=90), max_size=5), VALUES, st.booleans())
def test_json_is_read_alike_wherever_a_chunk_ends(lines, other, escaped):
    stream = JsonStream(Trickle(json.dumps({"skip": other, "text": lines}, ensure_ascii=escaped, indent=1)))
    found = {key: stream.skip() if key == "skip" else "".join(stream.text()) for key in stream.members()}
    assert found == {"skip": None, "text": "".join(lines)}
