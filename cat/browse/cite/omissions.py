"""What an ellipsis in a quotation may stand for."""

import re
from collections.abc import Iterator

from cat.browse.plain import Span

LONGEST_OMISSION = 1000
"""Characters: about a paragraph."""
SHORT_ASIDE = 6
"""Words. So short an aside, as in "shall, in no event, be liable", belongs to the clause around it."""

_NEGATION = re.compile(
    r"(?i)\b(?:not|no(?!\.? ?\d)|never|neither|nor|none|nothing|nobody|nowhere|cannot|without|unless|except|hardly"
    r"|unable|fail(?:s|ed)? to|\w+n['’]t|nicht|nie|niemals|kein\w{0,2}|ohne|ne|pas|jamais|aucune?|sans|non|nunca"
    r"|ning[uú]n[oa]?|não|niet|geen|не|нет)\b|[不没未]"
)
_CLAUSE_END = re.compile(r"[.,;:!?](?!\d)|[。，；]")


def in_order(text: str, parts: list[list[Span]]) -> Iterator[Span]:
    """Each place of a quotation's first part that its other parts follow closely, with no negation left out."""
    for start, end in parts[0]:
        for later in parts[1:]:
            following = (stop for begin, stop in later if _may_be_omitted(text, end, begin))
            if not (end := next(following, 0)):
                break
        else:
            yield start, end


def _may_be_omitted(text: str, start: int, end: int) -> bool:
    """A whole clause may go with its negation. One that is partly quoted would be reversed."""
    if not 0 <= end - start <= LONGEST_OMISSION:
        return False
    omitted = text[start:end]
    clauses = _CLAUSE_END.split(omitted)
    is_aside = len(omitted.split()) <= SHORT_ASIDE and not re.search(r"[.!?。]", omitted)
    return not _NEGATION.search(omitted if is_aside else f"{clauses[0]} {clauses[-1]}")
