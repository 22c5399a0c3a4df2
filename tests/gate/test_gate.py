"""Each requirement is tripped by breaking one thing in a good entry."""

import json
import shutil
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from cat import gate
from cat.entry import schemas
from cat.entry.entry import Entry
from cat.entry.library import SCHEMAS
from tests.builders.archives import zip_of
from tests.builders.documents import IDENTITY, report
from tests.workspace import Workspace, load

SECTION = "sections/sec-000-1-harbour.md"
BLOCK = "blocks/prose-sec-000.jsonld"
AGENT = {"kind": "agent", "id": "a", "model": "m"}
DRAFT = {"text": "t", "state": "draft", "lang": "en", "drafted_by": AGENT}


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("good"))
    report(ws / "in/paged.pdf")
    report(ws / "in/pictured.pdf", 1, figure=True)
    (ws / "in/table.csv").write_text("cargo,toll\nsalt,4\n")
    zip_of(ws / "in/archive.zip", {"x.txt": b"x"})
    ws.ingest("in")
    (ws / "id.json").write_text(json.dumps(IDENTITY))
    ws.ingest(report(ws / "cited.pdf", 2), "--reference", "id.json")
    return ws.library


def edit(name, change):
    def apply(entry):
        content = load(entry / name)
        change(content)
        (entry / name).write_text(json.dumps(content))

    return apply


def write(name, content):
    def apply(entry):
        (entry / name).parent.mkdir(exist_ok=True)
        (entry / name).write_text(content if isinstance(content, str) else json.dumps(content))

    return apply


def remove(name):
    return lambda entry: shutil.rmtree(entry / name) if (entry / name).is_dir() else (entry / name).unlink()


def link(name):
    def apply(entry):
        (entry / name).rename(entry.parent / "elsewhere")
        (entry / name).symlink_to(entry.parent / "elsewhere")

    return apply


def sniffed_as(mimetype):
    return edit("structure.json", lambda s: s["source"].update(mimetype_sniffed=mimetype))


def summaries(entry="paged", block="sec-000", source=SECTION):
    item = {"block": f"library/paged/blocks/prose-{block}", "source": source, "source_hash": "0" * 64}
    content = {"$schema": "folio-block-summaries/v1", "entry": entry, "summaries": [item | {"narrative": [DRAFT]}]}
    return write("summaries.json", content)


def narrated(narrative):
    return edit("tabular.jsonld", lambda t: t.update(narrative=narrative))


def unread(coverage):
    return edit(".ingest.json", lambda r: r.update(unread=[{"where": "page 2", "why": "w", "coverage": coverage}]))


BREAKS = [
    ("contents", "paged", write("tables.json", {}), "tables.json"),
    ("contents", "paged", write("README.md", "no marker"), "README.md"),
    ("contents", "paged", write("licence.json", {"status": "stated"}), "licence.json"),
    ("contents", "paged", link("sections"), "link"),
    ("structure", "paged", remove("structure.json"), "missing"),
    ("structure", "paged", write("structure.json", "{"), "JSON"),
    ("structure", "paged", edit("structure.json", lambda s: s.update(extra=1)), "extra"),
    ("structure", "paged", edit("structure.json", lambda s: s["sections"][0].update(id="../../x")), "id"),
    ("structure", "paged", edit("structure.json", lambda s: s["sections"][2].update(page_end=1)), "ends before"),
    ("structure", "paged", edit("tables/index.json", lambda t: t.pop("status")), "status"),
    ("structure-note", "paged", edit("structure.json", lambda s: s.update(sections=[], structure_note="")), "note"),
    ("sections", "paged", remove("sections"), "empty"),
    ("sections", "paged", remove(SECTION), SECTION),
    ("sections", "paged", write(SECTION, "rewritten"), "edited"),
    ("sections", "paged", write("sections/extra.md", "x"), "not listed"),
    ("sections", "paged", link(SECTION), "link"),
    ("blocks", "paged", remove("blocks"), "empty"),
    ("blocks", "paged", edit(BLOCK, lambda b: b.update(text="../../../secret")), "section files"),
    ("narrative-review", "table", narrated([DRAFT | {"state": "confirmed", "confirmed_by": AGENT}]), "invalid"),
    ("narrative-review", "table", narrated([DRAFT | {"drafted_by": {"kind": "agent", "id": "a"}}]), "model"),
    ("block-summaries", "paged", summaries(entry="other"), "other"),
    ("block-summaries", "paged", summaries(block="sec-009"), "sec-009"),
    ("block-summaries", "paged", summaries(source="sections/other.md"), "source"),
    ("tabular-records", "table", edit("tabular.jsonld", lambda t: t.update(n_sheets=2)), "n_sheets"),
    ("tabular-records", "paged", sniffed_as("application/vnd.ms-excel"), "missing"),
    ("archive-contents", "archive", edit("contents.jsonld", lambda c: c.pop("entries")), "entries"),
    ("archive-contents", "paged", sniffed_as("application/zip"), "missing"),
    ("audio-transcripts", "paged", sniffed_as("audio/mpeg"), "recording.json"),
    ("referenced-record", "cited", write("sections/a.md", "text"), "sections/"),
    ("referenced-record", "cited", edit("referenced.json", lambda r: r.pop("withheld")), "withheld"),
    ("narrative-provenance", "paged", edit(BLOCK, lambda b: b.update(provenance="me")), "provenance"),
    ("narrative-provenance", "paged", edit(BLOCK, lambda b: b.update(kind="poem")), "poem"),
    ("technical-metadata", "paged", edit("structure.json", lambda s: s["source"].pop("mtime")), "mtime"),
    ("manifest", "paged", remove("manifest.jsonld"), "missing"),
    ("manifest", "paged", remove("sections/sec-001.jsonld"), "sec-001"),
    ("manifest", "paged", remove("blocks/table-001.jsonld"), "table-001"),
    ("provenance", "paged", edit("manifest.jsonld", lambda m: m.pop("provenance")), "provenance"),
    ("image-descriptions", "paged", remove("images.json"), "missing"),
    ("text-coverage", "paged", unread("unmet"), "page 2"),
    ("errata", "paged", write("errata.json", {"entry": "other"}), "other"),
    ("footnotes", "paged", write("footnotes.json", "{"), "JSON"),
]
HARMLESS = [
    ("paged", write(".notes", "x")),
    ("paged", write("README.md", "<!-- kg:subgraph:begin -->")),
    ("paged", summaries()),
    ("paged", lambda entry: (entry / SECTION).write_bytes((entry / SECTION).read_bytes().replace(b"\n", b"\r\n"))),
    ("table", narrated([DRAFT])),
    ("table", narrated({key: value for key, value in DRAFT.items() if key != "lang"})),
]
NOT_DERIVABLE = [
    ("text-coverage", unread("not-derivable")),
    ("text-coverage", remove(".ingest.json")),
    ("image-descriptions", edit("images.json", lambda i: i.update(images=None, undetermined_reason="why"))),
    ("image-descriptions", write(SECTION, "---\n---\nFigure 4\n\n17 35\n")),
]


def checked(good, tmp_path, slug, change):
    change(shutil.copytree(good / slug, tmp_path / slug))
    return {finding.name: finding for finding in gate.check(Entry(tmp_path / slug))}


@pytest.mark.parametrize(("name", "slug", "change", "said"), BREAKS, ids=[f"{b[0]}-{b[3]}" for b in BREAKS])
def test_one_break_trips_its_requirement(good, tmp_path, name, slug, change, said):
    assert gate.passes(gate.check(Entry(good / slug)), strict=True)
    finding = checked(good, tmp_path, slug, change)[name]
    assert finding.state == "unmet"
    assert said in finding.detail


def test_every_requirement_has_a_break():
    assert {name for name, *_ in BREAKS} == set(gate.REQUIREMENTS)


@pytest.mark.parametrize(("slug", "change"), HARMLESS)
def test_what_the_formats_allow_passes(good, tmp_path, slug, change):
    assert gate.passes(list(checked(good, tmp_path, slug, change).values()), strict=True)


@pytest.mark.parametrize(("name", "change"), NOT_DERIVABLE)
def test_what_cannot_be_checked_never_reads_as_met(good, tmp_path, name, change):
    assert checked(good, tmp_path, "paged", change)[name].state == "not-derivable"


def test_nothing_to_check_is_said_aloud(good):
    details = {finding.name: finding.detail for finding in gate.check(Entry(good / "paged"))}
    assert details["archive-contents"] == "nothing to check: not an archive (application/pdf)"


def test_exit_codes(good, ws):
    ws.run("check:l1-complete", code=2)
    shutil.copytree(good, ws.library)
    assert ws.json("check:l1-complete", "library") == ws.json("check:l1-complete")
    ws.run("check:l1-complete", "library/paged", "table", "--strict")
    ws.run("check:l1-complete", "pictured", "--strict", code=1)
    assert "did you mean paged" in ws.run("check:l1-complete", "pagd", code=2).stderr
    remove(SECTION)(ws.library / "paged")
    assert SECTION in ws.run("check:l1-complete", code=1).stdout


@pytest.mark.parametrize("path", sorted(SCHEMAS.glob("*.schema.json")), ids=lambda path: path.name)
def test_each_schema_is_a_valid_schema(path):
    Draft202012Validator.check_schema(load(path))


@pytest.mark.parametrize(
    ("name", "schema"),
    [(".ingest.json", "ingest-record"), (".locations.json", "locations"), ("vector-labels.json", "vector-labels")],
)
def test_files_that_the_gate_does_not_read_match_their_schemas(good, name, schema):
    assert schemas.problem(schema, load(good / "pictured" / name)) is None


def test_a_drawn_figure_is_mentioned_and_holds_up_nothing(ws):
    ws.ingest(Path(__file__).parents[2] / "uploads/rainwater-handbook.pdf")
    (finding,) = gate.check(Entry(ws.library / "rainwater-handbook"), ["image-descriptions"])
    assert finding.state == "met"
    assert "no raster images; `cat images:next` offers 1 drawn figure" in finding.detail
