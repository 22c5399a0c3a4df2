"""Candidates for spans that name no definition: a slip in an identifier, or a product sheet's own number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from cat.link.documents import codes
from cat.link.documents.defining.catalogue import Catalogue
from cat.link.documents.marks import Spot
from cat.link.documents.questions import Questions
from cat.link.documents.resolving.link import DOUBTFUL, SURE, UNLIKELY, Link
from cat.link.documents.vocabulary import stems

COMMON = 50
"""A word in more definitions than this does not single one out."""
LONG = 8
"""From this many letters, one slip is likelier than another word."""

_LOOKALIKES = str.maketrans("oil", "011")
_PREFIX, _DIGIT = re.compile(r"[\W\d_]"), re.compile(r"\d")
_REVISION = re.compile(r"(?i)(?:~|[_ -](?:v|rev\.? ?))\d+$|:\d{4}$")


class Neighbours:
    def __init__(self, catalogue: Catalogue, questions: Questions) -> None:
        self._catalogue, watch = catalogue, questions.watch
        self._style = watch("style", lambda style: [style] if style in self._styles else [])
        self._twin = watch("twin", lambda skeleton: self._by_skeleton.get(skeleton, []))
        self._near = watch("near", lru_cache(None)(self._one_edit_away))
        self._described = watch("word", lambda word: self._by_word.get(word, [])[: COMMON + 1])

    @cached_property
    def _codes(self) -> list[Spot]:
        return [spot for spots in self._catalogue.by_key.values() for spot in spots if spot.mark.kind == "code"]

    def is_of_a_family(self, spot: Spot) -> bool:
        """Whether it is written as the defined members of some family are."""
        return bool(self._style(_style(spot.mark.text))) and not self._catalogue.owners(spot.mark.key)

    def _one_edit_away(self, key: str) -> list[Spot]:
        owners = self._catalogue.by_key
        return [one for edit in sorted(_edits(key, self._alphabet) & owners.keys()) for one in owners[edit]]

    def candidates(self, spot: Spot) -> Iterator[Link]:
        if spot.mark.kind == "item":
            yield from self._same_item(spot)
        elif spot.mark.kind == "code" and not codes.is_short(spot.mark.text) and self.is_of_a_family(spot):
            yield from self._slip(spot)

    @cached_property
    def _styles(self) -> set[str]:
        sizes = self._catalogue.families
        return {_style(spot.mark.text) for spot in self._codes if spot.mark.family and sizes[spot.mark.family] > 1}

    @cached_property
    def _by_skeleton(self) -> dict[str, list[Spot]]:
        return {_skeleton(spot.mark.text): [spot] for spot in self._codes}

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
        if twins := self._twin(_skeleton(spelling.text)):
            reason = "it differs in revision, or in look-alike characters"
            yield Link(spot, spelling, twins[0], DOUBTFUL, reason, guess=True)
            return
        # Most numbers are one digit from another, so there the line must also name the thing.
        spelt = sum(map(str.isalpha, spelling.key)) >= LONG
        numbered = len(_digits(spot)) > 1
        near = [
            one
            for one in self._near(spelling.key)
            if (spelt and _digits(one) == _digits(spot))
            or (numbered and one.mark.family == spelling.family and _shared_words(spot, one))
        ]
        if near:
            best = max(near, key=lambda one: _shared_words(spot, one))
            yield Link(spot, spelling, best, UNLIKELY, "it is defined nowhere, and one character from this", guess=True)

    def _same_item(self, spot: Spot) -> Iterator[Link]:
        spelling = spot.mark.spellings[0]
        holding = [one for one in self._described(spelling.key) if one.slug != spot.slug]
        if len(holding) == 1:
            yield Link(spot, spelling, holding[0], SURE, "its description gives this sheet's number")
            return
        lists = (self._described(word) for word in sorted(stems(spot.mark.about)))
        counts = Counter(one for found in lists if len(found) <= COMMON for one in found if one.slug != spot.slug)
        for best, count in counts.most_common(1):
            if count > 1:
                yield Link(spot, spelling, best, DOUBTFUL, "the page's head and this description agree", guess=True)


def _shared_words(mention: Spot, definition: Spot) -> int:
    return len(stems(mention.line.text) & stems(definition.mark.about) - stems(definition.mark.text))


def _style(text: str) -> str:
    """The prefix as written, and whether a number follows."""
    return _PREFIX.split(text, 1)[0] + ("9" if _DIGIT.search(_REVISION.sub("", text)) else "")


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
