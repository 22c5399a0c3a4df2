"""A verdict stays with its picture."""

import json
import shutil
from itertools import count

from PIL import Image

from tests.review.helpers import (
    at_terminal,
    describe_all,
    descriptions,
    guide,
    killed_at,
    record,
    verdict,
    write_verdicts,
)
from tests.workspace import Workspace, load, snapshot

RED, BLUE, GREEN = "#ff0000", "#0000ff", "#00ff00"
FIRST, SECOND = "img-p001-1", "img-p001-2"


def test_a_verdict_written_with_an_editor_is_laid_and_follows_its_picture(ws):
    guide(ws / "guide.pdf", pictures=[RED])
    ws.run("ingest", "guide.pdf")
    write_verdicts(ws, {FIRST: "Red."})
    ws.run("ingest", "--promote")
    (image,) = load(ws.library / "guide/images.json")["images"]
    assert (image["basis"]["method"], image["basis"]["saw"]) == ("inspection", "A swatch.")
    assert ws.json("ingest", "guide.pdf", "--promote")["counts"] == {"unchanged": 1}

    guide(ws / "guide.pdf", pictures=[BLUE, RED])
    before = snapshot(ws.library)
    ws.run("ingest", "guide.pdf", "--replace", "--promote", code=1)
    assert descriptions(ws.staging / "guide") == {BLUE: None, RED: ("Red.", "draft")}
    assert snapshot(ws.library) == before

    write_verdicts(ws, {FIRST: "A blue one."}, saw="Blue all over.")
    ws.run("ingest", "--promote")
    assert descriptions(ws.library / "guide") == {BLUE: ("A blue one.", "draft"), RED: ("Red.", "draft")}


def test_a_verdict_that_was_never_laid_still_means_the_picture_that_was_looked_at(ws):
    guide(ws / "guide.pdf", pictures=[RED])
    ws.run("ingest", "guide.pdf")
    write_verdicts(ws, {FIRST: "Red."})
    guide(ws / "guide.pdf", pictures=[BLUE])
    for _ in range(2):
        assert "no longer in the document" in ws.run("ingest", "guide.pdf", "--promote", code=1).stderr
    assert descriptions(ws.ingest("guide.pdf")) == {BLUE: None}
    assert load(ws.library / ".verdicts/guide.json")["retired"][0]["verdict"]["draft"] == "Red."


def test_a_recorded_verdict_stays_bound_when_its_entry_is_deleted(ws):
    guide(ws / "guide.pdf", pictures=[RED])
    ws.run("ingest", "guide.pdf")
    describe_all(ws, "Red.")
    shutil.rmtree(ws.staging)
    assert descriptions(ws.ingest(guide(ws / "guide.pdf", pictures=[BLUE, RED]))) == {
        BLUE: None,
        RED: ("Red.", "draft"),
    }


def test_an_edited_verdict_is_not_taken_for_a_verdict_on_the_staged_edition(ws):
    guide(ws / "guide.pdf", pictures=[RED])
    write_verdicts(ws, {FIRST: "A plain red swtach, wider than high."})
    ws.run("ingest", "guide.pdf", "--promote")
    guide(ws / "guide.pdf", pictures=[BLUE])
    ws.run("ingest", "guide.pdf", "--replace")
    for saw, draft in [("A swatch.", "Scarlet."), ("Red paint.", "A plain red swatch, wider than high.")]:
        write_verdicts(ws, {FIRST: draft}, saw=saw)
        assert "written for another picture" in ws.run("ingest", "--promote", code=1).stderr


def test_a_description_is_set_aside_with_its_picture_and_returns_with_it(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", pictures=[RED]))
    describe_all(ws, "Red.")
    assert "waived" not in load(entry / "manifest.jsonld")["meta"]
    assert ws.json("ingest", "guide.pdf", "--promote")["counts"] == {"unchanged": 1}

    assert descriptions(ws.ingest(guide(ws / "guide.pdf", pictures=[GREEN]), "--replace")) == {GREEN: None}
    assert "Red." in (entry / ".set-aside.json").read_text()
    ws.ingest(guide(ws / "guide.pdf", pictures=[GREEN, RED]), "--replace")
    assert descriptions(entry) == {GREEN: None, RED: ("Red.", "draft")}


def test_an_orphaned_verdict_is_an_error(ws):
    guide(ws / "guide.pdf", pictures=[RED])
    write_verdicts(ws, {"img-p009-1": "Nothing."})
    assert "img-p009-1 of guide names no picture" in ws.run("ingest", "guide.pdf", code=1).stderr


def test_verdicts_under_a_mistyped_slug_are_reported(ws):
    guide(ws / "guide.pdf", pictures=[RED])
    write_verdicts(ws, {FIRST: "Red."}, slug="giude")
    said = "verdicts for giude, which is neither in that library nor staged for it (did you mean guide?)"
    assert said in ws.run("ingest", "guide.pdf").stderr
    assert said in ws.run("ingest", "--promote", "--waive", "image-descriptions").stderr
    (finding,) = (one for one in ws.json("check:library-qa", "--strict", code=1) if one["entry"] == "giude")
    assert finding["kind"] == "verdict-orphaned" and said in finding["detail"]


def test_verdicts_may_precede_their_entry_and_belong_to_it_once_it_is_staged(ws):
    write_verdicts(ws, {FIRST: "Red."})
    ws.run("ingest", guide(ws / "other.pdf"), "--promote")
    assert "verdict-orphaned" in ws.run("check:library-qa").stdout
    assert "verdicts" not in ws.run("ingest", guide(ws / "guide.pdf", pictures=[RED]), "--staging", "wait").stderr
    assert "verdict-orphaned" not in ws.run("check:library-qa", "--staging", "wait").stdout


def test_verdicts_are_recorded_all_or_nothing(ws):
    ws.ingest(guide(ws / "guide.pdf", pictures=[RED, BLUE]))
    first, second = ws.json("images:next")
    before = snapshot(ws.library)
    wrong = verdict(second, "Blue.") | {"source_hash": first["source_hash"]}
    assert "source_hash does not match" in record(ws, "images", [verdict(first, "Red."), wrong], code=1).stderr
    assert snapshot(ws.library) == before

    record(ws, "images", [verdict(first, "Red."), verdict(second, None, "page-scan")])
    assert ws.json("images:next") == []
    ws.run("library:jsonld", "--check")
    ws.run("check:l1-complete", "--strict")


def test_a_drawn_figure_is_rendered_and_its_description_follows_the_drawing(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", bars=[10, 50, 30]))
    (task,) = ws.json("images:next")
    assert (task["image"], task["shows"], task["captions"]) == ("vfig-p002", "image", ["Figure 1. Yields by year"])
    assert Image.open(ws / task["file"]).height < 400
    record(ws, "images", [verdict(task, "Yields peak in the middle.")])
    assert [item["kind"] for item in ws.json("narratives")] == ["figure"]

    ws.ingest(guide(ws / "guide.pdf", [("New", 5), ("Harbour", 0), ("Orchard", 10)], bars=[10, 50, 30]), "--replace")
    assert [figure["id"] for figure in load(entry / "vector-figures.json")["figures"]] == ["vfig-p003"]

    ws.ingest(guide(ws / "guide.pdf", bars=[10, 30, 50]), "--replace")
    assert not (entry / "vector-figures.json").exists()
    assert "Yields peak" in json.dumps(load(entry / ".set-aside.json"))
    (ws / "guide.pdf").unlink()
    result = ws.run("images:next")
    assert json.loads(result.stdout) == [] and "ingest guide.pdf again" in result.stderr


def test_a_description_does_not_outlast_the_colours_of_a_drawing(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", bars=[10, 50, 30], ink="green"))
    describe_all(ws, "All three are green.")
    ws.ingest(guide(ws / "guide.pdf", bars=[10, 50, 30], ink="red"), "--replace")
    assert not (entry / "vector-figures.json").exists()
    assert "All three are green" in json.dumps(load(entry / ".set-aside.json"))


def test_a_role_threshold_is_recorded_as_the_callers_and_yields_to_a_verdict(ws):
    guide(ws / "guide.pdf", pictures=[RED, BLUE])
    write_verdicts(ws, {SECOND: "Blue."})
    ws.run("ingest", "guide.pdf", "--promote", "--role-threshold", 1)
    small, inspected = load(ws.library / "guide/images.json")["images"]
    assert small["role"] == "furniture"
    assert [small["basis"][key] for key in ("method", "value", "suppliedBy")] == ["threshold", 1, "caller"]
    assert (inspected["role"], inspected["basis"]["method"]) == ("figure", "inspection")
    assert [(ws.library / "guide" / image["file"]).exists() for image in (small, inspected)] == [False, True]
    assert FIRST in ws.run("ingest", "guide.pdf", "--promote", "--forget-options", code=1).stderr


def test_a_verdict_written_after_staging_finds_the_file_of_what_was_furniture(ws):
    ws.run("ingest", guide(ws / "guide.pdf", pictures=[RED, BLUE]), "--role-threshold", 1)
    write_verdicts(ws, {SECOND: "Blue."})
    (ws / "guide.pdf").unlink()
    ws.run("ingest", "--promote")
    assert list(snapshot(ws.library / "guide/images")) == [f"{SECOND}.png"]


def test_furniture_overruled_after_promotion_gets_its_file_at_the_next_ingest(ws):
    guide(ws / "guide.pdf", pictures=[RED], bars=[10, 50, 30])
    entry = ws.ingest("guide.pdf", "--role-threshold", 1)
    assert not (entry / f"images/{FIRST}.png").exists()
    write_verdicts(ws, {FIRST: "Red."})
    describe_all(ws, "A chart, whose recording also lays the other verdict.")
    ws.ingest("guide.pdf", "--role-threshold", 1)
    assert descriptions(entry) == {RED: ("Red.", "draft")}


def test_words_corrected_in_the_entry_outlast_the_verdict_that_they_correct(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", pictures=[RED]))
    describe_all(ws, "Rde.")
    (entry / "images.json").write_text((entry / "images.json").read_text().replace('"Rde."', '"Red."'))
    ws.ingest(guide(ws / "guide.pdf", pictures=[BLUE, RED]), "--replace")
    assert descriptions(entry) == {BLUE: None, RED: ("Red.", "draft")}


def test_a_kill_at_any_step_of_a_promotion_moves_no_verdict_to_another_picture(ws, tmp_path_factory):
    guide(ws / "guide.pdf", pictures=[RED, BLUE])
    write_verdicts(ws, {FIRST: "Red.", SECOND: "Blue."})
    ws.run("ingest", "guide.pdf", "--promote")
    ws.run("ingest", guide(ws / "guide.pdf", pictures=[BLUE, RED]), "--replace")
    right = {RED: ("Red.", "draft"), BLUE: ("Blue.", "draft")}
    for step in count():
        copy = Workspace(shutil.copytree(ws.root, tmp_path_factory.mktemp("killed"), dirs_exist_ok=True))
        if not killed_at(step, copy, "ingest", "--promote"):
            break
        assert descriptions(copy.library / "guide") == right
        copy.run("ingest", "--promote", code=None)
        assert list(descriptions(copy.library / "guide").items()) == list(right.items())[::-1]
        assert load(copy.library / "image-verdicts.json")["verdicts"]["guide"][FIRST]["draft"] == "Blue."
    assert step > 5


def test_a_rejected_description_stays_rejected_until_it_is_redrafted(ws):
    entry = ws.ingest(guide(ws / "guide.pdf", pictures=[RED]))
    describe_all(ws, "A colour.")
    ws.run("narratives")
    at_terminal(ws, "narratives:reject", 1, "--why", 2)
    ws.ingest(guide(ws / "guide.pdf", [("New", 5)], [RED]), "--replace")
    assert ws.json("images:next")[0]["rejected"] == {"text": "A colour.", "reason": "too vague"}
    describe_all(ws, "Plain red.")
    assert descriptions(entry) == {RED: ("Plain red.", "draft")}
    assert "too vague" in (entry / ".set-aside.json").read_text()


def test_descriptions_follow_a_staged_entry_to_another_library(ws):
    ws.run("ingest", guide(ws / "guide.pdf", pictures=["red"]))
    describe_all(ws, "Red.")
    ws.run("ingest", "guide.pdf", "--library", "other", "--promote")
    assert descriptions(ws / "other/guide") == {"#ff0000": ("Red.", "draft")}
