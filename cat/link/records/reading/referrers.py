"""Find the tables whose names and keys are other tables' things, as an order's `sku` is a product's."""

from functools import lru_cache
from typing import TYPE_CHECKING

from cat.link.records.reading.roles import header_words, singular
from cat.link.records.values import kinds, names, normal

if TYPE_CHECKING:
    from cat.link.records.reading.records import Sheet

KNOWN_NAMES = 0.3  # A column with so many of another table's names holds them, whatever its header.
MOST_HOLDERS = 10  # Of one key. A switchboard may have thousands.


def resolve(sheets: "list[Sheet]") -> None:
    """Make references of such keys, and context of the rest, so that these records are matched with nothing."""
    named = [sheet for sheet in sheets if sheet.having("name") and not sheet.holds_events]
    for sheet in sheets:
        if not named or not sheet.proposed or sheet in named:
            continue
        if sheet.holds_events or any(_only_points_at(sheet, other) for other in named):
            sheet.parties = dict.fromkeys(sheet.references, "code")
            for column in sheet.having("name", "key:", "context"):
                role, targets = sheet.roles[column], _holders(sheet, column, named)
                if any(targets) or _holds_names(sheet, column, named):
                    sheet.roles[column], sheet.references[column] = "ref", targets or [[]] * len(sheet)
                    sheet.parties[column] = role.removeprefix("key:") if targets else "name"
                elif not role.startswith("name:"):
                    sheet.roles[column] = "context"
            if sheet.having("name:"):
                # Its given and family names are read together, before they become context.
                sheet.parties["+".join(sheet.name_columns)], _ = "name", sheet.names
                sheet.roles.update(dict.fromkeys(sheet.name_columns, "context"))


def _holds_names(sheet: "Sheet", column: str, others: "list[Sheet]") -> bool:
    if sheet.roles[column] != "context":
        return sheet.roles[column] == "name"
    known = {_in_any_order(name) for other in others for name in other.names}
    return kinds.share(kinds.sample(sheet.columns[column]), lambda text: _in_any_order(text) in known) > KNOWN_NAMES


@lru_cache(100_000)
def _in_any_order(name: str) -> frozenset[str]:
    return frozenset(normal.words(name).split()) - names.LEGAL_FORMS


def _only_points_at(sheet: "Sheet", other: "Sheet") -> bool:
    """Whether a table without names holds the other's keys, and is no second list of the same things."""
    rest, theirs = sheet.having("context", "text", "ref"), set(map(header_words, other.columns))
    name_words = set().union(*(kinds.words_in(other.columns[column]) for column in other.having("name")))
    if not rest or kinds.share(list(map(header_words, rest)), theirs.__contains__) > 0.5:
        return False
    if any(kinds.has_words_of(sheet.columns[column], name_words) for column in rest):
        return False
    # A plain `email` is the record's own, as in a list of subscribers; a `customer_email` is not.
    return any(
        any(_holders(sheet, column, [other]))
        for column in sheet.having("key:")
        if column != sheet.id_column
        and (sheet.roles[column] == "key:code" or singular(other.subject) in header_words(column).split())
    )


def _holders(sheet: "Sheet", column: str, others: "list[Sheet]") -> list[list[int]]:
    """By row: the records of the others that have the column's key."""
    if (role := sheet.roles[column]) not in kinds.KEYS:
        return []
    form, known = kinds.KEYS[role][0], dict[str, list[int]]()
    for other in others:
        for theirs in other.with_role(role):
            for record, key in enumerate(map(form, other.columns[theirs]), other.first):
                known.setdefault(key, []).append(record)
    return [known.get(key, [])[:MOST_HOLDERS] if key else [] for key in map(form, sheet.columns[column])]
