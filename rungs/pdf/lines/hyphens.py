"""Whether a hyphen at a line's end belongs to the word. The document's spelling decides, then a word list."""

import re
from bisect import bisect_left
from functools import cache, cached_property
from itertools import repeat
from pathlib import Path

from rungs.pdf.measures import SHORT_WORD
from rungs.pdf.page import Page

BREAKS_PER_KNOWN_WORD = 8
"""Where words are hyphenated, at least one in this many is also found whole elsewhere in the document."""
LONG_WORD = 15
"""Letters. A longer word is most likely a compound."""
WORDS_PER_COMPOUND = 50
"""German has a long word among fewer different words than this; English and French do not."""

HYPHENS = "-\u2010"
_PUNCTUATION = ".,;:!?()[]{}\"'“”‘’«»„*/—–"
_BREAK = "\0"
_HEAD = re.compile(r"[^\W\d_]+$")
_TAIL = re.compile(r"[^\W\d_]+")
_ENDING = re.compile(
    r"(?:ments?|[ts]ions?|ings?|ingly|ed|ers?|ly|ness|it(?:y|ies)|ties|ty|[ct]ally|tive|tures?|ences?|ances?|ous)"
)
"""English endings that are no word of their own."""
_PREFIXES = frozenset(["self", "non", "well", "cross", "half", "quasi"])
_JOINING_PREFIXES = frozenset(
    ["over", "under", "inter", "micro", "macro", "super", "hyper", "counter", "trans", "meta"]
)
_SHORT_WORDS = frozenset(["an", "as", "at", "am", "if", "in", "is", "it", "of", "on", "or"])
_CONJUNCTIONS = frozenset(["and", "or", "und", "oder", "bzw", "sowie", "och", "og", "и", "или"])
"""After these the hyphen stands for a part left out, as in "pre- and post-war"."""


class Spelling:
    def __init__(self, pages: list[Page]) -> None:
        self._pages = pages

    def join(self, above: str, below: str) -> str:
        """A line that ends in a hyphen, as it is to be written before the next line."""
        if above[-2:-1] in (" ", ""):
            return above + " "
        word = above[above.rfind(" ") + 1 : -1]
        head, tail = _HEAD.search(word), _TAIL.match(below)
        if not head or not tail or "/" in word:
            is_name = word.endswith("_") and self.knows((word + below.partition(" ")[0]).strip(_PUNCTUATION).lower())
            return above[:-1] if is_name else above
        if tail[0] in _CONJUNCTIONS and not self.knows((head[0] + tail[0]).lower()):
            return above if below.startswith("-", tail.end()) else above + " "
        in_compound = "-" in word or below.startswith("-", tail.end())
        return above[:-1] if self._is_one_word(head[0], tail[0], in_compound) else above

    def join_soft(self, above: str, below: str) -> str:
        """A soft hyphen marks a broken word, unless the font calls every hyphen so."""
        head, tail = _HEAD.search(above[-30:-1]), _TAIL.match(below)
        is_real = not head or not tail or f"{head[0]}-{tail[0]}".lower() in self._words
        return above[:-1] + "-" * is_real

    def knows(self, word: str) -> bool:
        return word in self._words

    def are_two_words(self, opening: str) -> bool:
        """Whether a drop cap and the letters after it are, as in "A ship" and unlike in "After"."""
        whole = opening.strip(_PUNCTUATION).lower()
        if self._is_english:
            return not (is_english_word(whole) or whole in _SHORT_WORDS) and (
                is_english_word(whole[1:]) or self.knows(whole[1:])
            )
        return len(whole) > SHORT_WORD and self.knows(whole[1:])

    def is_cut(self, above: str, below: str) -> bool:
        """Whether a word too long for its column was cut between them, with no hyphen."""
        head, tail = _HEAD.search(above[-30:]), _TAIL.match(below)
        return bool(head and tail and self.knows((head[0] + tail[0]).lower()) and not self.knows(head[0].lower()))

    def _is_one_word(self, head: str, tail: str, in_compound: bool) -> bool:
        same_case = tail[0].islower() if head[-1].islower() else tail.isupper()
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._words:
            return False
        if self.knows(head + tail):
            return True
        if not same_case or len(head) < 2 or len(tail) < 2:
            return False
        if _ENDING.fullmatch(tail):
            return True
        if self._is_english and (verdict := _by_dictionary(head, tail)) is not None:
            return verdict
        head_is_word, tail_is_word = len(head) > 2 and self.knows(head), self.knows(tail)
        if head in _PREFIXES or (in_compound and (head_is_word or tail_is_word)):
            return False
        return self._hyphenates and not (head_is_word and tail_is_word and head.isascii() and not self._compounds)

    @cached_property
    def _words(self) -> set[str]:
        """In lower case. The halves of a broken word stay together, so that neither passes for a word."""
        tokens: set[str] = set()
        for page in self._pages:
            text = "\n".join([line.text for line in page.lines])
            tokens.update(text.replace("-\n", _BREAK).replace("\u2010\n", _BREAK).replace("\xad\n", "").split())
        words = set(map(str.strip, " ".join(tokens).lower().split(), repeat(_PUNCTUATION)))
        return words.union(*[word.split("-") for word in words if "-" in word and _BREAK not in word])

    @cached_property
    def _is_english(self) -> bool:
        return self._words >= {"the", "of", "and"} or self._words >= {"the", "in", "to"}

    @cached_property
    def _hyphenates(self) -> bool:
        """Whether the typesetter breaks words at all; a word processor seldom does."""
        broken = [word for word in self._words if _BREAK in word]
        whole = sum([word.replace(_BREAK, "") in self._words for word in broken])
        return (
            whole > sum([word.replace(_BREAK, "-") in self._words for word in broken]) / 2
            and whole > len(broken) / BREAKS_PER_KNOWN_WORD
        )

    @cached_property
    def _compounds(self) -> bool:
        """Whether the language, as German does, writes two words as one."""
        return (
            sum([len(word) > LONG_WORD and word.isalpha() for word in self._words])
            > len(self._words) / WORDS_PER_COMPOUND
        )


def _by_dictionary(head: str, tail: str) -> bool | None:
    """Whether they are one English word; None where the word list cannot tell."""
    if is_english_word(head + tail):
        return True
    if is_english_word(head) and is_english_word(tail):
        return None if head in _JOINING_PREFIXES or min(len(head), len(tail)) <= SHORT_WORD else False
    return None


def is_english_word(word: str) -> bool:
    words = _english()
    index = bisect_left(words, word)
    return words[index : index + 1] == [word]


@cache
def _english() -> list[str]:
    """Sorted. Read only when a document's own spelling leaves a word in doubt."""
    return Path(__file__).with_name("english.txt").read_text().rpartition("#")[2].split("\n")[1:-1]
