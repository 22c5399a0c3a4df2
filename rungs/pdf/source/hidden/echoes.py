"""A name that is blacked out on the page often lives on in the file's title or in a bookmark."""

import re
from collections.abc import Callable

from rungs.document.characters import BAR
from rungs.document.marking import unmarked
from rungs.pdf.page import Page

_WORD = re.compile(r"[^\W_]+")
_BARS = re.compile(rf"{BAR}(?:\W+{BAR})+")


def redactor(pages: list[Page]) -> Callable[[str], str]:
    """Gives what puts a bar for each word that is blacked out somewhere and printed nowhere."""
    secrets = _words([word for page in pages for word in page.barred])
    if secrets:
        secrets -= _words([line.text for page in pages for line in (*page.lines, *page.furniture)])
        secrets -= _words([cell for page in pages for table in page.tables for row in table.rows for cell in row])
    if not secrets:
        return lambda text: text
    return lambda text: _BARS.sub(BAR, _WORD.sub(lambda word: BAR if word[0].casefold() in secrets else word[0], text))


def _words(texts: list[str]) -> set[str]:
    return set(_WORD.findall(unmarked(" ".join(texts)).casefold()))
