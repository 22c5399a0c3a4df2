"""Tell a licence or a disclaimer, which unrelated documents share, from the text that a copy shares.

Every doubt is settled as a copy, since a leak is worse than an entry withheld for nothing.
"""

from collections.abc import Iterable
from itertools import islice

from cat.entry.entry import Entry
from cat.entry.likeness import Wording, words_of

SEVERAL = 3
"""Unrelated documents that must have the text, counting the withheld one."""
LONGEST = 6000
"""Phrases, a little more than the GPL has. A longer text that they share is the document itself."""
OWN = 5
"""Phrases, or one sentence. A document with less of its own is only the shared text."""
NEARLY_ALL = 0.9
ALIKE_TITLES = 0.5
"""Of the words. `Pump manual` and `Valve manual` share this much, and drafts of one document more."""
MOST_TRIED = 50
"""Documents that have the text. Trying no more keeps the search linear."""


class Text:
    def __init__(self, entry: Entry, wording: Wording) -> None:
        self.title = {word for word in words_of(entry.title) if word.isalpha()}
        self.phrases, self.however_wrapped = wording.phrases, wording.however_wrapped

    def has(self, phrases: set[int]) -> bool:
        return len(phrases & self.however_wrapped) >= NEARLY_ALL * len(phrases)

    def is_unrelated(self, other: "Text", shared: set[int]) -> bool:
        """Whether they have different titles and, apart from what is `shared`, each its own text."""
        if len(self.title & other.title) > ALIKE_TITLES * max(len(self.title), len(other.title)):
            return False
        own = min(len(self.phrases - shared), len(other.phrases - shared))
        common = (self.phrases & other.phrases) - shared
        return bool(self.title and other.title) and own >= OWN and len(common) <= (1 - NEARLY_ALL) * own


def is_all_they_share(withheld: Text, suspect: Text, published: Iterable[Text]) -> bool:
    """Whether the suspect has nothing of the withheld text but what several unrelated documents have."""
    if len(shared := withheld.phrases & suspect.however_wrapped) > LONGEST:
        return False
    unrelated = [withheld]
    for other in islice((one for one in published if one.has(shared)), MOST_TRIED):
        if all(other.is_unrelated(one, shared) for one in unrelated):
            unrelated.append(other)
            if len(unrelated) == SEVERAL:
                return True
    return False
