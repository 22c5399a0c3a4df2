"""Log-entropy weights over a library's sections, and the keywords that they give a text."""

from collections import Counter, defaultdict
from math import log, log1p

from msgspec import Struct

from cat.browse.keywords.words import Wording, says_little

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


def choose(text: Wording, headings: Wording, most: int, weights: Weights) -> list[Keyword]:
    words = text.words()
    named: set[Term] = {*zip(headings.words()), *headings.phrases()}
    least = 1 if words.total() < LONG_TEXT else 2
    uses: dict[Term, int] = {(word,): count for word, count in words.items() if count >= least or (word,) in named}
    uses |= {phrase: count for phrase, count in text.phrases().items() if count > 1}
    scores = {
        term: round(log1p(count) * sum(map(weights.of, term)) * (HEADING_BONUS if term in named else 1), 4)
        for term, count in uses.items()
    }
    wanted = min(most, max(FEWEST_KEYWORDS, words.total() // TOKENS_PER_KEYWORD))
    chosen: list[Keyword] = []
    shown: set[str] = set()
    for term in sorted(scores, key=lambda term: (-scores[term], term)):
        if len(chosen) == wanted or scores[term] <= 0:
            break
        # A word that a chosen phrase holds adds nothing, nor does a phrase of one word twice.
        if shown.issuperset(term) or len(set(term)) < len(term):
            continue
        if not any(map(says_little, spelling := text.spelling(term))):
            chosen.append(Keyword(" ".join(spelling), scores[term], ["heading"] if term in named else []))
            shown.update(term)
    return chosen
