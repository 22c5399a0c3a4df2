"""Whether the library really says what is quoted, and where."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from msgspec import Struct

from cat.browse.cite.omissions import LONGEST_OMISSION, in_order
from cat.browse.cite.spelling import Spelling
from cat.browse.cite.surroundings import Place, Surroundings
from cat.browse.folding import fold
from cat.browse.plain import Span, joined, plain
from cat.browse.scope import Scope
from cat.browse.search import evidence
from cat.browse.search.index import Index, consult
from cat.browse.search.query import MOST_TERMS, Term, parse
from cat.errors import CatError
from rungs.document.reader import read_markdown

__all__ = ["Check", "Place", "check"]

MOST_PLACES = 10
LIKELIEST = 20
"""How many of the best-ranked passages are read, besides those with the very words in order."""
PHRASE_WORDS = 8
LEAST_LIKENESS = 50
"""Below this, out of 100, two texts share no more letters than any two do."""

_ELLIPSIS = re.compile(r"\s*[\[(]?(?:…|\.\.\.+|\. \. \.)[\])]?\s*")
_EDITORS_MARKS = re.compile(r"\s*\[sic\]|\[(\w)\](?=\w)")


class Difference(Struct):
    quoted: str
    source: str
    """Either is empty where the other has words that it lacks."""


class Check(Struct):
    quotation: str
    found: bool = False
    places: list[Place] = []
    more: bool = False
    """It stands in further places."""
    nearest: Place | None = None
    differences: list[Difference] = []
    line: int | None = None
    """In the draft."""
    problems: list[str] = []
    """The entries that could not be searched in full."""


class _Quotation:
    def __init__(self, text: str) -> None:
        self.text = text
        # What was copied from a section may still have its Markdown.
        unmarked = joined(map(plain, read_markdown(text))).text
        edited = [_EDITORS_MARKS.sub(r"\1", one) for one in (text, unmarked)]
        forms = [[text], [unmarked], *map(_ELLIPSIS.split, edited), _ELLIPSIS.split(edited[1].strip("\"'“”‘’«» "))]
        distinct = dict.fromkeys(tuple(filter(None, (part.strip().rstrip(".,;:") for part in form))) for form in forms)
        self.forms = [form for form in distinct if form]
        if not self.forms or not fold(text).strip():
            raise CatError("the quotation has no words; give the words to check")

    def places(self, text: str) -> list[Span]:
        for footnote_marks in (False, True) if re.search("[\\^⁰-⁹¹²³]", text) else (False,):
            source = Spelling(text, footnote_marks)
            for form in self.forms:
                parts = [list(source.places(Spelling(part, footnote_marks))) for part in form]
                if found := list(in_order(text, parts)):
                    return found
        return []

    def openings(self) -> set[Term]:
        return {
            Term(tuple(words), exact=True) for form in self.forms if (words := fold(form[0]).split()[:PHRASE_WORDS])
        }


def check(scope: Scope, texts: Sequence[str]) -> list[Check]:
    quotations = [_Quotation(text.strip()) for text in texts]
    answers = [consult(library, scope.limits, partial(_check_all, scope, quotations)) for library in scope.libraries]
    return [_merged(one.text, [answer[at] for answer in answers]) for at, one in enumerate(quotations)]


def _merged(quotation: str, answers: list[tuple[float, Check]]) -> Check:
    places = [place for _, one in answers for place in one.places]
    problems = [problem for _, one in answers for problem in one.problems]
    if places:
        return Check(quotation, True, places[:MOST_PLACES], len(places) > MOST_PLACES, problems=problems)
    _, likest = max(answers, key=lambda answer: answer[0], default=(0, Check(quotation)))
    return Check(quotation, nearest=likest.nearest, differences=likest.differences, problems=problems)


def _check_all(scope: Scope, quotations: list[_Quotation], index: Index) -> list[tuple[float, Check]]:
    """Each with how like it the nearest passage is."""
    keys, answers = index.keys(scope.entries), []
    for quotation in quotations:
        reach = 2 * len(quotation.text) + LONGEST_OMISSION * (max(map(len, quotation.forms)) - 1)
        around = partial(Surroundings.of, scope, index, reach)
        exact = sorted({number for term in quotation.openings() for number in index.holders(term, keys)})
        likely = list(islice(filter(None, map(around, _ranked(index, quotation, keys))), LIKELIEST))
        candidates = chain(filter(None, map(around, exact)), (one for one in likely if one.number not in exact))
        places = list(islice(_places(quotation, candidates), MOST_PLACES + 1))
        likeness, answer = (100.0, Check(quotation.text, True, places)) if places else _nearest(quotation.text, likely)
        answer.problems = index.problems(keys)
        answers.append((likeness, answer))
    return answers


def _places(quotation: _Quotation, candidates: Iterable[Surroundings]) -> Iterator[Place]:
    """One that crosses from a passage to the next is met from both."""
    seen = set()
    for candidate in candidates:
        for span in quotation.places(candidate.text):
            if (start := candidate.start_of(span)) not in seen:
                seen.add(start)
                yield candidate.place(span)


def _ranked(index: Index, quotation: _Quotation, keys: list[int] | None) -> Iterator[int]:
    """By its words alone, without reading any of them as an operator."""
    words = re.sub(r"(?<=[^\W\d])-\s+", "", quotation.text).lower()
    query = parse(" ".join(re.findall(r"\w+(?:[.,]\d+)*", words)[:MOST_TERMS]))
    return (one.number for one in evidence.ranked(index, query, keys).passages)


def _nearest(quotation: str, candidates: list[Surroundings]) -> tuple[float, Check]:
    from cat.browse.cite import nearest

    scored = [(*nearest.likest(quotation, one.text), one) for one in candidates]
    best = max(scored, key=lambda found: found[0], default=None)
    if best is None or best[0] < LEAST_LIKENESS:
        return 0, Check(quotation)
    likeness, around, holder = best
    span, changes = nearest.compared(quotation, holder.text, around)
    return likeness, Check(quotation, nearest=holder.place(span), differences=[Difference(*pair) for pair in changes])
