"""The page labels that a PDF declares (ISO 32000-1, 12.4.2)."""

from collections.abc import Iterator

import pymupdf
from pymupdf import mupdf

ROMAN_DIGITS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc")),
    *((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
LONGEST_SPELLED = 5000
"""Letters and Roman numerals grow with their value, so a larger one is written in digits."""


class LabelTreeError(Exception):
    """The PDF declares labels that cannot be read."""


def roman(value: int) -> str:
    numeral = ""
    for worth, digit in ROMAN_DIGITS:
        count, value = divmod(value, worth)
        numeral += digit * count
    return numeral


def declared_labels(document: pymupdf.Document) -> dict[int, str]:
    """By physical page. Pages that no rule covers, or whose label is empty, are left out."""
    tree = mupdf.pdf_dict_getp(mupdf.pdf_trailer(mupdf.pdf_specifics(document.this)), "Root/PageLabels")
    if not tree.m_internal:
        return {}
    try:
        rules = dict(_rules(tree))
    except mupdf.FzErrorBase as error:
        raise LabelTreeError("the PDF's label tree is damaged") from error
    labels = {}
    starts = sorted(start for start in rules if 0 <= start < document.page_count)
    for start, end in zip(starts, [*starts[1:], document.page_count], strict=False):
        style = mupdf.pdf_to_name(mupdf.pdf_dict_gets(rules[start], "S"))
        prefix = mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(rules[start], "P"))
        prefix = "".join(filter(str.isprintable, prefix))
        first = max(1, mupdf.pdf_to_int(mupdf.pdf_dict_gets(rules[start], "St")))
        for index in range(start, end):
            if label := (prefix + _numeral(style, first + index - start)).strip():
                labels[index + 1] = label
    return labels


def _rules(tree: mupdf.PdfObj) -> Iterator[tuple[int, mupdf.PdfObj]]:
    waiting, seen = [tree], set()
    while waiting:
        node = waiting.pop()
        number = mupdf.pdf_to_num(node)
        if not mupdf.pdf_is_dict(node) or (number and number in seen):
            raise LabelTreeError("the PDF's label tree is damaged")
        seen.add(number)
        waiting += _items(node, "Kids")
        pairs = _items(node, "Nums")
        for start, rule in zip(pairs[::2], pairs[1::2], strict=False):
            if not (mupdf.pdf_is_int(start) and mupdf.pdf_is_dict(rule)):
                raise LabelTreeError("the PDF's label tree is damaged")
            yield mupdf.pdf_to_int(start), rule


def _items(node: mupdf.PdfObj, key: str) -> list[mupdf.PdfObj]:
    array = mupdf.pdf_dict_gets(node, key)
    return [mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array))]


def _numeral(style: str, value: int) -> str:
    if style not in ("D", "R", "r", "A", "a"):
        return ""
    if style == "D" or value > LONGEST_SPELLED:
        return str(value)
    rounds, letter = divmod(value - 1, 26)
    spelled = roman(value) if style in "Rr" else chr(ord("a") + letter) * (rounds + 1)
    return spelled.upper() if style.isupper() else spelled
