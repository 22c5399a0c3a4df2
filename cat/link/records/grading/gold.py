"""Gold files: which mentions, or which records, are truly one thing."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from cat.errors import CatError
from cat.files import load_json, shown
from cat.link import store
from cat.link.records.reading import roles, tables
from cat.link.records.text import keys
from rungs.limits import Limits


class _Mention(msgspec.Struct):
    record: str
    field: str
    span: str
    occurrence: int = 0


class _Group(msgspec.Struct):
    id: str
    mentions: list[_Mention]


class _File(msgspec.Struct):
    format: Literal["lbb.link.gold.v1"]
    groups: list[_Group]
    complete: bool = False
    records: dict[str, str] = {}


class Gold(msgspec.Struct):
    mentions: dict[str, str]
    """The true group of each mention, by its key."""
    complete: bool
    """Whether what is not listed is a thing of its own, as against unjudged."""
    records: dict[str, str] = {}


def read(path: Path, records: set[str]) -> Gold:
    """A record may be named by its key, its IRI or, where no other table has the same, its id."""
    ids = Counter(key.partition("/")[2] for key in records)
    known = {name: key for key in records if ids[name := key.partition("/")[2]] == 1}
    known |= {name: key for key in records for name in (key, store.iri("record", key))}
    if path.suffix.lower() != ".json":
        return Gold({}, False, {known.get(name, name): entity for name, entity in _entities(path) if entity})
    gold, mentions = load_json(path, _File), dict[str, str]()
    for group in gold.groups:
        for one in group.mentions:
            record = known.get(gold.records.get(one.record, "")) or known.get(one.record, one.record)
            key = keys.mention_key(record, one.field, one.span.strip(), one.occurrence)
            if mentions.setdefault(key, group.id) != group.id:
                raise CatError(f"{shown(path)}: `{one.span}` of {one.record} is in two groups; keep it in one")
    return Gold(mentions, gold.complete)


def _entities(path: Path) -> Iterable[tuple[str, str]]:
    table = tables.read([path], Limits(), [])[0]
    columns = []
    for name in ("id", "entity"):
        if not (column := roles.column_named(table, name)):
            raise roles.no_such_column("--gold", name, [table])
        columns.append(map(str.strip, table.columns[column]))
    return zip(*columns, strict=True)
