"""Two small forests of decision trees, trained by benchmarks/train_headings.py and shipped as data."""

from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.headings.features import Row, context_features, probability

Node = Any
"""A leaf's log-odds, or [feature, threshold, node if at most, node if above]."""
HOPELESS = -4.0
"""Log-odds, one in fifty-five. No context saves a candidate that starts below this."""


class Model(msgspec.Struct):
    own: list[Node]
    """Judges a candidate by itself."""
    context: list[Node]
    """Corrects that by what was thought of the others."""

    def chances(self, candidates: list[Candidate], rows: list[Row]) -> list[float]:
        """For each candidate, the probability that it is a heading."""
        odds = [log_odds(self.own, row) for row in rows]
        contexts = context_features(candidates, odds)
        return [
            probability(first + log_odds(self.context, context + row)) if first > HOPELESS else 0.0
            for first, context, row in zip(odds, contexts, rows, strict=True)
        ]


def log_odds(forest: list[Node], row: Row) -> float:
    total = 0.0
    for node in forest:
        while type(node) is list:
            node = node[2] if row[node[0]] <= node[1] else node[3]
        total += node
    return total


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(files(__package__).joinpath("model.json").read_bytes(), type=Model)
