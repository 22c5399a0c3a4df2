"""What each column is for: as a fields file says, or as its header and values suggest."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, get_args

from cat.errors import CatError
from cat.files import load_json, shown
from cat.link.records.reading.tables import Table
from cat.link.records.values import kinds, names, normal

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

# Matched against the whole header, as lower-case words. The first that fits decides.
BY_HEADER: dict[Role, str] = {
    "name:given": r"(.+ )?((first|given|fore|f) ?names?( \w?\d)?|vorname|prenom)|first|given",
    "name:family": r"(.+ )?((last|family|sur|l) ?name( \w?\d)?|nachname|apellidos?)|last|family",
    "key:email": r"(.+ )?e ?mails?( address)?( \d)?",
    "key:phone": r"(.+ )?(phones?|telephone|telefon|tel|mobile|cell)( number| no)?( \d)?",
    "key:web": r"(.+ )?(web ?site|web|url|domain|home ?page)",
    "key:handle": r"(.+ )?(handle|twitter|linkedin|github|user ?name)",
    "key:code": r"(.+ )?(ssn|soc sec|vat|tax|isbn|doi|sku|ean|gtin|upc|orcid|passport|duns|lei|iban)( id| no| number)?",
    "text": r"(.+ )?(notes?|body|text|description|comments?|summary|message|abstract|authors|remarks?)",
    "ignore": r"(created|updated|modified|imported)( at| on| date| by)?",
}
BY_VALUES: dict[Role, str] = {
    "key:email": r"[^@\s]+@[^@\s]+\.\w+",
    "key:web": r"(https?://|www\.)\S+",
    "key:phone": r"(\+\d|\(\d{2,4}\))[\d ()./-]{6,}",
}
OWN_NAME = re.compile(r"(.+ )?(name|label)|((full|display) ?name)|nom|nombre")
OTHER_NAME = re.compile(r"(middle|street|city|town|state|country|county|file|company|organi[sz]ation|account) name")
NAME_AT_A_PINCH = re.compile(r"title|(company|organi[sz]ation|account|business|product|vendor|supplier)( name)?")
EVENTS = "order|invoice|loan|payment|sale|purchase|transaction|shipment|booking|reservation|rental|receipt|refund|visit"
EVENT_TABLE = re.compile(rf"(.+ )?(?<!\bfor )(?<!\bon )({EVENTS})s?( (lines?|items?|history|export|q?\d+))*")
EVENT_ID = re.compile(rf"({EVENTS}) (id|no|number|ref)")
TEXT_WORDS = 12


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


def holds_events(table: Table) -> bool:
    """Whether its name or its first header says that it lists orders, loans or the like."""
    first = next(iter(table.columns))
    return bool(EVENT_TABLE.fullmatch(header_words(table.subject)) or EVENT_ID.fullmatch(header_words(first)))


def propose(table: Table) -> Roles:
    samples = {column: kinds.sample(values) for column, values in table.columns.items()}
    roles = {column: _by_look(header_words(column), sample) for column, sample in samples.items()}
    if not any(role.startswith("name") for role in roles.values()):
        unclaimed = [column for column, role in roles.items() if role == "context"]
        if name := _name_column(unclaimed, samples):
            roles[name] = "name"
    return roles


def _by_look(header: str, sample: list[str]) -> Role:
    if not sample:
        return "ignore"
    for role, pattern in BY_HEADER.items():
        if re.fullmatch(pattern, header):
            return role
    for role, pattern in BY_VALUES.items():
        if kinds.share(sample, re.compile(pattern).fullmatch) > 0.7:
            return role
    is_long = sum(text.count(" ") + 1 for text in sample) > TEXT_WORDS * len(sample)
    return "text" if is_long and header not in ("name", "title") else "context"


def _name_column(columns: list[str], samples: dict[str, list[str]]) -> str | None:
    headers = {column: header_words(column) for column in columns}.items()
    ranked = [
        *(column for column, header in headers if header == "name"),
        *(column for column, header in headers if OWN_NAME.fullmatch(header) and not OTHER_NAME.match(header)),
        *(column for column, header in headers if names.are_people(samples[column]) and header != "author"),
        *(column for column, header in headers if NAME_AT_A_PINCH.fullmatch(header)),
    ]
    return next(iter(ranked), None)


def from_file(path: Path, tables: Sequence[Table]) -> dict[str, Roles]:
    """By table name. The file gives roles by column, or by table and then column; a table left out is not here."""
    given, file = load_json(path, dict[str, Any]), shown(path)
    by_table = {name: part for name, part in given.items() if isinstance(part, dict) and "role" not in part}
    shared = {name: part for name, part in given.items() if name not in by_table}
    found: dict[str, Roles] = {}
    _assign(shared, tables, found, file)
    for name, part in by_table.items():
        named = [table for table in tables if singular(name) in (singular(table.name), singular(table.subject))]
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
