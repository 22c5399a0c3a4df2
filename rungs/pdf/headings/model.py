"""Three small forests of decision trees, trained by benchmarks/train_headings.py and shipped as data."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import mul
from typing import Any

import msgspec

from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.headings.features import Row, context_features, probability
from rungs.pdf.headings.levels import Nesting

Node = Any
"""A leaf's log-odds, or [feature, threshold, node if at most, node if above]."""
HOPELESS = -4.5
"""Log-odds, one in ninety. Only the contents page saves a candidate that starts below this."""


class Forest(msgspec.Struct):
    bias: float
    weights: list[float]
    trees: list[Node]

    def log_odds(self, row: Sequence[float]) -> float:
        total: float = self.bias + sum(map(mul, self.weights, row))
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
        return [
            probability(first + self.context.log_odds(context)) if is_hopeful(each, first) else 0.0
            for each, first, context in zip(candidates, odds, context_features(candidates, odds), strict=True)
        ]

    def levels(self, headings: list[Candidate]) -> list[int]:
        return Nesting(headings).levels(cache(self.nesting.log_odds))


def is_hopeful(candidate: Candidate, odds: float) -> bool:
    return odds > HOPELESS or candidate.listed_indent is not None


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(files(__package__).joinpath("model.json").read_bytes(), type=Model)
