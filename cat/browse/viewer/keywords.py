"""The keywords that the site shows: an entry's keywords.json, or else what its own text stresses.

The rest of the library plays no part in the latter, so that one changed entry changes no other's page.
"""

from msgspec import Struct

from cat.browse.keywords import FEWEST_SECTIONS, FOR_DOCUMENT, FOR_SECTION, KEYWORDS
from cat.browse.keywords.scoring import Keyword, Weights, choose
from cat.browse.keywords.words import Wording, language_of, vocabulary
from cat.browse.texts import own_heading, source_text
from cat.entry.entry import Entry

SAMPLE = 1_000_000
"""Characters, shared among the sections. More would change a keyword seldom, and takes 30 times its size to hold."""
LEAST_SAMPLE = 500
LEAST_WEIGHT = 0.25


class Keywords(Struct):
    document: list[Keyword]
    sections: dict[str, list[Keyword]] = {}


class _OwnWeights(Weights):
    """A word that every section uses may be the document's subject, so it keeps some weight."""

    def of(self, word: str) -> float:
        return max(super().of(word), LEAST_WEIGHT) if self.sections >= FEWEST_SECTIONS else 1


def keywords_of(entry: Entry) -> Keywords | None:
    stored: Keywords | None = entry.json(KEYWORDS, Keywords)
    if stored or not entry.sections:
        return stored
    share = max(SAMPLE // len(entry.sections), LEAST_SAMPLE)
    texts = [source_text(entry, section)[:share] for section in entry.sections]
    words, weights = vocabulary(language_of(texts)), _OwnWeights()
    read = [(words.read(text), words.read(own_heading(one))) for text, one in zip(texts, entry.sections, strict=True)]
    whole, headings = Wording(), Wording()
    for text, heading in read:
        weights.add(text.words())
        whole.extend(text)
        headings.extend(heading)
    sections = {one.id: choose(*pair, FOR_SECTION, weights) for one, pair in zip(entry.sections, read, strict=True)}
    return Keywords(choose(whole, headings, FOR_DOCUMENT, weights), sections)
