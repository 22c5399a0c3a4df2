"""JSON with an item to a line: compact, and a change in one item shows as one line in a diff."""

from collections.abc import Iterable, Mapping

from msgspec.json import encode
from msgspec.json import format as spaced


def dump_line(value: object) -> bytes:
    """With a space after each comma and colon, for a file that people read."""
    return spaced(encode(value), indent=0)


def dump_list(items: Iterable[object]) -> bytes:
    return b"[\n" + b",\n".join(map(encode, items)) + b"\n]\n"


def dump_mapping(items: Mapping[str, object]) -> bytes:
    return b"{\n" + b",\n".join(encode(key) + b":" + encode(value) for key, value in items.items()) + b"\n}\n"
