"""Numbered clauses: their numbers, the spans that cite them, and the words that say of which document."""

import re
from collections.abc import Iterator

from cat.link.documents import codes
from cat.link.documents.marks import Mark, Spelling
from cat.link.documents.vocabulary import ANNEX_WORDS, CLAUSE_KINDS, CLAUSE_WORDS, ITEM_WORDS, SCHEDULE_WORDS, UNIT

SIGN = "§"
"""Begins the key of every clause, and of no code."""

SCHEDULE = "schedule"

_WORDS = "|".join([*sorted(CLAUSE_WORDS | ANNEX_WORDS), *(f"(?-i:(?=[A-Z])){one}" for one in sorted(SCHEDULE_WORDS))])
_NUMBER = r"(?:\d{1,3}[a-z]?|[A-Z]|[IVX]{2,5})(?:\.\d{1,3})*+(?![\w-]|\.\w)"
_CITED = re.compile(rf"(?:\b(?i:(?P<word>{_WORDS}))(?:(?<!\w{{5}})\.)?\s+|§§?\s*)(?P<number>{_NUMBER})")
_NO_CLAUSE = re.compile(r"(?:[^\W\d](?<![Ss]ub)[-‐−]|\\[A-Za-z]+\*?\[)\Z")
"""What stands before the word in `cross-section 2` and `\\cite[section 2]`."""
_POINTED_AT = re.compile(
    r"\b(?i:see(?: also)?|according to|in accordance with|as (?:in|per)|(?:specified|defined|described|given) in)\s+"
    r"(?P<number>[1-9]\d?(?:\.\d{1,2})++)(?=[.,;:]?(?:\s*$|\))|[.,;:]\s|\s+(?:of|and|or|for|above|below)\b)"
)
"""Standards cite a subclause by its number alone. What follows must show that it counts nothing."""
_NEXT = re.compile(rf"(?:\(\w\))*(?:,?\s+(?i:and|or|to|through|und|et|y)\s+|,\s+)(?P<number>{_NUMBER})")
_JOINED = re.compile(r"(?:\(\w+\))*(?:,|,?\s+(?:and|or|to|und|et|y))?\s+")
_ITEM = rf"(?i:{'|'.join(sorted(ITEM_WORDS))})\.?\s+(?=\d+\.\d)"
_LEADING = re.compile(rf"(?:(?i:(?P<word>{_WORDS}))\.?\s+|§\s*|{_ITEM})?(?P<number>{_NUMBER})")
_ASIDE = (
    r"(?:\s?\([a-z0-9]{1,4}\)|\s(?:Abs\.|Satz|Nr\.|lit\.)\s?\w+)*"
    r'(?:,?\s+(?:\([^()]{1,120}\)|["“][^"”]{1,120}["”]),?)?'
)
_NAME = r"((?:[^\n\t,;:()|.]|\.(?=\w)|\n(?!\n)){1,90})"
_OF = re.compile(
    rf"{_ASIDE}\s+(?:of|OF|in|im|from|at(?=\shttp)|der|des|du|de(?:\sla)?|del|della|van(?:\sde|\shet)?|to(?=\sthe\s[A-Z]|\s[A-Z]{{2}}\S*\d))\s+{_NAME}"
)
LAW = (
    r"(?:Act|Code|Convention|Constitution|Directive|Law|Ordinance|Regulations?|Rules|Statute|Treaty|Bye?laws|\w+gesetz)"
)
ACRONYM = r"(?!(?:SHALL|MUST|SHOULD|MAY|NOTE?|SEE|AND|OR|OF|IN|TO|THE|UNDER|IS|[IVX]+)\b)[A-Z][a-z]{0,3}[A-Z][A-Za-z]*"
_A_LAW = rf"(?:[A-Z]\w+\s){{1,5}}{LAW}\b"
_BARE_NAME = re.compile(
    rf"{_ASIDE}(?:\s(?={ACRONYM}\b|thereof)|,\s(?=ibid)|\s\((?=[A-Z]{{4,6}}\))|(?:,|\sunder\sthe)?\s\(?(?={_A_LAW})){_NAME}"
)
"""As in `Article 2 GDPR`."""
_BEFORE = re.compile(r"(?:[^;|\t.]|\.(?!\s+[A-Z§]|\s*$)|(?<=\.[A-Z])\.)*$")
_OWN_NUMBER = re.compile(r"^\d+(?:\.\d+)+ (?=(?:In|Under|See|Notwithstanding|Despite|If|Where|For|After|Before)$)")
"""In `1.2 Under clause 3`, the capital begins a sentence and not a name."""
_AMENDS = re.compile(
    r"(?i)\b(?:(?:is|are|be|been)\s+(?:hereby\s+)?(?:deleted|replaced|amended|inserted|added|repealed|removed|struck"
    r"|stricken|modified|revised|varied|superseded|renumbered|restated)|(?:shall|to|now)\s+reads?\b|no longer appl"
    r"|wird\b.*\b(?:gestrichen|ersetzt|geändert|ergänzt|gefasst)|entfällt|est (?:supprimé|remplacé|modifié)"
    r"|(?:se|queda) (?:suprim|modific|sustitu))|(?:^\s*|\bto )(?:delete|replace|amend|insert|strike)\b"
)
_SENTENCE_END = re.compile(r"[.;]\s|\t")
NEARBY = 80
"""Characters on either side of a citation in which the name of its document, or a verb, is looked for."""


def spelling(text: str, word: str | None, number: str) -> Spelling:
    """`Appendix 1` is not `Section 1`, but `Appendix A.2` and `Section A.2` are one."""
    word = (word or "").casefold()
    series = (
        word.removesuffix("s") if word in SCHEDULE_WORDS else "annex" * (word in ANNEX_WORDS and number[0].isdigit())
    )
    return Spelling(" ".join(text.split()), f"{SIGN}{series}{number.casefold()}")


def cited(text: str) -> Iterator[tuple[int, int, Mark]]:
    """Each citation's start, end and mark. A number such as `S.1.1` may be a code too."""
    chains: list[list[tuple[int, re.Match[str], str | None]]] = []
    for first in _CITED.finditer(text):
        if first[0][0].islower() and _NO_CLAUSE.search(text, max(0, first.start() - NEARBY), first.start()):
            continue
        # In `Article 2 and Article 3 of the Treaty`, one name serves both.
        if not (chains and _JOINED.fullmatch(text, chains[-1][-1][1].end(), first.start())):
            chains.append([])
        chains[-1].append((first.start(), first, first["word"]))
        plural = first[0].startswith("§§") or (first["word"] or "").endswith("s")
        series = [first]
        while following := _NEXT.match(text, series[-1].end()):
            series.append(following)
        if plural or _OF.match(text, series[-1].end()):
            chains[-1] += [(one.start("number"), one, first["word"]) for one in series[1:]]
    chains += [[(found.start("number"), found, None)] for found in _POINTED_AT.finditer(text)]
    for chain in chains:
        opening, closing = chain[0][0], chain[-1][1].end()
        named = _OF.match(text, closing) or _BARE_NAME.match(text, closing)
        of = " ".join(named[1].split()) if named else ""
        before = _BEFORE.search(text[max(0, opening - NEARBY) : opening])
        after = _OWN_NUMBER.sub("", " ".join(before[0].split())) if before else ""
        amended = bool(_AMENDS.search(f"{after} {_SENTENCE_END.split(text[closing : closing + NEARBY], 1)[0]}"))
        for start, found, word in chain:
            spellings = [spelling(text[start : found.end()], word, found["number"])]
            spellings += codes.whole(found["number"]) if found["number"][0].isalpha() else []
            yield start, found.end(), Mark(spellings, "clause", of=of, after=after, label=_kind(word), amended=amended)


def named_after(text: str, end: int) -> str:
    return " ".join(found[1].split()) if (found := _OF.match(text, end)) else ""


def _kind(word: str | None) -> str:
    word = (word or "").casefold()
    return SCHEDULE if word in SCHEDULE_WORDS else CLAUSE_KINDS.get(word, "")


def leading(text: str, start: int, heading: bool) -> tuple[int, Mark] | None:
    """The end and mark of a clause number at `start`. Outside a heading, a lone number is a list's."""
    found = _LEADING.match(text, start)
    if not found or UNIT.match(text, found.end()):
        return None
    number = found["number"]
    labelled = found[0] != number
    if labelled and re.match(r"(?i)\s+of the\b", text[found.end() : found.end() + NEARBY]):
        return None
    if (
        not heading
        and _kind(found["word"]) == "article"
        and not found[0].isupper()
        and _BARE_NAME.match(text, found.end())
    ):
        return None
    if labelled or "." in number or (heading and (number.isdigit() or text.startswith(".", found.end()))):
        return found.end(), Mark([spelling(found[0], found["word"], number)], "clause", label=_kind(found["word"]))
    return None
