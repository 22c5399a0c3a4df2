"""What lies on top of a page: form values, comments and link targets."""

import pymupdf
from pymupdf import mupdf

from rungs.document.marking import source_line
from rungs.pdf.lines.rows import share_row
from rungs.pdf.page import Aside, Line, Page
from rungs.pdf.source.enclosures import ATTACHED, file_name
from rungs.reading import Box, Unread

FIELD_FONT = "form field"
_FIELD_SIZE = 10.0
_TICKABLE = (mupdf.PDF_WIDGET_TYPE_CHECKBOX, mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
# A popup only shows its parent's words, and free text is printed on the page.
_NOT_COMMENTS = (mupdf.PDF_ANNOT_POPUP, mupdf.PDF_ANNOT_FREE_TEXT)
_HIDDEN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW


def add_annotations(source: pymupdf.Page, page: Page) -> None:
    pdf_page = mupdf.pdf_page_from_fz_page(source.this)
    if not mupdf.pdf_dict_gets(pdf_page.obj(), "Annots").m_internal:
        return
    for value in _field_values(pdf_page, page):
        _insert_by_label(value, page.lines)
    annotation = mupdf.pdf_first_annot(pdf_page)
    while annotation.m_internal:
        page.asides += _comment(annotation, page)
        if mupdf.pdf_annot_type(annotation) == mupdf.PDF_ANNOT_FILE_ATTACHMENT:
            name = file_name(mupdf.pdf_dict_gets(mupdf.pdf_annot_obj(annotation), "FS"))
            page.unread.append(Unread(f"the attachment {name} on page {page.number}", ATTACHED))
        annotation = mupdf.pdf_next_annot(annotation)
    page.asides += _links(source, page)


def _field_values(pdf_page: mupdf.PdfPage, page: Page) -> list[Line]:
    """From the fields themselves: what a field displays may be cut short, out of date or missing."""
    lines = []
    widget = mupdf.pdf_first_widget(pdf_page)
    while widget.m_internal:
        if not mupdf.pdf_annot_flags(widget) & _HIDDEN and (value := _value(widget)):
            x0, y0, x1, y1 = _turned(mupdf.pdf_bound_widget(widget), page)
            top = y0 + min(y1 - y0 - _FIELD_SIZE, _FIELD_SIZE) / 2
            x1 = min(x1, x0 + len(value) * _FIELD_SIZE / 2)
            lines.append(Line(value, x0, top, x1, top + _FIELD_SIZE, _FIELD_SIZE, FIELD_FONT, block=-1))
        widget = mupdf.pdf_next_widget(widget)
    return lines


def _insert_by_label(value: Line, lines: list[Line]) -> None:
    """As if drawn after the text to its left, or else before that to its right, or else after that above it."""
    row = [index for index, line in enumerate(lines) if share_row(line, value)]
    if left := [index for index in row if lines[index].x0 < value.x0]:
        at = max(left, key=lambda index: lines[index].x0) + 1
    elif row:
        at = min(row, key=lambda index: lines[index].x0)
    else:
        above = [index for index, line in enumerate(lines) if line.y0 < value.y0 and line.x0 < value.x1]
        at = max(above, key=lambda index: (round(lines[index].y0), lines[index].x0), default=-1) + 1
    lines.insert(at, value)


def _value(widget: mupdf.PdfAnnot) -> str:
    field, kind = mupdf.pdf_annot_obj(widget), mupdf.pdf_widget_type(widget)
    if kind in _TICKABLE:
        state = mupdf.pdf_to_name(mupdf.pdf_dict_gets(field, "AS")) or mupdf.pdf_field_value(field)
        return "[ ]" if state in ("", "Off") else "[x]"
    if kind == mupdf.PDF_WIDGET_TYPE_BUTTON:
        return source_line(mupdf.pdf_to_text_string(mupdf.pdf_dict_getp(field, "MK/CA")))
    if kind == mupdf.PDF_WIDGET_TYPE_TEXT and mupdf.pdf_field_flags(field) & mupdf.PDF_TX_FIELD_IS_PASSWORD:
        return "[password, not stored]" if mupdf.pdf_field_value(field) else ""
    value = mupdf.pdf_dict_gets_inheritable(field, "V")
    if kind == mupdf.PDF_WIDGET_TYPE_SIGNATURE:
        signer = mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(value, "Name"))
        return source_line(f"[signature, not verified] {signer}") if mupdf.pdf_is_dict(value) else ""
    if mupdf.pdf_is_array(value):
        chosen = [mupdf.pdf_to_text_string(item) for item in _items(value)]
    else:
        chosen = [mupdf.pdf_field_value(field)]
    shown = _shown_choices(field)
    return source_line(", ".join([shown.get(choice, choice) for choice in chosen]))


def _shown_choices(field: mupdf.PdfObj) -> dict[str, str]:
    """A list may store one value, such as "DE", and show another, such as "Germany"."""
    options = _items(mupdf.pdf_dict_gets_inheritable(field, "Opt"))
    pairs = [[mupdf.pdf_to_text_string(item) for item in _items(option)] for option in options]
    return {pair[0]: pair[1] for pair in pairs if len(pair) == 2}


def _items(array: mupdf.PdfObj) -> list[mupdf.PdfObj]:
    return [mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array))]


def _comment(annotation: mupdf.PdfAnnot, page: Page) -> list[Aside]:
    if mupdf.pdf_annot_type(annotation) in _NOT_COMMENTS or not (
        words := source_line(mupdf.pdf_annot_contents(annotation))
    ):
        return []
    author = source_line(mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(mupdf.pdf_annot_obj(annotation), "T")))
    text = f"Comment by {author}: {words}" if author else f"Comment: {words}"
    return [Aside("comment", text, _turned(mupdf.pdf_bound_annot(annotation), page))]


def _links(source: pymupdf.Page, page: Page) -> list[Aside]:
    """Targets outside the document, once each, unless the page prints them."""
    boxes: dict[str, Box] = {}
    first = mupdf.fz_load_links(source.this)
    link = first.m_internal
    while link:
        if (target := link.uri) and target[0] != "#" and target not in boxes:
            boxes[target] = _turned(link.rect, page)
        link = link.next
    boxes = {target: box for target, box in boxes.items() if not _is_on_hidden_text(box, page)}
    if not boxes:
        return []
    printed = "".join([line.text for line in page.lines]).replace(" ", "").lower()
    return [Aside("link", source_line(target), box) for target, box in boxes.items() if _address(target) not in printed]


def _is_on_hidden_text(link: Box, page: Page) -> bool:
    """Its target would give away a name or address that was blacked out."""
    return any(x0 < link[2] and link[0] < x1 and link[1] < (y0 + y1) / 2 < link[3] for x0, y0, x1, y1 in page.hidden)


def _address(target: str) -> str:
    """What a page would print of a link's target."""
    address = target.lower().removeprefix("mailto:").split("://", 1)[-1].removeprefix("www.").rstrip("/")
    return address.removeprefix("dx.").removeprefix("doi.org/")


def _turned(rect: mupdf.FzRect, page: Page) -> Box:
    box = rect.x0, rect.y0, rect.x1, rect.y1
    if not page.turn:
        return box
    width, height = (page.width, page.height) if page.turn == 180 else (page.height, page.width)
    return Page(page.number, width, height, turn=360 - page.turn).displayed(box)
