"""What the last run made of each entry, so that the next links again only those which a change can touch."""

import contextlib

import msgspec
from msgspec import Struct

from cat.entry.library import Library
from cat.files import write_atomically
from cat.link.documents.questions import Questions
from cat.link.documents.report import Missing, Reported, Undefined
from cat.link.proposals import Proposal

CACHE = "link-outcomes.msgpack"


class Outcome(Struct, array_like=True, gc=False):
    stamp: str
    asked: list[str]
    defined: int
    reached: list[str]
    """The definitions that its links lead to in sheets and cited works, which the graph lists only if reached."""
    mentions: bytes
    links: list[Reported]
    proposals: list[Proposal]
    undefined: list[Undefined]
    lacking: list[Missing]
    definitions: bytes = b""
    """Like `mentions`, its nodes as the graph spells them."""


class Outcomes(Struct):
    settings: bytes = b""
    """A digest of all else that they depend on."""
    answers: dict[str, int] = {}
    by_entry: dict[str, Outcome] = {}

    def standing(self, stamps: dict[str, str], questions: Questions) -> dict[str, Outcome]:
        """Those of unchanged entries, whose every question still gets the same answer."""
        before, self.answers = self.answers, {question: questions.answer(question) for question in self.answers}
        changed = {question for question, answer in before.items() if self.answers[question] != answer}
        return {
            slug: outcome
            for slug, outcome in self.by_entry.items()
            if outcome.stamp == stamps.get(slug) and changed.isdisjoint(outcome.asked)
        }


def load(library: Library, settings: bytes) -> Outcomes:
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeError):
        if (found := msgspec.msgpack.decode(library.cache(CACHE).read_bytes(), type=Outcomes)).settings == settings:
            return found
    return Outcomes(settings)


def save(library: Library, outcomes: Outcomes, questions: Questions) -> None:
    """Hold the lock."""
    asked = set[str]().union(*(outcome.asked for outcome in outcomes.by_entry.values()))
    for question in outcomes.answers.keys() - asked:
        del outcomes.answers[question]
    outcomes.answers |= {question: questions.answer(question) for question in asked - outcomes.answers.keys()}
    write_atomically(library.cache(CACHE), msgspec.msgpack.encode(outcomes), durable=False)
