"""Candidates for spans that name no definition: a slip in an identifier, or a product sheet's own number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from cat.link.documents import codes
from cat.link.documents.defining.catalogue import Catalogue
from cat.link.documents.marks import Spot
from cat.link.documents.resolving.likeness import shared_words
from cat.link.documents.resolving.link import DOUBTFUL, SURE, UNLIKELY, Link
from cat.link.documents.vocabulary import stems

COMMON = 50
"""A word in more definitions than this does not single one out."""
LONG = 8
"""From this many letters, one slip is likelier than another word."""

_LOOKALIKES = str.maketrans("oil", "011")
_REVISION = re.compile(r"(?i)(?:~|[_ -](?:v|rev\.? ?))\d+$|:\d{4}$")


class Neighbours:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._codes = [spot for spots in catalogue.owners.values() for spot in spots if spot.mark.kind == "code"]
        self._families = {
            family for family, size in Counter(spot.mark.family for spot in self._codes).items() if family and size > 1
        }

    def is_of_a_family(self, spot: Spot) -> bool:
        """Whether it is written as the defined members of some family are."""
        return _style(spot.mark.text) in self._styles and spot.mark.key not in self._catalogue.owners

    def candidates(self, spot: Spot) -> Iterator[Link]:
        if spot.mark.kind == "item":
            yield from self._same_item(spot)
        elif spot.mark.kind == "code" and self.is_of_a_family(spot):
            yield from self._slip(spot)

    @cached_property
    def _styles(self) -> set[str]:
        return {_style(spot.mark.text) for spot in self._codes if spot.mark.family in self._families}

    @cached_property
    def _by_skeleton(self) -> dict[str, Spot]:
        return {_skeleton(spot.mark.text): spot for spot in self._codes}

    @cached_property
    def _alphabet(self) -> list[str]:
        return sorted({character for spot in self._codes for character in spot.mark.key})

    @cached_property
    def _by_word(self) -> dict[str, list[Spot]]:
        index = defaultdict(list)
        for spot in self._codes:
            words = stems(spot.mark.context if spot.mark.form == "row" else spot.mark.about)
            for word in words | {found[2][0].key for found in codes.find(spot.mark.context)}:
                index[word].append(spot)
        return index

    def _slip(self, spot: Spot) -> Iterator[Link]:
        spelling = spot.mark.spellings[0]
        if twin := self._by_skeleton.get(_skeleton(spelling.text)):
            yield Link(
                spot, spelling, twin, DOUBTFUL, "it differs in revision, or in look-alike characters", guess=True
            )
            return
        owners = self._catalogue.owners
        near = [one for key in sorted(_edits(spelling.key, self._alphabet) & owners.keys()) for one in owners[key]]
        # Most numbers are one digit from another, so there the line must also name the thing.
        spelt = sum(map(str.isalpha, spelling.key)) >= LONG
        numbered = len(_digits(spot)) > 1
        near = [
            one
            for one in near
            if (spelt and _digits(one) == _digits(spot))
            or (numbered and one.mark.family == spelling.family and shared_words(spot, one))
        ]
        if near:
            best = max(near, key=lambda one: shared_words(spot, one))
            yield Link(spot, spelling, best, UNLIKELY, "it is defined nowhere, and one character from this", guess=True)

    def _same_item(self, spot: Spot) -> Iterator[Link]:
        spelling = spot.mark.spellings[0]
        holding = [one for one in self._by_word.get(spelling.key, []) if one.slug != spot.slug]
        if len(holding) == 1:
            yield Link(spot, spelling, holding[0], SURE, "its description gives this sheet's number")
            return
        lists = (self._by_word.get(word, []) for word in sorted(stems(spot.mark.about)))
        counts = Counter(one for found in lists if len(found) <= COMMON for one in found if one.slug != spot.slug)
        for best, count in counts.most_common(1):
            if count > 1:
                yield Link(spot, spelling, best, DOUBTFUL, "the page's head and this description agree", guess=True)


@lru_cache(10_000)
def _style(text: str) -> str:
    """The prefix as written, and whether a number follows."""
    return re.split(r"[\W\d_]", text)[0] + ("9" if re.search(r"\d", _REVISION.sub("", text)) else "")


def _digits(spot: Spot) -> str:
    return re.sub(r"\D", "", spot.mark.key)


def _skeleton(text: str) -> str:
    """The key without its revision, and with look-alike letters as digits."""
    return codes.key(_REVISION.sub("", text)).translate(_LOOKALIKES)


def _edits(key: str, alphabet: list[str]) -> set[str]:
    """Every key one insertion, deletion, change or swap away."""
    edits = set()
    for cut in range(len(key) + 1):
        left, right = key[:cut], key[cut:]
        edits |= {left + right[1:], left + right[1:2] + right[:1] + right[2:]}
        edits |= {left + character + rest for character in alphabet for rest in (right, right[1:])}
    return edits - {key}
