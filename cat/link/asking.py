"""Put many small questions to a model, in batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from cat.model.errors import UnansweredError

Question = TypeVar("Question")
Answer = TypeVar("Answer")

AT_ONCE = 32


def batched(texts: Sequence[str], characters: int) -> Iterator[list[int]]:
    """The places of the texts, in batches of at most AT_ONCE that together stay within `characters`."""
    batch: list[int] = []
    used = 0
    for place, text in enumerate(texts):
        if batch and (len(batch) == AT_ONCE or used + len(text) > characters):
            yield batch
            batch, used = [], 0
        batch.append(place)
        used += len(text)
    if batch:
        yield batch


def in_halves(
    questions: Sequence[Question], ask: Callable[[Sequence[Question]], list[Answer]], refused: list[Question]
) -> Iterator[Answer]:
    """Ask all at once. What the model refuses is asked again in halves, down to one, which goes to `refused`."""
    try:
        answers = ask(questions)
    except UnansweredError:
        if len(questions) == 1:
            refused.append(questions[0])
            return
        yield from in_halves(questions[: len(questions) // 2], ask, refused)
        yield from in_halves(questions[len(questions) // 2 :], ask, refused)
    else:
        yield from answers
