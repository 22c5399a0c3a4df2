"""The records of a run: each with a key that outlasts its place in the file, a role for each value, and neighbours."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path

from cat.link.records.reading import guessing, ids, referrers, roles
from cat.link.records.reading.roles import Roles, header_words, singular
from cat.link.records.reading.tables import SEVERAL, Columns, Table
from cat.link.records.values import kinds, names

REFERENCE_HEADER = re.compile(r"(.+) (ids?|ref|key)")
KNOWN_IDS = 0.6  # The share of a column's values that must be ids for it to be taken as a reference.
DISTINCT_NAMES = 0.8  # A column that repeats more names other things, as an order does its customer.
TITLE_CHARACTERS = 80


class Sheet:
    """A table made ready: its rows in order of id, so that nothing depends on their order in the file."""

    def __init__(
        self,
        table: Table,
        its_roles: Roles,
        proposed: bool,
        id_column: str | None,
        first: int,
        row_ids: list[str],
        shown_ids: list[str],
    ) -> None:
        self.name, self.subject, self.file, self.first = table.name, table.subject, table.file, first
        self.sha256 = table.sha256
        self.roles, self.proposed, self.id_column = its_roles, proposed, id_column
        self.holds_events = roles.holds_events(table)
        order = sorted(range(len(row_ids)), key=row_ids.__getitem__)
        self.ids = [row_ids[row] for row in order]
        self.shown_ids = [shown_ids[row] for row in order]
        self.file_rows = order
        self.columns: Columns = {name: [values[row] for row in order] for name, values in table.columns.items()}
        # A key stays one, since another catalogue may hold the same codes.
        if id_column and (proposed or its_roles[id_column] == "ignore") and id_column not in self.having("key:"):
            self.roles[id_column] = "id"
        self.references: dict[str, list[list[int]]] = {}
        """By column and row: the records that it names."""
        self.parties: dict[str, str] = {}
        """In a table of orders or the like, the columns that name other records, and by what: `name`, `email`."""

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each record's number in the run, by id."""
        spellings = (self.shown_ids if self.id_column else []), self.ids
        return {name: record for written in spellings for record, name in enumerate(written, self.first)}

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

    @cached_property
    def generations(self) -> list[str]:
        """`Jr.` and the like, from the name or from a column of their own."""
        suffixes = [column for column in self.having("context") if header_words(column).endswith("suffix")]
        return list(map(names.generation, self.joined(self.name_columns + suffixes)))

    @cached_property
    def sexes(self) -> list[str]:
        """By `Mr` and `Mrs`, before the name or in a column of their own."""
        forms = [one for one in self.having("context") if kinds.share(kinds.sample(self.columns[one]), names.sex) > 0.5]
        return list(map(names.sex, self.joined(forms + self.name_columns)))


class Records:
    """Records are numbered from 0, sheet after sheet."""

    def __init__(
        self,
        tables: Sequence[Table],
        fields: Path | None,
        id_names: Sequence[str],
        notes: list[str],
        decided: Iterable[str] = (),
    ) -> None:
        """`decided` are the keys that people have decided on."""
        given = roles.from_file(fields, tables) if fields else {}
        all_roles = [given.get(table.name) or guessing.propose(table) for table in tables]
        id_columns = ids.columns(tables, all_roles, id_names, notes)
        digests = {name for key in decided if (name := re.split("[/#]", key + "/")[1]).startswith(ids.DIGEST)}
        self.sheets: list[Sheet] = []
        self._owners: list[Sheet] = []
        for table, its_roles, id_column in zip(tables, all_roles, id_columns, strict=True):
            row_ids = ids.of_rows(table, id_column, digests, notes)
            self.sheets.append(Sheet(table, its_roles, table.name not in given, id_column, len(self), *row_ids))
            self._owners += [self.sheets[-1]] * len(table)
        for sheet in self.sheets:
            _resolve_references(sheet, self.sheets, notes)
        _name_like_others(self.sheets)
        referrers.resolve(self.sheets)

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


def _name_like_others(sheets: list[Sheet]) -> None:
    """Under a header such as `Restaurant`, the first column is the name if it has the words of other tables' names."""
    nameless = [sheet for sheet in sheets if sheet.proposed and not sheet.having("name")]
    named = (sheet.columns[column] for sheet in sheets if nameless for column in sheet.with_role("name"))
    known = {word for values in named for word in kinds.words_in(values)}
    for sheet in nameless:
        for column in sheet.with_role("context")[:1]:
            values = sheet.columns[column]
            if kinds.has_words_of(values, known) and len(set(values)) > DISTINCT_NAMES * len(values):
                sheet.roles[column] = "name"


def _resolve_references(sheet: Sheet, sheets: list[Sheet], notes: list[str]) -> None:
    """Find the columns that hold other records' ids, among those whose role leaves that open."""
    for column in sheet.having("ref", "context"):
        values, declared = sheet.columns[column], sheet.roles[column] == "ref"
        sample = [part for text in kinds.sample(values) for part in _parts(text)]
        targets = _targets(column, sample, sheets, declared) or _parties(column, sheet, sheets)
        targets = [target for target in targets if declared or not _is_second_catalogue(sheet, target)]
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


def _parties(column: str, sheet: Sheet, sheets: list[Sheet]) -> list[Sheet]:
    """Those whose ids have the column's header or, for an invoice's `Customer no.`, any that list people or firms."""
    header, others = header_words(column), [other for other in sheets if other is not sheet and other.id_column]
    numbers_a_party = sheet.holds_events and roles.PARTIES.search(header) and ids.ID_HEADER.fullmatch(header)
    alike = [other for other in others if header_words(other.id_column or "") == header not in ids.ID_HEADERS]
    return alike or [other for other in others if numbers_a_party and not other.holds_events]


def _is_second_catalogue(sheet: Sheet, other: Sheet) -> bool:
    """One that lists the same things may hold the other's codes under a header of its own."""
    return other.id_column in other.having("key:") and any(
        kinds.has_words_of(sheet.columns[ours], kinds.words_in(other.columns[theirs]))
        for ours, theirs in product(sheet.with_role("name"), other.with_role("name"))
    )


def _parts(text: str) -> list[str]:
    return [part for part in map(str.strip, re.split(r"[;,|]", text)) if part]


def _find(name: str, sheets: list[Sheet]) -> list[int]:
    """The one record with this id, if there is just one."""
    # A whole number that went through a float has gained `.0`.
    found = [sheet.numbers[one] for sheet in sheets for one in {name, name.removesuffix(".0")} if one in sheet.numbers]
    return found if len(found) == 1 else []
