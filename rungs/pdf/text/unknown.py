"""A glyph that nothing could identify is shown as U+FFFD, and recorded as a doubt."""

import re

from rungs.pdf.page import Line, Page

_EITHER = re.compile("[\ue000-\uf8ff\ufffd]")
# One that leads a line is its bullet, whose shape says nothing.
_PRIVATE = re.compile("(?<=.)[\ue000-\uf8ff]")
UNKNOWN_GLYPH = re.compile("(?<=.)\ufffd|^\ufffd(?=[^ ])")
ITEM_INDENT_EM = 3
"""The most white between a bullet and its item."""


def doubt_unknown_glyphs(page: Page) -> None:
    for line in [line for line in page.lines if not line.text.isascii() and _EITHER.search(line.text)]:
        if _PRIVATE.search(line.text):
            line.text = _PRIVATE.sub("\ufffd", line.text)
            line.spans = ()
        is_lone = line.text == "\ufffd" and not any(_follows(line, other) for other in page.lines)
        if count := is_lone + len(UNKNOWN_GLYPH.findall(line.text)):
            what = "1 character is" if count == 1 else f"{count} characters are"
            page.doubt("glyph", f"{what} not identified by the font, and shown as \ufffd", line.box)


def _follows(mark: Line, line: Line) -> bool:
    """As an item follows its bullet."""
    return mark.x1 < line.x0 < mark.x1 + ITEM_INDENT_EM * line.size and abs(line.y1 - mark.y1) < line.size / 2
