"""Numbers and lists in words: as messages give them, and as our word lists are written."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

NAMED = 3
"""How many things a message names before it only counts them."""
LONGEST_TITLE = 100
"""Some documents give a whole paragraph as their title."""

Label = TypeVar("Label", bound=str)


def count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def tally(counts: Mapping[Label, int]) -> str:
    """Such as "2 confirmed, 1 draft"."""
    return ", ".join(f"{number:,} {label}" for label, number in sorted(counts.items()) if number)


def some(names: Sequence[str]) -> str:
    return ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED} more" if len(names) > NAMED else "")


def short(title: str) -> str:
    line = " ".join(title.split())
    return line if len(line) <= LONGEST_TITLE else line[:LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())
