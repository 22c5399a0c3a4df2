"""What a column may be for, and the fields file that says so."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, get_args

from cat.errors import CatError
from cat.files import load_json, shown
from cat.link.records.reading.tables import Table
from cat.link.records.values import normal

Role = Literal[
    "name",
    "name:given",
    "name:family",
    "key:email",
    "key:phone",
    "key:web",
    "key:handle",
    "key:code",
    "text",
    "text:extract",
    "context",
    "id",
    "ref",
    "ignore",
]
Roles = dict[str, Role]
"""By column."""

EVENTS = (
    "order|invoice|loan|payment|sale|purchase|transaction|shipment|booking|reservation|rental|receipt|refund|visit"
    r"|\w*rechnung(en)?|inv|bestellung(en)?|factur[ae]n?|commande|pedido|bill(ing)?|ticket|donation|beleg"
    "|auftrag|fattur[ae]|factuur|fatura|faktur[ay]|ordin[ei]"
)
EVENT_TABLE = re.compile(rf"(.+ )?(?<!\bfor )(?<!\bon )({EVENTS})s?( (lines?|items?|history|export|q?\d+))*")
EVENT_ID = re.compile(rf"({EVENTS})s? ?(id|no|nr|num|number|nummer|ref)?")
SUM = re.compile(
    r"(invoice |order |net |gross )?(amount|total|sum)( due| paid)?"
    r"|betrag|summe|import[eo]|bedrag|montant( \w+)?|gross|brutto"
)
PARTIES = re.compile(r"customer|client|contact|donor|member|supplier|vendor|account|kunde|klant|name|product|sku")


def header_words(header: str) -> str:
    """`firstName`, `First name` and `first_name` alike."""
    return " ".join(normal.WORD.findall(normal.fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header) + "_")))


def singular(name: str) -> str:
    return re.sub(r"ies$", "y", header_words(name)).removesuffix("s").replace("isation", "ization")


def column_named(table: Table, name: str) -> str | None:
    """A nested field of JSON may be named by its last part."""
    if name in table.columns:
        return name
    wanted = header_words(name)
    spelt = (column for column in table.columns if wanted in map(header_words, (column, column.rpartition(".")[2])))
    return next(spelt, None)


def is_called(table: Table, name: str) -> bool:
    return singular(name) in map(singular, (table.name, table.subject, Path(table.file).name))


def holds_events(table: Table) -> bool:
    """Whether its name, its first header or a column of sums says that it lists orders, loans or the like."""
    subject, *headers = map(header_words, (table.subject, *table.columns))
    summed = any(map(SUM.fullmatch, headers)) and not PARTIES.search(f"{subject} {headers[0]}")
    return bool(EVENT_TABLE.fullmatch(subject) or EVENT_ID.fullmatch(headers[0]) or summed)


def from_file(path: Path, tables: Sequence[Table]) -> dict[str, Roles]:
    """By table name. The file gives roles by column, or by table and then column; a table left out is not here."""
    given, file = load_json(path, dict[str, Any]), shown(path)
    by_table = {name: part for name, part in given.items() if isinstance(part, dict) and "role" not in part}
    shared = {name: part for name, part in given.items() if name not in by_table}
    found: dict[str, Roles] = {}
    _assign(shared, tables, found, file)
    for name, part in by_table.items():
        named = [table for table in tables if is_called(table, name)]
        # One file may describe a whole system, of which a run takes some tables.
        _assign(part if named else {}, named, found, file)
    if not found:
        known = ", ".join(table.name for table in tables)
        raise CatError(f'{file}: it gives no role to any column of {known}; write it as {{"column": "role"}}')
    return found


def _assign(given: dict[str, Any], tables: Sequence[Table], found: dict[str, Roles], file: str) -> None:
    for name, written in given.items():
        role = _role(written, name, file)
        holders = [(table, column) for table in tables if (column := column_named(table, name))]
        if not holders:
            raise no_such_column(file, name, tables)
        for table, column in holders:
            found.setdefault(table.name, dict.fromkeys(table.columns, "ignore"))[column] = role


def _role(written: Any, column: str, file: str) -> Role:
    if isinstance(written, dict):
        written = "text:extract" if written["role"] == "text" and written.get("extract") else written["role"]
    roles: tuple[Role, ...] = get_args(Role)
    if written not in roles:
        raise CatError(f"{file}: `{written}`, given for `{column}`, is not a role; use one of {', '.join(roles)}")
    return roles[roles.index(written)]


def no_such_column(asker: str, name: str, tables: Sequence[Table]) -> CatError:
    columns = list(dict.fromkeys(column for table in tables for column in table.columns))
    choices = ", ".join(f"`{column}`" for column in get_close_matches(name, columns, 1) or columns[:20])
    files = ", ".join(dict.fromkeys(table.file for table in tables))
    return CatError(f"{asker}: there is no column `{name}` in {files}; did you mean {choices}?")
