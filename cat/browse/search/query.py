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
    in_order: str | None
    """All the words as one phrase, which ranks first."""
    fragments: list[str]
    """What counts as some of the query."""

    @property
    def terms(self) -> list[str]:
        return [term for alternatives in self.wanted for term in alternatives]

    def every_word(self) -> str:
        """A document's title may supply some of the words, but not all: each of its sections would match."""
        groups = " AND ".join(f"({' OR '.join(alternatives)})" for alternatives in self.wanted)
        return self._without_unwanted(f"{groups} AND {self._in_the_passage(self.terms)}")

    def some_words(self) -> str:
        return self._without_unwanted(self._in_the_passage(self.fragments))

    def _in_the_passage(self, terms: list[str]) -> str:
        return f"{{heading text}}: ({' OR '.join([*terms, *filter(None, [self.in_order])])})"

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
    in_order = _quoted([word for term in wanted for word in term.words]) if len(wanted) > 1 else None
    fragments = list(dict.fromkeys(fragment for term in kept for fragment in _fragments(term)))[:MOST_TERMS]
    return Query(groups, [term.phrase for term in terms if term not in wanted], in_order, fragments)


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
