"""Titles, licences and withholding."""

import json
import shutil

import pytest

from cat.api import Cat
from cat.entry.entry import Entry
from cat.review import spdx, suggestions
from tests.builders.documents import note, report
from tests.review.helpers import AGENT, BACK, FINISH, KEYS, at_terminal, record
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


def test_a_title_is_corrected_with_one_key_beside_its_page(stocked):
    entry = stocked.ingest(report(stocked / "plain.pdf", title="untitled"))
    said = at_terminal(stocked, "library:title", "plain", answers=[(KEYS, "1")])
    manifest = load(entry / "manifest.jsonld")
    assert manifest["meta"]["title_source"] == "editorial" and f"1 {manifest['title']}" in said and "▀" in said
    assert ("plain", "title-missing") not in reported(stocked)
    assert "give --title" in stocked.run("library:title", "plain", code=1).stderr


def test_a_licence_is_recorded_with_the_words_that_state_it(stocked):
    at_terminal(stocked, "library:licence", "other", answers=[(KEYS, "1")])
    licence = load(stocked.library / "other/licence.json")
    assert licence["id"] == "CC-BY-NC-4.0" and "as the cover says" in licence["basis"]
    assert load(stocked.library / "other/manifest.jsonld")["license"] == "CC-BY-NC-4.0"

    at_terminal(stocked, "library:licence", "notes", answers=[(KEYS, "7"), (BACK, "2"), (BACK, "1")])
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
        ("under [this licence](https://creativecommons.org/licenses/by-sa/3.0/)", "CC-BY-SA-3.0"),
        ("the GNU Free Documentation License, Version 1.2 or any later version", "GFDL-1.2-or-later"),
    ],
)
def test_the_licences_that_a_text_names_are_told_apart(stocked, words, licence):
    (stocked.library / "other/sections/s001-salt.md").write_text(words)
    assert [one.value for one in suggestions.licences(Entry(stocked.library / "other"))] == [licence]


@pytest.mark.parametrize(
    ("given", "recorded"),
    [
        ("cc by 4.0", "CC-BY-4.0"),
        ("mit or apache-2.0", "MIT OR Apache-2.0"),
        ("All rights reserved", "LicenseRef-All-Rights-Reserved"),
        ("LicenseRef-Our-Terms", "LicenseRef-Our-Terms"),
        ("not a licence", None),
        ("CC-BY-9.0", None),
        (" ", None),
    ],
)
def test_a_licence_is_spelt_as_spdx_does_or_refused(given, recorded):
    assert spdx.spelt(given) == recorded


def test_what_is_no_licence_is_refused(stocked):
    said = stocked.run("library:licence", "notes", "--id", "not a licence", "--basis", "None.", code=1).stderr
    assert "is not an SPDX licence" in said and not (stocked.library / "notes/licence.json").exists()


def test_one_walk_covers_every_licence_and_says_what_was_not_read(stocked):
    stocked.ingest(note(stocked / "third.md", "# Tar\n\nIt sticks.\n"), "--text")
    answers = [(KEYS, "5"), (KEYS, "9"), (KEYS, "6"), (KEYS, "1"), (FINISH, "0")]
    said = at_terminal(stocked, "library:licence", answers=answers)
    assert "Licensed under CC BY-NC 4.0" in said and "1 recorded, 2 unknown" in said
    for slug in ("notes", "third"):
        (search,) = load(stocked.library / slug / "licence.json")["searched"]
        assert "in bulk" in search["where"]
    assert Cat(stocked.root).next_licences() == []


def test_an_agents_title_and_licence_wait_for_a_person(stocked):
    entry, cat = stocked.ingest(report(stocked / "plain.pdf", title="untitled")), Cat(stocked.root)
    task = next(one for one in stocked.json("titles:next") if one["entry"] == "plain")
    draft = {"entry": "plain", "source_hash": task["source_hash"], "text": "A Guess", "basis": "Words never printed"}
    assert "`basis` is missing" in record(stocked, "titles", [draft | {"basis": ""}], code=1).stderr
    record(stocked, "titles", [draft])
    assert load(entry / "manifest.jsonld")["title"] == "plain" and cat.next_titles(entry="plain") == []

    answers = [(KEYS, "7"), (BACK, "1"), (BACK, "1")]
    assert "NOT IN THE TEXT" in at_terminal(stocked, "library:title", "plain", answers=answers)
    assert cat.next_titles(entry="plain")[0].rejected == {"text": "A Guess", "reason": "it is not the document's title"}
    record(stocked, "titles", [draft | {"text": "A Better One", "basis": task["passages"][0]}])
    stocked.ingest("plain.pdf", "--ocr", "never")
    assert "NOT IN" not in at_terminal(stocked, "library:title", "plain", answers=[(KEYS, "1")])
    assert load(entry / "title-correction.json")["title"] == "A Better One"
    assert "Drafted by stand-in-1" in load(entry / "title-correction.json")["basis"]

    (task,) = cat.next_licences(entry="other")
    draft = {"entry": "other", "source_hash": task.source_hash, "text": "cc-by-nc-4.0", "basis": "CC BY-NC 4.0"}
    assert "not an SPDX" in record(stocked, "licences", [draft | {"text": "free"}], code=1).stderr
    cat.record_licences({"drafted_by": AGENT, "drafts": [draft]})
    assert not (stocked.library / "other/licence.json").exists()
    at_terminal(stocked, "library:licence", "other", answers=[(KEYS, "1")])
    assert load(stocked.library / "other/licence.json")["id"] == "CC-BY-NC-4.0"
    stocked.run("check:l1-complete")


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


def test_a_mailbox_is_offered_its_first_subject_before_lines_of_the_body(ws):
    head = "From a@example.org Mon Jun  1 09:00:00 2020\nFrom: a@example.org\nDate: 1 Jun 2020 09:00 +0000\n"
    (ws / "list.mbox").write_text(f"{head}Subject: Spring tides\n\nThey turn at six.\n\n{head}Subject: Fog\n\nNone.\n")
    ws.run("ingest", "list.mbox", "--promote")
    assert ws.json("titles:next")[0]["suggestions"][0]["value"] == "Spring tides"
