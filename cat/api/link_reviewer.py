"""A person's decisions on links. This is no part of `Cat`, and like `link:review` it needs a terminal."""

from cat import person
from cat.api.link import Link
from cat.errors import as_cat_errors
from cat.link.decisions import Decision
from cat.link.proposals import HELD_BACK, Proposal, Reason
from cat.link.review import SURE, ReviewSession, weakest

__all__ = ["HELD_BACK", "SURE", "Decision", "LinkReviewer", "Proposal", "Reason", "ReviewSession", "weakest"]


class LinkReviewer(Link):
    @as_cat_errors()
    def sessions(self) -> list[ReviewSession]:
        """One for each library. The name on a decision is the user's own, and no caller can give another."""
        name = person.reviewer()
        return [ReviewSession(library, name) for library in self._queues()]
