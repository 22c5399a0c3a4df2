import msgspec
import pymupdf
import pytest
from PIL import Image

from tests.builders import scans
from tests.builders.pdf import Pdf, edited, prose
from tests.builders.scans import PROSE, saved, typeset, write

SECRET = "Odile Marchetti"
PLACE = pymupdf.Rect(26, 148, 120, 165)
WHITE, BLACK, NAVY, YELLOW = (1, 1, 1), (0, 0, 0), (0, 0, 0.4), (1, 1, 0)


def secret(page, top=160, **options):
    write(page, [SECRET], top=top, **options)


def box(page, colour, place=PLACE, **options):
    page.draw_rect(place, color=None, fill=colour, **options)


def picture(page, image):
    page.insert_image(PLACE, stream=scans.encoded(image), keep_proportion=False)


def letterhead(page):
    page.insert_image(page.rect, stream=scans.encoded(Image.new("L", (360, 240), 255)), overlay=False)


def square(page):
    annotation = page.add_rect_annot(PLACE)
    annotation.set_colors(stroke=BLACK, fill=BLACK)
    annotation.update()


HIDINGS = {
    "patched": lambda page: (secret(page), box(page, WHITE)),
    "patched and typed over": lambda page: (secret(page), box(page, WHITE), write(page, ["Other Words Here"], top=160)),
    "barred": lambda page: (secret(page), box(page, BLACK)),
    "barred with round corners": lambda page: (secret(page), box(page, BLACK, radius=0.2)),
    "barred by an annotation": lambda page: (secret(page), square(page)),
    "struck with a marker": lambda page: (secret(page), page.draw_line((28, 157), (118, 157), width=14)),
    "on a black highlight": lambda page: (box(page, BLACK), secret(page)),
    "on its own colour": lambda page: (box(page, NAVY), secret(page, color=NAVY)),
    "white": lambda page: secret(page, color=WHITE),
    "nearly white": lambda page: secret(page, color=(0.99, 0.99, 0.98)),
    "white across the prose": lambda page: secret(page, top=72, left=50, color=WHITE),
    "white on a letterhead": lambda page: (letterhead(page), secret(page, color=WHITE)),
    "unpainted on a letterhead": lambda page: (letterhead(page), secret(page, render_mode=3)),
    "unpainted": lambda page: secret(page, render_mode=3),
    "unpainted across the prose": lambda page: secret(page, top=72, left=50, render_mode=3),
    "transparent": lambda page: secret(page, fill_opacity=0),
    "tiny": lambda page: secret(page, size=0.5),
    "off the page": lambda page: secret(page, top=-40),
    "under a photograph": lambda page: (secret(page), picture(page, scans.photograph())),
    "under a blank picture": lambda page: (secret(page), picture(page, Image.new("L", (40, 10), 255))),
}
SHOWINGS = {
    "white on a box": lambda page: (box(page, NAVY), secret(page, color=WHITE)),
    "white on a photograph": lambda page: (picture(page, scans.photograph()), secret(page, color=WHITE)),
    "white with an outline": lambda page: secret(page, fill=WHITE, color=BLACK, render_mode=2),
    "pale grey": lambda page: secret(page, color=(0.85, 0.85, 0.85)),
    "highlighted": lambda page: (secret(page), page.add_highlight_annot(PLACE)),
    "under a tint": lambda page: (secret(page), box(page, YELLOW, fill_opacity=0.4)),
    "framed": lambda page: (secret(page), page.draw_rect(PLACE)),
    "on a box with a shadow": lambda page: (box(page, BLACK), box(page, WHITE), secret(page)),
    "under a clear picture": lambda page: (secret(page), picture(page, Image.new("RGBA", (40, 10), (9, 9, 9, 20)))),
}


def everything(reading):
    return msgspec.json.encode(reading, enc_hook=str).decode()


def hidden_notes(reading):
    return [doubt for doubt in reading.doubts if doubt.kind == "hidden-text"]


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("how", HIDINGS)
def test_hidden_text_is_kept_nowhere_and_is_reported(read, tmp_path, how, rotation):
    document = typeset()
    HIDINGS[how](document[0])
    document[0].set_rotation(rotation)
    reading = read(saved(document, tmp_path))
    assert "Odile" not in everything(reading)
    assert "chetti" not in everything(reading)
    assert PROSE[0] in everything(reading)
    assert hidden_notes(reading)


@pytest.mark.parametrize("how", SHOWINGS)
def test_text_that_shows_is_kept(read, tmp_path, how):
    document = typeset()
    SHOWINGS[how](document[0])
    reading = read(saved(document, tmp_path))
    assert SECRET in everything(reading)
    assert not hidden_notes(reading)


def test_a_name_blacked_out_of_a_sentence_leaves_a_bar_and_takes_its_link(read, tmp_path):
    document = typeset([f"The witness {SECRET} saw the boat."])
    page = document[0]
    (place,) = page.search_for(SECRET)
    page.insert_link({"kind": pymupdf.LINK_URI, "from": place, "uri": "mailto:Odile@example.org"})
    box(page, BLACK, place)
    reading = read(saved(document, tmp_path))
    assert "The witness █ saw the boat." in everything(reading)
    assert "Odile" not in everything(reading)


@pytest.mark.parametrize("is_beneath", [False, True])
def test_an_ocr_layer_stays_except_under_a_bar(read, tmp_path, is_beneath):
    lines = [*PROSE, SECRET]
    document = scans.scanned(scans.printed(lines))
    page = document[0]
    write(page, lines, **({"overlay": False} if is_beneath else {"render_mode": 3}))
    box(page, BLACK, page.search_for(SECRET)[0])
    reading = read(saved(document, tmp_path))
    assert all(line in everything(reading) for line in PROSE)
    assert "Odile" not in everything(reading)
    assert reading.facts.ocr_pages == []


@pytest.mark.parametrize("rotation", [0, 90])
def test_an_ocr_layer_loses_the_words_under_a_bar_in_the_scan_itself(read, tmp_path, rotation):
    lines = [*PROSE, f"It was {SECRET} who rowed.", "Light words on a dark band"]
    original = typeset(lines)
    box(original[0], BLACK, original[0].search_for(SECRET)[0])
    box(original[0], BLACK, original[0].search_for(lines[-1])[0])
    write(original[0], [""] * 5 + lines[-1:], color=WHITE)
    document = scans.scanned(scans.photographed(original))
    write(document[0], lines, render_mode=3)
    document[0].set_rotation(rotation)
    reading = read(saved(document, tmp_path))
    assert all(line in everything(reading) for line in [*PROSE, "It was █ who rowed.", lines[-1]])
    assert [doubt.reason for doubt in reading.doubts] == ["Hidden text was left out: it is blacked out."]


@pytest.mark.parametrize(("erased", "is_kept"), [([SECRET], False), (PROSE[:3], True)])
def test_a_few_words_erased_from_a_scan_leave_its_layer_and_many_are_a_doubt(read, tmp_path, erased, is_kept):
    lines = [*PROSE, f"It was {SECRET} who rowed."]
    original = typeset(lines)
    for words in erased:
        box(original[0], WHITE, original[0].search_for(words)[0])
    document = scans.scanned(scans.photographed(original))
    write(document[0], lines, render_mode=3)
    reading = read(saved(document, tmp_path))
    assert (erased[0] in everything(reading)) == is_kept
    assert PROSE[-1] in everything(reading)
    assert ["erased" in doubt.reason for doubt in reading.doubts] == [True]


def test_a_name_blacked_out_of_a_heading_leaves_the_title_and_the_bookmarks_too(read, tmp_path):
    document = typeset()
    write(document[0], [f"Statement of {SECRET}"], top=40, size=16)
    box(document[0], BLACK, document[0].search_for(SECRET)[0])
    document.set_toc([[1, f"Statement of {SECRET}", 1]])
    document.set_metadata({"title": f"The harbour inquiry: {SECRET.upper()}", "author": "Jon Aas"})
    reading = read(saved(document, tmp_path))
    assert "odile" not in everything(reading).lower()
    assert (reading.facts.docinfo["Title"], reading.facts.docinfo["Author"]) == ("The harbour inquiry: █", "Jon Aas")


def test_no_file_of_an_entry_holds_text_hidden_in_a_title_head_table_or_figure(ws):
    pdf = Pdf(ws / "minutes.pdf")
    for _ in range(3):
        pdf.at(72, 40, f"Inquiry into {SECRET}", 8)
        pdf.heading(f"Statement of {SECRET}", 20).paragraph(prose(6))
        pdf.table([["Witness", "Boat"], [SECRET, "Petrel"], ["Jon Aas", "Fulmar"]])
        pdf.canvas.circle(200, 400, 70)
        pdf.at(165, 392, SECRET)
        pdf.at(72, 490, "Figure 1. Who was aboard")
        pdf.page()

    def black_out(document):
        for page in document:
            for place in page.search_for(SECRET):
                box(page, BLACK, place)

    edited(pdf.save(), black_out)
    ws.run("ingest", "minutes.pdf")
    stored = b"".join(file.read_bytes() for file in (ws / "ingest-staging").rglob("*") if file.is_file())
    assert b"Petrel" in stored
    assert b"odile" not in stored.lower()
