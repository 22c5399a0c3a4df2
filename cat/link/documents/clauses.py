"""Numbered clauses: their numbers, the spans that cite them, and the words that say of which document."""

import re
from collections.abc import Iterator

from cat.link.documents import codes
from cat.link.documents.marks import Mark, Spelling
from cat.link.documents.vocabulary import ANNEX_WORDS, CLAUSE_WORDS, ITEM_WORDS, UNIT

SIGN = "§"
"""Begins the key of every clause, and of no code."""

_WORDS = "|".join(sorted(CLAUSE_WORDS | ANNEX_WORDS))
_NUMBER = r"(?:\d{1,3}[a-z]?|[A-Z]|[IVX]{2,5})(?:\.\d{1,3})*+(?![\w-]|\.\w)"
_CITED = re.compile(rf"(?:\b(?i:(?P<word>{_WORDS}))(?:(?<!\w{{5}})\.)?\s+|§§?\s*)(?P<number>{_NUMBER})")
_POINTED_AT = re.compile(
    r"\b(?i:see(?: also)?|according to|in accordance with|as (?:in|per)|(?:specified|defined|described|given) in)\s+"
    r"(?P<number>[1-9]\d?(?:\.\d{1,2})++)(?=[.,;:]?(?:\s*$|\))|[.,;:]\s|\s+(?:of|and|or|for|above|below)\b)"
)
"""Standards cite a subclause by its number alone. What follows must show that it counts nothing."""
_NEXT = re.compile(rf"(?:,?\s+(?:and|or|to|through|und|et|y)\s+|,\s+)(?P<number>{_NUMBER})")
_ITEM = rf"(?i:{'|'.join(sorted(ITEM_WORDS))})\.?\s+(?=\d+\.\d)"
_LEADING = re.compile(rf"(?:(?i:(?P<word>{_WORDS}))\.?\s+|§\s*|{_ITEM})?(?P<number>{_NUMBER})")
_ASIDE = r'(?:\([a-z0-9]\))*(?:,?\s+(?:\([^()]{1,120}\)|["“][^"”]{1,120}["”]),?)?'
_OF = re.compile(_ASIDE + r"\s+(?:of|in|from|der|des|du|de|del)\s+((?:[^\n,;:()|.]|\.(?=\w)|\n(?!\n)){1,90})")
_BEFORE = re.compile(r"([^\n;()|,]{1,60}?)[,:]?\s*\(?$")


def spelling(text: str, word: str | None, number: str) -> Spelling:
    """`Appendix 1` is not `Section 1`, but `Appendix A.2` and `Section A.2` are one."""
    annex = word and word.casefold() in ANNEX_WORDS and number[0].isdigit()
    return Spelling(" ".join(text.split()), f"{SIGN}{'annex' if annex else ''}{number.casefold()}")


def cited(text: str) -> Iterator[tuple[int, int, Mark]]:
    """Each citation's start, end and mark. A number such as `S.1.1` may be a code too."""
    for first in _CITED.finditer(text):
        series = [first]
        plural = first[0].startswith("§§") or (first["word"] or "").endswith("s")
        while plural and (following := _NEXT.match(text, series[-1].end())):
            series.append(following)
        of, after = named_after(text, series[-1].end()), _named_before(text, first.start())
        for found in series:
            start = found.start() if found is first else found.start("number")
            spellings = [spelling(text[start : found.end()], first["word"], found["number"])]
            spellings += codes.whole(found["number"]) if found["number"][0].isalpha() else []
            yield start, found.end(), Mark(spellings, "clause", of=of, after=after)
    for found in _POINTED_AT.finditer(text):
        spellings = [spelling(found["number"], None, found["number"])]
        yield *found.span("number"), Mark(spellings, "clause", of=named_after(text, found.end()))


def named_after(text: str, end: int) -> str:
    return " ".join(found[1].split()) if (found := _OF.match(text, end)) else ""


def _named_before(text: str, start: int) -> str:
    found = _BEFORE.search(text, max(0, start - 60), start)
    return found[1].strip() if found else ""


def leading(text: str, start: int, heading: bool) -> tuple[int, Spelling] | None:
    """The end and spelling of a clause number at `start`. Outside a heading, a lone number is a list's."""
    found = _LEADING.match(text, start)
    if not found or UNIT.match(text, found.end()):
        return None
    number = found["number"]
    labelled = found[0] != number
    if labelled or "." in number or (heading and (number.isdigit() or text.startswith(".", found.end()))):
        return found.end(), spelling(found[0], found["word"], number)
    return None
