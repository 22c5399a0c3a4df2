"""One person's sitting at a library's review queue."""

from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec

from cat.entry.library import Library
from cat.link import decisions, proposals
from cat.link.decisions import Decision, Verdict
from cat.link.proposals import Proposal

SURE = 0.99
"""From this confidence up, proposals may be accepted as one band."""


def waiting(library: Library, decided: decisions.Decisions | None = None) -> list[Proposal]:
    """What no decision has settled, the likeliest first."""
    decided = decided or decisions.read(library)
    queued = (proposal for source in proposals.SOURCES for proposal in proposals.read(library, source))
    return sorted((proposal for proposal in queued if _is_open(proposal, decided)), key=lambda one: -one.confidence)


def _is_open(proposal: Proposal, decided: decisions.Decisions) -> bool:
    return decided.verdict(proposal.relation, proposal.left.key, proposal.right.key) is None


class Sitting:
    """Each decision is on disk before the next question is asked."""

    def __init__(self, library: Library, reviewer: str) -> None:
        self.library, self.reviewer = library, reviewer
        self.decided = decisions.read(library)
        self.made: list[Decision] = []

    def waiting(self) -> list[Proposal]:
        return waiting(self.library, self.decided)

    def is_open(self, proposal: Proposal) -> bool:
        return _is_open(proposal, self.decided)

    def decide(self, chosen: Iterable[Proposal], verdict: Verdict, band: float | None = None) -> list[Decision]:
        """Record a verdict on those still open. One that an earlier decision rules out is passed over."""
        now, made = _now(), []
        for proposal in filter(self.is_open, chosen):
            left, right = proposal.left, proposal.right
            titles = left.title, right.title
            made.append(Decision(proposal.relation, left.key, right.key, verdict, self.reviewer, now, titles, band))
            self.decided.add(made[-1])
        self._save(made)
        return made

    def withdraw(self, earlier: Iterable[Decision]) -> None:
        now = _now()
        self._save([msgspec.structs.replace(one, verdict="withdrawn", by=self.reviewer, at=now) for one in earlier])
        self.decided = decisions.read(self.library)

    def _save(self, made: list[Decision]) -> None:
        with self.library.lock():
            decisions.append(self.library, made)
        self.made += made


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
