import os
import shutil
import sys

import pymupdf
import pytest
from PIL import Image

from rungs.limits import Limits
from rungs.pdf import pipeline
from rungs.refusal import RefusalError
from rungs.request import Request
from tests.builders import scans
from tests.builders.readings import origins_of
from tests.builders.scans import PROSE, add_scan, printed, saved, scanned, typeset, write

SENTENCE = " ".join(PROSE[:2])


def text_of(reading):
    return " ".join(" ".join(section.text for section in reading.sections).split())


def ocr_reasons(reading):
    return {page.page: page.reason for page in reading.facts.ocr_pages}


def mostly_text():
    document = typeset(["A first page that was typed."])
    write(document.new_page(), ["A second page that was typed."])
    add_scan(document, printed())
    return document


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "empty" / "python"))


@pytest.fixture
def wrap_tesseract(monkeypatch, tmp_path):
    """Put a script before the real Tesseract. It runs `first` for each page, and returns its log of those runs."""

    def wrap(first=":"):
        script, log = tmp_path / "bin" / "tesseract", tmp_path / "runs"
        script.parent.mkdir()
        log.touch()
        script.write_text(
            f'#!/bin/sh\ncase "$1" in --*) ;; *) echo "$*" >> "{log}"; {first} ;; esac\n'
            f'exec "{shutil.which("tesseract") or shutil.which("tesseract", path=sys.prefix + "/bin")}" "$@"\n'
        )
        script.chmod(0o755)
        monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")
        return lambda: log.read_text().splitlines()

    return wrap


def test_a_scan_is_ingested_and_passes_the_gate(ws):
    scanned(printed()).save(ws / "ledger.pdf")
    ws.run("ingest", "ledger.pdf", "--promote")
    assert PROSE[0] in (ws / "library/ledger/sections/page-001.md").read_text()
    assert PROSE[0] in (ws / "library/ledger/ocr/page-001.txt").read_text()


def test_only_the_scanned_page_is_recognised_and_with_one_run(read, tmp_path, wrap_tesseract):
    runs = wrap_tesseract()
    reading = read(saved(mostly_text(), tmp_path))
    assert ocr_reasons(reading) == {3: "no text layer"}
    assert SENTENCE in reading.sections[2].text
    assert len(runs()) == 1


@pytest.mark.parametrize("angle", [90, 180, 270, 4, 87])
def test_a_turned_or_skewed_scan_is_read_at_the_first_try(read, tmp_path, wrap_tesseract, angle):
    runs = wrap_tesseract()
    image = printed().rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert SENTENCE in text_of(read(saved(scanned(image), tmp_path)))
    assert len(runs()) == 1


@pytest.mark.parametrize("lines", [["HARBOUR LEDGER"], [line.upper() for line in PROSE] * 2])
def test_capitals_upside_down_are_read(read, tmp_path, lines):
    assert lines[0] in text_of(read(saved(scanned(printed(lines).rotate(180)), tmp_path)))


def test_a_line_of_a_turned_scan_is_located_where_it_is_displayed(read, tmp_path):
    reading = read(saved(scanned(printed().rotate(180)), tmp_path))
    _, top, right, _ = origins_of(reading.sections[0])[0].box
    assert (right, top) == pytest.approx((scans.WIDTH - 30, scans.HEIGHT - 73), abs=4)


@pytest.mark.parametrize("top", [15, 170])
def test_a_stamp_over_a_scan_is_kept_once_beside_the_scanned_text(read, tmp_path, top):
    document = scanned(printed())
    write(document[0], ["Received 04.11 ref. xQ7-0l1"], top=top, font="helv")
    reading = read(saved(document, tmp_path))
    assert SENTENCE in text_of(reading)
    assert text_of(reading).count("Received") == 1
    assert "xQ7-0l1" in text_of(reading)


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (scans.outlined, "no text layer"),
        (scans.without_unicode_map, "a font with no usable Unicode map"),
        (scans.with_shifted_unicode_map, "a font with no usable Unicode map"),
    ],
)
def test_text_that_the_text_layer_lacks_or_garbles_is_recognised(read, tmp_path, build, reason):
    reading = read(saved(build(), tmp_path))
    assert ocr_reasons(reading) == {1: reason}
    assert text_of(reading) == " ".join(PROSE)


def test_a_large_stamp_is_not_read_twice(read, tmp_path):
    document = scanned(printed())
    write(document[0], ["CONFIDENTIAL"], top=180, size=28, font="helv")
    assert text_of(read(saved(document, tmp_path))) == " ".join([*PROSE, "CONFIDENTIAL"])


def test_real_text_that_only_looks_like_glyph_codes_is_kept_exactly(read, tmp_path):
    lines = ["MKVLGHWPQRSTDFNCKLMP GHWQRSTVNDFKCLMPGHWQ", "RSTDFNCKLMPWGHQVRSTD FNCKLMPGHWQRSTVDFNCK"] * 2
    reading = read(saved(typeset(lines), tmp_path))
    assert (text_of(reading), reading.facts.ocr_pages, reading.unread) == (" ".join(lines), [], [])


def test_outlined_text_under_a_real_heading_is_recognised(read, tmp_path):
    document = scans.outlined()
    write(document[0], ["Notice to crews"], top=45)
    reading = read(saved(document, tmp_path))
    assert ocr_reasons(reading) == {1: "text drawn as outlines"}
    assert text_of(reading) == " ".join(["Notice to crews", *PROSE])


def test_ordinary_pages_and_an_existing_ocr_layer_need_no_tesseract(read, tmp_path, no_tesseract):
    document = scanned(printed())
    write(document[0], PROSE, render_mode=3)
    document.new_page()
    add_scan(document, Image.new("L", (600, 800), 250))
    write(add_scan(document, scans.photograph(1000, 700)), ["Annual report"], size=30)
    chart = document.new_page()
    write(chart, ["Boats by month"], top=200)
    for marker in range(150):
        chart.draw_circle((40 + 3.5 * marker, 400), 1.5, fill=0)
    write(document.new_page(), ["1,204.50 (33%) +4.1 *", "$977.10 (27%) -0.3 **", "if (!x && y) { *p += 1; }"])
    reading = read(saved(document, tmp_path))
    assert (reading.facts.ocr_pages, reading.unread) == ([], [])
    assert SENTENCE in text_of(reading)


def test_a_photograph_is_wordless_and_nothing_is_unread(read, tmp_path):
    document = typeset()
    add_scan(document, scans.photograph())
    reading = read(saved(document, tmp_path))
    assert [(page.page, page.text) for page in reading.facts.ocr_pages] == [(2, "")]
    assert reading.unread == []


@pytest.mark.parametrize(
    ("font", "lines"),
    [
        ("tiro", ["Жёлтые цыплята шумели за большой изгородью", "пожилой объездчик долго глядел на дождь"]),
        ("cjk", ["港务长每天早晨清点船只并把名字写在窗边的账簿上", "几位船员在天气变化之前回来其余的留在防波堤后面"]),
    ],
)
def test_print_in_a_script_that_the_language_lacks_is_recorded_as_unread(read, tmp_path, font, lines):
    document = pymupdf.open()
    page = document.new_page(width=scans.WIDTH, height=scans.HEIGHT)
    page.insert_font("embedded", fontbuffer=pymupdf.Font(font).buffer)
    write(page, lines * 2, font="embedded")
    (unread,) = read(saved(scanned(scans.photographed(document)), tmp_path), ocr_lang="eng").unread
    assert unread.coverage == "unmet"
    assert "--ocr-lang" in unread.why


def test_columns_and_a_ruled_table_are_found_on_a_scan(read, tmp_path):
    document = pymupdf.open()
    page = document.new_page(width=560, height=330)
    write(page, PROSE * 2, top=50)
    write(page, [line.replace("harbour", "station") for line in PROSE * 2], top=50, left=300)
    rows = [["Vessel", "Crew", "Catch"], ["Petrel", "140", "Herring"], ["Fulmar", "225", "Mackerel"]]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            box = pymupdf.Rect(30, 200, 180, 228) + (150 * column, 28 * row) * 2
            page.draw_rect(box, width=0.8)
            page.insert_text(box.bl + (10, -10), cell)  # noqa: RUF005
    reading = read(saved(scanned(scans.photographed(document)), tmp_path))
    assert " ".join(PROSE * 2) + " The station master" in text_of(reading)
    assert [table.rows for table in reading.tables] == [rows]


def test_a_scanned_list_keeps_its_bullets(read, tmp_path):
    document = typeset(left=45)
    for row in range(len(PROSE)):
        document[0].draw_circle((32, 67 + 14.3 * row), 2, fill=0, width=0)
    text = read(saved(scanned(scans.photographed(document)), tmp_path)).sections[0].text
    assert text.splitlines() == [f"- {line}" for line in PROSE]


def test_always_replaces_a_wrong_text_layer(read, tmp_path):
    document = scanned(printed())
    write(document[0], ["An earlier program misread every word of this page."] * 4, render_mode=3)
    assert text_of(read(saved(document, tmp_path), ocr="always")) == " ".join(PROSE)


def test_never_records_a_scanned_page_as_not_derivable(read, tmp_path):
    reading = read(saved(mostly_text(), tmp_path), ocr="never")
    assert [(unread.where, unread.coverage) for unread in reading.unread] == [("page 3", "not-derivable")]


@pytest.mark.parametrize("build", [lambda: scanned(printed()), scans.with_shifted_unicode_map])
def test_never_refuses_a_pdf_with_no_text(read, tmp_path, build):
    with pytest.raises(RefusalError, match="without `--ocr never`"):
        read(saved(build(), tmp_path), ocr="never")


def test_without_tesseract_a_scan_is_refused_with_the_install_command(read, tmp_path, no_tesseract):
    with pytest.raises(RefusalError, match="apt-get install tesseract-ocr"):
        read(saved(scanned(printed()), tmp_path))


def test_without_tesseract_a_mostly_textual_pdf_records_its_unread_pages(read, tmp_path, no_tesseract):
    reading = read(saved(mostly_text(), tmp_path))
    assert [(unread.where, unread.coverage) for unread in reading.unread] == [("page 3", "unmet")]
    assert reading.facts.ocr_pages == []


def test_a_missing_language_is_refused_with_its_package(read, tmp_path):
    with pytest.raises(RefusalError, match="apt-get install tesseract-ocr-xyz-old"):
        read(saved(scanned(printed()), tmp_path), ocr_lang="eng+xyz_old")


@pytest.mark.parametrize(
    ("fault", "why"), [("exec sleep 30", "ocr_page_seconds"), ("exit 3", "failed"), ("exit 0", "no result")]
)
def test_a_page_on_which_tesseract_fails_is_unmet(read, tmp_path, wrap_tesseract, fault, why):
    wrap_tesseract(fault)
    (unread,) = read(saved(mostly_text(), tmp_path), Limits(ocr_page_seconds=1)).unread
    assert (unread.where, unread.coverage) == ("page 3", "unmet")
    assert why in unread.why


def test_a_second_reading_on_other_cores_is_the_same_and_runs_no_ocr(tmp_path, wrap_tesseract):
    runs = wrap_tesseract()
    path = saved(scanned(*(printed([line]) for line in PROSE)), tmp_path)
    first = pipeline.read(Request(path, tmp_path, cores=2, ocr_cache=tmp_path / "cache"))
    assert [section.text for section in first.sections] == PROSE
    assert pipeline.read(Request(path, tmp_path, cores=1, ocr_cache=tmp_path / "cache")) == first
    assert len(runs()) == len(PROSE)
