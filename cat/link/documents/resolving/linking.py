"""From a collection's scans to its links."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from cat.link.decisions import Decisions
from cat.link.documents.defining.catalogue import Catalogue, Role
from cat.link.documents.defining.claims import Series
from cat.link.documents.marks import Scan, Spot
from cat.link.documents.resolving.link import DOUBTFUL, EVEN, Link
from cat.link.documents.resolving.names import Names
from cat.link.documents.resolving.near import Neighbours
from cat.link.documents.resolving.resolve import Resolver


class Linking:
    def __init__(self, scans: list[Scan], roles: Mapping[str, Role]) -> None:
        self.catalogue = Catalogue(scans, roles)
        self.links: list[Link] = []
        self.undefined: list[Spot] = []
        self.open: list[Spot] = []
        """Spans that should name something, for which the rules found no candidate."""
        self._unresolved: list[Spot] = []
        names, neighbours = Names(scans, self.catalogue), Neighbours(self.catalogue)
        referring = [scan for scan in scans if roles.get(scan.slug) != "defines"]
        resolvers = {scan.slug: Resolver(scan, self.catalogue, names) for scan in referring}
        popular = self._popular(resolvers)
        for resolver in resolvers.values():
            resolver.resolve(popular)
            self.links += resolver.links
            self._unresolved += resolver.unresolved
            self._look_further(resolver, neighbours)

    def _popular(self, resolvers: dict[str, Resolver]) -> set[Series]:
        """The series of which other documents cite at least half, in a family of which they cite more than one."""
        cited: defaultdict[Series, set[str]] = defaultdict(set)
        for slug, resolver in resolvers.items():
            for series, keys in resolver.cited.items():
                if series[0] != slug:
                    cited[series] |= keys
        sizes = Counter((spot.slug, spot.mark.family) for spot in self.catalogue.defined.values())
        families: defaultdict[str, set[str]] = defaultdict(set)
        for (_, family), keys in cited.items():
            families[family] |= keys
        return {
            series for series, keys in cited.items() if 2 * len(keys) >= sizes[series] and len(families[series[1]]) > 1
        }

    def _look_further(self, resolver: Resolver, neighbours: Neighbours) -> None:
        cited = {link.definition.mark.family for link in resolver.links if link.confidence > DOUBTFUL}
        for spot in resolver.unresolved:
            near = list(neighbours.candidates(spot))
            self.links += near
            if spot.mark.kind == "code" and (near or spot.mark.family in cited) and neighbours.is_of_a_family(spot):
                self.undefined.append(spot)
            if not near and (spot.mark.proposed or spot.mark.kind == "item"):
                self.open.append(spot)

    def settle(self, gate: float, decided: Decisions) -> list[Link]:
        """Give each link its state. Return those that are a person's to decide, whether or not they have."""
        self._add_accepted(decided)
        asked = []
        for link in self.links:
            verdict = decided.verdict(link.relation, link.name, link.definition.name)
            if not verdict and not link.guess and link.confidence >= gate:
                link.state = "linked"
                continue
            asked.append(link)
            if verdict:
                link.state, link.basis = "linked" if verdict == "accepted" else "rejected", "person"
        return asked

    def _add_accepted(self, decided: Decisions) -> None:
        """What a person accepted holds while both ends exist, even once the rules no longer propose it."""
        accepted = {
            (one.relation, one.left): self.catalogue.defined[one.right]
            for one in decided.standing.values()
            if one.verdict == "accepted" and one.right in self.catalogue.defined
        }
        if not accepted:
            return
        proposed = {(link.mention, link.definition) for link in self.links}
        spans = [(link.mention, link.spelling, link.named) for link in self.links]
        for spot, spelling, named in spans + [(spot, spot.mark.spellings[0], "") for spot in self._unresolved]:
            link = Link(spot, spelling, spot, EVEN, "a person accepted it", guess=True, named=named)
            definition = accepted.get((link.relation, link.name))
            if definition and (spot, definition) not in proposed:
                proposed.add((spot, definition))
                link.definition = definition
                self.links.append(link)
