import contextlib
import shutil
import sqlite3
import zipfile

import pytest

from cat.api import Cat, CatError
from cat.entry.summaries import Summaries
from cat.review import editorial
from tests.builders.documents import note, report
from tests.ingest.folders import Folder, document, sentence
from tests.workspace import load, snapshot


def states(folder, slug):
    return [block.status for block in Summaries(folder.entry(slug)[1]).blocks() if block.narrative]


def pack(path, **members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.md"), text)


@pytest.fixture
def stocked(folder):
    folder.write("lease.md", document("Lease", 1, 2, 3))
    folder.write("sub/menu.md", document("Menu", 4, 5, 6))
    folder.write("sub/rota.md", document("Rota", 7, 8, 9))
    folder.sync()
    folder.summarise("lease")
    editorial.correct_title(*folder.entry("lease"), "The 2023 lease", "Its cover.")
    return folder


def test_the_daily_command_says_what_differs_from_a_subfolder_of_a_clone(stocked, ws):
    (stocked.root / "cat.toml").write_text(
        'libraries = ["library"]\n[ingest]\ntext = true\nignore = ["*.tmp", "old/"]\n'
    )
    clone = stocked.clone()
    clone.write("lease.md", document("Lease", 1, 2, 10))
    clone.move("sub/menu.md", "food.md")
    (clone.docs / "sub/rota.md").unlink()
    for name in ("new.md", "sub/scratch.TMP", "sub/old/a.md"):
        clone.write(name, document(name, name))
    ws.root = clone.docs
    said = ws.run("ingest", ".", "--promote", "--replace").stdout
    assert "1 added, 1 changed, 1 moved, 1 gone" in said
    assert clone.labels() == {"lease": [], "menu": [], "new": [], "rota": ["source gone"]}
    assert sorted(path.name for path in clone.docs.iterdir()) == ["food.md", "lease.md", "new.md", "sub"]
    clone.commit()
    assert clone.sync() == {"rota": ("gone", "gone")}
    assert clone.git("status", "--porcelain") == ""


def test_an_edit_shows_as_out_of_date_until_it_is_taken_in_or_undone(stocked):
    stocked.write("lease.md", document("Lease", 1, 2, 4))
    assert stocked.labels()["lease"] == ["out of date"]
    assert stocked.sync(replace=False) == {"lease": ("changed", "refused")}
    clone = stocked.clone()
    shutil.rmtree(clone.docs)
    assert clone.labels()["lease"] == ["out of date"]
    stocked.write("lease.md", document("Lease", 1, 2, 3))
    assert stocked.labels()["lease"] == []
    assert stocked.sync() == {}
    stocked.write("lease.md", "")
    stocked.sync()
    assert load(stocked.library / "lease/.identity.json")["state"] == "out-of-date"


def test_a_file_overwritten_with_anothers_bytes_is_a_change(stocked):
    shutil.copy(stocked.docs / "lease.md", stocked.docs / "sub/menu.md")
    assert stocked.sync() == {"menu": ("changed", "promoted")}
    assert sentence(1) in stocked.text("menu")
    assert stocked.sync() == {}


@pytest.mark.parametrize("added", ["", "Archived.\n"], ids=["moved", "moved and edited"])
def test_a_moved_file_keeps_its_entry_and_its_old_path_is_free(stocked, added):
    stocked.move("lease.md", "2023/old-lease.md")
    stocked.write("2023/old-lease.md", document("Lease", 1, 2, 3) + added)
    stocked.write("lease.md", document("Lease", 11, 12, 13))
    (new,) = stocked.sync().keys() - {"lease"}
    assert stocked.statuses()["lease"].file == "docs/2023/old-lease.md"
    assert stocked.entry("lease")[1].source["file"] == "old-lease.md"
    assert stocked.entry("lease")[1].title == "The 2023 lease" != stocked.entry(new)[1].title
    assert states(stocked, "lease").count("draft") >= 3
    assert stocked.sync() == {}


def test_a_renamed_folder_is_followed_with_what_changed_in_it(stocked):
    for name in "ab":
        stocked.write(f"{name}.md", document(name, name))
    stocked.sync()
    stocked.write("lease.md", document("Lease", 1, 2, 3, 10))
    (stocked.docs / "a.md").unlink()
    stocked.docs.rename(stocked.root / "papers")
    changes = {slug: change for slug, (change, _) in stocked.sync("papers").items()}
    assert changes == {"a": "gone", "b": "moved", "lease": "changed", "menu": "moved", "rota": "moved"}


def test_files_that_swap_names_keep_their_entries(stocked):
    stocked.move("lease.md", "spare")
    stocked.move("sub/menu.md", "lease.md")
    stocked.move("spare", "sub/menu.md")
    assert {change for change, _ in stocked.sync().values()} == {"moved"}
    assert sentence(1) in stocked.text("lease")


@pytest.mark.parametrize("text", [document("Lease", 11, 12, 13), "# Soup\n\nLeek today.\n"], ids=["long", "short"])
def test_another_document_at_an_old_path_destroys_and_inherits_nothing(stocked, text):
    stocked.write("lease.md", text)
    changes = stocked.sync()
    assert changes.pop("lease") == ("gone", "gone")
    assert sentence(1) in stocked.text("lease")
    assert not (stocked.library / changes.popitem()[0] / "title-correction.json").exists()


def test_a_short_file_that_is_rewritten_under_its_heading_is_an_edition(folder):
    folder.write("price.md", "# Price\n\nTen.\n")
    folder.sync()
    editorial.correct_title(*folder.entry("price"), "Today's price", "An editor.")
    folder.write("price.md", "# Price\n\nNow a dozen.\n")
    assert folder.sync() == {"price": ("changed", "promoted")}


def test_pruning_keeps_authored_work_until_the_file_returns(stocked):
    (stocked.docs / "lease.md").rename(stocked.root / "away.md")
    (stocked.docs / "sub/menu.md").unlink()
    before = snapshot(stocked.library)
    stocked.sync(prune=True, dry_run=True)
    assert snapshot(stocked.library) == before
    stocked.cat.search(sentence(1))
    assert stocked.sync(prune=True) == {"lease": ("gone", "pruned"), "menu": ("gone", "pruned")}
    assert not any(sentence(1).encode() in path.read_bytes() for path in stocked.library.rglob("*") if path.is_file())
    clone = stocked.clone()
    (clone.root / "away.md").rename(clone.docs / "back.md")
    assert clone.sync() == {"lease": ("added", "promoted")}
    assert clone.entry("lease")[1].title == "The 2023 lease"
    assert states(clone, "lease") == ["draft"] * 4
    assert not list(clone.library.glob(".pruned/*"))


def test_an_empty_or_missing_folder_prunes_nothing(stocked):
    for name in ("menu", "rota"):
        (stocked.docs / f"sub/{name}.md").unlink()
    assert set(stocked.sync(prune=True).values()) == {("gone", "gone")}
    shutil.rmtree(stocked.docs)
    stocked.sync(prune=True)
    stocked.docs.mkdir()
    with pytest.raises(CatError, match="nothing was pruned"):
        stocked.sync(prune=True)
    stocked.write(".DS_Store", "x")
    stocked.sync(prune=True)
    assert stocked.labels() == {"lease": [], "menu": ["source gone"], "rota": ["source gone"]}


def test_files_of_one_name_are_named_by_their_folders(folder):
    for name in ("README.md", "api/README.md", "a/docs/README.md", "b/docs/README.md", "2023/report.md"):
        folder.write(name, document(name, name))
    assert folder.sync().keys() == {"readme", "api-readme", "a-docs-readme", "b-docs-readme", "report"}
    folder.write("2024/report.md", document("Report", 1))
    assert folder.sync("docs/2024") == {"2024-report": ("added", "promoted")}
    assert "docs/api/README.md, line" in folder.cat.search(sentence("api/README.md"))[0].citation
    report(folder.docs / "2025/report.pdf")
    folder.sync()
    assert "docs/2025/report.pdf, p. 1" in folder.cat.search("tolls")[0].citation


def test_a_file_keeps_its_options_and_standing_ones_are_for_new_files(folder):
    report(folder.docs / "paged.pdf", figure=True)
    folder.write("source.html", "<!DOCTYPE html><p>As it is written.</p>")
    folder.sync("docs/paged.pdf", text=False, by_page=True, waive=("image-descriptions",))
    folder.sync("docs/source.html")
    assert folder.sync(text=False) == {}
    (folder.root / "cat.toml").write_text('[ingest]\nwaive = ["image-descriptions"]\nocr_lang = ["eng", "fra"]\n')
    report(folder.docs / "new.pdf", 20, figure=True)
    with (folder.docs / "paged.pdf").open("ab") as file:
        file.write(b"\n")
    folder.move("source.html", "moved.html")
    assert {status for _, status in folder.sync(text=False).values()} == {"promoted"}
    options = {slug: folder.entry(slug)[1].record.recipe.options for slug in ("paged", "new", "source")}
    assert options == {"paged": {"by_page": True}, "new": {"ocr_lang": "eng+fra"}, "source": {"text": True}}


def test_an_edition_in_another_format_is_not_read_as_the_last_was(stocked):
    report(stocked.root / "lease.pdf")
    assert stocked.sync("lease.pdf", text=False) == {"lease": ("changed", "promoted")}


@pytest.mark.parametrize("line", ["txet = true", 'waive = ["structure"]', 'ocr = "often"'])
def test_a_wrong_standing_choice_is_named(folder, line):
    (folder.root / "cat.toml").write_text(f"[ingest]\n{line}\n")
    with pytest.raises(CatError, match=r"cat\.toml: `ingest"):
        folder.sync()


def test_members_follow_their_archive(folder):
    pack(folder.docs / "box.zip", kept=document("Kept", 1), lost=document("Lost", 2), edited=document("Edited", 3, 4))
    folder.sync(expand=True)
    folder.move("box.zip", "shelf/box.zip")
    assert {change for change, _ in folder.sync().values()} == {"moved"}
    pack(folder.docs / "shelf/box.zip", kept=document("Kept", 1), edited=document("Edited", 3, 5))
    folder.sync(replace=False)
    assert set(map(tuple, folder.labels().values())) == {("out of date",)}
    assert folder.sync() == {
        "box": ("changed", "promoted"),
        "edited": ("changed", "promoted"),
        "lost": ("gone", "gone"),
    }
    assert folder.sync(prune=True) == {"lost": ("gone", "pruned")}
    assert folder.labels() == {"box": [], "edited": [], "kept": []}


def test_a_folder_outside_is_followed_wherever_a_machine_mounts_it(folder, tmp_path):
    for name in "abc":
        note(tmp_path / f"mnt/share/{name}.md", document(name, name))
    note(tmp_path / "other/share/z.md", document("z", "z"))
    folder.sync(tmp_path / "mnt/share")
    assert folder.sync(tmp_path / "other/share", prune=True) == {"z": ("added", "promoted")}
    assert not any(b"mnt" in data for data in snapshot(folder.library).values())
    clone = folder.clone()
    (tmp_path / "mnt").rename(tmp_path / "Volumes")
    note(tmp_path / "Volumes/share/a.md", document("a", "a", "more"))
    (tmp_path / "Volumes/share/b.md").unlink()
    assert clone.sync(tmp_path / "Volumes/share") == {"a": ("changed", "promoted"), "b": ("gone", "gone")}


def test_a_repository_inside_a_workspace_is_a_workspace_of_its_own(stocked):
    assert len(Cat(stocked.docs / "sub").entries()) == 3
    inner = Folder(stocked.docs / "inner")
    inner.commit()
    assert Cat(inner.docs).entries() == []


@pytest.mark.parametrize("way", ["replaced", "staged first", "pulled", "removed", "another release's index"])
def test_the_search_index_keeps_no_word_of_an_earlier_edition(folder, way):
    folder.write("a.md", document("Plan", 1, 2, 3))
    folder.write("b.md", document("Other", 4))
    folder.sync()
    words, index = sentence(3).lower().split()[1:-1], folder.library / ".cat/search.sqlite"
    assert folder.cat.search(words[0])
    folder.write("a.md", document("Plan", 1, 2))
    if way == "removed":
        folder.cat.remove("a")
    elif way == "staged first":
        folder.sync(promote=False)
        folder.cat.promote()
    elif way == "pulled":
        before = index.read_bytes()
        folder.sync()
        index.write_bytes(before)
        folder.cat.search("plan")
    else:
        if way != "replaced":
            with contextlib.closing(sqlite3.connect(index)) as database:
                database.execute("PRAGMA user_version = 1014")
        folder.sync()
    stored = b"".join(path.read_bytes() for path in index.parent.glob("search*"))
    # The index leaves out the letters that a word shares with the one before it.
    assert [word for word in words if word[2:].encode() in stored] == []
    assert bool(folder.cat.search(sentence(2).split()[1])) == (way != "removed")
