"""Turn whatever was typed into FTS5 expressions. The user's text reaches SQLite only as quoted words."""

import re
import unicodedata
from itertools import pairwise

from msgspec import Struct

from cat.browse.english import FUNCTION_WORDS
from cat.browse.folding import BARRIER, UNSPACED, fold

MOST_TERMS = 64
"""FTS5 refuses an expression nested deeper than 256, and a pasted page is no better a query than its start."""
SHORTEST_STEM = 4

_PART = re.compile(r'(?<!\S)(-)?(?:["“„«]([^"“”»]*)["“”»])|(\S+)')
_ENDINGS = re.findall(
    r"\w+",
    "ability able ance ant ation ational ative ement ence ent ful ibility ible ical ication ing ion ism ity ive "
    "ization ment ness ous",
)
_STEMMED_SCRIPTS = {"CYRILLIC": "russian", "GREEK": "greek"}


class Query(Struct):
    wanted: list[list[str]]
    """Each inner list holds alternatives. Every term is an FTS5 expression."""
    unwanted: list[str]
    in_order: list[str]
    """Each two or three neighbouring terms as a phrase, and all of them as one. A passage ranks higher for each."""
    fragments: list[str]
    """What counts as some of the query."""
    verbatim: dict[str, str]
    """The words of each term that was quoted. The index ignores endings, and a quotation does not."""

    @property
    def terms(self) -> list[str]:
        return [term for alternatives in self.wanted for term in alternatives]

    def is_quoted_by(self, *texts: str) -> bool:
        """Whether the texts hold the quotations as they were typed."""
        required = [group for group in self.wanted if all(term in self.verbatim for term in group)]
        return all(any(self.is_in(term, text) for term in group for text in texts) for group in required)

    def is_in(self, term: str, text: str) -> bool:
        """For a text in which the index has found the term."""
        return term not in self.verbatim or f" {self.verbatim[term]} " in f" {' '.join(fold(text).split())} "

    def every_word(self) -> str:
        """A document's title may supply some of the words, but not all: each of its sections would match."""
        groups = " AND ".join(f"({' OR '.join(alternatives)})" for alternatives in self.wanted)
        return self._without_unwanted(f"{groups} AND {self._in_the_passage(self.terms)}")

    def some_words(self) -> str:
        return self._without_unwanted(self._in_the_passage(self.fragments))

    def _in_the_passage(self, terms: list[str]) -> str:
        return f"{{heading text}}: ({' OR '.join([*terms, *self.in_order])})"

    def _without_unwanted(self, expression: str) -> str:
        return f"({expression}) NOT {{heading text}}: ({' OR '.join(self.unwanted)})" if self.unwanted else expression


class _Term(Struct):
    typed: str
    exact: bool
    unwanted: bool
    alternative: bool

    @property
    def words(self) -> list[str]:
        return fold(self.typed).split()

    @property
    def is_filler(self) -> bool:
        """In capitals, such a word is a name: WHO, IT, US."""
        plain = not (self.exact or self.alternative or (len(self.typed) > 1 and self.typed.isupper()))
        return plain and all(word in FUNCTION_WORDS for word in self.words)

    @property
    def phrase(self) -> str:
        if self.typed.endswith("*"):
            *before, last = self.words
            whole = [_quoted([*before, word]) for word in _completions(last)]
            return f"({' OR '.join([_quoted(self.words) + '*', *whole])})"
        stem = None if self.exact else _stem(self.words)
        return _quoted([stem]) + "*" if stem else _quoted(self.words)


def parse(text: str) -> Query:
    terms = _terms(unicodedata.normalize("NFC", text))[:MOST_TERMS]
    # With nothing to take it from, `-v` is a thing to look for.
    wanted = [term for term in terms if not term.unwanted] or terms
    kept = [term for term in wanted if not term.is_filler] or wanted
    groups: list[list[str]] = []
    for term in kept:
        if term.alternative and groups:
            groups[-1].append(term.phrase)
        else:
            groups.append([term.phrase])
    fragments = list(dict.fromkeys(fragment for term in kept for fragment in _fragments(term)))[:MOST_TERMS]
    unwanted = [term.phrase for term in terms if term not in wanted]
    verbatim = {term.phrase: " ".join(term.words) for term in kept if term.exact and not term.typed.endswith("*")}
    return Query(groups, unwanted, _in_order(wanted, kept), fragments, verbatim)


def _in_order(terms: list[_Term], telling: list[_Term]) -> list[str]:
    """A question seldom stands whole in its answer, but a few of its words often stand together there."""
    places = [place for place, term in enumerate(terms) if term in telling]
    runs = [terms[first : last + 1] for first, last in [*pairwise(places), *zip(places, places[2:], strict=False)]]
    phrases = (run for run in [*runs, terms] if len(run) > 1 and not any(term.alternative for term in run[1:]))
    return list(dict.fromkeys(_quoted([word for term in run for word in term.words]) for run in phrases))


def _terms(text: str) -> list[_Term]:
    terms: list[_Term] = []
    operator = ""
    for minus, quoted, bare in _PART.findall(text):
        if bare in ("AND", "OR", "NOT") and terms:
            operator = bare
            continue
        unwanted = bool(minus) or operator == "NOT" or bool(re.match(r"-[^\W\d]", bare))
        for typed in [quoted] if quoted else re.split("[，。、；：？！]", bare):
            term = _Term(typed, bool(quoted), unwanted, operator == "OR")
            terms += [term] if set(term.words) - {BARRIER} else []
        operator = ""
    return terms


def _quoted(words: list[str]) -> str:
    return f'"{" ".join(words)}"'


def _completions(prefix: str) -> list[str]:
    """The index holds `organ` for "organization", which `organiz*` finds only once it is spelt out."""
    cuts = ((ending, cut) for ending in _ENDINGS for cut in range(1, len(ending)))
    return sorted(
        {prefix + ending[cut:] for ending, cut in cuts if len(prefix) > cut + 2 and prefix.endswith(ending[:cut])}
    )


def _stem(words: list[str]) -> str | None:
    """The index stems as English. A Russian or Greek word is looked for by its stem, with any ending."""
    language = _STEMMED_SCRIPTS.get(unicodedata.name(words[0][0], "").partition(" ")[0])
    if not language or len(words) > 1:
        return None
    import Stemmer

    # Folding has taken the breve off a final й, and the stemmer's endings need it.
    stem = fold(Stemmer.Stemmer(language).stemWord(re.sub("(?<=[еиоы])и$", "й", words[0])))
    return stem if len(stem) >= SHORTEST_STEM and words[0].startswith(stem) else None


def _fragments(term: _Term) -> list[str]:
    """Unspaced text may be several words, and most Chinese words are two characters long."""
    if term.exact or len(term.words) < 3 or not re.search(f"[{UNSPACED}]", term.typed):
        return [term.phrase]
    return [_quoted(list(pair)) for pair in pairwise(term.words)]
