"""Numbers and lists in words: as messages give them, and as our word lists are written."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

NAMED = 3
"""How many things a message names before it only counts them."""

Label = TypeVar("Label", bound=str)


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def tally(counts: Mapping[Label, int]) -> str:
    """Such as "2 confirmed, 1 draft"."""
    return ", ".join(f"{number:,} {label}" for label, number in sorted(counts.items()) if number)


def some(names: Sequence[str]) -> str:
    return ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED} more" if len(names) > NAMED else "")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())
