"""Put many small questions to a model, in batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from cat.model.errors import UnansweredError

Question = TypeVar("Question")
Answer = TypeVar("Answer")

AT_ONCE = 32
TOKENS = 6000
"""For one request: inside the 8,192-token window of a small local model, with room for its answer."""
CHARACTERS_PER_TOKEN = {"letter": 4.0, "digit": 1.5, "space": 8.0, "other": 1.0}


def _tokens(text: str) -> float:
    """An estimate. Codes and tables cost far more for their length than prose does."""
    letters = sum(character.isalpha() and character.isascii() for character in text)
    digits, spaces = sum(map(str.isdigit, text)), sum(map(str.isspace, text))
    counts = {"letter": letters, "digit": digits, "space": spaces, "other": len(text) - letters - digits - spaces}
    return sum(count / CHARACTERS_PER_TOKEN[kind] for kind, count in counts.items())


def batches(
    questions: Sequence[Question],
    text: Callable[[Question], str],
    characters: int,
    most: int = AT_ONCE,
    tokens: float = TOKENS,
) -> Iterator[list[Question]]:
    """Requests of at most `most` questions, whose texts, a line each, stay within `characters` and `tokens`."""
    batch: list[Question] = []
    cost = length = 0.0
    for question in questions:
        written = text(question)
        cost, length = cost + _tokens(written), length + len(written) + 1
        if batch and (cost > tokens or length > characters or len(batch) == most):
            yield batch
            batch, cost, length = [], _tokens(written), len(written) + 1
        batch.append(question)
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
