"""The stretch of a text that is most like a quotation which it does not hold, and how the two differ."""

import re
from difflib import SequenceMatcher

from rapidfuzz import fuzz

from cat.browse.cite.spelling import same_word
from cat.browse.folding import UNSPACED
from cat.browse.plain import Span

SLACK = 6
"""Words on either side of the likest stretch, since the source may have more than the quotation kept."""

_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_SPACE = re.compile(r"\s")


def likest(quotation: str, text: str) -> tuple[float, Span]:
    """How alike they are, from 0 to 100, and where in `text`."""
    wanted, held = " ".join(quotation.lower().split()), _SPACE.sub(" ", text).lower()
    found = fuzz.partial_ratio_alignment(wanted, held) if len(held) >= len(wanted) else None
    return (found.score, (found.dest_start, found.dest_end)) if found else (fuzz.ratio(wanted, held), (0, len(text)))


def compared(quotation: str, text: str, around: Span) -> tuple[Span, list[tuple[str, str]]]:
    """The source's words that stand for the quotation's, and each pair of stretches that differ."""
    quoted = list(filter(same_word, _WORD.findall(quotation)))
    words = [word for word in _WORD.finditer(text) if word[0] != "|"]
    inside = [at for at, word in enumerate(words) if word.end() > around[0] and word.start() < around[1]] or [0]
    near = words[max(inside[0] - SLACK, 0) : inside[-1] + SLACK + 1]
    runs = _matcher(quoted, [word[0] for word in near]).get_matching_blocks()[:-1]
    if runs:
        near = near[max(runs[0].b - runs[0].a, 0) : runs[-1].b + len(quoted) - runs[-1].a]
    held = [word[0] for word in near]
    changes = _matcher(quoted, held, punctuation=True).get_opcodes()
    differences = [(" ".join(quoted[a:b]), " ".join(held[c:d])) for tag, a, b, c, d in changes if tag != "equal"]
    return (near[0].start(), near[-1].end()), differences


def _matcher(quoted: list[str], held: list[str], punctuation: bool = False) -> SequenceMatcher[str]:
    def keys(words: list[str]) -> list[str]:
        spelt = list(map(same_word, words))
        return [key if punctuation and at < len(spelt) - 1 else key.strip(".,;:'()") for at, key in enumerate(spelt)]

    return SequenceMatcher(None, keys(quoted), keys(held), autojunk=False)
