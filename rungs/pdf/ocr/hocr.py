"""Tesseract's hOCR report as plain data, in pixels, and which of its lines are text rather than noise."""

import re

from lxml import etree
from msgspec import Struct

from rungs.pdf.measures import SHORT_WORD
from rungs.pdf.ocr.tesseract import OcrError
from rungs.reading import Box

GOOD_SHARE = 0.4
"""Of the characters. A reading with so many sure ones is the right way up, and no other is tried."""
ENOUGH_SURE = 8
"""Sure characters that such a reading needs, since noise gives a short word or two."""
FEWEST_SURE = 4
"""The same on a page that holds a single word."""
UNREADABLE_SHARE = 0.3
"""With fewer sure characters, rows of words are in a script or a hand that was not read."""
FEWEST_ROWS = 3
"""Rows of words that show there to be print on the page."""
WORDS_IN_ROW = 3
"""Noise seldom has so many words of some length in one line."""
FEWEST_PLAUSIBLE = 6
"""Characters. Shorter text is kept only if Tesseract is sure of it."""

LINE_CLASSES = {"ocr_line", "ocr_header", "ocr_textfloat", "ocr_caption"}
SURE, PLAUSIBLE = 80, 55
"""Tesseract's confidence, out of 100: above 90 on clean print, and 30 to 50 on print that is upside down."""
REAL_WORD = re.compile(r"\w[\w.,]\w|[\u3040-\u9fff\uac00-\ud7af]")
BAR_FOR_I = re.compile(r"^[|!](?=/[A-Z]|['’](?:m|ve|ll|d)\b)")
"""In type without serifs, a capital I is only a stroke."""


class Word(Struct, array_like=True, gc=False):
    text: str
    box: Box
    confidence: float


class TextLine(Struct, array_like=True):
    words: list[Word]
    paragraph: int
    height: float
    """From the top of an ascender to the foot of a descender, whether or not the line has either."""
    baseline: float
    upright: bool
    stroke: float = 0
    """The mean width of its pen strokes."""


class Report(Struct):
    lines: list[TextLine]
    rules: list[Box]

    @property
    def sure_characters(self) -> int:
        """In upright words: the measure by which readings of one page are compared."""
        words = [word for line in self.lines if line.upright for word in line.words]
        return sum(len(word.text) for word in words if word.confidence >= SURE and REAL_WORD.search(word.text))

    @property
    def text(self) -> str:
        return " ".join(word.text for line in self.lines for word in line.words)

    @property
    def sure_share(self) -> float:
        return self.sure_characters / max(self._characters, 1)

    @property
    def is_plainly_good(self) -> bool:
        return self.sure_characters >= max(
            FEWEST_SURE, min(ENOUGH_SURE, self._characters), GOOD_SHARE * self._characters
        )

    @property
    def is_unreadable_print(self) -> bool:
        """As in another script, or handwriting."""
        return rows_of_words(self.lines) >= FEWEST_ROWS and self.sure_characters < UNREADABLE_SHARE * self._characters

    @property
    def _characters(self) -> int:
        """In words long enough to be counted as sure."""
        return sum(len(word.text) for line in self.lines for word in line.words if REAL_WORD.search(word.text))


def parse(hocr: bytes) -> Report:
    try:
        root = etree.fromstring(hocr, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise OcrError("Tesseract's result is unreadable") from error
    report, paragraph = Report([], []), 0
    for element in root.iter():
        kind = element.get("class")
        if kind == "ocr_par":
            paragraph += 1
        elif kind == "ocr_separator":
            report.rules.append(_box(_properties(element)))
        elif kind in LINE_CLASSES and (line := _line(element, paragraph)).words:
            report.lines.append(line)
    return report


def without_noise(lines: list[TextLine]) -> list[TextLine]:
    """Drop what Tesseract reads into photographs, borders and specks. A weak line in a sound paragraph stays."""
    paragraphs: dict[int, list[Word]] = {}
    for line in lines:
        paragraphs.setdefault(line.paragraph, []).extend(line.words)
    sound = {number for number, words in paragraphs.items() if _reads_as_text(words)}
    kept = {
        index
        for index, line in enumerate(lines)
        if (line.paragraph in sound and not _is_only_strokes(line)) or _reads_as_text(line.words)
    }
    if not any(
        word.confidence >= SURE and REAL_WORD.search(word.text) for index in kept for word in lines[index].words
    ):
        return []
    return [line for index, line in enumerate(lines) if index in kept or _is_short_but_sure(line)]


def rows_of_words(lines: list[TextLine]) -> int:
    """How many lines have several words of some length, which noise seldom does, whether or not they are sure."""
    return sum(sum(len(word.text) > SHORT_WORD for word in line.words) >= WORDS_IN_ROW for line in lines)


def _reads_as_text(words: list[Word]) -> bool:
    characters = sum(len(word.text) for word in words)
    confidence = sum(word.confidence * len(word.text) for word in words) / characters
    return confidence >= (PLAUSIBLE if characters >= FEWEST_PLAUSIBLE else SURE) and any(
        REAL_WORD.search(word.text) for word in words
    )


def _is_only_strokes(line: TextLine) -> bool:
    """The lines of a diagram, read as signs."""
    return not any(word.text.strip("|\\/_—-=~{}[]") for word in line.words)


def _is_short_but_sure(line: TextLine) -> bool:
    """A page number, or a small figure in a table."""
    return any(word.confidence >= SURE and re.search(r"[^\W_]", word.text) for word in line.words)


def _line(element: etree._Element, paragraph: int) -> TextLine:
    words = []
    for child in element:
        if text := "".join(map(str, child.itertext())).strip():
            properties = _properties(child)
            words.append(Word(BAR_FOR_I.sub("I", text), _box(properties), float(properties["x_wconf"][0])))
    properties = _properties(element)
    x0, y0, x1, y1 = _box(properties)
    slope, lift = map(float, properties.get("baseline", ("0", "0")))
    height = float(properties["x_size"][0]) if "x_size" in properties else y1 - y0
    # A line that runs down the page is given either an angle or only a steep baseline.
    upright = "textangle" not in properties and abs(slope) < 1 and y1 - y0 < max(x1 - x0, 2 * height)
    return TextLine(words, paragraph, height, y1 + lift + slope * (x1 - x0) / 2, upright)


def _properties(element: etree._Element) -> dict[str, list[str]]:
    return {name: values for name, *values in map(str.split, str(element.get("title")).split(";"))}


def _box(properties: dict[str, list[str]]) -> Box:
    x0, y0, x1, y1 = map(float, properties["bbox"])
    return x0, y0, x1, y1
