"""The groups as a CSV file of `id,entity`."""

import csv
import io
from pathlib import Path

from cat.files import write_atomically
from cat.link.records.engine.arrays import Ints
from cat.link.records.reading.records import Records
from cat.spreadsheet import inert


def write(path: Path, records: Records, groups: Ints) -> None:
    """A row for each record, in the files' order. An entity is named by its first record's id."""
    ids = [name for sheet in records.sheets for name in sheet.ids]
    if len(records.sheets) > 1 and len(set(ids)) < len(ids):
        ids = list(map(records.key, range(len(records))))
    ids = list(map(inert, ids))
    firsts, text = groups.tolist(), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", "entity"])
    for sheet in records.sheets:
        places = sorted(range(len(sheet)), key=sheet.file_rows.__getitem__)
        writer.writerows((ids[sheet.first + place], ids[firsts[sheet.first + place]]) for place in places)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.getvalue().encode())
