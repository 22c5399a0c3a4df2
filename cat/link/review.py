"""One person's session at a library's review queue."""

from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec

from cat.entry.library import Library
from cat.link import decisions, proposals
from cat.link.decisions import Decision, Verdict
from cat.link.proposals import Proposal

SURE = 0.99
"""From this confidence up, proposals may be accepted as one band."""
PREVIEW = 4
"""Proposals of each of two kinds that are shown before a band is accepted; more would not fit on a screen."""


def _queued(library: Library) -> list[Proposal]:
    queued = (proposal for source in proposals.SOURCES for proposal in proposals.read(library, source))
    return sorted(queued, key=lambda proposal: -proposal.confidence)


def waiting(library: Library) -> list[Proposal]:
    """What no decision has settled, the likeliest first."""
    return list(filter(decisions.read(library).is_open, _queued(library)))


def weakest(band: list[Proposal]) -> list[Proposal]:
    """The least sure of a band, then those with most against them: many tie at the top, whatever they differ in."""

    def against(proposal: Proposal) -> float:
        return sum(min(reason.bits or 0, 0) for reason in proposal.reasons if reason.about != proposals.ODDS)

    ranked = sorted(band, key=lambda proposal: (proposal.confidence, against(proposal)))
    return ranked[:PREVIEW] + sorted((one for one in ranked[PREVIEW:] if against(one)), key=against)[:PREVIEW]


def unqueued(library: Library) -> list[proposals.Source]:
    """The linkers that left a graph but no queue, as in a fresh clone. What waits of theirs is not known."""
    linked = (source for source in proposals.SOURCES if library.graph_path(source).exists())
    return [source for source in linked if not proposals.file(library, source).exists()]


class ReviewSession:
    """Each decision is on disk before the next question is asked."""

    def __init__(self, library: Library, reviewer: str) -> None:
        self.library, self.reviewer = library, reviewer
        self.decided = decisions.read(library)
        self.queue = _queued(library)
        self.made: list[Decision] = []

    def waiting(self) -> list[Proposal]:
        return list(filter(self.decided.is_open, self.queue))

    def occasions(self) -> list[list[Decision]]:
        """The standing decisions, latest first. Those accepted as one band stay together."""
        grouped: dict[object, list[Decision]] = {}
        for decision in sorted(self.decided.standing.values(), key=lambda decision: decision.at, reverse=True):
            grouped.setdefault(decision.at if decision.band else decision, []).append(decision)
        return list(grouped.values())

    def decide(self, chosen: Iterable[Proposal], verdict: Verdict, band: float | None = None) -> list[Decision]:
        """Record a verdict on those still open. One that an earlier decision rules out is passed over."""
        now, made = _now(), []
        for proposal in filter(self.decided.is_open, chosen):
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

    def finish(self) -> None:
        """Bring the graph up to date. Were this never reached, the next run of either linker would do it."""
        of_records = [decision for decision in self.made if decision.relation in decisions.IDENTIFYING]
        if of_records:
            from cat.link.records import graph

            graph.refresh(self.library, of_records)
        if len(of_records) < len(self.made):
            from cat.link.documents import refresh

            refresh(self.library)

    def _save(self, made: list[Decision]) -> None:
        if not made:
            return
        with self.library.lock():
            decisions.append(self.library, made)
        self.made += made


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
