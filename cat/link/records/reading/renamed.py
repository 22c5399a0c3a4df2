"""Recognise a table that comes back under another file name, so that the decisions on its records still hold."""

from cat.link.decisions import Decisions
from cat.link.records.reading.records import Records, Sheet

STILL_THERE = 0.8
"""The share of a table's decided records that must have the same id and name in the new one."""


def restore_names(records: Records, decided: Decisions, notes: list[str]) -> None:
    earlier: dict[str, dict[str, str]] = {}
    for decision in decided.standing.values():
        ends = {"SAME_AS": slice(2), "SAME_THING_AS": slice(1, 2)}.get(decision.relation, slice(0))
        for key, title in zip((decision.left, decision.right)[ends], decision.titles[ends], strict=True):
            table, _, record_id = key.partition("/")
            earlier.setdefault(table, {})[record_id] = title
    for sheet in records.sheets:
        taken = {one.name for one in records.sheets}
        absent = (name for name in sorted(earlier) if name not in taken and sheet.name not in earlier)
        if name := next((name for name in absent if _holds(sheet, earlier[name], records)), None):
            notes.append(f"{sheet.file}: it holds the records of `{name}`, so it takes that name and its decisions.")
            sheet.name = name


def _holds(sheet: Sheet, titles: dict[str, str], records: Records) -> bool:
    same = sum(name in sheet.numbers and records.title(sheet.numbers[name]) == title for name, title in titles.items())
    return same >= STILL_THERE * len(titles)
