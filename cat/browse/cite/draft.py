"""The quotations in a Markdown draft: whatever stands in quotation marks, and block quotes."""

import re
from collections.abc import Iterator

from cat.browse.plain import PlainText, plain
from rungs.document.blocks import AnyBlock, Code, Formula, Origin, Paragraph
from rungs.document.reader import read_markdown

# A straight mark after a digit is inches, and a single one within a word an apostrophe.
_QUOTED = re.compile(
    r'“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|「([^「」]+)」|(?<![\w"])"(?=\S)([^"\t]+)"'
    r"|‘((?:[^‘’]|’(?=\w))+)’(?!\w)|(?<![\w'])'(?=[^\W\d])((?:[^'\t]|'(?=\w))+)(?<=\S)'(?!\w)"
)
_ATTRIBUTION = re.compile(r"(?:^|\n)\s*(?:[—–―]|--)[^\n]*\Z|\s*[(\[][^()\[\]]*\bpp?\. ?\w[^\n]*[)\]]\.?\Z")


def quotations(draft: str) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    for block in read_markdown(draft, [Origin(0, None, 1)]):
        if isinstance(block, Code | Formula):
            continue
        text = _without_code(block)
        marked = list(_QUOTED.finditer(text.text))
        if isinstance(block, Paragraph) and block.quoted:
            whole = _ATTRIBUTION.sub("", plain(block).text).strip()
            if not (marked and marked[0].start() == 0 and marked[0].end() >= len(whole) - 1):
                yield from [(_line(text, 0), whole)] if whole else []
                continue
        original = plain(block).text
        for found in marked:
            words = original[slice(*found.span(found.lastindex or 0))].strip()
            yield from [(_line(text, found.start()), words)] if any(map(str.isalnum, words)) else []


def _without_code(block: AnyBlock) -> PlainText:
    """With the quotation marks in its code spans blanked out."""
    text = plain(block)
    for mark in block.marks:
        if mark.kind in ("code", "math"):
            code = block.text[mark.start : mark.end]
            at = text.text.find(code, mark.start)
            if at >= 0:
                text.text = text.text[:at] + re.sub("['\"“”‘’]", " ", code) + text.text[at + len(code) :]
    return text


def _line(text: PlainText, offset: int) -> int:
    origin = text.origin_at(offset)
    return (origin and origin.line) or 1
