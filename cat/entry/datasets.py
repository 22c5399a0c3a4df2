"""A dataset's narrative, and whether it was written from the data that the entry now records."""

from cat.entry import narrative
from cat.entry.entry import Entry, Json

WRITTEN_FROM = ".narrative-sources.json"
"""For each narrative that was carried over from other data, the digest of that data, by fingerprint."""


def written_from(entry: Entry, one: Json) -> str:
    carried: dict[str, str] = entry.json(WRITTEN_FROM, dict[str, str]) or {}
    return carried.get(narrative.fingerprint(one)) or str(entry.source.get("sha256", ""))


def is_stale(entry: Entry, one: Json) -> bool:
    return bool(written_from(entry, one) != entry.source.get("sha256", ""))


def status(entry: Entry) -> str:
    if (one := narrative.leading(entry.description.get("narrative"))) is None:
        return "not-authored"
    return "stale" if one["state"] != "rejected" and is_stale(entry, one) else str(one["state"])
