"""What OCR lost on a page, and what it may have got wrong."""

from rungs.document.boxes import hull
from rungs.pdf.ocr import hocr, language, need
from rungs.pdf.ocr.formulas import is_formula
from rungs.pdf.ocr.hocr import TextLine, Word
from rungs.pdf.ocr.layout import in_points
from rungs.pdf.ocr.recognition import Recognition
from rungs.pdf.ocr.tesseract import Engine, install_command
from rungs.pdf.page import Page
from rungs.reading import Box, Unread

UNSURE = 60
"""Tesseract's confidence under which a word is about as often wrong as right."""


def record(page: Page, recognition: Recognition, kept: list[TextLine], engine: Engine) -> None:
    """`kept` are the lines that were not taken for noise."""
    lost = [line for line in recognition.report.lines if not any(line is one for one in kept)]
    if recognition.illegible:
        _record_illegible(page, recognition, engine)
        return
    if not kept:
        if page.ocr_reason == need.GARBLED:
            page.unread.append(Unread(f"part of page {page.number}", f"{page.ocr_reason}, in which OCR found no words"))
        return
    if count := hocr.rows_of_words(lost):
        page.unread.append(Unread(f"part of page {page.number}", f"OCR could not make out {count} of its lines"))
    for line in lost:
        if is_formula(" ".join(word.text for word in line.words)):
            page.doubt("formula", "This formula is on a scan, so it was not read.", _box(line.words, recognition))
        elif hocr.rows_of_words([line]):
            page.doubt("ocr", "OCR could not make out this line, so it was left out.", _box(line.words, recognition))
    for line in kept:
        if unsure := [word for word in line.words if word.confidence < UNSURE and any(map(str.isalnum, word.text))]:
            page.doubt("ocr", f"OCR is unsure of: {', '.join(word.text for word in unsure)}", _box(unsure, recognition))
    if code := recognition.wanted:
        why = f"it is in {language.NAMES[code]} and was read as {recognition.packs}; {_remedy(code, engine)}"
        page.unread.append(Unread(f"the accents on page {page.number}", why))
        page.doubt("ocr", f"Accented letters may be wrong: {why}.", flag="accents may be misread")


def why_unread(recognition: Recognition, engine: Engine) -> str:
    if recognition.script and recognition.wanted:
        return f"it is in {recognition.script} script; {_remedy(recognition.wanted, engine)}"
    return f"OCR could make out little of it in the language {recognition.packs}; name its language with --ocr-lang"


def _remedy(code: str, engine: Engine) -> str:
    if engine.choices:
        return f"install the pack {code} with {install_command([code])}, or name another with --ocr-lang"
    return f"ingest it with --ocr-lang {code}, or without --ocr-lang"


def _record_illegible(page: Page, recognition: Recognition, engine: Engine) -> None:
    why = why_unread(recognition, engine)
    if recognition.is_mostly_print:
        page.unread.append(Unread(f"page {page.number}", f"{page.ocr_reason}, and {why}", "unmet"))
    else:
        page.unread.append(Unread(f"some lettering on page {page.number}", why))
        page.doubt("ocr", f"Some lettering was left out: {why}.")


def _box(words: list[Word], recognition: Recognition) -> Box:
    return in_points(hull([word.box for word in words]), recognition.scale)
