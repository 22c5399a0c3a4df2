"""Which column holds a table's ids, and the id of each row."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from cat.errors import CatError
from cat.link.records.reading import roles
from cat.link.records.reading.roles import Roles, header_words, singular
from cat.link.records.reading.tables import Table

ID_HEADERS = ("id", "record id", "rec id", "unique id", "uid", "uuid", "iri", "key")
# Not a person's codes, such as a passport's: ids stay in the log of decisions after their table is removed.
CATALOGUE_CODE = re.compile(r"(.+ )?(sku|isbn|doi|ean|gtin|upc)( id| no| number)?")


def columns(tables: Sequence[Table], all_roles: list[Roles], asked: str | None, notes: list[str]) -> list[str | None]:
    """Each table's column of ids. The one `asked` for is passed over in a table where it only refers to another's."""
    found = list(map(_own_column, tables, all_roles))
    if not asked:
        return found
    holders = {place: column for place, table in enumerate(tables) if (column := roles.column_named(table, asked))}
    if not holders:
        raise roles.no_such_column("--id", asked, tables)

    def fits(place: int) -> bool:
        table, column = tables[place], holders[place]
        named = any(role.startswith("name") for role in all_roles[place].values()) and not roles.holds_events(table)
        return _is_unique(table, column) and (named or found[place] in (None, column))

    fitting = list(filter(fits, holders)) or list(holders)
    for place, column in holders.items():
        if place in fitting:
            found[place] = column
        else:
            cause = f"it has its own in `{found[place]}`" if found[place] else "its values repeat or are missing"
            notes.append(f"{tables[place].name}: `{column}` is not taken as its ids, since {cause}.")
    return found


def _own_column(table: Table, given: Roles) -> str | None:
    if declared := [column for column, role in given.items() if role == "id"]:
        return declared[0]
    headers = {column: header_words(column) for column in table.columns}
    wanted = (*ID_HEADERS, f"{singular(table.subject)} id")
    likely = [column for header in wanted for column in headers if headers[column] == header]
    if roles.holds_events(table):
        likely += [column for column in list(headers)[:1] if roles.EVENT_ID.fullmatch(headers[column])]
    else:
        likely += [column for column in headers if CATALOGUE_CODE.fullmatch(headers[column]) and given[column] != "ref"]
    return next((column for column in likely if _is_unique(table, column)), None)


def _is_unique(table: Table, column: str) -> bool:
    """Whether most records have a value, and no two the same."""
    filled = list(filter(None, map(str.strip, table.columns[column])))
    return len(set(filled)) == len(filled) > len(table) / 2


def of_rows(table: Table, column: str | None, notes: list[str]) -> list[str]:
    """A record without an id is known by a digest of its values, and a number if it has copies."""
    ids = [text.strip() for text in table.columns[column]] if column else [""] * len(table)
    counts = Counter(ids)
    if repeated := next((name for name, count in counts.items() if name and count > 1), None):
        raise CatError(
            f"{table.file}: {counts[repeated]} records have `{repeated}` in `{column}`; "
            "name a column of unique values with --id, or leave --id out"
        )
    if counts[""]:
        lacking = f"{counts['']:,} records have nothing in `{column}`" if column else "no column gives the records' ids"
        notes.append(
            f"{table.name}: {lacking}. Such a record is named by a digest, in --out too, and a decision on it holds "
            "only until one of its values changes. Name a column of unique values with --id."
        )
        columns, copies = [table.columns[name] for name in sorted(table.columns)], Counter[str]()
        for row in (row for row, name in enumerate(ids) if not name):
            values = "\0".join(filter(None, (values[row].strip() for values in columns)))
            digest = "row-" + hashlib.sha256(values.encode()).hexdigest()[:14]
            copies[digest] += 1
            ids[row] = digest if copies[digest] == 1 else f"{digest}-{copies[digest]}"
    return ids
