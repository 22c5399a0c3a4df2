"""PowerPoint decks, written by python-pptx."""

import io

from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.util import Pt

from tests.builders.office import OOXML_NAMESPACES, png

TITLE_AND_CONTENT, BLANK = 1, 6


class DeckBuilder:
    def __init__(self, path):
        self.path = path
        self.presentation = Presentation()

    def slide(self, title=None):
        slide = self.presentation.slides.add_slide(
            self.presentation.slide_layouts[TITLE_AND_CONTENT if title else BLANK]
        )
        if title:
            slide.shapes.title.text = title
        return slide

    def save(self):
        self.presentation.save(self.path)
        return self.path


def text_box(holder, text, top=100):
    box = holder.shapes.add_textbox(Pt(10), Pt(top), Pt(200), Pt(50))
    box.text_frame.text = text
    return box


def picture(slide, alt, colour="red"):
    shape = slide.shapes.add_picture(io.BytesIO(png(colour)), 0, 0, Pt(360), Pt(540))
    shape.element.nvPicPr.cNvPr.set("descr", alt)
    return shape


def append_xml(element, fragment):
    element.extend(parse_xml(f"<holder {OOXML_NAMESPACES}>{fragment}</holder>"))
