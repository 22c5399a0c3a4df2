"""Deciding pictures at a terminal, many at a time."""

import random
import shutil

import docx
import pexpect
import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader

from cat.api import Cat
from cat.entry import narrative
from cat.review import lookalikes
from tests.builders.pdf import Pdf, prose
from tests.review.helpers import BACK, FINISH, KEYS, STOP, at_terminal, describe_all
from tests.workspace import CAT, Workspace, load


def pattern(seed, size=(120, 80), specks=0):
    """Blots. Two with one seed look alike, and have other bytes if their `specks` differ."""
    chance, image = random.Random(seed), Image.new("RGB", (120, 80), "white")
    for _ in range(8):
        x, y = chance.randrange(100), chance.randrange(60)
        ImageDraw.Draw(image).rectangle((x, y, x + 20, y + 20), "navy")
    image.putpixel((specks, 0), (250, 250, 250))
    return image.resize(size)


def illustrated(path, *pictures):
    """A page for each (picture, caption)."""
    pdf = Pdf(path)
    for number, (picture, caption) in enumerate(pictures):
        if number:
            pdf.page()
        pdf.heading(f"Part {number + 1}", level=1).paragraph(prose(4, number))
        pdf.canvas.drawImage(ImageReader(picture), 72, pdf.canvas._pagesize[1] - 500, 240, 160)
        if caption:
            pdf.at(72, 515, caption)
    return pdf.save()


@pytest.fixture(scope="module")
def _staged(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("pictures"))
    (ws / "uploads").mkdir()
    captioned = [(pattern(1), "Figure 1. Tides by month"), (pattern(2), "Figure 2. Winds by month")]
    logos = [(pattern(3, specks=n), None) for n in range(3)]
    illustrated(
        ws / "uploads/almanac.pdf", *captioned, *logos, *((pattern(seed, (130 + seed, 80)), None) for seed in (4, 5, 6))
    )
    illustrated(ws / "uploads/bulletin.pdf", (pattern(7), "Figure 1. Fog by month"), logos[0], (pattern(8), None))
    ws.run("ingest", "uploads")
    return ws.root


@pytest.fixture
def staged(ws, _staged):
    """`almanac` has two captioned figures, three like logos and three other pictures; `bulletin` one of each."""
    shutil.copytree(_staged, ws.root, dirs_exist_ok=True)
    return ws


def decided(entry):
    images = load(entry / "images.json")["images"]
    return [(one["role"], narrative.standing(one["narrative"][0]), one["basis"]["saw"].split(":")[0]) for one in images]


def test_a_few_keys_decide_every_picture_and_the_record_says_how(staged):
    sheets = [(KEYS, "1"), (KEYS, "2"), (KEYS, "9"), (KEYS, "3"), (KEYS, "4"), (BACK, "3"), (KEYS, "6")]
    answers = [(STOP, "2"), *sheets, (KEYS, "1"), (KEYS, "2"), (FINISH, "0")]
    said = at_terminal(staged, "ingest", "--promote", answers=answers)
    assert "3 look-alikes, and 1 copy in 1 other document" in said and "48;2;0;0;128m▀" in said
    on_a_sheet = ("confirmed in bulk", "Seen only on a contact sheet")
    assert decided(staged.library / "almanac") == [
        *[("figure", *on_a_sheet)] * 2,
        *[("logo", *on_a_sheet)] * 3,
        ("figure", "confirmed", "A photograph on page 6, under “Part 6”."),
        *[("figure", "confirmed in bulk", "Not looked at")] * 2,
    ]
    assert [role for role, *_ in decided(staged.library / "bulletin")] == ["figure", "logo", "decorative"]
    assert "waived" not in load(staged.library / "almanac/manifest.jsonld")["meta"]
    assert staged.json("narratives") == []

    before = decided(staged.library / "almanac")
    staged.run("ingest", "uploads/almanac.pdf", "--promote", "--ocr", "never")
    assert decided(staged.library / "almanac") == before
    staged.run("check:l1-complete")


def test_captions_are_accepted_together_and_each_document_is_skipped_and_waived_by_itself(staged):
    walk = [(STOP, "2"), (KEYS, "6"), (KEYS, "7"), (KEYS, "7"), (FINISH, "0")]
    waivers = [(STOP, "3"), (KEYS, "8"), (KEYS, "1"), (STOP, "0")]
    at_terminal(staged, "ingest", "--promote", answers=walk + waivers, code=1)
    assert load(staged.library / "bulletin/manifest.jsonld")["meta"]["waived"] == ["image-descriptions"]
    assert not (staged.library / "almanac").exists()
    first = load(staged.staging / "almanac/images.json")["images"][0]
    assert first["narrative"][0]["text"] == "Figure 1. Tides by month"
    assert first["narrative"][0]["confirmed_by"]["skill"] == "in-bulk:all-captions"
    assert first["basis"]["saw"].startswith("Not looked at")


def test_a_sheet_can_be_taken_apart_and_an_agents_words_are_not_overwritten(staged):
    def agent_goes_first():
        describe_all(staged, *(f"Drafted {number}." for number in range(5)))
        return "0"

    apart = [(KEYS, "8"), (KEYS, "5"), (KEYS, "2"), (KEYS, "3"), ("all 2 like it", ""), (KEYS, "6")]
    said = at_terminal(
        staged, "review", answers=[(STOP, "1"), *apart, (KEYS, agent_goes_first), (STOP, "0"), (STOP, "0")]
    )
    assert "meanwhile" in said
    assert load(staged.staging / "almanac/images.json")["images"][2]["narrative"][0]["state"] == "draft"
    assert load(staged.staging / "bulletin/images.json")["images"][1]["role"] == "logo"


def test_a_picture_that_cannot_be_drawn_is_still_decided_and_the_record_says_so(staged):
    shutil.rmtree(staged.staging / "almanac")
    (staged.staging / "bulletin/images/img-p002-1.png").write_bytes(b"Not a picture.")
    answers = [(STOP, "2"), (KEYS, "1"), (KEYS, "2"), ("Not shown", ""), (KEYS, "3"), (FINISH, "0")]
    at_terminal(staged, "ingest", "--promote", answers=answers)
    assert decided(staged.library / "bulletin")[1][2] == "Decided although it could not be drawn in the terminal"


def test_each_library_that_holds_a_document_is_offered(staged):
    for library in ("one", "two"):
        Cat(staged.root, library).ingest("uploads/bulletin.pdf", promote=True, waive=("image-descriptions",))
    shutil.rmtree(staged.staging)
    at_terminal(staged, "review", answers=[(STOP, "1"), *((KEYS, key) for key in "633"), (FINISH, "0"), (STOP, "0")])
    assert decided(staged / "one/bulletin") == decided(staged / "two/bulletin")


def test_answers_are_saved_when_the_window_is_closed(staged):
    child = pexpect.spawn(str(CAT), ["review"], cwd=staged.root, timeout=120)
    for awaited, key in [(STOP, "1"), (KEYS, "1"), (KEYS, "")]:
        child.expect_exact(awaited)
        child.send(key)
    child.ptyproc.fileobj.close()
    child.wait()
    assert len(load(staged.library / "image-verdicts.json")["verdicts"]["almanac"]) == 2


def test_what_counts_as_looking_alike(tmp_path):
    pictures = {
        "logo": (pattern(1), 0.1),
        "logo, larger": (pattern(1, (300, 200)), 0.2),
        "logo, stretched": (pattern(1, (120, 200)), 0.1),
        "chart": (pattern(2, (121, 80)), 0.1),
        "rule": (pattern(3, (600, 8)), 0.1),
        "fill": (Image.new("RGB", (90, 90), "red"), 0.1),
        "icon": (pattern(4), 0.001),
        "icon without a page": (pattern(5, (32, 32)), None),
        **{f"slide {seed}": (pattern(seed, (160, 90)), 0.3) for seed in (6, 7, 8)},
        **{f"one of two {seed}": (pattern(seed, (150, 90)), 0.3) for seed in (9, 10)},
    }
    for name, (image, _) in pictures.items():
        image.save(tmp_path / f"{name}.png")
    looks = [(lookalikes.Appearance.of(tmp_path / f"{name}.png"), share) for name, (_, share) in pictures.items()]
    assert lookalikes.groups(looks) == [0, 0, 2, 3, *[lookalikes.RULES] * 2, *[lookalikes.SMALL] * 2, 8, 8, 8, 11, 12]


def test_a_picture_is_placed_by_its_heading_where_there_are_no_pages(ws):
    Image.new("RGB", (300, 200), "red").save(ws / "red.png")
    document = docx.Document()
    for heading in ("Harbour", "Orchard"):
        document.add_heading(heading)
        document.add_paragraph("It is near.")
    document.add_picture(str(ws / "red.png"))
    document.save(ws / "guide.docx")
    ws.run("ingest", "guide.docx")
    screen = at_terminal(ws, "review", answers=[(STOP, "1"), (KEYS, "0"), (STOP, "0"), (STOP, "0")])
    assert "under “Orchard”" in screen and "on page" not in screen
