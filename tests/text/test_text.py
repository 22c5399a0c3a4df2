import hashlib
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rungs.document.blocks import Origin
from rungs.reading import Lines
from rungs.refusal import RefusalError
from rungs.request import Request
from rungs.text import read_files
from tests.builders.readings import origins_of

GUIDE = """<!-- generated -->
[![CI](ci.svg)](https://example.org)

# The *café* `guide` ![badge](b.svg)

Some words.

```sh
# not a heading
```

    # nor this

> # nor a quoted one

Setting up
----------

- item
  # nor one in a list

### Deep ###
"""
TITLES = [(1, "The café guide"), (2, "Setting up"), (3, "Deep")]


@pytest.fixture
def read_text(read, tmp_path):
    def run(text, name="guide.md"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read(tmp_path / name, text=True)

    return run


def titles(reading):
    return [(section.level, section.title) for section in reading.sections]


@pytest.mark.parametrize("name", ["guide.md", "README", "guide.txt"])
def test_markdown_is_divided_at_its_own_headings(read_text, name):
    reading = read_text(GUIDE, name)
    assert titles(reading) == [(1, name), *TITLES]
    assert [(s.place.start, s.place.end) for s in reading.sections] == [(1, 3), (4, 15), (16, 21), (22, 22)]
    assert reading.sections[2].text.startswith("Setting up\n---")
    assert origins_of(reading.sections[2]) == [Origin(0, None, 16)]
    assert reading.title == "The café guide"
    assert reading.images_undetermined


@pytest.mark.parametrize(
    "saved",
    [
        GUIDE.replace("\n", "\r\n"),
        GUIDE.replace("\n", "\r"),
        GUIDE.replace("é", "e\u0301"),
        GUIDE.replace("Some", "\x1b[31mSome\x1b[0m"),
        GUIDE.encode("utf-8-sig"),
        GUIDE.encode("utf-16"),
        GUIDE.encode("cp1252"),
    ],
    ids=["crlf", "cr", "decomposed", "coloured", "bom", "utf-16", "cp1252"],
)
def test_how_it_was_saved_makes_no_difference(read_text, saved):
    assert read_text(saved).sections == read_text(GUIDE).sections


@pytest.mark.parametrize("front", ['---\ntitle: "A: b"\n# comment\n---', '+++\ntitle = "A: b"\n+++'])
def test_front_matter_names_the_opening_section_and_holds_no_heading(read_text, front):
    reading = read_text(front + "\n\n## Next\n")
    assert (reading.title, titles(reading)) == ("A: b", [(1, "A: b"), (2, "Next")])
    assert reading.sections[0].text == front


@pytest.mark.parametrize(
    "text",
    [
        "#!/bin/sh\n\n# Build it\n\nMake all of it now.",
        "# Settings\n\nimport os\nroot = os.getcwd()\n\n## Paths\n\nprint(root)",
        "# Server\n\nport: 80\nhost: here",
        "# Copyright the authors\n# All rights reserved\n\nSome words follow.",
        "LICENCE\n-------\n\nYou may copy this.",
    ],
)
def test_other_text_is_one_verbatim_section(read_text, text):
    [section] = read_text(text + "\n", "file").sections
    assert (section.text, section.unit) == (f"```text\n{text}\n```", "file")
    assert section.place == Lines("file", 1, text.count("\n") + 1)


def test_a_no_break_space_does_not_undo_a_heading(read_text):
    assert titles(read_text("# One\n\n##\xa0Two\xa0words\n")) == [(1, "One"), (2, "Two words")]


def test_nothing_in_a_file_can_close_its_fence(read_text):
    assert read_text("<a>\n```\n</a>", "x.xml").sections[0].text == "````xml\n<a>\n```\n</a>\n````"


def test_the_encoding_is_judged_on_the_whole_file(read_text):
    assert read_text("plain words\n" * 30_000 + "é", "x.txt").sections[0].text.endswith("é\n```")


@pytest.mark.parametrize("data", [bytes(range(256)), b"%PDF-1.4\n1 0 obj\n", struct.pack("<500H", *range(500))])
def test_a_binary_is_refused(read_text, data):
    with pytest.raises(RefusalError, match="binary"):
        read_text(data)


def test_white_space_alone_is_refused(read_text):
    with pytest.raises(RefusalError, match="no text"):
        read_text(" \n\n")


def test_several_files_are_one_source(tmp_path):
    contents = {"docs/a.md": b"# A\n", "b.xml": b"<b/>\n", "empty.md": b"", "logo.png": b"\x89PNG\r\n\x1a\n"}
    (tmp_path / "docs").mkdir()
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    *files, image = map(Path, contents)
    reading = read_files(Request(tmp_path, tmp_path), tmp_path, files, [image])
    assert {f.path: f.sha256 for f in reading.facts.files} == {
        n: hashlib.sha256(d).hexdigest() for n, d in contents.items()
    }
    assert [file.format for file in reading.facts.files] == ["markdown", "verbatim", "verbatim", "image"]
    assert [section.place.file for section in reading.sections] == ["docs/a.md", "b.xml"]
    with pytest.raises(RefusalError, match=r"logo\.png: it is binary"):
        read_files(Request(tmp_path, tmp_path), tmp_path, [*files, image], [])
    with pytest.raises(RefusalError, match="outside"):
        read_files(Request(tmp_path, tmp_path), tmp_path / "docs", [Path("../b.xml")], [])


@given(st.lists(st.sampled_from(["# é", "## b", "===", "---", "```", "", "words", "> # q", "- i", "  # c", "#"])))
def test_sections_partition_the_text(tmp_path_factory, lines):
    path = tmp_path_factory.getbasetemp() / "partition.md"
    text = "\n".join(["# Top", *lines])
    path.write_text(text, encoding="utf-8")
    sections = read_files(Request(path, path), path.parent, [Path(path.name)], []).sections
    assert "\n".join(section.text for section in sections).split() == text.split()
    for section in sections:
        assert "\n".join(text.split("\n")[section.place.start - 1 : section.place.end]).strip() == section.text
