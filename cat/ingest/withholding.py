"""What may be a withheld document's next edition, or an edited copy of it, is withheld with it."""

from collections import Counter, defaultdict
from functools import cached_property

from cat.entry import identity
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.likeness import Wording
from cat.entry.withheld import Hold, Withheld
from cat.ingest.build import Order
from cat.ingest.editions import ANYWHERE, SAME_PLACE
from cat.ingest.following import Follower
from cat.ingest.known import Known, KnownEntries
from cat.ingest.matching import Match, Matcher


class Inheritance:
    def __init__(self, library: Library, entries: KnownEntries, matcher: Matcher, follower: Follower) -> None:
        self._library, self._entries, self._matcher, self._follower = library, entries, matcher, follower

    @cached_property
    def _withheld(self) -> Withheld:
        return Withheld(self._library)

    @cached_property
    def _index(self) -> dict[int | str, list[int]]:
        """The holds' positions, by each phrase of their sketches and by their sources' paths."""
        found: defaultdict[int | str, list[int]] = defaultdict(list)
        for position, hold in enumerate(self._withheld.every_hold):
            for phrase in hold.phrases:
                found[phrase].append(position)
            if hold.path:
                found[hold.path].append(position)
        return dict(found)

    def apply(self, match: Match, order: Order, entry: Entry) -> list[str]:
        """Add to the order's identity whatever withheld document the entry derives from. Return what to say."""
        withheld, document, known = self._withheld, order.identity, match.known
        if not withheld.every_hold or withheld.holds_on(document) or (known and withheld.covers(known.entry)):
            return []
        holds = self._repeated_in(entry) + self._displaced_by(order)
        if not (holds := [hold for hold in holds if not (known and known.facts.identity.id in hold.released)]):
            return []
        document.derived_from = identity.joined(document.derived_from, *(hold.editions for hold in holds))
        release = f"`cat library:withhold {order.slug} --release` frees it"
        return [f"withheld, since it has the text or the path of the withheld {holds[0].entry}; {release}"]

    def _repeated_in(self, entry: Entry) -> list[Hold]:
        """Half is enough of a document that has just changed, since the entry may then be what it became."""
        phrases = Wording(entry).phrases
        shared = Counter(position for phrase in phrases for position in self._index.get(phrase, ()))
        found = []
        for position, number in sorted(shared.items()):
            hold = self._withheld.every_hold[position]
            share = number / (hold.sketch.count(" ") + 1)
            if (share >= ANYWHERE and entry.kind == "paged") or (share >= SAME_PLACE and self._has_changed(hold)):
                found.append(hold)
        return found

    def _displaced_by(self, order: Order) -> list[Hold]:
        """Those whose source was at this path, and has turned up nowhere else."""
        matched = self._matcher.matched
        there = (self._withheld.every_hold[position] for position in self._index.get(order.identity.path or "", ()))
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
