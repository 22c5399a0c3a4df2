"""Check a value against one of the bundled JSON Schemas."""

from functools import cache
from typing import Any

from cat.entry.library import SCHEMAS
from cat.files import load_json

COMMON = "common.schema.json"
LONGEST_MESSAGE = 160


def problem(name: str, value: Any) -> str | None:
    """What is wrong with `value` by schemas/`name`.schema.json, or None."""
    if _compiled(name).is_valid(value):
        return None
    # The compiled validator is quick to say no; jsonschema is better at picking the cause out of many errors.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    error = best_match(Draft202012Validator(_schema(name)).iter_errors(value))
    if error is None:
        return str(next(_compiled(name).iter_errors(value)).message)
    message = error.message if len(error.message) <= LONGEST_MESSAGE else f"...{error.message[-LONGEST_MESSAGE:]}"
    return f"{error.json_path}: {message}"


@cache
def _schema(name: str) -> dict[str, Any]:
    """With the shared definitions laid in, so that no validator has anything to fetch."""
    import json

    text = (SCHEMAS / f"{name}.schema.json").read_text(encoding="utf-8").replace(f'"{COMMON}#', '"#')
    schema: dict[str, Any] = json.loads(text)
    schema["$defs"] = load_json(SCHEMAS / COMMON)["$defs"] | schema.get("$defs", {})
    return schema


@cache
def _compiled(name: str) -> Any:
    import jsonschema_rs

    return jsonschema_rs.Draft202012Validator(_schema(name))
