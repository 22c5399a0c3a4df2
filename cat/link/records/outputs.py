"""What a run gives an analyst, as CSV files: the groups, the source rows with their entity, and merged records."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cat.files import write_atomically
from cat.link.decisions import Decisions
from cat.link.records import pools
from cat.link.records.identities import Identities
from cat.link.records.reading.records import Records, Sheet
from cat.link.records.reading.tables import SEVERAL
from cat.link.records.values import kinds, normal, placeholders
from cat.spreadsheet import inert

Row = Sequence[str]


def write(path: Path, rows: Iterable[Row]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.getvalue().encode())


class Outputs:
    """Records come in the files' order. An entity is named by the id of its first record."""

    def __init__(self, records: Records, found: Identities, decided: Decisions) -> None:
        self._records, self._found, self._decided = records, found, decided
        self._ids = [name for sheet in records.sheets for name in sheet.shown_ids]
        if len(records.sheets) > 1 and (
            len(set(self._ids)) < len(records) or not all(s.id_column for s in records.sheets)
        ):
            self._ids = [f"{sheet.name}/{name}" for sheet in records.sheets for name in sheet.shown_ids]
        self._order = [
            sheet.first + row
            for sheet in records.sheets
            for row in sorted(range(len(sheet)), key=sheet.file_rows.__getitem__)
        ]
        # Digests are in no order that a reader could see, so those rows go by their place in the file.
        groups, firsts = found.groups.tolist(), dict[int, int]()
        for record in self._order:
            firsts.setdefault(groups[record], record)
        self._firsts = [group if records.place(group)[0].id_column else firsts[group] for group in groups]

    def groups(self) -> Iterator[Row]:
        yield "id", "entity"
        yield from ((self._ids[record], self._entity(record)) for record in self._order)

    def rows(self, targets: dict[int, list[int]]) -> Iterator[Row]:
        """`targets` are the records that each one refers to, as an invoice does to its customer."""
        columns = list(dict.fromkeys(column for sheet in self._records.sheets for column in sheet.columns))
        confidences = self._confidences()
        yield *_unlike(["record", "entity", "confidence", "refers_to"], columns), *columns
        for record in self._order:
            sheet, row = self._records.place(record)
            others = SEVERAL.join(dict.fromkeys(map(self._entity, targets.get(record, ()))))
            values = (sheet.columns[column][row] if column in sheet.columns else "" for column in columns)
            yield self._ids[record], self._entity(record), confidences.get(record, ""), others, *values

    def merged(self, gathered: Sequence[pools.Pool]) -> Iterator[Row]:
        """For each entity and column: the commonest value, the record that gave it, and the values passed over."""
        headers: dict[str, str] = {}
        members: defaultdict[int, list[int]] = defaultdict(list)
        columns = {sheet.name: _lined_up(sheet, headers) for pool in gathered for sheet in pool.sheets}
        for record in self._order:
            if self._records.place(record)[0].name in columns:
                members[self._firsts[record]].append(record)
        names = [name for header in headers.values() for name in (header, f"{header} from", f"{header} others")]
        yield *_unlike(["entity", "records", "confidence"], names), *names
        confidences = self._confidences()
        for first, group in members.items():
            held: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
            for record in group:
                sheet, row = self._records.place(record)
                for label, values in columns[sheet.name].items():
                    if not placeholders.is_one(text := values[row].strip()):
                        held[label].append((text, self._ids[record]))
            weakest = min(confidences.get(record, "") for record in group)
            cells = (
                cell
                for label in headers
                for cell in _chosen(held[label], kinds.KEYS[label][0] if label in kinds.KEYS else normal.words)
            )
            yield self._ids[first], SEVERAL.join(self._ids[record] for record in group), weakest, *cells

    def _entity(self, record: int) -> str:
        return self._ids[self._firsts[record]]

    def _confidences(self) -> dict[int, str]:
        """For each record in a group, the weakest link between it and the first. What a person accepted is 1."""
        records, root, sizes = self._records, self._decided.root, Counter(self._firsts)
        roots = {record: root(records.key(record)) for record, first in enumerate(self._firsts) if sizes[first] > 1}
        entities = {key: self._firsts[record] for record, key in roots.items()}
        links: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
        for link in self._found.links:
            left, right = root(link.left.key), root(link.right.key)
            if left != right and entities.get(left, -1) == entities.get(right):
                links[left].append((right, link.confidence))
                links[right].append((left, link.confidence))
        reached = {roots[first]: 1.0 for first in set(entities.values())}
        queue = list(reached)
        for key in queue:
            for other, confidence in links[key]:
                if other not in reached:
                    reached[other] = min(reached[key], confidence)
                    queue.append(other)
        accepted = Counter(roots.values())
        for key in (roots[first] for first in set(entities.values())):
            reached[key] = 1.0 if accepted[key] > 1 else max(confidence for _, confidence in links[key])
        return {record: f"{reached[key]:.4f}" for record, key in roots.items()}


def _unlike(ours: list[str], theirs: Sequence[str]) -> list[str]:
    """Our headers, marked if a source has one of them."""
    return ours if set(ours).isdisjoint(theirs) else _unlike([f"_{name}" for name in ours], theirs)


def _lined_up(sheet: Sheet, headers: dict[str, str]) -> dict[str, Sequence[str]]:
    """A sheet's columns, by a label that is the same for like columns of other sheets. `headers` gains the new ones."""
    columns: dict[str, Sequence[str]] = {}
    for column, role in sheet.roles.items():
        label = role if role.startswith(("name", "key:")) and role != "key:code" else pools.label_of(column, "context")
        if role != "id":
            label = column if label in columns else label
            columns[label] = sheet.columns[column]
            headers.setdefault(label, column if column not in headers.values() else f"{column} ({sheet.name})")
    return columns


def _chosen(held: list[tuple[str, str]], normal_form: kinds.Form) -> tuple[str, str, str]:
    """Of values that are as common, the longest, since the others are mostly short forms of it."""
    forms = [normal_form(text) or text for text, _ in held] if len(held) > 1 else [""] * len(held)
    counts = Counter(forms)
    ranked = sorted(zip(forms, held, strict=True), key=lambda item: (-counts[item[0]], -len(item[0])))
    spelt = list(dict.fromkeys(form for form, _ in ranked))
    best = dict(reversed(ranked))
    return (*best[spelt[0]], SEVERAL.join(best[form][0] for form in spelt[1:])) if held else ("", "", "")
