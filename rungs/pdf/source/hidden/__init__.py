"""Only what the page shows. Geometry names the text that may be hidden, and only then do pixels decide."""

import pymupdf
from msgspec import Struct
from pymupdf import mupdf

from rungs.document.boxes import hull
from rungs.pdf.page import Page
from rungs.pdf.source.hidden.suspects import TEXT, VECTOR, Paint, Raw, Survey, Suspect, survey
from rungs.pdf.source.textpage import FAR, erase
from rungs.reading import Box

VEIL = 0.2
"""A picture with transparency that takes up more of the page than this is a watermark or a frame."""


class Shown(Struct):
    blocks: list[Raw]
    """MuPDF's "dict" blocks, without hidden text."""
    width: float
    height: float
    hidden: list[tuple[str, Box]] = []
    """How each line's worth of text was hidden, and where."""
    has_ocr_layer: bool = False
    barred: list[str] = []
    misses_print: bool = False

    def record(self, page: Page) -> None:
        """With one doubt for each passage of hidden lines."""
        page.has_ocr_layer, page.hidden = self.has_ocr_layer, [box for _, box in self.hidden]
        page.barred = self.barred
        passages: list[tuple[str, Box]] = []
        for how, box in self.hidden:
            if passages and passages[-1][0] == how and abs(box[1] - passages[-1][1][3]) < 2 * (box[3] - box[1]):
                box = hull([passages.pop()[1], box])
            passages.append((how, box))
        for how, box in passages:
            page.doubt("hidden-text", f"Hidden text was left out: it is {how}.", box)
        if self.misses_print:
            page.doubt(
                "ocr", "The scan's OCR layer has words where the scan is blank: it is shifted, or they were erased."
            )


def shown_content(source: pymupdf.Page, text: pymupdf.TextPage, turn: int, has_pictures: bool) -> Shown:
    """Erase the hidden characters of `text`, which was made with `off_page` and has had its pictures taken."""
    sheet = text.this.m_internal.mediabox
    width, height = sheet.x1, sheet.y1
    sheet.x0, sheet.y0, sheet.x1, sheet.y1 = -FAR, -FAR, FAR, FAR
    blocks = text.extractDICT()["blocks"]
    has_gaps = has_pictures or (blocks and blocks[-1]["number"] >= len(blocks))
    found = survey(blocks, _pictures(text, width * height) if has_gaps else [], width, height)
    if found.has_ocr_layer:
        from rungs.pdf.source.hidden.bars import find_bars

        find_bars(source, turn, blocks, found)
    if found.suspects and not turn and not source.rotation:
        _clear_highlighted(source, found)
    characters = text.extractRAWDICT()["blocks"] if found.suspects else []
    sheet.x0, sheet.y0, sheet.x1, sheet.y1 = 0, 0, width, height
    shown = Shown(blocks, width, height, has_ocr_layer=found.has_ocr_layer, misses_print=found.misses_print)
    if found.suspects:
        from rungs.pdf.source.hidden.verdict import judge

        verdict = judge(source, turn, characters, found)
        shown.hidden, shown.barred, shown.has_ocr_layer = verdict.places, verdict.barred, verdict.has_ocr_layer
        if verdict.erasures:
            erase(source, turn, text, verdict.erasures)
            shown.blocks = text.extractDICT()["blocks"]
    if found.bleeds:
        shown.blocks = [block for block in shown.blocks if block["type"] != VECTOR or _trim(block, width, height)]
    return shown


def _clear_highlighted(source: pymupdf.Page, found: Survey) -> None:
    """A highlight is painted over its text, but lets it show. Annotated papers have one on most pages."""
    annotation, marks = mupdf.pdf_first_annot(mupdf.pdf_page_from_fz_page(source.this)), []
    while annotation.m_internal:
        if mupdf.pdf_annot_type(annotation) == mupdf.PDF_ANNOT_HIGHLIGHT:
            marks.append(mupdf.fz_expand_rect(mupdf.pdf_bound_annot(annotation), 1))
        annotation = mupdf.pdf_next_annot(annotation)

    def is_highlight(suspect: Suspect) -> bool:
        x0, y0, x1, y1 = suspect.box
        return suspect.is_bright and any(m.x0 <= x0 and m.y0 <= y0 and x1 <= m.x1 and y1 <= m.y1 for m in marks)

    kept = {line: [one for one in suspects if not is_highlight(one)] for line, suspects in found.suspects.items()}
    found.suspects = {line: suspects for line, suspects in kept.items() if suspects}


def _pictures(text: pymupdf.TextPage, page_area: float) -> list[Paint]:
    """Pictures and gradients, which the "dict" leaves out once they are taken."""
    type_of, after = mupdf.fz_stext_block.type.fget, mupdf.fz_stext_block.next.fget
    pictures, order, block = [], 0, text.this.m_internal.first_block
    while block:
        if type_of(block.this) not in (TEXT, VECTOR):
            box = block.bbox
            is_veil = (box.x1 - box.x0) * (box.y1 - box.y0) > VEIL * page_area and _has_mask(block)
            pictures.append(Paint(order, (box.x0, box.y0, box.x1, box.y1), None, not is_veil))
        block, order = after(block.this), order + 1
    return pictures


def _has_mask(block: mupdf.fz_stext_block) -> bool:
    taken, block.type = block.type, mupdf.FZ_STEXT_BLOCK_IMAGE
    image = mupdf.FzStextBlock(block).i_image()
    block.type = taken
    return bool(image.mask().m_internal)


def _trim(path: Raw, width: float, height: float) -> bool:
    """Cut its box to the page, and say whether any is left."""
    x0, y0, x1, y1 = path["bbox"]
    x0, y0, x1, y1 = path["bbox"] = max(x0, 0.0), max(y0, 0.0), min(x1, width), min(y1, height)
    return bool(x0 <= x1 and y0 <= y1)
