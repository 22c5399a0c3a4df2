"""Tables that go through another document clause by clause, as a test report does with its standard."""

from collections import Counter
from collections.abc import Callable, Sequence

from cat.link.documents.marks import Spot
from cat.link.documents.vocabulary import stems


def rows(table: list[Spot], written: Callable[[str], Sequence[Spot]]) -> dict[str, Spot]:
    """By the row's key, the clause that it repeats. `written` gives the clauses that have a key and are no rows.

    They are those of the one document that has most of the rows under the same numbers, in like words.
    """
    pairs = [(row, clause) for row in table for clause in written(row.mark.key)]
    alike = Counter(clause.slug for row, clause in pairs if stems(row.mark.about) & stems(clause.mark.about))
    (source, most), (_, second) = [*alike.most_common(2), ("", 0), ("", 0)][:2]
    return {
        row.mark.key: clause for row, clause in pairs if clause.slug == source and most > max(1, second, len(table) / 2)
    }
