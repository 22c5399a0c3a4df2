"""Turn whatever was typed into terms. The user's text reaches SQLite only as quoted words."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from cat.browse import labels
from cat.browse.english import FUNCTION_WORDS, GENERIC_WORDS
from cat.browse.folding import BARRIER, UNSPACED, fold
from cat.browse.plain import Span
from cat.browse.search.words import Words, stems

MOST_TERMS = 64
"""A pasted page is no better a query than its start."""
GENERIC_WEIGHT = 0.4
"""Words such as "describe" and "following" are rare in some documents, and still say little of the topic."""
AFTERTHOUGHT_WEIGHT = 0.3
"""What follows a question mostly says how to answer it."""
HINT_WEIGHT = 0.5
"""A hint repeats words that have been counted once already."""

_PART = re.compile(r'(?<![^\s(\[])(-)?(?:["“„«]([^"“”»]*)["“”»])|(\S+)')
_BETWEEN_TERMS = re.compile(r"[，。、；：？！?;]|,(?!\d)")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_PARTS_OF_A_WORD = re.compile(r"[^\W\d]{3,}|(?<!\d)(?:19|20)\d\d(?!\d)")


class Term(Struct, frozen=True):
    """Words that stand side by side: their stems, or if `exact` the words as folded."""

    words: tuple[str, ...]
    exact: bool = False
    prefix: bool = False
    """The last word may go on."""

    def spans(self, text: Words) -> list[Span]:
        words, size = text.exact if self.exact else text.stems, len(self.words)
        if self.prefix:
            before, last = list(self.words[:-1]), self.words[-1]
            ends = [at for at, word in enumerate(words) if word.startswith(last)]
            return [text.span(at - size + 1, at) for at in ends if words[max(at - size + 1, 0) : at] == before]
        wanted, first = list(self.words), self.words[0]
        starts = [at for at, word in enumerate(words) if word == first] if first in words else []
        return [text.span(at, at + size - 1) for at in starts if words[at : at + size] == wanted]


class Clause(Struct):
    """One thing that the query asks for, which any of its terms or labels supplies."""

    typed: str
    terms: list[Term]
    labels: list[labels.Label]
    weight: float
    required: bool
    """It was quoted, or joined by AND."""


class Query(Struct):
    clauses: list[Clause]
    unwanted: list[Term]
    pairs: dict[Term, float]
    """Neighbouring terms as a phrase, with its weight. A passage ranks higher for each."""
    fragments: dict[Term, float]
    """What counts as some of a term: its parts, or a quotation with other endings."""
    is_question: bool


class _Typed(Struct, eq=False):
    text: str
    start: int
    exact: bool = False
    unwanted: bool = False
    operator: str = ""
    """The one before it."""
    label: labels.Label | None = None

    @property
    def words(self) -> list[str]:
        return fold(self.text).split()

    @property
    def is_filler(self) -> bool:
        """In capitals, such a word is a name: WHO, IT, US."""
        plain = not (self.exact or self.operator == "OR" or (len(self.text) > 1 and self.text.isupper()))
        return plain and all(word in FUNCTION_WORDS for word in self.words)

    @property
    def term(self) -> Term:
        prefix = self.text.endswith("*")
        return Term(tuple(self.words), True, prefix) if self.exact or prefix else _stemmed(self.words)


def parse(text: str) -> Query:
    text = unicodedata.normalize("NFC", text)
    everything = _typed(text)[:MOST_TERMS]
    # With nothing to take it from, `-v` is a thing to look for.
    wanted = [one for one in everything if not one.unwanted] or everything
    kept = [one for one in wanted if not one.is_filler] or wanted
    question_end = text.find("?") if "?" in text[kept[0].start if kept else 0 :] else len(text)
    emphasis = {one: AFTERTHOUGHT_WEIGHT if one.start > question_end else 1.0 for one in kept}
    fragments = {part: HINT_WEIGHT * emphasis[one] for one in kept for part in _fragments(one)}
    return Query(
        _clauses(emphasis),
        [one.term for one in everything if one not in wanted],
        _pairs(wanted, emphasis),
        dict(list(fragments.items())[:MOST_TERMS]),
        question_end < len(text),
    )


def _clauses(emphasis: dict[_Typed, float]) -> list[Clause]:
    clauses: list[Clause] = []
    for one, weight in emphasis.items():
        named = [one.label] if one.label else []
        if clauses and one.operator == "OR":
            last = clauses[-1]
            required = last.required and one.exact
            clauses[-1] = Clause(
                f"{last.typed} OR {one.text}", [*last.terms, one.term], last.labels + named, 1, required
            )
            continue
        if clauses and one.operator == "AND":
            clauses[-1].required = True
        required = weight == 1 and (one.exact or one.operator == "AND")
        generic = not one.exact and " ".join(one.words) in GENERIC_WORDS
        clauses.append(Clause(one.text, [one.term], named, weight * (GENERIC_WEIGHT if generic else 1), required))
    distinct: dict[tuple[Term, ...], Clause] = {}
    for clause in clauses:
        distinct.setdefault(tuple(clause.terms), clause)
    return list(distinct.values())


def _pairs(wanted: list[_Typed], emphasis: dict[_Typed, float]) -> dict[Term, float]:
    """A question seldom stands whole in its answer, but a few of its words often stand together there."""
    places = [place for place, one in enumerate(wanted) if one in emphasis]
    runs = [wanted[first : last + 1] for first, last in pairwise(places)]
    return {
        _stemmed([word for one in run for word in one.words]): HINT_WEIGHT * emphasis[run[-1]]
        for run in runs
        if not any(one.operator == "OR" for one in run[1:])
    }


def _typed(text: str) -> list[_Typed]:
    found: list[_Typed] = []
    named = {start: (end, label) for start, end, label in labels.mentioned(text)}
    operator, done = "", 0
    for part in _PART.finditer(text):
        minus, quoted, bare = part.groups("")
        if part.start() < done:
            continue
        if bare in ("AND", "OR", "NOT") and found:
            operator = bare
            continue
        unwanted = bool(minus) or operator == "NOT" or bool(re.match(r"-[^\W\d]", bare))
        start = part.end() - len(bare.lstrip("(['‘"))
        if bare and start in named:
            done, label = named[start]
            found.append(_Typed(text[start:done], start, False, unwanted, operator, label))
        else:
            pieces = [quoted] if quoted else _BETWEEN_TERMS.split(_POSSESSIVE.sub("", _spelt_out(bare)))
            typed = (_Typed(piece, part.start(), bool(quoted), unwanted, operator) for piece in pieces)
            found += [one for one in typed if set(one.words) - {BARRIER}]
        operator = ""
    return found


def _spelt_out(typed: str) -> str:
    """A sign such as ∞ is no word, but its name in a formula is one."""
    if len(typed) > 1 or typed.isascii() or typed.isalnum():
        return typed
    from rungs.latex import SYMBOLS

    return SYMBOLS.get(typed, typed)


def _stemmed(words: list[str]) -> Term:
    return Term(tuple(stems(" ".join(words))))


def _fragments(one: _Typed) -> Iterator[Term]:
    if one.label or one.text.endswith("*"):
        return
    if one.exact:
        yield _stemmed(one.words)
    elif re.search(f"[{UNSPACED}]", one.text):
        # Unspaced text may be several words, and most Chinese words are two characters long.
        yield from (Term(pair) for pair in pairwise(one.words) if len(one.words) > 2)
    elif len(one.words) > 1 or re.search(r"\D(?:19|20)\d\d$", one.words[0]):
        parts = _PARTS_OF_A_WORD.findall(" ".join(one.words))
        yield from (_stemmed([part]) for part in parts if part not in FUNCTION_WORDS)
