"""Three small forests of decision trees, trained by benchmarks/train_headings.py and shipped as data."""

from collections.abc import Sequence
from functools import cache, partial
from importlib.resources import files
from typing import Any

import msgspec

from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.headings.features import Row, context_features, probability
from rungs.pdf.headings.levels import Nesting

Node = Any
"""A leaf's log-odds, or [feature, threshold, node if at most, node if above]."""
HOPELESS = -4.5
"""Log-odds, one in ninety. Only the contents page saves a candidate that starts below this."""


class Model(msgspec.Struct):
    own: list[Node]
    """Judges a candidate by itself."""
    context: list[Node]
    """Corrects that by what was thought of the others."""

    nesting: list[Node]
    """Whether an open heading is above a new one."""

    def levels(self, headings: list[Candidate]) -> list[int]:
        return Nesting(headings).levels(cache(partial(log_odds, self.nesting)))

    def chances(self, candidates: list[Candidate], rows: list[Row]) -> list[float]:
        """For each candidate, the probability that it is a heading."""
        odds = [log_odds(self.own, row) for row in rows]
        contexts = context_features(candidates, odds)
        return [
            probability(first + log_odds(self.context, context + row)) if is_hopeful(each, first) else 0.0
            for each, first, context, row in zip(candidates, odds, contexts, rows, strict=True)
        ]


def is_hopeful(candidate: Candidate, odds: float) -> bool:
    return odds > HOPELESS or candidate.listed_indent is not None


def log_odds(forest: list[Node], row: Sequence[float]) -> float:
    total = 0.0
    for node in forest:
        while type(node) is list:
            node = node[2] if row[node[0]] <= node[1] else node[3]
        total += node
    return total


@cache
def shipped_model() -> Model:
    return msgspec.json.decode(files(__package__).joinpath("model.json").read_bytes(), type=Model)
