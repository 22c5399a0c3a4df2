import io

import pymupdf
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from cat.workers.pages import render_page
from rungs.refusal import RefusalError
from tests.builders.pdf import MONO, Pdf, prose
from tests.builders.scans import PROSE, saved, typeset, write


def with_figures(*captions, prose=PROSE, before=()):
    document = pymupdf.open()
    if before:
        write(document.new_page(), before, top=200)
    for caption in captions:
        page = document.new_page()
        write(page, prose, top=150)
        page.draw_circle((150, 330), 60)
        write(page, ["Harbour"], top=330, left=130, size=8)
        write(page, caption.split("\n"), top=410, size=9)
    return document


def captions_of(reading):
    return [(caption.kind, caption.number, caption.title, caption.page) for caption in reading.facts.captions]


@pytest.mark.parametrize(
    ("printed", "kind", "number", "title"),
    [
        ("Figure 2.3: Boats by month", "figure", "2.3", "Boats by month"),
        ("Fig. 4. Boats that returned\nbefore the storm", "figure", "4", "Boats that returned before the storm"),
        ("TABLE IV\nCREWS AND CATCHES", "table", "IV", "CREWS AND CATCHES"),
        ("Abbildung A-1 Boote im Hafen", "figure", "A-1", "Boote im Hafen"),
        ("Tableau 3 - Navires", "table", "3", "Navires"),
    ],
)
def test_a_caption_is_listed(read, tmp_path, printed, kind, number, title):
    assert captions_of(read(saved(with_figures(printed), tmp_path))) == [(kind, number, title, 1)]


def test_a_sentence_that_mentions_a_figure_is_no_caption(read, tmp_path):
    prose = ["Figure 7 shows how the crews were paid, and the sums are set out in", "Table 9. The rest were lost."]
    assert captions_of(read(saved(with_figures("", prose=prose), tmp_path))) == []


def test_evidence_and_gaps(read, tmp_path):
    names = ["Figure 1: Boats", "Figure 2: Crews", "Figure 4: Catches"]
    listing = [f"{name} . . . . . . . . . . {page}" for page, name in enumerate(names[:2], 2)]
    reading = read(
        saved(with_figures(*names, prose=["The boats (see Fig. 1) were counted."], before=listing), tmp_path)
    )
    assert [(caption.page, caption.evidence) for caption in reading.facts.captions] == [
        (2, ["referenced", "in-sequence", "listed", "graphic"]),
        (3, ["in-sequence", "listed", "graphic"]),
        (4, ["graphic"]),
    ]
    assert reading.facts.diagnostics.figure_sequence_gaps == ["figure 3"]


def test_the_lettering_of_a_drawn_figure_is_recorded(read, tmp_path):
    (page,) = read(saved(with_figures("", "Figure 1: Boats"), tmp_path)).facts.vector_pages
    assert (page.page, page.caption_candidates) == (2, ["Figure 1: Boats"])
    assert [label.text for label in page.labels] == [*PROSE, "Harbour", "Figure 1: Boats"]
    assert [label.text for label in page.labels if label.intersects_drawing] == ["Harbour"]


def test_a_page_is_rendered_for_describing(tmp_path):
    path = saved(typeset(), tmp_path)
    picture = Image.open(io.BytesIO(render_page(path, 1)), formats=["PNG"])
    assert (picture.size, picture.convert("L").getextrema()) == ((750, 500), (0, 255))
    with pytest.raises(RefusalError, match="no page 2"):
        render_page(path, 2)


def chart(pdf, left, top, label):
    for step in range(10):
        pdf.canvas.circle(left + 20 + 15 * step, pdf.height - top - 90 + 7 * step, 9)
    pdf.at(left + 60, top + 108, label, size=7)


def blocks_of(reading):
    return [(block.kind, block.text) for block in reading.blocks]


def test_figures_side_by_side_have_their_own_lettering_and_captions(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").paragraph(prose(3))
    for left, label, caption in ((72, "Boats out", "Figure 1: Boats"), (320, "Crews paid", "Figure 2: Crews")):
        chart(pdf, left, 160, label)
        pdf.at(left + 40, 290, caption, size=9)
    pdf.canvas.rect(66, pdf.height - 296, 460, 140)
    pdf.y = 330
    assert blocks_of(read(pdf.paragraph(prose(3, 3)).save())) == [
        ("paragraph", prose(3)),
        ("figure", "Boats out"),
        ("caption", "Figure 1: Boats"),
        ("figure", "Crews paid"),
        ("caption", "Figure 2: Crews"),
        ("paragraph", prose(3, 3)),
    ]


def test_captions_above_their_figures_are_not_given_to_the_figure_before(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").paragraph(prose(3))
    for top, label, caption in ((180, "Boats out", "Figure 1: Boats"), (330, "Crews paid", "Figure 2: Crews")):
        pdf.at(72, top - 10, caption, size=9)
        chart(pdf, 72, top, label)
    figures = [block for block in read(pdf.save()).blocks if block.kind == "figure"]
    assert [(figure.text, figure.caption) for figure in figures] == [
        ("Boats out", "Figure 1: Boats"),
        ("Crews paid", "Figure 2: Crews"),
    ]


def test_a_drawing_without_a_caption_is_a_figure_but_a_frame_around_text_is_not(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").paragraph(prose(4))
    for inset in (0, 3):
        pdf.canvas.roundRect(60 + inset, pdf.height - 150 + inset, 470 - 2 * inset, 70 - 2 * inset, 8)
    chart(pdf, 72, 200, "")
    assert [kind for kind, _ in blocks_of(read(pdf.save()))] == ["paragraph", "figure"]


def test_a_framed_listing_under_a_figures_caption_stays_code(read, tmp_path):
    pdf = Pdf(tmp_path / "a.pdf").paragraph(prose(3))
    for row in range(6):
        pdf.canvas.rect(70, pdf.height - pdf.y - 2 - 12 * row, 300, 12, stroke=0, fill=0)
        pdf.canvas.line(70, pdf.height - pdf.y + 10 - 12 * row, 70, pdf.height - pdf.y - 2 - 12 * row)
    pdf.canvas.line(70, pdf.height - pdf.y + 10, 370, pdf.height - pdf.y + 10)
    pdf.lines(*[f"toll_{row} = {row}" for row in range(6)], font=MONO).skip(8).lines("Figure 1: Tolls")
    assert [kind for kind, _ in blocks_of(read(pdf.save()))] == ["paragraph", "code", "paragraph"]


def test_the_strips_of_one_picture_are_one_figure_described_once_as_a_crop(ws):
    pdf = Pdf(ws / "a.pdf").paragraph(prose(3))
    for strip in range(4):
        picture = ImageReader(Image.new("RGB", (200, 25), (60 * strip, 90, 90)))
        pdf.canvas.drawImage(picture, 72, 600 - 25 * strip, 200, 25)
    pdf.canvas.line(60, 50, 60, 700)
    pdf.at(72, 285, "Figure 1: The quay")
    ws.run("ingest", pdf.save())
    (task,) = ws.json("images:next")
    assert (task["captions"], task["shows"]) == (["Figure 1: The quay"], "image")
    assert Image.open(ws / task["file"]).size == pytest.approx((430, 221), abs=3)


def test_drawn_bullets_are_no_figure(read, tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    page.draw_line((72, 190), (170, 192))
    for top in range(200, 320, 13):
        page.draw_circle((76, top - 3), 2)
        page.draw_circle((76, top - 3), 1)
        page.insert_text((84, top), f"Boats that came back to the harbour before storm {top} were counted twice.")
    assert [block.kind for block in read(saved(document, tmp_path)).blocks if block.kind == "figure"] == []


def test_a_listing_with_spread_letters_reads_as_words(read, tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    left = 72
    for letter in "open harbour file":
        if letter != " ":
            page.insert_text((left, 400), letter, fontsize=10)
        left += 2 if letter == " " else pymupdf.get_text_length(letter, fontsize=10) + 1.8
    assert "open harbour file" in read(saved(document, tmp_path)).sections[0].text
