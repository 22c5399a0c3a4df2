"""A working document's TypeScript modules. Each default-exports one call, whose argument is plain data."""

import json
import re
from typing import Any

from msgspec import Struct

from cat.entry.entry import Json

BUILDERS = "".join(
    f"export const {name} = <T extends object>(fields: T): T => fields;\n"
    for name in ("paper", "chapterRef", "chapter", "section", "prose")
)
"""Enough for the modules to load in a folio that has no builders of its own."""

_NOT_IN_SOURCE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069<]")
_STRING_OR_COMMENT = r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|//[^\n]*|/\*.*?\*/"""
_IMPORT = r"""\bimport\b[^"']*["'][^"']*["']"""
_NOT_DATA = re.compile(rf"{_STRING_OR_COMMENT}|{_IMPORT}|\bexport\s+default\b|\w+\s*\(|[);]", re.S)


class Call(Struct):
    builder: str
    fields: Json


def render(call: Call, depth: int) -> bytes:
    """`depth` is how many folders the module lies below folio/."""
    builders: set[str] = set()
    body = _literal(call, "", builders)
    source = f"{'../' * depth}schema/builders"
    return f'import {{ {", ".join(sorted(builders))} }} from "{source}";\n\nexport default {body};\n'.encode()


def _literal(value: object, indent: str, builders: set[str]) -> str:
    inner = indent + "  "
    if isinstance(value, Call):
        builders.add(value.builder)
        return f"{value.builder}({_literal(value.fields, indent, builders)})"
    if isinstance(value, dict):
        fields = "".join(f"{inner}{key}: {_literal(item, inner, builders)},\n" for key, item in value.items())
        return f"{{\n{fields}{indent}}}"
    if isinstance(value, list) and any(isinstance(item, Call) for item in value):
        items = "".join(f"{inner}{_literal(item, inner, builders)},\n" for item in value)
        return f"[\n{items}{indent}]"
    # A document's words reach the module only here, as JSON, which is also TypeScript.
    return _NOT_IN_SOURCE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def fields(source: str) -> Any:
    """The data of a module, however it has been formatted since. It is never run. None if it is more than data."""
    import pyjson5

    try:
        return pyjson5.decode(_NOT_DATA.sub(lambda found: found[1] or "", source))
    except pyjson5.Json5Exception:
        return None
