"""Scans as they really come: in other languages, on colour, as spreads, pasted in, or with a poor layer."""

import re
import subprocess
from pathlib import Path

import pymupdf
import pytest
from PIL import Image

from rungs.document.writer import markdown
from tests.builders import scans
from tests.builders.scans import PROSE, printed, saved, scanned, typeset, write

GERMAN = [
    "Die große Straße führt über die Brücke zum Hafen,",
    "und Herr Müller zählt dort jeden Morgen die Boote,",
    "bevor er mit dem Frühstück in das Büro zurückkehrt.",
]


def text_of(reading):
    return " ".join(" ".join(markdown(section.blocks) for section in reading.sections).split())


def reasons(reading, kind):
    return [doubt.reason for doubt in reading.doubts if doubt.kind == kind]


@pytest.fixture
def only_english(monkeypatch, tmp_path):
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    packs = tmp_path / "tessdata"
    packs.mkdir()
    for name in ("eng.traineddata", "osd.traineddata"):
        (packs / name).symlink_to(Path(re.search('"(.+)"', listing)[1]) / name)
    monkeypatch.setenv("TESSDATA_PREFIX", str(packs))


def test_each_page_is_read_with_the_installed_pack_of_its_language(ws):
    scanned(printed(GERMAN), printed()).save(ws / "brief.pdf")
    ws.run("ingest", "brief.pdf", "--promote")
    assert " ".join(GERMAN) in (ws / "library/brief/sections/page-001.md").read_text()
    assert " ".join(PROSE) in (ws / "library/brief/sections/page-002.md").read_text()


def test_a_missing_pack_is_named_and_the_text_is_flagged(read, tmp_path, only_english):
    reading = read(saved(scanned(printed(GERMAN)), tmp_path))
    assert "tesseract-ocr-deu" in reading.unread[0].why
    assert text_of(reading).startswith("[accents may be misread]")


def test_light_text_on_colour_beside_dark_text_on_white(read, tmp_path):
    document = typeset(PROSE[:2], top=40)
    page = document[0]
    for top, fill, line in ((90, (0.1, 0.2, 0.5), PROSE[2]), (165, (1, 0.6, 0.1), PROSE[3])):
        page.draw_rect((0, top, scans.WIDTH, top + 75), color=None, fill=fill)
        write(page, [line], top=top + 40, size=13, color=(1, 1, 1))
    text = text_of(read(saved(scanned(scans.photographed(document)), tmp_path)))
    assert all(line in text for line in PROSE)


def test_the_pages_of_a_spread_that_lean_apart_are_both_read(read, tmp_path):
    other = [line.replace("harbour", "station") for line in PROSE]
    left, right = printed().rotate(4, fillcolor=255, resample=3), printed(other).rotate(-4, fillcolor=255, resample=3)
    spread = Image.new("L", (2 * left.width + 12, left.height), 30)
    spread.paste(left, (0, 0))
    spread.paste(right, (left.width + 12, 0))
    assert text_of(read(saved(scanned(spread), tmp_path))) == " ".join(PROSE + other)


def pasted(image):
    document = pymupdf.open()
    page = document.new_page()
    write(page, ["The letter is pasted below."], top=100)
    page.insert_image((30, 120, 390, 360), stream=scans.encoded(image))
    write(page, ["We answered it in May."], top=400)
    return document


def test_a_pasted_scan_is_read_in_its_place_and_is_no_figure(read, tmp_path):
    reading = read(saved(pasted(printed()), tmp_path))
    assert text_of(reading) == " ".join(["The letter is pasted below.", *PROSE, "We answered it in May."])
    assert [image.role for image in reading.images] == ["page-scan"]


def test_a_pasted_scan_is_reported_when_ocr_is_off_and_a_photograph_is_not(read, tmp_path):
    reading = read(saved(pasted(printed()), tmp_path), ocr="never")
    assert [(unread.where, unread.coverage) for unread in reading.unread] == [("part of page 1", None)]
    assert read(saved(pasted(scans.photograph(1000, 667)), tmp_path), ocr="never").unread == []


def test_a_picture_of_print_stays_a_figure_above_a_far_caption_or_where_it_is_too_coarse(read, tmp_path):
    captioned = pasted(printed())
    write(captioned[0], ["Figure 2: A letter and our answer"], top=450, font="helv")
    rows = [" ".join(f"{7.3 * row + 11.9 * column:.1f}±0.{column}" for column in range(1, 5)) for row in range(5)]
    coarse = pasted(scans.photographed(typeset(PROSE + rows), dpi=62).resize((1000, 667)))
    for document in captioned, coarse:
        reading = read(saved(document, tmp_path))
        assert [image.role for image in reading.images] == ["figure"]
        assert "harbour" not in text_of(reading)


@pytest.mark.parametrize(
    ("line", "is_flagged"),
    [
        ("(Ta = 21°C to 27°C, Vcc = 5.0V +10%, Vss = OV)", False),
        ("21V + SV", False),
        ("X = “DON'T CARE”", False),
        ("v = 5V + i(t) R", True),
        ("y = 2x + 3", True),
    ],
)
def test_quantities_on_a_scan_are_no_formula(read, tmp_path, line, is_flagged):
    document = scanned(printed())
    write(document[0], PROSE, render_mode=3)
    document[0].insert_font("embedded", fontbuffer=pymupdf.Font("tiro").buffer)
    write(document[0], [line], top=160, font="embedded", render_mode=3)
    assert ("[formula not read" in text_of(read(saved(document, tmp_path), ocr="never"))) == is_flagged


def test_a_layer_of_gibberish_is_read_again_or_else_doubted(read, tmp_path):
    document = scanned(printed())
    write(document[0], ["Th~ h@rb0ur mAsTer c()unted t#e bo;ats e^ch m0rn|ng and"] * 4, render_mode=3)
    path = saved(document, tmp_path)
    assert text_of(read(path)) == " ".join(PROSE)
    assert any("which is poor" in reason for reason in reasons(read(path, ocr="never"), "ocr"))


def test_a_smudged_word_is_a_doubt_at_its_place(read, tmp_path):
    document = typeset()
    (word,) = document[0].search_for("ledger")
    for step in range(7):
        document[0].draw_line(word.tl + (4 * step, 2), word.bl + (4 * step + 3, -2), width=0.9)  # noqa: RUF005
    reading = read(saved(scanned(scans.photographed(document)), tmp_path))
    assert reading.doubts
    assert all(doubt.kind == "ocr" and word.intersects(doubt.box) for doubt in reading.doubts)


@pytest.mark.parametrize("has_layer", [False, True])
def test_a_formula_on_a_scan_is_marked_as_not_read(read, tmp_path, has_layer):
    def set_out(page, **options):
        write(page, PROSE, top=40, **options)
        write(page, ["f(x) = 2x + (a - b)"], top=120, left=120, **options)
        write(page, PROSE, top=160, **options)

    document = typeset([])
    set_out(document[0])
    document = scanned(scans.photographed(document))
    if has_layer:
        set_out(document[0], render_mode=3)
    reading = read(saved(document, tmp_path))
    assert text_of(reading).count("[formula not read") == 1
    ((_, top, _, bottom),) = [doubt.box for doubt in reading.doubts if doubt.kind == "formula"]
    assert 105 < top < bottom < 130


def test_a_poster_with_a_little_unreadable_lettering_is_promoted(ws):
    document = pymupdf.open()
    page = document.new_page(width=scans.WIDTH, height=scans.HEIGHT)
    page.draw_circle((180, 150), 45, fill=(0.8, 0.3, 0.2))
    page.insert_font("embedded", fontbuffer=pymupdf.Font("tiro").buffer)
    write(
        page, ["Жщфю ыъэц дюжф щыцъ жфюэ цщыд", "Юэщж фыцд ъжюф эцщы дъфж ыюцэ", "Цъыф жэдю щфъц"], 30, font="embedded"
    )
    scans.photographed(document).save(ws / "poster.png")
    ws.run("ingest", "poster.png", "--promote")
    assert "lettering" in ws.run("library:show", "poster", "--json").stdout
