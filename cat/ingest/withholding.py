"""What may be a withheld document's next edition, or an edited copy of it, is withheld with it."""

from collections import defaultdict
from functools import cached_property

from cat.entry import identity
from cat.entry.copies import Copies
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.withheld import Hold, Withheld
from cat.ingest.build import Order
from cat.ingest.following import Follower
from cat.ingest.known import Known, KnownEntries
from cat.ingest.matching import Match, Matcher


def why_withheld(slug: str, original: str) -> str:
    release = f"`cat library:withhold {slug} --release` frees it"
    return f"withheld, since it has the text or the path of the withheld {original}; {release}"


class Inheritance:
    def __init__(self, library: Library, entries: KnownEntries, matcher: Matcher, follower: Follower) -> None:
        self._library, self._entries, self._matcher, self._follower = library, entries, matcher, follower

    @cached_property
    def _withheld(self) -> Withheld:
        return Withheld(self._library)

    @cached_property
    def _copies(self) -> Copies:
        return Copies(self._library, self._withheld.every_hold)

    @cached_property
    def _by_path(self) -> dict[str | None, list[Hold]]:
        found: defaultdict[str | None, list[Hold]] = defaultdict(list)
        for hold in self._withheld.every_hold:
            found[hold.path].append(hold)
        return dict(found)

    def apply(self, match: Match, order: Order, entry: Entry) -> list[str]:
        """Add to the order's identity whatever withheld document the entry derives from. Return what to say."""
        withheld, document, known = self._withheld, order.identity, match.known
        if not withheld.every_hold or withheld.holds_on(document) or (known and withheld.covers(known.entry)):
            return []
        # A table's rows are in its source, so it is compared once it has an entry that says where that is.
        holds = [] if entry.kind == "tabular" else self._copies.repeated_in(entry, self._has_changed)
        holds += self._displaced_by(order)
        if not (holds := [hold for hold in holds if not (known and known.facts.identity.id in hold.released)]):
            return []
        document.derived_from = identity.joined(document.derived_from, *(hold.editions for hold in holds))
        return [why_withheld(order.slug, holds[0].entry)]

    def _displaced_by(self, order: Order) -> list[Hold]:
        """Those whose source was at this path, and has turned up nowhere else."""
        matched = self._matcher.matched
        there = self._by_path.get(order.identity.path or "", [])
        holds = [hold for hold in there if not any(known in matched for known in self._holders(hold))]
        for known in self._entries.by_place.get(order.source.place, ()):
            holds += [] if known in matched else self._withheld.holds_on(known.facts.identity)
        return holds

    def _holders(self, hold: Hold) -> list[Known]:
        return [known for digest in hold.editions for known in self._entries.by_digest.get(digest, ())]

    def _has_changed(self, hold: Hold) -> bool:
        """Whether this run finds the document edited, moved or gone."""
        matched = self._matcher.matched
        return any(
            matched[known].relation != "same" if known in matched else self._follower.is_missing(known)
            for known in self._holders(hold)
        )
