"""What the model is told the second time: the contents page, and what it thought of the other candidates."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from statistics import fmean, median

from rungs.pdf.headings.candidates import HEADING_TAGS, SET_OFF, Candidate, grouped, kind, spaced_kind
from rungs.pdf.headings.features import Row, clamp

SURE = 0.6
LIKELY = 0.3
FAR = 20
"""Lines."""


class Context:
    def __init__(self, candidates: list[Candidate], chances: list[float]) -> None:
        self.candidates = candidates
        self.chances = chances
        self.of_kind = self._means(spaced_kind, chances)
        self.of_look = self._means(_look, chances)
        self.of_run = self._means(lambda each: each.run, chances)
        self.listed_of_kind = self._means(kind, [each.is_listed for each in candidates])
        sure = [each for each, chance in zip(candidates, chances, strict=True) if chance > SURE]
        self.sure_looks = Counter(map(_look, sure))
        self.first_sure = sure[0].offset if sure else math.inf
        self.sure_size = median([each.style.size for each in sure] or [math.inf])
        self.sure_numbered = fmean([each.number is not None for each in sure] or [0])
        self.listed_size = median([each.style.size for each in candidates if each.is_listed] or [math.inf])
        self.likely = [each.offset for each, chance in zip(candidates, chances, strict=True) if chance > LIKELY]
        self.strongest = {each.wanted.whole: _strength(each) for each in sorted(candidates, key=_strength)}
        self.styles = Counter(each.style for each in candidates)
        self.stacked = {
            each.offset
            for upper, lower in pairwise(candidates)
            if upper.is_just_before(lower) and kind(upper) == kind(lower)
            for each in (upper, lower)
        }

    def features(self, index: int) -> Row:
        each, chance = self.candidates[index], self.chances[index]
        before, after = bisect_left(self.likely, each.offset), bisect_right(self.likely, each.offset)
        unlisted, stacked = not each.is_listed, each.offset in self.stacked
        unnumbered = 0 if each.number else self.sure_numbered
        return {
            "kind_odds": self.of_kind[index] - chance,
            "look_odds": self.of_look[index] - chance,
            "run_odds": self.of_run[index] - chance,
            "like_sure": self.sure_looks[_look(each)] - (chance > SURE) >= 2,
            "larger_than_sure": clamp(each.style.size / self.sure_size - 1, -0.5, 0.5),
            "sure_before": each.offset >= self.first_sure,
            "unnumbered": unnumbered,
            "listed": each.is_listed,
            "tagged": each.first.tag in HEADING_TAGS and each.text[-1] not in ".,;",
            "kind_listed": self.listed_of_kind[index],
            "passed_over": unlisted * max(self.listed_of_kind[index], 0.5 * (each.style.size > self.listed_size)),
            # A chapter's own list of contents only mentions headings that are printed more strongly elsewhere.
            "echo": unlisted and bool(stacked or each.number) and self.strongest[each.wanted.whole] > _strength(each),
            "stacked": unlisted and stacked,
            "lone": unnumbered * (unlisted and self.styles[each.style] == 1),
            "lines_to_next": min(self.likely[after] - each.offset - each.place.length, FAR)
            if after < len(self.likely)
            else FAR,
            "lines_from_previous": min(each.offset - self.likely[before - 1], FAR) if before else FAR,
        }

    def _means(self, key: Callable[[Candidate], Hashable], values: Sequence[float]) -> dict[int, float]:
        """For each candidate, the mean of the values of those that share its key."""
        means: dict[int, float] = {}
        for members in grouped(self.candidates, key):
            means |= dict.fromkeys(members, sum([values[index] for index in members]) / len(members))
        return means


def _look(candidate: Candidate) -> Hashable:
    return candidate.style, candidate.capitals, bool(candidate.place.run_in), candidate.space_above > SET_OFF


def _strength(candidate: Candidate) -> tuple[bool, float, bool]:
    return candidate.is_listed, candidate.style.size, candidate.style.bold
