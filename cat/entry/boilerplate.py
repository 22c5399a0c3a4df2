"""Tell a licence or a disclaimer, which unrelated documents share, from the text that a copy shares.

Every doubt is settled as a copy, since a leak is worse than an entry withheld for nothing.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from cat.entry.entry import Entry
from cat.entry.likeness import Wording, lines_of, phrases_of, words_of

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


# From their first words to their last, in lower case and without punctuation.
_PUBLIC_LICENCE = re.compile(
    r"(?:copyright .{,100}? )?(?:permission is hereby granted free of charge .{,1200}? dealings in the software"
    r"|redistribution and use in source and binary forms .{,1800}? possibility of such damage)"
    r"|licensed under the apache license .{,600}? limitations under the license"
    r"|(?:apache license|gnu (?:affero )?general public license) version \d .{,35000}? end of terms and conditions"
    r"(?: (?:appendix )?how to apply .{,3500}(?:limitations under the license|lgpl html|instead of this license))?"
)


class Text:
    def __init__(self, entry: Entry, wording: Wording) -> None:
        self._entry = entry
        self.title = {word for word in words_of(entry.title) if word.isalpha()}
        self.phrases, self.however_wrapped = wording.phrases, wording.however_wrapped

    @cached_property
    def licences(self) -> set[int]:
        """The phrases of the public licences that it quotes, which need no third document to show what they are."""
        lines = [" ".join(words) for words in map(words_of, lines_of(self._entry)) if words]
        quoted = " ".join(_PUBLIC_LICENCE.findall(" ".join(lines)))
        whole = [line for line in lines if line in quoted]
        return {phrase for text in (quoted, *whole) for phrase in phrases_of(text.split())}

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
    own = withheld.phrases - withheld.licences
    if withheld.licences and len(own) >= OWN and len(own & shared) <= (1 - NEARLY_ALL) * len(own):
        return True
    unrelated = [withheld]
    for other in islice((one for one in published if one.has(shared)), MOST_TRIED):
        if all(other.is_unrelated(one, shared) for one in unrelated):
            unrelated.append(other)
            if len(unrelated) == SEVERAL:
                return True
    return False
