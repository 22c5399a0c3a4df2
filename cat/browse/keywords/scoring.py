"""Log-entropy weights over a library's sections, and the keywords that they give a text."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log, log1p

from msgspec import Struct

from cat.browse.keywords.words import Vocabulary, says_little

TOKENS_PER_KEYWORD = 20
FEWEST_KEYWORDS = 3
LONG_TEXT = 100
"""From this many content words, a word said once is an aside."""
HEADING_BONUS = 2

Term = tuple[str, ...]


class Keyword(Struct):
    term: str
    score: float
    evidence: list[str]
    """["heading"] if a heading names the term too."""


class Weights:
    """1 for a word that one section has to itself, down to 0 for one that all use alike.

    Entropy needs only two running sums for each word, so the matrix is never held.
    """

    def __init__(self) -> None:
        self.sections = 0
        self._uses: Counter[str] = Counter()
        self._concentration: defaultdict[str, float] = defaultdict(float)

    def __len__(self) -> int:
        return len(self._uses)

    def add(self, words: Counter[str]) -> None:
        self.sections += bool(words)
        for word, uses in words.items():
            self._uses[word] += uses
            if uses > 1:
                self._concentration[word] += uses * log(uses)

    def of(self, word: str) -> float:
        uses = self._uses.get(word, 1)
        entropy = log(uses) - self._concentration.get(word, 0) / uses
        return 1 - entropy / log(self.sections)


def choose(
    said: Counter[str], headings: Iterable[str], most: int, vocabulary: Vocabulary, weights: Weights
) -> list[Keyword]:
    """`said` counts a text's words and phrases as spelt."""
    uses: Counter[Term] = Counter()
    spelt: dict[Term, str] = {}
    for spelling, count in said.most_common():
        term = vocabulary.term(spelling)
        uses[term] += count
        spelt.setdefault(term, spelling)
    length = sum(count for term, count in uses.items() if len(term) == 1)
    named = {vocabulary.term(spelling) for heading in headings for spelling in vocabulary.spellings(heading)}
    scores = {
        term: round(log1p(count) * sum(map(weights.of, term)) * (HEADING_BONUS if term in named else 1), 4)
        for term, count in uses.items()
        if count > 1 or (len(term) == 1 and (length < LONG_TEXT or term in named))
    }
    wanted = min(most, max(FEWEST_KEYWORDS, length // TOKENS_PER_KEYWORD))
    chosen: list[Term] = []
    for term in sorted(scores, key=lambda term: (-scores[term], term)):
        if len(chosen) == wanted or scores[term] <= 0:
            break
        if _adds_to(term, chosen) and not any(map(says_little, spelt[term].split(" "))):
            chosen.append(term)
    return [Keyword(spelt[term], scores[term], ["heading"] if term in named else []) for term in chosen]


def _adds_to(term: Term, chosen: list[Term]) -> bool:
    """False of a word that a chosen phrase holds, and of a phrase made of words already shown."""
    return len(set(term)) == len(term) and not set(term) <= {word for held in chosen for word in held}
