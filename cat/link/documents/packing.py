"""Pack items into requests that a model's window can hold."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

TOKENS = 6000
"""For one request: inside the 8,192-token window of a small local model, with room for its answer."""
CHARACTERS_PER_TOKEN = {"letter": 4.0, "digit": 1.5, "space": 8.0, "other": 1.0}


def tokens(text: str) -> float:
    """An estimate. Codes and tables cost far more for their length than prose does."""
    letters = sum(character.isalpha() and character.isascii() for character in text)
    digits, spaces = sum(map(str.isdigit, text)), sum(map(str.isspace, text))
    counts = {"letter": letters, "digit": digits, "space": spaces, "other": len(text) - letters - digits - spaces}
    return sum(count / CHARACTERS_PER_TOKEN[kind] for kind, count in counts.items())


def batches(items: Sequence[Item], text: Callable[[Item], str], characters: int, most: int) -> Iterator[list[Item]]:
    batch: list[Item] = []
    cost = length = 0.0
    for item in items:
        written = text(item)
        cost, length = cost + tokens(written), length + len(written) + 1
        if batch and (cost > TOKENS or length > characters or len(batch) == most):
            yield batch
            batch, cost, length = [], tokens(written), len(written) + 1
        batch.append(item)
    if batch:
        yield batch
