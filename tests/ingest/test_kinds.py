"""The options that change what kind of entry a file becomes."""

import hashlib
import io
import json
import subprocess
import zipfile

import pytest

from cat.entry.entry import Entry
from cat.entry.sources import source_file
from cat.errors import CatError
from cat.workspace import Workspace
from tests.builders.documents import IDENTITY, note, report
from tests.workspace import load

UPSTREAM = {
    "repository": "https://example.org/spec.git",
    "commit": "a" * 40,
    "ref": "v1",
    "committed": "2020-01-02T03:04:05+01:00",
    "path": "docs",
    "published": "the released text",
    "retrieved": "2020-02-01",
}


def write_json(path, value):
    path.write_text(json.dumps(value))
    return path


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def files_holding(ws, words):
    return [path for path in ws.root.rglob("*") if path.is_file() and words in path.read_bytes()]


def test_several_text_files_are_one_source_that_sha256sum_verifies(ws):
    files = [note(ws / "spec/b.md"), note(ws / "spec/deep/a.xml", "<a/>\n")]
    (ws / "spec/logo.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    flags = ["--text", "--base", "spec", "--doc-id", "spec", "--title", "The Spec", "--image", "spec/logo.png"]
    entry = ws.ingest(*files, *flags, "--upstream", write_json(ws / "upstream.json", UPSTREAM))

    source = load(entry / "structure.json")["source"]
    listing = "".join(f"{file['sha256']}  {file['path']}\n" for file in source["files"]).encode()
    assert [file["path"] for file in source["files"]] == ["b.md", "deep/a.xml", "logo.png"]
    assert hashlib.sha256(listing).hexdigest() == source["sha256"]
    assert subprocess.run(["sha256sum", "-c"], input=listing, cwd=ws / "spec", capture_output=True).returncode == 0
    assert (source["upstream"], source["mtime"]) == (UPSTREAM, "2020-01-02T02:04:05Z")
    assert load(entry / "manifest.jsonld")["title"] == "The Spec"


def test_a_text_file_outside_the_base_is_refused(ws):
    note(ws / "spec/a.md")
    assert "outside" in ws.run("ingest", note(ws / "b.md"), "--text", "--base", "spec", code=1).stderr


def test_in_a_folder_text_takes_only_what_no_other_rung_does(ws):
    note(ws / "in/a.md")
    note(ws / "in/b.csv", "name,toll\nsalt,4\nwool,7\n")
    assert [file["rung"] for file in ws.json("ingest", "in", "--text")["files"]] == ["text", "delimited"]


def test_reference_removes_the_text_everywhere_and_warns_of_git(ws):
    source = report(ws / "a.pdf")
    entry = ws.ingest(source)
    ws.run("ingest", source, "--rung", "pdf-pages")
    assert files_holding(ws, b"in every season")

    result = ws.run("ingest", source, "--reference", write_json(ws / "id.json", IDENTITY), "--promote")
    assert "git history" in result.stderr
    assert files_holding(ws, b"in every season") == []
    record = load(entry / "referenced.json")
    assert [(line["title"], line["page"]) for line in record["outline"]][-1] == ("2 Orchard", 2)
    assert load(entry / "licence.json")["basis"] == IDENTITY["withheld"]
    assert load(entry / "manifest.jsonld")["title"] == "Harbour Standard"
    ws.run("check:l1-complete", "--strict")

    ws.run("ingest", source, "--promote")
    assert files_holding(ws, b"in every season") == [], "an ordinary ingest must not bring the text back"


@pytest.mark.parametrize("change", [{"publisher": " "}, {"publisher": None}])
def test_reference_refuses_a_missing_field(ws, change):
    identity = {key: value for key, value in (IDENTITY | change).items() if value is not None}
    result = ws.run("ingest", report(ws / "a.pdf"), "--reference", write_json(ws / "id.json", identity), code=1)
    assert "id.json" in result.stderr
    assert "publisher" in result.stderr


def test_a_publication_is_registered_without_bytes(ws):
    published = dict.fromkeys(("url", "canonical", "package_id", "version", "read_from", "read_at"), "x")
    identity = {key: IDENTITY[key] for key in ("title", "version", "document_number", "date", "publisher")}
    record = write_json(ws / "record.json", {"identity": identity, "source": published})
    ws.run("library:reference", record)
    assert "sha256" not in load(ws.library / "harbour-standard/referenced.json")["source"]
    assert load(ws.library / "harbour-standard/licence.json")["status"] == "unknown"
    assert ws.json("library:reference", record)["counts"] == {"unchanged": 1}
    ws.run("check:l1-complete", "--strict")

    write_json(record, {"identity": {"title": "Half"}, "source": published})
    assert "required" in ws.run("library:reference", record, code=1).stderr


def test_expand_ingests_members_through_nested_archives(ws):
    table = b"name,toll\nsalt,4\nwool,7\n"
    members = {"../../up.pdf": report(ws / "a.pdf").read_bytes(), "inner.zip": zipped({"t/tolls.csv": table})}
    (ws / "in.zip").write_bytes(zipped(members | {"blob.bin": bytes(range(256))}))
    result = ws.json("ingest", "in.zip", "--expand", "--promote")
    assert result["counts"] == {"promoted": 4, "skipped": 1}
    origin = load(ws.library / "up/manifest.jsonld")["meta"]["from_archive"]
    assert (origin["file"], origin["member"]) == ("in.zip", "../../up.pdf")
    assert ws.json("ingest", "in.zip", "--expand", "--promote")["counts"] == {"unchanged": 4, "skipped": 1}

    library, entry = Workspace(ws.root).library(), Entry(ws.library / "tolls")
    with source_file(library, entry) as found:
        assert found.read_bytes() == table
    (ws / "in.zip").unlink()
    with pytest.raises(CatError, match=r"ingest tolls\.csv again"), source_file(library, entry):
        pass


def test_expand_stops_at_the_nesting_limit(ws):
    (ws / "cat.toml").write_text("[limits]\narchive_nesting = 1\n")
    (ws / "in.zip").write_bytes(zipped({"inner.zip": zipped({"t.csv": b"a,b\n1,2\n"})}))
    assert "archive_nesting" in ws.run("ingest", "in.zip", "--expand", code=1).stderr


def test_refresh_meta_fills_in_an_older_entry_and_keeps_its_indent(ws):
    source = report(ws / "a.pdf", title="Harbour Accounts")
    entry = ws.ingest(source)
    whole = load(entry / "structure.json")
    older = {key: value for key, value in whole.items() if key != "metadata"}
    older["source"] = {key: whole["source"][key] for key in ("file", "sha256")}
    (entry / "structure.json").write_text(json.dumps(older, indent=1) + "\n")
    ws.run("library:jsonld")
    assert load(entry / "manifest.jsonld")["title"] == "a"

    assert "digest differs" in ws.run("ingest", report(ws / "new/a.pdf", 1), "--refresh-meta", code=1).stderr
    assert ws.json("ingest", source, "--refresh-meta")["counts"] == {"refreshed": 1}
    assert (entry / "structure.json").read_text().startswith('{\n "_schema"')
    assert load(entry / "manifest.jsonld")["title"] == "Harbour Accounts"
    ws.run("check:l1-complete", "--strict")


def test_a_picture_that_is_only_linked_to_cannot_be_described_and_does_not_block(ws):
    note(ws / "page.html", '<!DOCTYPE html><h1>Tides</h1><p>See the chart.</p><img src="chart.png">')
    ws.run("ingest", "page.html", "--promote")
    states = {found["name"]: found["state"] for found in ws.json("check:l1-complete")[0]["requirements"]}
    assert states["image-descriptions"] == "not-derivable"


def test_a_reference_holds_across_libraries_names_and_staging(ws):
    source, identity = report(ws / "in/a.pdf"), write_json(ws / "id.json", IDENTITY)
    ws.ingest(source, "--library", "lib")
    assert "--library lib" in ws.run("ingest", source, "--reference", identity, "--promote", code=1).stderr

    ws.run("ingest", source, "--doc-id", "other-name")
    ws.run("ingest", source, "--reference", identity, "--library", "lib")
    assert ws.json("ingest", "in", "--promote")["counts"] == {"skipped": 1}
    ws.run("ingest", "--promote")
    assert ws.json("ingest", "in", "--promote")["counts"] == {"skipped": 1}
    assert files_holding(ws, b"in every season") == []


def test_referencing_an_archive_names_the_members_that_are_still_held(ws):
    (ws / "in.zip").write_bytes(zipped({"notes.txt": b"The tide turns.\n"}))
    assert ws.json("ingest", "in.zip", "--expand", "--text", "--promote")["counts"] == {"promoted": 2}
    result = ws.run("ingest", "in.zip", "--reference", write_json(ws / "id.json", IDENTITY), "--promote")
    assert "library/notes still holds" in result.stderr


def test_a_folder_as_one_source_takes_its_pictures_by_digest_and_keeps_its_title(ws):
    note(ws / "spec/a.md")
    (ws / "spec/logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(30))
    entry = ws.ingest("spec", "--text", "--base", "spec", "--title", "Typed Once")
    assert [file["format"] for file in load(entry / "structure.json")["source"]["files"]] == ["markdown", "image"]
    note(ws / "spec/a.md", "Changed.\n")
    ws.ingest("spec", "--text", "--base", "spec", "--replace")
    assert load(entry / "manifest.jsonld")["title"] == "Typed Once"
