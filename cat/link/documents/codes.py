"""Spans shaped like identifiers, and the key under which two spellings are one."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from cat.link.documents.marks import Spelling
from cat.link.documents.vocabulary import (
    ANNEX_WORDS,
    CLAUSE_WORDS,
    FUNCTION_WORDS,
    LOCAL_LABELS,
    MONTHS,
    SCHEDULE_WORDS,
    UNIT,
)

LONGEST = 120
MOST_NUMBERS = 6
"""A span with more runs of digits is a digest or encoded data."""

# Scripts that put spaces between words. In others, an identifier stands directly against the text.
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ]"
_ALNUM = f"{_LETTER[:-1]}0-9]"
_DASH = "[-‐‑‒–−]"
_JOIN = rf"(?:{_DASH}(?:\n[ ]*)?|_{{1,2}}|[.~]|(?<=\d)[:/](?=\d)|(?<=[A-Z])/(?=\d+/\d))"
_GAP = r"(?:[ \u00a0\u202f\u2009]|[ ]?\n[ ]*)"
_CODE = re.compile(
    rf"""(?<!{_ALNUM})(?:
        (?:(?P<lead>[A-Z]{{2,8}}+)[ ](?=[A-Z]++[ ]))?(?P<word>{_LETTER}++(?:{_DASH}{_LETTER}++)*+)\.?{_GAP}
        (?P<number>[0-9]{_ALNUM}*+(?:{_JOIN}{_ALNUM}++)*+)
        |{_ALNUM}++(?:{_JOIN}{_ALNUM}++)++
        |{_LETTER}*+[0-9]{_ALNUM}*+
    )(?:[ ]?\([0-9]{{1,2}}\))?""",
    re.VERBOSE,
)
_RUN = re.compile(r"[0-9]+|[^\W\d_]+")
_ENDING = re.compile(
    rf"(?: ?\(\d+\)| \d+|(?<=\d)[:/]\d+|(?:{_DASH}|\.)[a-z]+|(?<=\d)(?:{_DASH}|[._])[A-Za-z]{{3,}}|–.*)$"
)
_TITLE_WORD = re.compile(rf"(?<=\d){_DASH}[A-Z][a-z]{{2,}} [A-Za-z]$")
"""In `A01-Broken Access`, the title has begun."""
_RANGE = re.compile(rf"(([A-Za-z]+)\D*\d[\d.]*){_DASH}(\2\D*\d.*)")
_DATE_OR_TIME = re.compile(
    r"\d{4}([-./])\d\d?\1\d\d?(?:T.*)?|\d\d?([-./])\d\d?\2(?:19|20)\d\d|[0-3]?\d/[0-3]?\d/\d\d|\d\d?:\d\d:\d\d"
)
_VALUE = re.compile(r"\d+[.:]\d+|(?:19|20)\d\d[-–/]\d{2,4}|0[xb].*|[\d.]+(?:st|nd|rd|th|s|(?:x[\d.]+)+\w*)")
_PADDING = re.compile(r"(?<=[^\d.])0+(?=\d)")
_DOTTED = re.compile(r"\D*?(\d+(?:\.\d+)+)")
_IN_ANNEX = re.compile(r"[A-K](?:\.\d\d?)+")
_COUNTED = re.compile(r"(?:[^\W\d_]*[a-zà-ÿа-я]{2}\.?[ _]?\d{1,3}|[A-Z]{4,} \d\d?)[A-Za-z]?")
_SHORT = re.compile(
    r"[^\W\d_]\W?_?\d\.?\d?[a-z]?|[^\W\d_]\.\d[\d.]*|[vV] ?\d[\d.]*|[^\W\d_]+\d|[^\W\d_]{2}\W\d"
    r"|\d{1,7}|\d+\.[\d.]+"
)
_NO_PREFIX = FUNCTION_WORDS | MONTHS | LOCAL_LABELS | CLAUSE_WORDS | ANNEX_WORDS | SCHEDULE_WORDS


@lru_cache(maxsize=1 << 16)
def key(text: str) -> str:
    """Without case, and without separators other than between two numbers."""
    joined = ""
    for run in _RUN.findall(text.casefold()):
        joined += f".{run}" if run[0].isdigit() and joined[-1:].isdigit() else run
    return joined


def unpadded(code_key: str) -> str:
    return _PADDING.sub("", code_key)


def undated(text: str) -> str:
    """The `ISO 9001` of `ISO 9001:2015`."""
    return re.sub(r"(?<=\d):(?:19|20)\d\d$", "", text)


def family(text: str) -> str:
    """The letters that an identifier begins with; empty if it begins with a digit."""
    first = _RUN.search(text)
    return first[0].casefold() if first and not first[0].isdigit() else ""


def is_short(text: str) -> bool:
    """Whether unrelated documents would hit on it by chance, as with `B1`, `A.2`, `RQ3`, `V2.1.4` and `Part 12`."""
    return bool(_SHORT.fullmatch(text)) or is_counted(text)


def is_counted(text: str) -> bool:
    """Whether it is a word and a small number, as `Item 1A` is. Every document counts those afresh."""
    return bool(_COUNTED.fullmatch(text))


def in_annex(text: str) -> bool:
    return bool(_IN_ANNEX.fullmatch(text))


def dotted_number(text: str) -> str:
    """The `2.4` of `Ref. 2.4`. In an appendix's `A.2`, the letter is part of the number."""
    if in_annex(text):
        return text.casefold()
    return found[1] if (found := _DOTTED.fullmatch(text)) else ""


def spelling(text: str) -> Spelling:
    return Spelling(" ".join(re.sub(rf"(?<={_DASH})\n *", "", text).split()), key(text), family(text))


def find(text: str, set_off: Container[int] = ()) -> Iterator[tuple[int, int, list[Spelling]]]:
    """The start, end and spellings of each span that could be an identifier.

    `set_off` holds the ends of the text's links and spans of code.
    """
    for found in _CODE.finditer(text):
        start, end = found.span()
        if end - start > LONGEST:
            continue
        if title := _TITLE_WORD.search(text, start, end + 2):
            end = title.start()
        if ends := _RANGE.fullmatch(text, start, end):
            yield from ((*ends.span(group), [spelling(ends[group])]) for group in (1, 3))
            continue
        quoted = (
            end in set_off or text[end : end + 1] in ("`", "]") or text[start - 1 : start] + text[end : end + 1] == "()"
        )
        readings = [(at, written) for at in _starts(found) for written in _shortenings(text[at:end], quoted)]
        if readings:
            yield readings[0][0], end, [spelling(written) for _, written in readings]


def whole(text: str) -> list[Spelling]:
    """The spellings of `text` if it is one identifier and nothing else."""
    first = next(find(text), None) if len(text) <= LONGEST else None
    return first[2] if first and first[:2] == (0, len(text)) else []


def _starts(found: re.Match[str]) -> list[int]:
    if not (word := found["word"]):
        return [found.start()]
    measured = UNIT.match(found.string, found.end()) or UNIT.fullmatch(found["number"].lstrip("0123456789."))
    if measured and not (word.isupper() and (len(word) > 1 or found["number"][-1].isalpha())):
        return []
    # A full stop belongs to an abbreviation such as `Ref.`. After any other word it ends a sentence.
    sentence_ends = found.string[found.end("word")] == "." and not (word[0].isupper() and len(word) <= 4)
    if sentence_ends or (word.casefold() in _NO_PREFIX and not (word.isupper() and len(word) <= 3)):
        return [found.start("number")]
    return [found.start(group) for group in ("lead", "word", "number") if found[group]]


@lru_cache(maxsize=1 << 16)
def _shortenings(text: str, quoted: bool) -> tuple[str, ...]:
    """`rfc7515.txt` and `P114-compatible` hold shorter identifiers. A date holds none."""
    if _DATE_OR_TIME.fullmatch(text):
        return ()
    own = (text,) if _is_code(text, quoted) else ()
    return own + (_shortenings(text[: ending.start()], False) if (ending := _ENDING.search(text)) else ())


def _is_code(text: str, quoted: bool) -> bool:
    numbers = re.findall("[0-9]+", text)
    if not numbers:
        parts = _RUN.findall(text)
        return len(parts) > 1 and (quoted or "_" in text or "~" in text or (parts[0].isupper() and len(parts[0]) > 1))
    if len(numbers) > MOST_NUMBERS or _VALUE.fullmatch(text) or UNIT.fullmatch(text.lstrip("0123456789.")):
        return False
    if not text[0].isdigit():
        return family(text) not in LOCAL_LABELS or "-" in text or "_" in text
    return len(key(text)) >= 5 and not re.fullmatch(r"\d+-[a-z-]+", text)
