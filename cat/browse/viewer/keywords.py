"""The keywords that the site shows: an entry's keywords.json, or else what its own text stresses.

The rest of the library plays no part in the latter, so that one changed entry changes no other's page.
"""

from msgspec import Struct

from cat.browse.english import FUNCTION_WORDS
from cat.browse.keywords import FEWEST_SECTIONS, FOR_DOCUMENT, FOR_SECTION, KEYWORDS
from cat.browse.keywords.prose import prose
from cat.browse.keywords.scoring import LONG_TEXT, Keyword, Weights, choose
from cat.browse.keywords.words import Vocabulary, Wording, language_of, vocabulary
from cat.browse.texts import own_heading
from cat.entry.entry import Entry

SAMPLE = 1_000_000
"""Characters, shared among the sections. More would change a keyword seldom, and takes 30 times its size to hold."""
LEAST_SAMPLE = 500
LEAST_WEIGHT = 0.25
PLAINLY_ENGLISH = 0.25
"""The share of English function words that no other language reaches by chance."""


class Keywords(Struct):
    document: list[Keyword]
    sections: dict[str, list[Keyword]] = {}


class _OwnWeights(Weights):
    """A word that every section uses may be the document's subject, so it keeps some weight."""

    def of(self, word: str) -> float:
        return max(super().of(word), LEAST_WEIGHT) if self.sections >= FEWEST_SECTIONS else 1


def keywords_of(entry: Entry) -> Keywords | None:
    """A short section gets none of its own: its extract says as much."""
    stored: Keywords | None = entry.json(KEYWORDS, Keywords)
    if stored or not entry.sections:
        return stored
    share = max(SAMPLE // len(entry.sections), LEAST_SAMPLE)
    words, texts = _read([prose(entry, section, share) for section in entry.sections])
    whole, headings, weights, long = Wording(), Wording(), _OwnWeights(), {}
    for section, text in zip(entry.sections, texts, strict=True):
        weights.add(counts := text.words())
        whole.extend(text)
        headings.extend(heading := words.read(own_heading(section)))
        if counts.total() >= LONG_TEXT:
            long[section.id] = text, heading
    sections = {key: choose(*pair, FOR_SECTION, weights) for key, pair in long.items()}
    return Keywords(choose(whole, headings, FOR_DOCUMENT, weights), sections)


def _read(texts: list[str]) -> tuple[Vocabulary, list[Wording]]:
    """Trying every language costs more than all the rest for a short note, so plain English is not tried further."""
    words = vocabulary("english")
    read = list(map(words.read, texts))
    common = sum(sum(map(FUNCTION_WORDS.__contains__, text.tokens)) for text in read)
    if common < PLAINLY_ENGLISH * sum(len(text.tokens) for text in read):
        words = vocabulary(language_of(texts))
        read = [Wording(text.tokens, list(map(words.__getitem__, text.tokens))) for text in read]
    return words, read
