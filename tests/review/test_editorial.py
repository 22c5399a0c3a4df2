"""Titles, licences and withholding."""

import json
import shutil

import pytest

from cat.entry.entry import Entry
from cat.review import suggestions
from tests.builders.documents import report
from tests.review.helpers import at_terminal
from tests.workspace import load


def pressing(keys):
    return [("0  Stop", key) for key in keys]


def reported(ws):
    return {(finding["entry"], finding["kind"]) for finding in ws.json("check:library-qa")}


def test_the_check_derives_titles_again_and_finds_duplicates(stocked):
    stocked.ingest(report(stocked / "plain.pdf", title="untitled"))
    stocked.ingest(report(stocked / "cut.pdf", seed=9, title="Approaches to"))
    shutil.copytree(stocked.library / "other", stocked.library / "copy")
    manifest = stocked.library / "notes/manifest.jsonld"
    manifest.write_text(json.dumps(load(manifest) | {"title": "Abies"}))
    found = reported(stocked)
    assert {pair for pair in found if pair[1] != "licence-unknown"} == {
        ("plain", "title-missing"),
        ("cut", "title-implausible"),
        ("notes", "title-implausible"),
        ("copy", "duplicate"),
        ("copy", "title-duplicate"),
    }
    assert ("other", "licence-unknown") in found
    stocked.run("check:library-qa", "--strict", code=1)


def test_a_title_is_corrected_with_two_keys(stocked):
    entry = stocked.ingest(report(stocked / "plain.pdf", title="untitled"))
    said = at_terminal(stocked, "library:title", answers=pressing("11"))
    manifest = load(entry / "manifest.jsonld")
    assert manifest["meta"]["title_source"] == "editorial" and f"1  {manifest['title']}" in said
    assert ("plain", "title-missing") not in reported(stocked)
    assert "give --title" in stocked.run("library:title", "plain", code=1).stderr


def test_a_licence_is_recorded_with_the_words_that_state_it(stocked):
    at_terminal(stocked, "library:licence", "other", answers=pressing("1"))
    licence = load(stocked.library / "other/licence.json")
    assert licence["id"] == "CC-BY-NC-4.0" and "as the cover says" in licence["basis"]
    assert load(stocked.library / "other/manifest.jsonld")["license"] == "CC-BY-NC-4.0"

    at_terminal(stocked, "library:licence", "notes", answers=pressing("21"))
    assert load(stocked.library / "notes/licence.json")["searched"][0]["where"] == "the document itself"
    assert reported(stocked) == {("notes", "licence-unknown")}
    assert "--basis" in stocked.run("library:licence", "notes", "--id", "MIT", code=1).stderr
    stocked.run("check:l1-complete", "--strict")


@pytest.mark.parametrize(
    ("words", "licence"),
    [
        ("Creative Commons Attribution-NonCommercial-ShareAlike 3.0 IGO licence", "CC-BY-NC-SA-3.0-IGO"),
        ("https://creativecommons.org/licenses/by-nd/4.0/", "CC-BY-ND-4.0"),
        ("under CC BY\n4.0.", "CC-BY-4.0"),
    ],
)
def test_creative_commons_licences_are_told_apart(stocked, words, licence):
    (stocked.library / "other/sections/s001-salt.md").write_text(words)
    assert [one.value for one in suggestions.licences(Entry(stocked.library / "other"))] == [licence]


def test_an_entry_is_withheld_and_released(stocked):
    listed = stocked.library / "withheld.json"
    at_terminal(stocked, "library:withhold", answers=pressing("21"))
    assert load(listed)["paths"][:-1] == [{"path": "other/", "reason": "copyright not granted"}]
    at_terminal(stocked, "library:withhold", "other", answers=pressing("2"))
    assert load(listed)["paths"][:-1] == []

    listed.write_text(json.dumps(load(listed) | {"paths": [{"path": "./", "reason": "All of it."}]}))
    assert "withholds all of" in stocked.run("library:withhold", "other", "--release", code=1).stderr


def test_a_licence_changes_nothing_else_in_another_tools_manifest(stocked):
    (stocked.library / "notes/.ingest.json").unlink()
    path = stocked.library / "notes/manifest.jsonld"
    theirs = load(path) | {"title": "Their title", "@id": "https://example.org/notes"}
    path.write_text(json.dumps(theirs))
    stocked.run("library:licence", "notes", "--id", "MIT", "--basis", "Page 1.")
    assert load(path) == theirs | {"license": "MIT", "licenceRecord": load(path.with_name("licence.json"))}
