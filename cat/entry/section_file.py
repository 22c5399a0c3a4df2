"""A section's Markdown file: front matter, then the text."""

import contextlib
import json
import re
from collections.abc import Mapping

from cat.files import sha256

_FRONT_MATTER = re.compile(r"\A---\n(.*?\n)??---\n", re.S)
_BARE = re.compile(r"[^\W\d_][\w.-]*|\d+-\d+|[0-9a-f]{16}")
# Words and digit runs that YAML would read as something other than text.
_NOT_TEXT = re.compile(r"null|true|false|yes|no|on|off|y|n|\d+(?:e\d+)?|0b[01]+", re.I)
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_ALWAYS_QUOTED = ("doc_title", "section_title")

Fields = Mapping[str, str | int | bool | None]


def front_matter_lines(fields: Fields) -> str:
    return "".join([f"{key}: {_scalar(key, value)}\n" for key, value in fields.items()])


def _scalar(key: str, value: str | int | bool | None) -> str:
    if (
        isinstance(value, str)
        and key not in _ALWAYS_QUOTED
        and _BARE.fullmatch(value)
        and not _NOT_TEXT.fullmatch(value)
    ):
        return value
    return _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(value))


_encode = json.JSONEncoder(ensure_ascii=False).encode


def render(fields: Fields, text: str) -> str:
    return f"---\n{front_matter_lines(fields)}---\n{text}\n"


def front_matter(stored: str) -> dict[str, str]:
    """Read line by line, since other tools' front matter is not always YAML."""
    found = _FRONT_MATTER.match(stored)
    fields = {}
    for line in ((found and found[1]) or "").split("\n")[:-1]:
        key, _, value = line.partition(": ")
        fields[key] = value
        if value.startswith('"'):
            with contextlib.suppress(ValueError):
                fields[key] = json.loads(value)
    return fields


def body(stored: str) -> str:
    """The text that origins' offsets count in."""
    return _FRONT_MATTER.sub("", stored, count=1).removesuffix("\n")


def source_hash(text: str) -> str:
    """What a summary records of the body that it was written from."""
    return sha256(text.strip().encode())
