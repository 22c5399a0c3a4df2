"""A glyph that nothing could identify is shown as U+FFFD, and recorded as a doubt."""

import re

from rungs.pdf.page import Page

_EITHER = re.compile("[\ue000-\uf8ff\ufffd]")
# One that leads a line is its bullet, whose shape says nothing.
_PRIVATE = re.compile("(?<=.)[\ue000-\uf8ff]")
_UNKNOWN = re.compile("(?<=.)\ufffd|^\ufffd(?! )")


def doubt_unknown_glyphs(page: Page) -> None:
    for line in [line for line in page.lines if not line.text.isascii() and _EITHER.search(line.text)]:
        if _PRIVATE.search(line.text):
            line.text = _PRIVATE.sub("\ufffd", line.text)
            line.spans = ()
        if count := len(_UNKNOWN.findall(line.text)):
            what = "1 character is" if count == 1 else f"{count} characters are"
            page.doubt("glyph", f"{what} not identified by the font, and shown as \ufffd", line.box)
