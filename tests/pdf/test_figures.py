import io

import pymupdf
import pytest
from PIL import Image

from cat.workers.pages import render_page
from rungs.refusal import RefusalError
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
