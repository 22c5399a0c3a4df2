"""A few words on what an entry holds, for the end of a run."""

from cat.entry.content import Content
from cat.entry.entry import Entry
from cat.wording import count, some

_DIVISIONS = {"outline": "from its bookmarks", "inferred": "from inferred headings", "headings": "from its headings"}


def summarise(entry: Entry) -> str:
    described = entry.description
    if entry.kind == "tabular":
        return count(len(described["sheets"]), "sheet")
    if entry.kind == "archive":
        return count(described["n_files"], "file")
    if entry.kind == "referenced":
        return "recorded without its text"
    if entry.source.get("format") in ("eml", "mbox", "msg"):
        return count(len(entry.sections), "message")
    sections = count(len(entry.sections), described.get("granularity", "section"))
    divided = f"{sections} {_DIVISIONS.get(described.get('toc_source', ''), '')}".strip()
    return f"{divided}, {count(len(doubts), 'doubt')}" if (doubts := Content(entry).doubts) else divided


def unread_notes(entry: Entry) -> list[str]:
    """One line for each cause, however many pages or members share it."""
    places: dict[str, list[str]] = {}
    for item in record.unread if (record := entry.record) else []:
        places.setdefault(item.why, []).append(item.where)
    return [f"not read: {some(where)}: {why}" for why, where in places.items()]
