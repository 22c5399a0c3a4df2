import pytest
from hypothesis import given
from hypothesis import strategies as st

from cat.browse.folio import modules
from tests.builders.documents import report
from tests.builders.libraries import as_earlier_dialect, copied, notes, withhold
from tests.workspace import Workspace, load, snapshot

HOSTILE = 'Say "); alert(1) // `${x}` */ </script> \\'


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("folio"))
    (ws / "tides.csv").write_text("station,level\nNorth,3\n")
    ws.ingest(report(ws / "port.pdf", title="Port Report"), "tides.csv", "--jobs", 1)
    notes(ws, note=f"# {HOSTILE}\n\nLead text.\n\n## Empty\n\n### Deep\n\n    code\n")
    ws.run("folio:seed", "--entry", "port", "--slug", "draft", "--author", "A. Writer", "--author", "B. Writer")
    return ws


def module(path):
    return modules.fields(path.read_text())


def test_a_document_has_its_chapters_blocks_and_nodes(seeded):
    paper = module(seeded / "folio/draft/draft.ts")
    assert (paper["title"], paper["authors"]) == ("Port Report", ["A. Writer", "B. Writer"])
    assert paper["chapters"] == [{"dir": "ch01-harbour"}, {"dir": "ch02-orchard"}]
    chapter = seeded / "folio/draft/ch01-harbour"
    assert module(chapter / "ch01-harbour.ts")["sections"] == [
        {"title": "Harbour", "label": "sec:ch01-harbour-lead", "lead": True, "blocks": ["p-sec-000-1-harbour"]},
        {"title": "Tolls", "label": "sec:sec-001-11-tolls", "blocks": ["p-sec-001-11-tolls"]},
    ]
    node = load(chapter / "p-sec-001-11-tolls.jsonld")
    assert (node["@id"], node["provenance"]) == ("papers/draft/blocks/prose-sec-001-11-tolls", "authored")
    assert node["meta"]["source"]["locator"] == {"kind": "pages", "start": 1, "end": 1}
    assert "| Salt | 4 |" in (chapter / node["text"]).read_text()


def test_opening_headings_go_and_empty_sections_get_no_block(seeded, ws):
    as_earlier_dialect(copied(seeded, ws).library / "note")
    ws.run("folio:seed", "--entry", "note", "--slug", "mine", "--title", HOSTILE)
    assert [path.read_text() for path in sorted((ws / "folio/mine").rglob("*.md"))] == ["Lead text.\n", "    code\n"]
    assert module(ws / "folio/mine/mine.ts")["title"] == HOSTILE
    ws.run("folio:check")


@given(st.text() | st.just(HOSTILE))
def test_any_text_is_one_string_on_one_line(text):
    source = modules.render(modules.Call("prose", {"title": text}), 1).decode()
    assert modules.fields(source) == {"title": text}
    assert len(source.splitlines()) == 5


def test_an_existing_document_needs_force_and_is_kept(seeded, ws):
    (copied(seeded, ws) / "folio/draft/ideas.md").write_text("mine")
    before = snapshot(ws / "folio/draft")
    assert "--force" in ws.run("folio:seed", "--entry", "note", "--slug", "draft", code=1).stderr
    assert snapshot(ws / "folio/draft") == before
    made = ws.json("folio:seed", "--entry", "note", "--slug", "draft", "--force")
    assert snapshot(ws / made["replaced"]) == before


@pytest.mark.parametrize(
    ("entry", "slug", "cause"),
    [("tides", "new", "no sections"), ("port", "../new", "cannot name"), ("note", "new", "is withheld")],
)
def test_what_cannot_be_seeded_is_refused(seeded, ws, entry, slug, cause):
    withhold(copied(seeded, ws), "note")
    assert cause in ws.run("folio:seed", "--entry", entry, "--slug", slug, code=1).stderr
    assert not list(ws.root.rglob("new"))


def test_drift_is_reported_and_nodes_can_be_made_again(seeded, ws):
    block = copied(seeded, ws) / "folio/draft/ch01-harbour/p-sec-001-11-tolls.ts"
    block.with_suffix(".md").write_text("Rewritten.\n")
    block.write_text("// Reformatted (by hand)\n" + block.read_text().replace('"', "'"))
    ws.run("folio:check")
    block.write_text(block.read_text().replace("'Tolls'", "'Dues'"))
    assert "differs from its module" in ws.run("folio:check", code=1).stdout
    ws.run("folio:check", "--write")
    assert load(block.with_suffix(".jsonld"))["meta"]["title"] == "Dues"
    block.unlink()
    assert "its block p-sec-001-11-tolls is not there" in ws.run("folio:check", "draft", code=1).stdout
