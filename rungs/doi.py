"""DOIs in text, and which of those on a first page is the document's own."""

import re
from collections.abc import Iterator, Sequence

from rungs.lexicon import REFERENCES

_DOI = re.compile(
    r"(?:\bdoi\b[\s:]*(?:org/)?|doi\.(?:\w+\.)?org/|/doi/(?:\w+/)?|identifier\s+)(10\.\d{4,9}/[^\s\"”]+)", re.I
)
_OF_ITSELF = re.compile(
    r"(?i)\b(?:cite (?:this|as)|(?:to|please) cite|citation:|reference format|this (?:article|paper|publication|report)"
    r" is available|published online|copyright|isbn|issn|received|accepted)|©"
)
_OF_ANOTHER = re.compile(
    r"(?i)\b(?:see|cf|data(?:sets?)?(?= (?:are|is|avail))|code (?:is|avail)|deposited|retrieved|et al"
    r"|(?:correction|erratum|repl(?:y|ies)|respon(?:se|ds)) to|comment(?:ary)? on|original article)\b"
    r"|\((?:19|20)\d\d[a-z]?\)\.? [A-Z]\w* [a-z]"
)
_LISTED_WORK = re.compile(r"\s*(?:\[\w+\]|(?:\d{1,3}\.?|[*†‡¹²³⁴⁵⁶⁷⁸⁹]+)\s*(?=[A-Z]\. |[A-Z]\w+,? [A-Z]{1,2}\b))")
_AUTHOR = re.compile(r"\s*(?:(?:[A-Z]\. ?)+[A-Z]\w+[,.]|[A-Z]\w+, [A-Z]\.)")
_SENTENCE = re.compile(r"\b(?:[Ww]e|[Oo]ur|is|are|was|were|has|have|which|(?:by|from|with|in|as|at)(?= \(?[a-z]))\b")
_LIST_TITLE = re.compile(rf"^[\d. ]*{REFERENCES}:? *$", re.MULTILINE)
LINES_BEFORE = 4
"""A reference, or a note on how to cite, seldom runs to more lines before its DOI."""


def find(text: str) -> Iterator[tuple[int, str]]:
    """Each DOI that is labelled as one, and where it starts."""
    for found in _DOI.finditer(text):
        name = found[1]
        # What belongs to the sentence around it goes, but a DOI may itself hold brackets.
        while name[-1] in ".,;:" or any(
            name[-1] == end and name.count(end) > name.count(start) for start, end in ("()", "[]", "<>")
        ):
            name = name[:-1]
        if not name.endswith("/"):
            yield found.start(1), name


def own(paragraphs: Sequence[str]) -> str | None:
    """The one DOI that a first page prints and does not cite. Of several, none can be told to be the document's."""
    named: dict[str, str] = {}
    for whole in paragraphs:
        paragraph, *listed = _LIST_TITLE.split(whole, 1)
        for start, name in find(paragraph):
            lines = paragraph[:start].split("\n")[-1 - LINES_BEFORE :]
            if not _is_cited(lines, paragraph[start + len(name) :].partition("\n")[0]):
                named.setdefault(name.lower(), name)
        if listed:
            break
    return named.popitem()[1] if len(named) == 1 else None


def _is_cited(lines: list[str], after: str) -> bool:
    """`lines` lead up to the DOI. An imprint is no sentence, and does not begin with a label or an author."""
    before = " ".join(lines)
    if _OF_ITSELF.search(before):
        return bool(_OF_ANOTHER.search(lines[-1]) and not re.search(r"(?i)\bcit[ea]", before))
    if _OF_ANOTHER.search(" ".join(lines[-2:])) or any(map(_LISTED_WORK.match, lines)):
        return True
    last_sentence = re.split(r"[.!?]\s(?=[A-Z]|https?:|doi)|\n(?=[A-Z])", "\n".join(lines[-2:]))[-1].replace("\n", " ")
    is_reference = any(map(_AUTHOR.match, lines)) and re.search(r"\b(?:19|20)\d\d\b", before) and len(before) > 60
    return bool(is_reference or _SENTENCE.search(f"{last_sentence} {after}"))
