"""Keep a withheld table's values out of the log of link decisions, which is in git.

A record's key holds its id, and a mention's the words mentioned. For a withheld table the log has only a digest of
each. Linking the table again shows which key a digest stands for, and a cache remembers that.
"""

from collections.abc import Iterable
from functools import cache

import msgspec

from cat.entry import record_links
from cat.entry.library import CACHES, DECISIONS, LINKS, Library
from cat.entry.withheld import Withheld
from cat.files import dump_json, sha256, write_atomically

MARK = "/sealed:"
DIGITS = 24
_CACHE = "link-keys.json"
IDENTIFYING = ("SAME_AS", "SAME_THING_AS")


def sealed(key: str) -> str:
    return key if MARK in key else f"{record_links.table_of(key)}{MARK}{sha256(key.encode())[:DIGITS]}"


def known(library: Library) -> dict[str, str]:
    """Each plain key by its sealed one, as far as this machine has seen them."""
    try:
        return msgspec.json.decode((library.path / CACHES / _CACHE).read_bytes(), type=dict[str, str])
    except (OSError, UnicodeError, msgspec.DecodeError):
        return {}


def remember(library: Library, keys: Iterable[str]) -> None:
    """Hold the lock."""
    if found := {sealed(key): key for key in keys if MARK not in key}:
        write_atomically(library.cache(_CACHE), dump_json(known(library) | found))


def seal(library: Library, log: bytes) -> bytes:
    """Lines of the log, without the keys and names of withheld tables. Hold the lock."""
    if not log:
        return log
    tables, withheld = record_links.withheld_tables(library), Withheld(library)

    @cache
    def is_withheld_table(slug: str) -> bool:
        return bool((entry := library.find(slug)) and withheld.covers(entry) and record_links.is_table(entry))

    lines, plain = log.splitlines(keepends=True), []
    for number, line in enumerate(lines):
        try:
            decision = msgspec.json.decode(line, type=dict[str, object])
            ends, titles = msgspec.convert([decision["left"], decision["right"]], list[str]), decision.get("titles")
        except (msgspec.DecodeError, UnicodeError, KeyError):
            continue  # Whoever reads the log names the line.
        owners = [record_links.table_of(key) for key in ends if MARK not in key]
        if decision.get("relation") in IDENTIFYING:
            hidden = [record_links.table_of(key) in tables and MARK not in key for key in ends]
        else:
            # Both ends of a link between documents spell the identifier.
            hidden = [MARK not in key and any(map(is_withheld_table, owners)) for key in ends]
        if any(hidden):
            plain += [key for key, hide in zip(ends, hidden, strict=True) if hide]
            decision["left"], decision["right"] = (
                sealed(k) if hide else k for k, hide in zip(ends, hidden, strict=True)
            )
            # The other side's name goes too: it is a duplicate of the withheld record, and would give that away.
            lines[number] = msgspec.json.encode(decision | ({"titles": ["", ""]} if titles else {})) + b"\n"
    remember(library, plain)
    return b"".join(lines)


def seal_log(library: Library) -> None:
    """Hold the lock."""
    if (path := library.path / LINKS / DECISIONS).exists() and (
        log := seal(library, before := path.read_bytes())
    ) != before:
        write_atomically(path, log)
