"""The records of a run: each with a key that outlasts its place in the file, a role for each value, and neighbours."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from cat.errors import CatError
from cat.link.records.reading import roles
from cat.link.records.reading.roles import Roles, header_words, singular
from cat.link.records.reading.tables import SEVERAL, Columns, Table
from cat.link.records.values import kinds, names

ID_HEADERS = ("id", "record id", "rec id", "unique id", "uid", "uuid", "iri", "key")
REFERENCE_HEADER = re.compile(r"(.+) (ids?|ref|key)")
KNOWN_IDS = 0.6  # The share of a column's values that must be ids for it to be taken as a reference.
KNOWN_WORDS = 0.3
DISTINCT_NAMES = 0.8  # A column that repeats more names other things, as an order does its customer.
TITLE_CHARACTERS = 80


class Sheet:
    """A table made ready: its rows in order of id, so that nothing depends on their order in the file."""

    def __init__(self, table: Table, given: Roles | None, id_column: str | None, first: int, notes: list[str]) -> None:
        self.name, self.subject, self.file, self.first = table.name, table.subject, table.file, first
        self.sha256 = table.sha256
        self.proposed = given is None
        self.roles = given or roles.propose(table)
        self.id_column = id_column or _id_column(table, self.roles)
        ids = _ids(table, self.id_column, notes)
        order = sorted(range(len(ids)), key=ids.__getitem__)
        self.ids = [ids[row] for row in order]
        self.file_rows = order
        self.columns: Columns = {name: [values[row] for row in order] for name, values in table.columns.items()}
        if self.id_column and (self.proposed or self.roles[self.id_column] == "ignore"):
            self.roles[self.id_column] = "id"
        self.references: dict[str, list[list[int]]] = {}
        """By column and row: the records that it names."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each record's number in the run, by id."""
        return {name: self.first + row for row, name in enumerate(self.ids)}

    def having(self, *prefixes: str) -> list[str]:
        return [column for column, role in self.roles.items() if role.startswith(prefixes)]

    def with_role(self, role: str) -> list[str]:
        return [column for column, its in self.roles.items() if its == role]

    def joined(self, columns: Sequence[str]) -> Sequence[str]:
        if len(columns) < 2:
            return self.columns[columns[0]] if columns else [""] * len(self)
        rows = zip(*(self.columns[column] for column in columns), strict=True)
        return [" ".join(filter(None, map(str.strip, parts))) for parts in rows]

    @cached_property
    def name_columns(self) -> list[str]:
        return self.with_role("name:given") + self.with_role("name:family") or self.with_role("name")[:1]

    @cached_property
    def names(self) -> Sequence[str]:
        return self.joined(self.name_columns)

    @cached_property
    def name_parts(self) -> tuple[Sequence[str], Sequence[str]]:
        """The given and the family names, if these are people."""
        if self.having("name:"):
            return self.joined(self.with_role("name:given")), self.joined(self.with_role("name:family"))
        given, family = zip(*map(names.split, self.names), strict=True)
        return given, family


class Records:
    """Records are numbered from 0, sheet after sheet."""

    def __init__(self, tables: Sequence[Table], fields: Path | None, id_name: str | None, notes: list[str]) -> None:
        given = roles.from_file(fields, tables) if fields else {}
        id_columns = [roles.column_named(table, id_name) if id_name else None for table in tables]
        if id_name and not any(id_columns):
            raise roles.no_such_column("--id", id_name, tables)
        self.sheets: list[Sheet] = []
        self._owners: list[Sheet] = []
        for table, id_column in zip(tables, id_columns, strict=True):
            self.sheets.append(Sheet(table, given.get(table.name), id_column, len(self), notes))
            self._owners += [self.sheets[-1]] * len(table)
        for sheet in self.sheets:
            _resolve_references(sheet, self.sheets, notes)
        _name_like_others(self.sheets)

    def __len__(self) -> int:
        return len(self._owners)

    def place(self, record: int) -> tuple[Sheet, int]:
        sheet = self._owners[record]
        return sheet, record - sheet.first

    def key(self, record: int) -> str:
        sheet, row = self.place(record)
        return f"{sheet.name}/{sheet.ids[row]}"

    def number(self, key: str) -> int | None:
        name, _, record_id = key.partition("/")
        return next((sheet.numbers.get(record_id) for sheet in self.sheets if sheet.name == name), None)

    def title(self, record: int) -> str:
        sheet, row = self.place(record)
        return " ".join(sheet.names[row].split())[:TITLE_CHARACTERS] or self.key(record)

    def values(self, record: int) -> dict[str, str]:
        """What a person needs to see of a record. A reference shows as the name of the record that it names."""
        sheet, row = self.place(record)
        shown = {}
        for column, role in sheet.roles.items():
            if (text := sheet.columns[column][row]) and role not in ("id", "ignore"):
                targets = sheet.references[column][row] if role == "ref" else None
                shown[column] = SEVERAL.join(map(self.title, targets)) if targets else text
        return shown

    @cached_property
    def neighbours(self) -> dict[int, list[int]]:
        """The records that each one names or is named by."""
        found: dict[int, list[int]] = {}
        for sheet in self.sheets:
            for column in sheet.references.values():
                for record, targets in enumerate(column, sheet.first):
                    for target in targets:
                        found.setdefault(record, []).append(target)
                        found.setdefault(target, []).append(record)
        return found


def _id_column(table: Table, given: Roles) -> str | None:
    if declared := [column for column, role in given.items() if role == "id"]:
        return declared[0]
    headers = (*ID_HEADERS, f"{singular(table.subject)} id")
    named = (column for header in headers for column in table.columns if header_words(column) == header)
    return next((column for column in named if len(set(table.columns[column])) == len(table)), None)


def _ids(table: Table, column: str | None, notes: list[str]) -> list[str]:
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
            f"{table.name}: {lacking}. A decision on such a record holds only until one of its values changes."
        )
        columns, copies = [table.columns[name] for name in sorted(table.columns)], Counter[str]()
        for row in (row for row, name in enumerate(ids) if not name):
            values = "\0".join(filter(None, (values[row].strip() for values in columns)))
            digest = "row-" + hashlib.sha256(values.encode()).hexdigest()[:14]
            copies[digest] += 1
            ids[row] = digest if copies[digest] == 1 else f"{digest}-{copies[digest]}"
    return ids


def _name_like_others(sheets: list[Sheet]) -> None:
    """Under a header such as `Restaurant`, the first column is the name if it has the words of other tables' names."""
    nameless = [sheet for sheet in sheets if sheet.proposed and not sheet.having("name")]
    named = (sheet.columns[column] for sheet in sheets if nameless for column in sheet.with_role("name"))
    known = {word for values in named for word in kinds.words_in(values)}
    for sheet in nameless:
        for column in sheet.with_role("context")[:1]:
            values, words = sheet.columns[column], kinds.words_in(sheet.columns[column])
            if len(words & known) > KNOWN_WORDS * len(words) and len(set(values)) > DISTINCT_NAMES * len(values):
                sheet.roles[column] = "name"


def _resolve_references(sheet: Sheet, sheets: list[Sheet], notes: list[str]) -> None:
    """Find the columns that hold other records' ids, among those whose role leaves that open."""
    for column in sheet.having("ref", "context"):
        values, declared = sheet.columns[column], sheet.roles[column] == "ref"
        sample = [part for text in kinds.sample(values) for part in _parts(text)]
        targets = _targets(column, sample, sheets, declared)
        if not declared and sum(bool(_find(name, targets)) for name in sample) <= KNOWN_IDS * len(sample):
            continue
        sheet.roles[column] = "ref"
        found = [[_find(name, targets) for name in _parts(text)] for text in values]
        sheet.references[column] = [[record for records in row for record in records] for row in found]
        if lost := sum(not records for row in found for records in row):
            notes.append(f"{sheet.name}: {lost:,} of the values in `{column}` name no one record of this run.")


def _targets(column: str, sample: list[str], sheets: list[Sheet], declared: bool) -> list[Sheet]:
    """The sheets that a column may refer to. Numbers are ids in every table, so for them the header must say which."""
    stem = singular(re.sub(REFERENCE_HEADER, r"\1", header_words(column)))
    known = [sheet for sheet in sheets if sheet.id_column]
    if named := [sheet for sheet in known if len(stem) > 2 and singular(sheet.subject).startswith(stem)]:
        return named
    wide = declared or len(sheets) > 1 or REFERENCE_HEADER.fullmatch(header_words(column))
    return known if declared or (wide and not all(map(str.isdigit, sample))) else []


def _parts(text: str) -> list[str]:
    return [part for part in map(str.strip, re.split(r"[;,|]", text)) if part]


def _find(name: str, sheets: list[Sheet]) -> list[int]:
    """The one record with this id, if there is just one."""
    found = [sheet.numbers[name] for sheet in sheets if name in sheet.numbers]
    return found if len(found) == 1 else []
