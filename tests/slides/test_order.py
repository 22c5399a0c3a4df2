import pytest

from rungs.document.blocks import Paragraph
from rungs.slides.order import reading_order
from rungs.slides.slide import Shape
from tests.builders import decks

TOP, MIDDLE, LOW, BOTTOM = (0, 40), (50, 90), (100, 140), (150, 190)
LEFT, RIGHT, WIDE = (0, 300), (320, 620), (0, 620)


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        ({"Good": (WIDE, TOP), "Bad": (WIDE, LOW), "late": (WIDE, BOTTOM), "up": (WIDE, MIDDLE)}, "Good up Bad late"),
        (
            {"Pro": (LEFT, TOP), "Con": (RIGHT, TOP), "cheap": (LEFT, MIDDLE), "noisy": (RIGHT, MIDDLE)}
            | {"Verdict": (WIDE, LOW)},
            "Pro cheap Con noisy Verdict",
        ),
        ({"A": (LEFT, TOP), "first": (RIGHT, TOP), "B": (LEFT, LOW), "second": (RIGHT, LOW)}, "A first B second"),
        ({"A": (LEFT, TOP), "B": (LEFT, LOW), "first": (RIGHT, TOP), "second": (RIGHT, LOW)}, "A first B second"),
        ({"right": (RIGHT, (0, 190)), "left": (LEFT, (10, 190))}, "left right"),
        ({"over": (LEFT, MIDDLE), "under": (WIDE, (0, 190))}, "over under"),
    ],
    ids=["stack", "columns", "rows", "rows made by column", "side by side", "overlap"],
)
def test_shapes_are_read_as_they_are_laid_out(stored, read):
    shapes = [Shape([Paragraph(text)], (x[0], y[0], x[1], y[1])) for text, (x, y) in stored.items()]
    assert " ".join(shape.blocks[0].text for shape in reading_order(shapes)) == read


def test_symbol_fonts_on_a_slide(tmp_path, read):
    from pptx import Presentation

    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    decks.text_box(slide, "50 ")
    greek = slide.shapes[0].text_frame.paragraphs[0].add_run()
    greek.text, greek.font.name = "m", "Symbol"
    deck.save(tmp_path / "a.pptx")
    assert read(tmp_path / "a.pptx").sections[0].text == "50 μ"
