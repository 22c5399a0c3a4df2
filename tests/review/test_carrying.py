"""What a person or agent wrote is never lost."""

import json
import shutil

from PIL import Image
from pptx import Presentation

from tests.builders.documents import IDENTITY, note
from tests.review.helpers import AGENT, at_terminal, describe_all, descriptions, guide, record, summaries, summarise_all
from tests.workspace import load, snapshot

RED, BLUE = "#ff0000", "#0000ff"


def notes(ws, **sections):
    return note(ws / "notes.md", "".join(f"# {title}\n\n{text}\n\n" for title, text in sections.items()))


def rewrite(path, change):
    content = load(path)
    change(content)
    path.write_text(json.dumps(content))


def test_a_summary_with_no_place_is_set_aside_for_good_and_returns_with_its_text(ws):
    entry = ws.ingest(notes(ws, Tide="It turns.", Wind="It backs.", Fog="It lifts."), "--text")
    summarise_all(ws)
    said = ws.run("ingest", notes(ws, Wind="It backs.", Fog="It lifts."), "--text", "--replace", "--promote").stderr
    assert "moved to .set-aside.json: the summary of s001-tide" in said
    ws.ingest(notes(ws, Fog="It lifts."), "--text", "--replace")
    assert summaries(entry) == {"s001-fog": ("About Fog.", "draft")}

    ws.ingest(notes(ws, Fog="It lifts.", Tide="It turns."), "--text", "--replace")
    assert summaries(entry)["s002-tide"] == ("About Tide.", "draft")
    assert [item["was"] for item in load(entry / ".set-aside.json")["items"]] == ["s001-tide", "s001-wind"]


def test_sections_that_share_a_title_keep_their_own_summaries(ws):
    apples, boats = "Apples grow on the old trees", "Boats lie in the grey harbour"
    entry = ws.ingest(note(ws / "notes.md", f"# Aims\n\n{apples}\n\n# Aims\n\n{boats}\n"), "--text")
    tasks = ws.json("summaries:next")
    record(ws, "summaries", [task | {"text": task["text"].split()[2]} for task in tasks])
    ws.ingest(note(ws / "notes.md", f"# Aims\n\n{boats} now\n\n# Aims\n\n{apples} now\n"), "--text", "--replace")
    assert summaries(entry) == {"s001-aims": ("Boats", "draft"), "s002-aims": ("Apples", "draft")}


def test_what_was_decided_after_staging_survives_the_promotion(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", pictures=[RED]))
    summarise_all(ws)
    describe_all(ws, "Red.")
    ws.run("library:title", "guide", "--title", "First thought")
    ws.run("ingest", guide(ws / "guide.pdf", [("New", 5), ("Harbour", 0), ("Orchard", 10)], [RED]), "--replace")

    ws.run("narratives")
    at_terminal(ws, "narratives:confirm", 1, 3)
    ws.run("library:title", "guide", "--title", "Second thought")
    (ws.staging / "guide/.remarks").write_text("Left in staging.")
    ws.run("ingest", "--promote")

    assert summaries(entry) == {
        "sec-001-harbour": ("About Harbour.", "confirmed"),
        "sec-002-orchard": ("About Orchard.", "draft"),
    }
    assert not any("superseded" in one for one in load(entry / "summaries.json")["summaries"])
    assert descriptions(entry) == {RED: ("Red.", "confirmed")}
    assert load(entry / "manifest.jsonld")["title"] == "Second thought"
    assert (entry / ".remarks").read_text() == "Left in staging."
    assert len(load(entry / ".set-aside.json")["items"]) == 1


def test_sidecars_stay_and_edits_unknown_files_and_damage_are_set_aside(ws):
    entry = ws.ingest(notes(ws, Tide="It turns."), "--text")
    kept = {
        "errata.json": '{"entry": "notes"}',
        "README.md": "<!-- kg:subgraph:begin -->",
        ".private/todo": "Ask about the tide.",
        "licence.json": '{"status": "stated", "id": "MIT", "basis": "Page 1."}',
    }
    aside = {"scrap.txt": "A scrap.", "sections/s001-tide.md": "Corrected.", "summaries.json": "{cut short"}
    for name, text in (kept | aside).items():
        (entry / name).parent.mkdir(exist_ok=True)
        (entry / name).write_text(text)
    (entry / "structure.json").write_text("{")
    ws.ingest("notes.md", "--text", "--replace")
    assert {name: (entry / name).read_text() for name in kept} == kept
    assert {item["was"]: item["text"] for item in load(entry / ".set-aside.json")["items"]} == aside
    assert load(entry / "manifest.jsonld")["license"] == "MIT"

    before = snapshot(entry)
    ws.ingest("notes.md", "--text", "--ocr", "never")
    assert snapshot(entry) | {".ingest.json": b""} == before | {".ingest.json": b""}


def test_a_referenced_entry_keeps_our_words_and_none_of_the_sources(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", pictures=[RED]))
    summarise_all(ws)
    describe_all(ws, "Red.")
    ws.run("library:licence", "guide", "--id", "CC-BY-ND-4.0", "--basis", "The cover.")
    section = entry / "sections/sec-000-harbour.md"
    section.write_text(section.read_text() + "An edit.")
    (entry / "footnotes.json").write_text('{"entry": "guide", "text": "in every season"}')
    (ws / "identity.json").write_text(json.dumps(IDENTITY))

    said = ws.run("ingest", "guide.pdf", "--reference", "identity.json", "--promote").stderr
    assert "not kept" in said and "sec-000-harbour.md" in said
    held = b"".join(snapshot(ws.library).values())
    assert b"every season" not in held and b"About Harbour." in held and b"Red." in held
    assert load(entry / "licence.json")["id"] == "CC-BY-ND-4.0"

    ws.ingest("guide.pdf", "--replace")
    assert len(summaries(entry)) == 2 and descriptions(entry) == {RED: ("Red.", "draft")}


def test_work_in_another_tools_entry_is_carried(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", pictures=[RED, BLUE]))
    summarise_all(ws)
    for ours in entry.glob(".*"):
        ours.unlink()
    bare = {"text": "Blue.", "state": "confirmed", "drafted_by": AGENT, "confirmed_by": {"kind": "human", "id": "x"}}
    # That tool numbered the pictures the other way round.
    first, second = sorted((entry / "images").iterdir())
    for one, other in ((first, ws / "spare"), (second, first), (ws / "spare", second)):
        shutil.move(one, other)
    rewrite(entry / "images.json", lambda content: content["images"][0].update(narrative=bare))
    rewrite(entry / "summaries.json", lambda c: c["summaries"][0].update(narrative=bare | {"text": "Ships."}))
    correction = {"title": "The Guide", "basis": "The cover.", "corrected_on": "2026-01-01"}
    rewrite(entry / "structure.json", lambda content: content["metadata"].update(title_correction=correction))
    licence = {"status": "stated", "id": "MIT", "basis": "Page 2."}
    rewrite(entry / "manifest.jsonld", lambda content: content["meta"].update(licence=licence))

    ws.ingest("guide.pdf")
    assert descriptions(entry) == {RED: None, BLUE: ("Blue.", "confirmed")}
    assert summaries(entry)["sec-000-harbour"] == ("Ships.", "confirmed")
    assert (load(entry / "title-correction.json"), load(entry / "licence.json")) == (correction, licence)
    assert not (entry / ".set-aside.json").exists()


def test_a_dataset_narrative_goes_stale_with_its_data(ws):
    (ws / "tolls.csv").write_text("cargo,toll\nsalt,4\nwool,7\n")
    entry = ws.ingest("tolls.csv")
    (task,) = ws.json("datasets:next")
    assert task["sheets"][0]["headers"] == ["cargo", "toll"]
    record(ws, "datasets", [task | {"text": "Tolls by cargo."}])
    assert ws.json("datasets:next") == []

    (ws / "tolls.csv").write_text("ship,crew\nTern,4\nGull,7\n")
    ws.ingest("tolls.csv", "--replace")
    assert [item["stale"] for item in ws.json("narratives")] == [True]
    assert "stale" in at_terminal(ws, "narratives:confirm", 1, code=1)
    record(ws, "datasets", [ws.json("datasets:next")[0] | {"text": "Crews by ship."}])
    assert [(item["text"], item["stale"]) for item in ws.json("narratives")] == [("Crews by ship.", False)]
    assert "Tolls by cargo." in (entry / ".set-aside.json").read_text()
    ws.run("check:l1-complete", "--strict")


def test_a_decision_on_alt_text_is_kept_but_not_by_a_referenced_entry(ws):
    deck = Presentation()
    Image.new("RGB", (60, 40), RED).save(ws / "red.png")
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Colours"
    slide.shapes.add_picture(str(ws / "red.png"), 0, 0)._element.nvPicPr.cNvPr.set("descr", "The author's red.")
    deck.save(ws / "deck.pptx")
    entry = ws.ingest("deck.pptx")
    ws.run("narratives")
    at_terminal(ws, "narratives:confirm", 1)
    ws.ingest("deck.pptx", "--ocr", "never")
    assert descriptions(entry) == {RED: ("The author's red.", "confirmed")}

    (ws / "identity.json").write_text(json.dumps(IDENTITY))
    ws.ingest("deck.pptx", "--reference", "identity.json")
    assert b"author's red" not in b"".join(snapshot(ws.library).values())
