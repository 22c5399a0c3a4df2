"""Which column holds a table's ids, and the id of each row."""

import hashlib
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from cat.errors import CatError
from cat.link.records.reading import roles
from cat.link.records.reading.roles import Roles, header_words, singular
from cat.link.records.reading.tables import Table
from cat.link.records.values import kinds, normal

DIGEST = "row-"
ID_HEADERS = ("id", "record id", "rec id", "unique id", "uid", "uuid", "iri", "key")
# Not a person's codes, such as a passport's: ids stay in the log of decisions after their table is removed.
CATALOGUE_CODE = re.compile(r"(.+ )?(sku|isbn|doi|ean|gtin|upc)( id| no| number)?")
ID_HEADER = re.compile(
    r"(.+ )?(id|[gu]uid|identifi\w+|no|nr|num|number|numero|nomer|code|codigo|codice|kod|ref|key)( de)?( \w+)?"
    r"|\w+(nummer|numero|nr|id)|n(deg|o)? \w+|"
)
NOT_AN_ID = re.compile(r"(.+ )?(zip|post|postal|area|country|house|street|year|phone|paid|valid).*")
SERIAL = re.compile(r"([A-Za-z]*)[-_ ]?(\d+)")
LEAST_SERIALS = 5  # Fewer numbers are in order by chance.


def columns(
    tables: Sequence[Table], all_roles: list[Roles], asked: Sequence[str], notes: list[str]
) -> list[str | None]:
    """Each table's column of ids. Each of `asked` is COLUMN or TABLE=COLUMN."""
    found = [_own_column(table, given) for table, given in zip(tables, all_roles, strict=True)]
    for place, table in enumerate(tables):
        found[place] = found[place] or _likely_column(table, all_roles[place], tables)
    chosen: dict[int, str] = {}
    for name in sorted(asked, key=lambda name: "=" not in name):
        holders = _holders(name, tables)
        free = {place: column for place, column in holders.items() if place not in chosen}
        fitting = [place for place in free if _fits(tables[place], all_roles[place], free[place], found[place])]
        for place, column in free.items():
            # In the other tables it only refers to these.
            if place in (fitting or (free if free == holders else ())):
                chosen[place] = column
            elif len(asked) == 1:
                cause = f"it has its own in `{found[place]}`" if found[place] else "its values repeat or are missing"
                notes.append(f"{tables[place].name}: `{column}` is not taken as its ids, since {cause}.")
    return [chosen.get(place, column) for place, column in enumerate(found)]


def _holders(asked: str, tables: Sequence[Table]) -> dict[int, str]:
    owner, _, name = asked.partition("=")
    meant = [table for table in tables if name and roles.is_called(table, owner)]
    name, meant = (name, meant) if meant else (asked, list(tables))
    holders = {
        place: column
        for place, table in enumerate(tables)
        if table in meant and (column := roles.column_named(table, name))
    }
    if not holders:
        raise roles.no_such_column("--id", name, meant)
    return holders


def _fits(table: Table, given: Roles, column: str, own: str | None) -> bool:
    named = any(role.startswith("name") for role in given.values()) and not roles.holds_events(table)
    return _is_unique(table, column) and (named or own in (None, column))


def _likely_column(table: Table, given: Roles, tables: Sequence[Table]) -> str | None:
    """The first column, or else the only one headed `... id` that no other table is called after."""
    others = [other for other in tables if other is not table]
    headed = [column for column in table.columns if header_words(column).endswith(" id")]
    own = [
        column for column in headed if not any(roles.is_called(other, header_words(column)[:-3]) for other in others)
    ]
    candidates = [next(iter(table.columns)), *(own if len(headed) == 1 else [])]
    return next((column for column in candidates if _holds_ids(table, column, given, others)), None)


def _holds_ids(table: Table, column: str, given: Roles, others: Sequence[Table]) -> bool:
    """Whether it is headed like an id or holds serial numbers, and is not another table's, as in a list of orders."""
    values = table.columns[column]
    header = header_words(column)
    if given[column] not in ("context", "ignore") or NOT_AN_ID.fullmatch(header) or not _is_unique(table, column):
        return False
    borrowed = any(roles.column_named(other, column) for other in others)
    if borrowed and (roles.holds_events(table) or not any(role.startswith("name") for role in given.values())):
        return False
    sample = kinds.sample(values)
    serials = [SERIAL.fullmatch(text.strip()) for text in sample]
    numbers = [int(serial[2][-18:]) for serial in serials if serial]
    prefixes = {serial[1] for serial in serials if serial}
    counted = len(sample) == len(numbers) > 1 and len(prefixes) == 1
    rising = numbers == sorted(numbers) and len(numbers) >= LEAST_SERIALS
    counted &= prefixes != {""} or rising or all(one + 1 == other for one, other in pairwise(numbers))
    headed = ID_HEADER.fullmatch(header) and kinds.share(sample, normal.NUMBER.search) > 0.5
    return bool(headed or counted) and kinds.share(sample, kinds.is_date) < 0.5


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


def of_rows(table: Table, column: str | None, decided: Container[str], notes: list[str]) -> tuple[list[str], list[str]]:
    """Each row's id in the library, and as it is shown.

    A row without one is shown by its number. The library knows it by a digest of its values, which outlasts sorting.
    """
    ids = [text.strip() for text in table.columns[column]] if column else [""] * len(table)
    counts = Counter(ids)
    if repeated := next((name for name, count in counts.items() if name and count > 1), None):
        raise CatError(
            f"{table.file}: {counts[repeated]} records have `{repeated}` in `{column}`; "
            "name a column of unique values with --id, or leave --id out"
        )
    shown = [name or (f"row {row}" if column else str(row)) for row, name in enumerate(ids, 1)]
    if counts[""]:
        lacking = f"{counts['']:,} records have nothing in `{column}`" if column else "no column gives the records' ids"
        notes.append(
            f"{table.name}: {lacking}. Such a record is named by its row number, and a decision on it holds "
            "only until one of its values changes. Name a column of unique values with --id."
        )
    if counts[""] or decided:
        # A row that was decided on before its table had a column of ids is still known by its digest.
        ids = [
            digest if not name or digest in decided else name for name, digest in zip(ids, _digests(table), strict=True)
        ]
    return ids, shown


def _digests(table: Table) -> Iterator[str]:
    copies = Counter[str]()
    for values in zip(*(table.columns[name] for name in sorted(table.columns)), strict=True):
        digest = DIGEST + hashlib.sha256("\0".join(filter(None, map(str.strip, values))).encode()).hexdigest()[:14]
        copies[digest] += 1
        yield digest if copies[digest] == 1 else f"{digest}-{copies[digest]}"
