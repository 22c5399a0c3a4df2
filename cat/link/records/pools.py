"""Gather the sheets whose records may be the same thing, and line their columns up as fields."""

import re
from collections.abc import Sequence
from itertools import chain, zip_longest
from string import ascii_lowercase

import msgspec
import numpy as np

from cat.link.records.engine import scales
from cat.link.records.engine.arrays import Ints
from cat.link.records.engine.fields import GENERATION, MISSING, Field, Wholes
from cat.link.records.reading.records import REFERENCE_HEADER, Records, Sheet
from cat.link.records.reading.roles import header_words, singular
from cat.link.records.reading.tables import SEVERAL
from cat.link.records.values import kinds, names, normal, placeholders

PEOPLE = frozenset(["person", "people", "contact", "employee", "staff", "patient", "student", "voter"])
SYNONYMS = {
    "organisation": r"(org|organi[sz]ation|company|account|employer)( name)?",
    "date of birth": r"dob|born|birth ?(date|day)",
    "postcode": r"zip( ?code)?|post(al)? code",
    "city": r"town",
    "address": r"addr|street( address)?",
}
SEPARATORS = {"key:email": r"[;,](?![^<]*<)", "key:phone": r"[;|]", "key:web": r"[;,]\s", "key:handle": r"[;,]"}
NAME = "name", "name"  # A field's label and role.
MOST_FIELDS = 20  # Time grows with the square of their number, and more add little but noise.
MOST_VALUES = 4  # Of one field in one record. Each is compared with each of the other record's.
SHARED_VALUES = 0.3  # Columns of two sheets that have this share of their values or words in common are one field.

Slots = dict[str, list[Sequence[str]]]
"""By sheet name: the columns that give a field its values."""


class Pool(msgspec.Struct):
    kind: str
    sheets: list[Sheet]

    def records(self) -> Ints:
        return np.concatenate([np.arange(sheet.first, sheet.first + len(sheet)) for sheet in self.sheets])

    def tables(self) -> Ints:
        return np.repeat(np.arange(len(self.sheets)), list(map(len, self.sheets)))

    def row(self, place: int) -> list[str]:
        """Of a pool that is one sheet."""
        (sheet,) = self.sheets
        return [sheet.columns[column][place] for column in sheet.having("name", "key:", "context", "text")]


def gather(records: Records) -> list[Pool]:
    """People are one pool. Other things share one unless they refer to each other, as a deal does to its company."""
    named = [sheet for sheet in records.sheets if sheet.having("name", "key:")] or records.sheets
    people = _people(named)
    pools = [Pool("person", people)] if people else []
    for sheet in named:
        if sheet not in people:
            things = (pool for pool in pools if pool.kind == "thing")
            pool = next((pool for pool in things if not any(_refer(sheet, one, records) for one in pool.sheets)), None)
            if pool is None:
                pools.append(pool := Pool("thing", []))
            pool.sheets.append(sheet)
    return pools


def kinds_by_sheet(gathered: Sequence[Pool]) -> dict[str, str]:
    return {sheet.name: pool.kind for pool in gathered for sheet in pool.sheets}


def _people(sheets: list[Sheet]) -> list[Sheet]:
    plainly = [
        sheet
        for sheet in sheets
        if sheet.having("name:")
        or singular(sheet.subject) in PEOPLE
        or names.are_people(kinds.sample(sheet.names), reachable=_is_reachable(sheet))
    ]
    if len(plainly) in (0, len(sheets)):
        return plainly
    known = {word for sheet in plainly for name in sheet.names for word in normal.words(name).split()}

    def alike(sheet: Sheet) -> bool:
        if not sheet.name_columns:
            return bool(sheet.with_role("key:email"))
        return kinds.share(kinds.sample(sheet.names), lambda name: known >= set(normal.words(name).split())) > 0.3

    return [sheet for sheet in sheets if sheet in plainly or alike(sheet)]


def _is_reachable(sheet: Sheet) -> bool:
    streets = (kinds.are_streets(kinds.sample(sheet.columns[column])) for column in sheet.with_role("context"))
    return bool(sheet.having("key:phone", "key:email")) or any(streets)


def _refer(one: Sheet, other: Sheet, records: Records) -> bool:
    return any(
        records.place(target)[0] is to
        for origin, to in ((one, other), (other, one))
        for column in origin.references.values()
        for target in chain.from_iterable(column)
    )


def fields(pool: Pool, records: Records, notes: list[str]) -> list[Field]:
    """Those with any value, the names first."""
    found = []
    if pool.kind == "person":
        given, family = zip(*(sheet.name_parts for sheet in pool.sheets), strict=True)
        found += kinds.name_fields(list(chain(*given)), list(chain(*family)))
        found.append(kinds.field(GENERATION, "context", [list(chain(*(sheet.generations for sheet in pool.sheets)))]))
        found.append(kinds.field("Mr or Mrs", "context", [list(chain(*(sheet.sexes for sheet in pool.sheets)))]))
    lined = {key: _end_to_end(slots, pool) for key, slots in _line_up(pool, records).items()}
    if pool.kind == "thing" and NAME in lined:
        kinds.take_out_of_names(lined[NAME][0], [one[0] for (_, role), one in lined.items() if role == "context"])
    # The engine takes the first field for the name, and the first sheet may have none.
    for (label, role), columns in sorted(lined.items(), key=lambda item: item[0] != NAME):
        if pool.kind == "person" and role == "key:email":
            # A desk's address says where someone works, not who they are.
            columns = [["" if normal.is_desk(text.strip().lower()) else text for text in one] for one in columns]
        if len(columns) > MOST_VALUES:
            notes.append(f"Only the first {MOST_VALUES} values of a record's {label} are compared.")
        found.append(kinds.field(label, role, columns[:MOST_VALUES]))
    found = [field for field in found if (field.codes != MISSING).any() and not _is_stock_code(field)]
    placeholders.blank(found)
    if found and found[0].scale is scales.TITLE:
        found[0].wholes = Wholes(
            [field for field in found if field.scale in (scales.TITLE, scales.PHRASE, scales.ADDRESS, scales.WORD)]
        )
    if least_telling := sorted(found, key=lambda field: (not field.identifies, -len(field.vocabulary)))[MOST_FIELDS:]:
        labels = ", ".join(field.label for field in least_telling)
        notes.append(
            f"Only {MOST_FIELDS} fields are compared. These have the fewest values and were left out: {labels}."
        )
    return [field for field in found if field not in least_telling]


def _is_stock_code(field: Field) -> bool:
    """A shop that enters a product twice gives it two, so they show nothing, unless some are shared or, as a
    shirt's sizes do, differ only in their last letters."""
    stems = (code.rstrip(ascii_lowercase) or code for code in field.vocabulary.values)
    return "sku" in field.label.split() and len(set(stems)) == (field.codes != MISSING).sum()


def _end_to_end(slots: Slots, pool: Pool) -> list[list[str]]:
    return [
        list(chain.from_iterable(part or [""] * len(sheet) for part, sheet in zip(parts, pool.sheets, strict=True)))
        for parts in zip_longest(*(slots.get(sheet.name, []) for sheet in pool.sheets))
    ]


def values_of(text: str, role: str) -> list[str]:
    """The several addresses or numbers that one cell may hold."""
    return [part.strip() for part in re.split(SEPARATORS[role], text)] if role in SEPARATORS else [text]


def _line_up(pool: Pool, records: Records) -> dict[tuple[str, str], Slots]:
    """By label and role. All of a record's phone numbers are one field, and so are its addresses of each kind."""
    lined: dict[tuple[str, str], Slots] = {}
    for sheet in pool.sheets:
        for column in sorted(
            sheet.roles, key=lambda column: (not sheet.roles[column].startswith("name"), header_words(column))
        ):
            role, values = str(sheet.roles[column]), sheet.columns[column]
            if role in ("id", "ignore") or (pool.kind == "person" and column in sheet.name_columns):
                continue
            if role in SEPARATORS:
                several = re.search("[;,|]", "".join(values))
                slots = zip_longest(*(values_of(text, role) for text in values), fillvalue="") if several else [values]
                lined.setdefault((role.removeprefix("key:"), role), {}).setdefault(sheet.name, []).extend(slots)
                continue
            if role == "ref":
                values = [SEVERAL.join(map(records.title, targets)) for targets in sheet.references[column]]
            role = role if role in ("name", "key:code") else "context"
            label = "name" if column in sheet.name_columns else label_of(column, sheet.roles[column])
            if (label, role) not in lined:
                label = _same_values(values, role, sheet, lined) or label
            lined.setdefault((label, role), {}).setdefault(sheet.name, []).append(values)
    return lined


def label_of(column: str, role: str) -> str:
    label = header_words(column.rpartition(".")[2]) or column
    label = re.sub(REFERENCE_HEADER, r"\1", label) if role == "ref" else label
    return next((name for name, pattern in SYNONYMS.items() if re.fullmatch(pattern, label)), label)


def _same_values(values: Sequence[str], role: str, sheet: Sheet, lined: dict[tuple[str, str], Slots]) -> str | None:
    """The field of an earlier sheet that holds what this column holds, under another header."""
    own = {label_of(column, its) for column, its in sheet.roles.items()}
    shares = dict[str, float]()
    for (label, its_role), slots in lined.items():
        if its_role == role and sheet.name not in slots and label not in own:
            theirs = {text.strip().casefold() for columns in slots.values() for text in columns[0]}
            ours = {text.strip().casefold() for text in kinds.sample(values)}
            their_words = set().union(*(kinds.words_in(columns[0]) for columns in slots.values()))
            shares[label] = max(_shared(ours, theirs), _shared(kinds.words_in(values), their_words))
    return max((label for label in shares if shares[label] > SHARED_VALUES), key=shares.__getitem__, default=None)


def _shared(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / max(len(ours), 1)
