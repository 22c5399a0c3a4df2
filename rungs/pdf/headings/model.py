"""Three small models, each a weighted sum corrected by decision trees. benchmarks/train_headings.py makes them."""

import math
from functools import cache, cached_property
from importlib.resources import files
from operator import itemgetter, mul
from typing import Any

import msgspec

from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.headings.context import Context
from rungs.pdf.headings.features import Row

Node = Any
"""A leaf's log-odds, or [feature, threshold, node if at most, node if above]."""
SETTLED = 6.0
"""Log-odds beyond which the trees never change the outcome, and are not worth walking."""
HOPELESS = -4.5
"""Log-odds, one in ninety. Only the contents page saves a candidate that starts below this."""


class Forest(msgspec.Struct, dict=True):
    bias: float
    weights: dict[str, float]
    trees: list[Node]

    @cached_property
    def _weighed(self) -> "itemgetter[Any]":
        return itemgetter(*self.weights)

    def log_odds(self, row: Row) -> float:
        total: float = self.bias + sum(map(mul, self.weights.values(), self._weighed(row)))
        if abs(total) > SETTLED:
            return total
        for node in self.trees:
            while type(node) is list:
                node = node[2] if row[node[0]] <= node[1] else node[3]
            total += node
        return total


class Model(msgspec.Struct):
    own: Forest
    """Judges a candidate by itself."""
    context: Forest
    """Corrects that by the contents page and by what was thought of the others."""
    nesting: Forest
    """Whether an open heading is above a new one."""

    def chances(self, candidates: list[Candidate], rows: list[Row]) -> list[float]:
        """For each candidate, the probability that it is a heading."""
        odds = list(map(self.own.log_odds, rows))
        chances = [0.0] * len(candidates)
        for index, row in second_look(candidates, odds).items():
            chances[index] = probability(odds[index] + self.context.log_odds(row))
        return chances


def second_look(candidates: list[Candidate], odds: list[float]) -> dict[int, Row]:
    """The context of each candidate that is worth one."""
    context = Context(candidates, list(map(probability, odds)))
    return {
        index: context.features(index)
        for index, each in enumerate(candidates)
        if odds[index] > HOPELESS or each.is_listed
    }


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(files(__package__).joinpath("model.json").read_bytes(), type=Model)
