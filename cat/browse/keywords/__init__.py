"""Each entry's keywords.json: what is frequent in a section or document, and rare across its library."""

import os
from collections.abc import Iterator

from msgspec import to_builtins

from cat.browse.keywords.prose import prose
from cat.browse.keywords.scoring import Weights, choose
from cat.browse.keywords.words import Vocabulary, Wording, language_of, vocabulary
from cat.browse.texts import one_at_a_time, own_heading
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from rungs.request import as_text

KEYWORDS = "keywords.json"
FOR_DOCUMENT, FOR_SECTION = 12, 8
FEWEST_SECTIONS = 3
"""With fewer, "rare across the library" means nothing."""


def compute(library: Library) -> Iterator[tuple[Entry, Json | None]]:
    """Each entry, with what its keywords.json should hold, or None if it should have none. Writes nothing."""
    weights, languages = Weights(), {}
    for entry in one_at_a_time(library):
        texts = [prose(entry, section) for section in entry.sections]
        languages[entry.path] = language_of(texts)
        for text in texts:
            weights.add(vocabulary(languages[entry.path]).read(text).words())
    name = as_text(os.path.relpath(library.path, library.home))
    corpus = {"library": name, "sections": weights.sections, "terms": len(weights), "weighting": "log-entropy"}
    for path, language in languages.items():
        entry = Entry(path)
        if weights.sections < FEWEST_SECTIONS or not entry.sections:
            yield entry, None
        else:
            header = {"$schema": "folio-keywords/v1", "entry": entry.slug, "corpus": corpus}
            yield entry, header | _keywords(entry, vocabulary(language), weights)


def _keywords(entry: Entry, words: Vocabulary, weights: Weights) -> Json:
    whole, headings, sections = Wording(), Wording(), {}
    for section in entry.sections:
        text, heading = words.read(prose(entry, section)), words.read(own_heading(section))
        whole.extend(text)
        headings.extend(heading)
        if chosen := choose(text, heading, FOR_SECTION, weights):
            sections[section.id] = to_builtins(chosen)
    return {"document": to_builtins(choose(whole, headings, FOR_DOCUMENT, weights)), "sections": sections}


def stale(library: Library) -> list[str]:
    """The slugs of the entries whose file is missing, out of date, or should not be there."""
    return [entry.slug for entry, wanted in compute(library) if not entry.holds(KEYWORDS, wanted)]


def write(library: Library) -> list[str]:
    """Bring every file up to date, and return the slugs of the entries in which that changed something."""
    changed = []
    with library.lock():
        for entry, wanted in compute(library):
            if entry.holds(KEYWORDS, wanted):
                continue
            changed.append(entry.slug)
            if wanted is None:
                entry.remove(KEYWORDS)
            else:
                entry.write_node(KEYWORDS, wanted)
    return changed
