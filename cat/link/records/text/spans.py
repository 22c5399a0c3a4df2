"""Find the stretches of a text that are written like a key or a name."""

import re
from collections.abc import Iterator

import msgspec

from cat.link.records.values import names, normal

KEY = re.compile(
    r"(?P<email>(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
    r"|(?P<web>(?<![\w.@-])(?:https?://)?(?:[\w-]+\.)+[a-z]{2,}\b(?:/[\w./-]*\w)?)"
    r"|(?P<handle>(?<!\w)@\w+)"
    r"|(?P<phone>(?<![\w-])[+(]?\d[\d ()./-]{5,20}\d(?![\w-]))"
    r"|(?P<code>(?<![\w/-])(?=[\w/-]{0,40}\d)\w[\w/-]{2,40}\w)"
)
# An initial keeps its full stop, and a possessive is no part of a word.
WORD = re.compile(r"(?<!\w)[^\W\d_]\.|\w[\w\u0300-\u036f]*(?:(?:-|['’](?!s\b))[\w\u0300-\u036f]+)*")
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b\w\.)(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)\s+|\n")
MOST_WORDS = 12  # Of a name.
WINDOW_CHARACTERS = 150  # On either side of a span, in a sentence that runs on.


class Word(msgspec.Struct, frozen=True, gc=False):
    start: int
    end: int
    form: str
    capital: bool
    follows: bool
    """Whether only a space or an ampersand parts it from the word before."""
    is_initial: bool


def sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in SENTENCE_END.finditer(text):
        yield start, gap.start()
        start = gap.end()
    yield start, len(text)


def words(text: str, start: int, end: int) -> list[Word]:
    found: list[Word] = []
    for word in WORD.finditer(text, start, end):
        follows = bool(found) and text[found[-1].end : word.start()].strip() in ("", "&")
        # In a script without capitals, any word may be a name.
        capital = word[0][0].isalpha() and not word[0][0].islower()
        found.append(Word(word.start(), word.end(), normal.words(word[0] + " "), capital, follows, word[0][-1] == "."))
    return found


def name_run(sentence: list[Word], first: int) -> int:
    """Where the run of capitalised words that starts at `first` ends. `van` and its like may lie within it."""
    end = first
    for place in range(first, min(len(sentence), first + MOST_WORDS + 1)):
        word = sentence[place]
        if (place > first and not word.follows) or not (word.capital or (end > first and word.form in names.PARTICLES)):
            break
        if word.capital:
            end = place + 1
    return end
