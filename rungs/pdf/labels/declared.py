"""The page labels that a PDF declares (ISO 32000-1, 12.4.2)."""

from collections.abc import Iterator

import pymupdf
from pymupdf import mupdf

from rungs.numerals import numeral

STYLES = {"D": "1", "R": "I", "r": "i", "A": "A", "a": "a"}


class LabelTreeError(Exception):
    """The PDF declares labels that cannot be read."""


def declared_labels(document: pymupdf.Document) -> dict[int, str]:
    """By physical page. Pages that no rule covers, or whose label is empty, are left out."""
    tree = mupdf.pdf_dict_getp(mupdf.pdf_trailer(mupdf.pdf_specifics(document.this)), "Root/PageLabels")
    if not tree.m_internal:
        return {}
    try:
        rules = dict(_rules(tree))
    except mupdf.FzErrorBase as error:
        raise LabelTreeError from error
    labels = {}
    starts = sorted(start for start in rules if 0 <= start < document.page_count)
    for start, end in zip(starts, [*starts[1:], document.page_count], strict=False):
        style = STYLES.get(mupdf.pdf_to_name(mupdf.pdf_dict_gets(rules[start], "S")))
        prefix = mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(rules[start], "P"))
        prefix = "".join(filter(str.isprintable, prefix))
        first = max(1, mupdf.pdf_to_int(mupdf.pdf_dict_gets(rules[start], "St")))
        for index in range(start, end):
            if label := (prefix + (numeral(first + index - start, style) if style else "")).strip():
                labels[index + 1] = label
    return labels


def _rules(tree: mupdf.PdfObj) -> Iterator[tuple[int, mupdf.PdfObj]]:
    waiting, seen = [tree], set()
    while waiting:
        node = waiting.pop()
        number = mupdf.pdf_to_num(node)
        if not mupdf.pdf_is_dict(node) or (number and number in seen):
            raise LabelTreeError
        seen.add(number)
        waiting += _items(node, "Kids")
        pairs = _items(node, "Nums")
        for start, rule in zip(pairs[::2], pairs[1::2], strict=False):
            if not (mupdf.pdf_is_int(start) and mupdf.pdf_is_dict(rule)):
                raise LabelTreeError
            yield mupdf.pdf_to_int(start), rule


def _items(node: mupdf.PdfObj, key: str) -> list[mupdf.PdfObj]:
    array = mupdf.pdf_dict_gets(node, key)
    return [mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array))]
