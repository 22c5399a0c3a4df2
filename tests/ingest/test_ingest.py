import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pexpect
import pytest

from tests.builders.documents import note, report
from tests.builders.pdf import edited
from tests.workspace import CAT, load, snapshot


def statuses(result):
    return {file["file"]: file["status"] for file in result["files"]}


def paste_last_line(ws, output):
    return subprocess.run(output.splitlines()[-1], shell=True, cwd=ws.root, capture_output=True, text=True)


def test_stage_then_promote_then_check_need_no_repeated_options(ws):
    source = report(ws / "Field_Notes 2.1 - Draft.pdf")
    before = source.read_bytes()
    ws.run("ingest", source.name, "--library", "lib")
    assert (ws.staging / "field-notes-21---draft/structure.json").exists()
    assert not (ws / "lib").exists()

    source.rename(ws / "moved")
    ws.run("ingest", "--promote")
    [checked] = ws.json("check:l1-complete", "--strict")
    assert (checked["library"], checked["slug"]) == ("lib", "field-notes-21---draft")
    assert list(ws.staging.iterdir()) == []
    assert (ws / "moved").read_bytes() == before


def test_the_printed_promote_line_can_be_pasted(ws):
    name = "it's $(a) `report`.pdf"
    report(ws / name)
    staged = ws.run("ingest", name, "--library", "my lib", "--staging", "wait here")
    assert paste_last_line(ws, staged.stdout).returncode == 0
    assert (ws / "my lib/its-a-report/manifest.jsonld").exists()


def test_an_undescribed_figure_blocks_promotion_until_waived(ws):
    report(ws / "a.pdf", figure=True)
    refused = ws.run("ingest", "a.pdf", "--promote", code=1)
    assert "a.pdf: image-descriptions is unmet" in refused.stderr
    assert not ws.library.exists()
    assert (ws.staging / "a/images/img-p001-1.png").exists()

    assert paste_last_line(ws, refused.stdout).returncode == 0
    assert load(ws.library / "a/manifest.jsonld")["meta"]["waived"] == ["image-descriptions"]
    [checked] = ws.json("check:l1-complete")
    assert [r["name"] for r in checked["requirements"] if r["state"] != "met"] == ["image-descriptions"]
    ws.run("check:l1-complete", "--strict", code=1)


def test_a_waiver_that_was_not_needed_is_not_recorded(ws):
    assert "waived" not in load(ws.ingest(report(ws / "a.pdf")) / "manifest.jsonld")["meta"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--waive", "structure"], "cannot be waived"),
        (["--doc-id", "../out"], "cannot name a folder"),
        (["--doc-id", "links"], "cannot name a folder"),
        (["--title", "T"], "add --text"),
        (["--jobs", "0"], "--jobs"),
        (["--staging", "library/wait"], "must be apart"),
    ],
)
def test_bad_usage_exits_1_and_writes_nothing(ws, flags, said):
    note(ws / "a.md")
    assert said in ws.run("ingest", "a.md", *flags, code=1).stderr
    assert os.listdir(ws.root) == ["a.md"]


def test_one_bad_file_never_stops_the_others(ws):
    good = report(ws / "in/no-extension").read_bytes()
    (ws / "in/empty.pdf").touch()
    (ws / "in/cut.pdf").write_bytes(good[:300])
    (ws / "in/page.pdf").write_text("<!DOCTYPE html><html><body>404 Not Found</body></html>")
    (ws / "in/noise.pdf").write_bytes(bytes(range(256)) * 4)
    edited(report(ws / "in/locked.pdf", 1), lambda _: None, encryption=5, user_pw="x", owner_pw="y")
    for litter in (".hidden", "~$draft.docx"):
        (ws / "in" / litter).write_text("x")
    (ws / "in/outside.pdf").symlink_to(report(ws / "private.pdf", 2))

    result = ws.json("ingest", "in", "missing.pdf", "--promote", code=1)
    reasons = {Path(file["file"]).name: file["reason"] for file in result["files"] if file["status"] == "refused"}
    causes = {"empty.pdf": "empty", "cut.pdf": "damaged|truncated|cut", "page.pdf": "HTML", "noise.pdf": "no type"}
    causes |= {"locked.pdf": "password", "missing.pdf": "no such file"}
    assert reasons.keys() == causes.keys()
    assert all(any(word in reasons[name] for word in cause.split("|")) for name, cause in causes.items()), reasons
    assert result["counts"] == {"promoted": 1, "refused": 6, "skipped": 3}
    assert [path.name for path in ws.library.iterdir() if path.is_dir() and path.name != ".cat"] == ["no-extension"]
    assert list(ws.staging.iterdir()) == []


def test_an_unknown_type_exits_2(ws):
    note(ws / "a.md")
    assert "add --text" in ws.run("ingest", "a.md", code=2).stderr


def test_the_same_bytes_come_out_whatever_the_jobs_zone_and_locale(ws):
    for seed in range(3):
        report(ws / f"in/r{seed}.pdf", seed, figure=True)
    note(ws / "in/café.md")
    flags = ["ingest", "in", "--text", "--promote", "--waive", "image-descriptions"]
    ws.run(*flags, "--library", "one", "--jobs", "1", env={"TZ": "Asia/Tokyo", "LC_ALL": "C", "PYTHONHASHSEED": "1"})
    ws.run(*flags, "--library", "two", "--jobs", "3", env={"TZ": "America/Lima", "PYTHONHASHSEED": "2"})
    files = snapshot(ws / "one")
    assert files == snapshot(ws / "two")
    assert "café/manifest.jsonld" in files
    assert not any(str(ws.root).encode() in data for data in files.values())


def test_the_same_bytes_again_are_unchanged_unless_the_options_differ(ws):
    source = report(ws / "a.pdf")
    entry = ws.ingest(source)
    before = snapshot(entry)
    os.utime(source, (1, 1))
    assert statuses(ws.json("ingest", "a.pdf", "--promote")) == {"a.pdf": "unchanged"}
    shutil.rmtree(ws.library / ".cat")
    assert statuses(ws.json("ingest", "a.pdf", "--promote")) == {"a.pdf": "unchanged"}
    assert snapshot(entry) == before

    ws.ingest(source, "--rung", "pdf-pages", "--first-page-label", "41")
    assert [s["id"] for s in load(entry / "structure.json")["sections"]] == ["page-41", "page-42"]
    assert statuses(ws.json("ingest", "a.pdf", "--promote")) == {"a.pdf": "unchanged"}
    assert snapshot(ws.ingest(source, "--forget-options")).keys() == before.keys()


def test_a_change_that_keeps_size_and_time_is_still_seen(ws):
    source = note(ws / "a.md", "one\n")
    ws.ingest(source, "--text")
    stat = source.stat()
    os.utime(note(source, "two\n"), ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert "--replace" in ws.run("ingest", "a.md", "--text", code=1).stderr


def test_the_same_bytes_under_another_name_are_a_duplicate(ws):
    for name in ("in/a.md", "in/b.md", "c.md"):
        note(ws / name)
    assert statuses(ws.json("ingest", "in", "--text", "--promote")) == {"in/a.md": "promoted", "in/b.md": "skipped"}
    assert "a duplicate of a" in ws.json("ingest", "c.md", "--text")["files"][0]["reason"]


def test_other_bytes_under_a_taken_doc_id_need_replace(ws):
    entry = ws.ingest(note(ws / "a.md", "first\n"), "--text")
    before = snapshot(entry)
    note(ws / "other/a.md", "second\n")
    ws.run("ingest", "other/a.md", "--text", "--promote", "--doc-id", "a", code=1)
    ws.run("ingest", "other/a.md", "--text", "--promote", "--doc-id", "a", "--library", "second", code=1)
    assert snapshot(entry) == before

    assert ws.ingest("other/a.md", "--text", "--doc-id", "b").name == "b"
    note(ws / "a.md", "third\n")
    note(ws / "other/a.md", "fourth\n")
    assert ws.json("ingest", "a.md", "other", "--text", "--promote", "--replace")["counts"] == {"promoted": 2}
    assert "third" in next(entry.glob("sections/*.md")).read_text()
    assert "fourth" in next(ws.library.glob("b/sections/*.md")).read_text()


def test_two_new_files_with_one_slug_both_get_in_and_stay_put(ws):
    note(ws / "in/x/Plan.md", "one\n")
    note(ws / "in/y/plan.txt", "two\n")
    first, second = (file["slug"] for file in ws.json("ingest", "in", "--text", "--promote")["files"])
    assert (first, second) == ("x-plan", "y-plan")
    assert ws.json("ingest", "in", "--text", "--promote")["counts"] == {"unchanged": 2}


def test_promotion_refuses_a_slug_that_was_taken_after_staging(ws):
    ws.run("ingest", note(ws / "a.md", "first\n"), "--text")
    entry = ws.ingest(note(ws / "other/a.md", "second\n"), "--text", "--staging", "elsewhere")
    before = snapshot(entry)
    assert "different document" in ws.run("ingest", "--promote", code=1).stderr
    assert snapshot(entry) == before


def test_replace_mends_a_damaged_entry(ws):
    entry = ws.ingest(note(ws / "a.md"), "--text")
    before = snapshot(entry)
    next(entry.glob("sections/*.md")).unlink()
    ws.ingest("a.md", "--text", "--replace")
    assert snapshot(entry) == before


def test_an_entry_in_a_group_is_replaced_where_it_is(ws):
    entry = ws.ingest(note(ws / "a.md"), "--text")
    (ws.library / "group").mkdir()
    entry.rename(ws.library / "group/a")
    assert ws.ingest(note(ws / "a.md", "new\n"), "--text", "--replace") == ws.library / "group/a"
    assert load(ws.library / "group/a/manifest.jsonld")["@context"][0] == "../../context.jsonld"


def test_an_arxiv_stamp_names_the_entry(ws):
    source = report(ws / "download.pdf", stamp="arXiv:2101.01234v2 [cs.CL] 5 Jan 2021")
    assert ws.ingest(source).name == "arxiv-2101.01234v2"


def test_a_dry_run_writes_nothing(ws):
    report(ws / "a.pdf")
    [planned] = ws.json("ingest", "a.pdf", "--promote", "--dry-run")["files"]
    assert (planned["status"], planned["rung"], planned["entry"]) == ("planned", "pdf", "library/a")
    assert os.listdir(ws.root) == ["a.pdf"]


def test_no_image_files_lists_images_without_their_bytes(ws):
    entry = ws.ingest(report(ws / "a.pdf", figure=True), "--no-image-files")
    assert [image["role"] for image in load(entry / "images.json")["images"]] == ["figure"]
    assert not (entry / "images").exists()


def test_ingesting_the_workspace_itself_passes_over_its_own_files(ws):
    note(ws / "a.md")
    (ws / "json.py").write_text("raise SystemExit('imported from the working directory')\n")
    ws.run("ingest", ".", "--text", "--promote")
    assert ws.json("ingest", ".", "--text", "--promote")["counts"] == {"unchanged": 2}


def test_cat_toml_keeps_its_comments_when_a_library_is_added(ws):
    (ws / "cat.toml").write_text("# ours\n[limits]\npages = 9\n")
    ws.ingest(note(ws / "a.md"), "--text", "--library", "lib")
    assert ws.json("check:l1-complete")[0]["library"] == "lib"
    assert "# ours" in (ws / "cat.toml").read_text()


def test_staging_may_be_on_another_file_system(ws):
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None) as staging:
        ws.ingest(note(ws / "a.md", "first\n"), "--text", "--staging", staging)
        ws.run("ingest", note(ws / "a.md", "second\n"), "--text", "--staging", staging, "--replace")
        ws.run("ingest", "--promote", "--staging", staging)
        assert os.listdir(staging) == []
    assert "second" in next(ws.library.glob("a/sections/*.md")).read_text()
    ws.run("check:l1-complete", "--strict")


def test_odd_file_names_never_reach_the_terminal_as_they_are(ws):
    note(ws / "in/a\x1b[2Jb.md", "one\n")
    report(ws / "a.pdf").rename(ws / "in" / os.fsdecode(b"caf\xe9.pdf"))
    staged = ws.run("ingest", "in", "--text")
    assert "\x1b" not in staged.stdout + staged.stderr
    assert ws.json("ingest", "--promote")["counts"] == {"promoted": 2}


def test_a_terminal_gets_a_progress_bar(ws):
    note(ws / "a.md")
    output = pexpect.run(
        shlex.join([str(CAT), "ingest", "a.md", "--text"]), cwd=ws.root, env=os.environ | {"TERM": "xterm"}
    )
    assert b"Ingesting" in output
    assert "Ingesting" not in ws.run("ingest", "a.md", "--text").stderr


def test_replace_never_guesses_between_twins(ws):
    note(ws / "in/x/r.md", "x\n")
    note(ws / "in/y/r.md", "y\n")
    _, twin = (file["slug"] for file in ws.json("ingest", "in", "--text", "--promote")["files"])
    shutil.rmtree(ws.library / ".cat")
    assert ws.ingest(note(ws / "in/y/r.md", "y2\n"), "--text", "--replace").name == twin


def test_a_staged_edition_that_was_taken_back_is_not_promoted(ws):
    entry = ws.ingest(note(ws / "a.md", "good\n"), "--text")
    before = snapshot(entry)
    ws.run("ingest", note(ws / "a.md", "wrong\n"), "--text", "--replace")
    assert "will not be promoted" in ws.run("ingest", note(ws / "a.md", "good\n"), "--text").stderr
    ws.run("ingest", "--promote", code=1)
    assert snapshot(entry) == before
