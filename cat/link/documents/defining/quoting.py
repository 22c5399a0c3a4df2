"""Tables that go through another document clause by clause, as a test report does with its standard."""

from collections import defaultdict
from collections.abc import Iterable

from cat.link.documents.defining.claims import RANK
from cat.link.documents.marks import Spot
from cat.link.documents.vocabulary import stems


def rows(clauses: Iterable[Spot]) -> dict[str, Spot]:
    """By the row's name, the clause that it repeats."""
    tabled: defaultdict[str, list[Spot]] = defaultdict(list)
    written: defaultdict[str, dict[str, Spot]] = defaultdict(dict)
    for spot in clauses:
        if spot.mark.form == "row":
            tabled[spot.slug].append(spot)
        elif RANK[spot.mark.form] >= RANK["lead"]:
            written[spot.mark.key][spot.slug] = spot
    found: dict[str, Spot] = {}
    for table in tabled.values():
        source = _source(table, written)
        found |= {row.name: written[row.mark.key][source] for row in table if source in written[row.mark.key]}
    return found


def _source(table: list[Spot], written: dict[str, dict[str, Spot]]) -> str:
    """The one document that has most of the rows under the same numbers, in like words; empty if there is none."""
    alike: defaultdict[str, int] = defaultdict(int)
    for row in table:
        for slug, clause in written[row.mark.key].items():
            alike[slug] += bool(stems(row.mark.about) & stems(clause.mark.about))
    most = max(alike.values(), default=0)
    best = [slug for slug, count in alike.items() if count == most]
    return best[0] if len(best) == 1 and most > max(1, len(table) / 2) else ""
