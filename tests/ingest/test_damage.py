"""A library that is damaged, or came from a stranger, gives a clear error and is never followed out of its folder."""

import json
import shutil

import pytest

from cat.api import Cat, CatError
from cat.cli import main
from cat.entry.entry import Entry
from cat.entry.pictures import Pictures
from cat.entry.slugs import is_usable
from tests.builders.documents import report
from tests.workspace import Workspace, load, snapshot


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    report(root / "a.pdf")
    Cat(root).ingest("a.pdf", promote=True)
    return root


@pytest.fixture
def ws(built, tmp_path):
    return Workspace(shutil.copytree(built, tmp_path / "copy"))


@pytest.mark.parametrize(
    "name",
    [".cat", ".cat/search.sqlite", ".cat/ocr", "links", "links/documents.jsonld", ".verdicts", "image-verdicts.json"],
)
def test_a_link_among_the_librarys_own_files_is_refused(ws, tmp_path, name):
    (outside := tmp_path / "outside").mkdir()
    (outside / "precious.txt").write_text("kept")
    shutil.rmtree(ws.library / ".cat")
    (ws.library / name).parent.mkdir(exist_ok=True)
    (ws.library / name).symlink_to(outside)
    cat = Cat(ws.root)
    for call in (lambda: cat.search("tide"), lambda: cat.ingest("a.pdf", promote=True), cat.link_documents):
        with pytest.raises(CatError, match=f"{name} is a link"):
            call()
    assert snapshot(outside) == {"precious.txt": b"kept"}


def test_a_link_inside_a_cache_is_refused_by_the_command_that_uses_it(ws):
    (ws.library / ".cat/link-scans").mkdir()
    (ws.library / ".cat/link-scans/a").symlink_to(ws / "a.pdf")
    with pytest.raises(CatError, match="link-scans/a is a link"):
        Cat(ws.root).link_documents()


def test_no_slug_takes_the_name_of_one_of_the_librarys_files():
    assert not any(map(is_usable, ["withheld.json", "image-verdicts.json", "context.jsonld", "links"]))


@pytest.mark.parametrize("sound", [0, 64])
def test_a_damaged_record_of_sources_is_made_again(ws, sound):
    cache = ws.library / ".cat/sources-entries"
    cache.write_bytes(cache.read_bytes()[:sound].ljust(cache.stat().st_size, b"\xff"))
    assert [outcome.status for outcome in Cat(ws.root).ingest("a.pdf", promote=True)] == ["unchanged"]
    assert b"a.pdf" in cache.read_bytes()


@pytest.mark.parametrize(
    ("name", "bent"),
    [
        ("structure.json", {"source": {"sha256": [7]}}),
        ("structure.json", {"metadata": {"docinfo": [7]}}),
        ("structure.json", {"pages": [7]}),
        ("vector-labels.json", {"pages": [7]}),
    ],
)
def test_a_field_of_the_wrong_type_is_named(ws, name, bent):
    path = ws.library / "a" / name
    path.write_text(json.dumps(load(path) | bent))
    entry = Entry(ws.library / "a")
    with pytest.raises(CatError, match=f"{name}: Expected"):
        _ = entry.description, Pictures(entry).drawings


def test_a_misspelt_table_in_cat_toml_is_not_ignored(ws):
    (ws / "cat.toml").write_text("[limit]\npages = 1\n")
    with pytest.raises(CatError, match=r"`limit` is not one of .*limits"):
        Cat(ws.root).entries()


def test_what_the_system_refuses_is_a_cat_error(ws):
    with pytest.raises(CatError, match=r"a\.pdf.*check the path"):
        Cat(ws.root).export("chunks", "a.pdf/chunks.jsonl")


def test_an_error_that_nobody_foresaw_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr(main, "command", lambda name: 1 / 0)
    monkeypatch.delenv("CAT_DEBUG", raising=False)
    assert main._run("check:l1-complete", []) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "ZeroDivisionError" in line
