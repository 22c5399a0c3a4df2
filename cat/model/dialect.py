"""Where "OpenAI-compatible" endpoints differ. The client learns each difference from the first reply that shows it."""

import re
from typing import Any

import msgspec

THINKS = "thinks"
THINKING_TOKENS = 8192
"""Added to the limit of a model whose thinking counts towards it."""

# Each adjustment, and the words of a refusal that ask for it.
_REFUSALS = {
    "max_completion_tokens": re.compile("max_completion_tokens"),
    "temperature": re.compile("temperature", re.I),
    "response_format": re.compile("response_format|json_schema|structured output", re.I),
    "reasoning_effort": re.compile("reasoning|think", re.I),
}
_DROPPED_IF_REFUSED = ("temperature", "response_format", "reasoning_effort")
# Anthropic refuses bounds in a strict schema. Decoding the answer still checks them.
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "maxItems")


def asked_for(refusal: str) -> frozenset[str]:
    return frozenset(name for name, words in _REFUSALS.items() if words.search(refusal))


def adjusted(request: dict[str, Any], adjustments: frozenset[str]) -> dict[str, Any]:
    request = dict(request)
    if adjustments & {THINKS, "max_completion_tokens"}:
        request["max_tokens"] += THINKING_TOKENS
    if THINKS in adjustments:
        # Ollama then skips the thinking, which takes minutes on a CPU. Where this is ignored, there is room for it.
        request["reasoning_effort"] = "none"
    if "max_completion_tokens" in adjustments:
        # OpenAI's reasoning models, which take no temperature either.
        request["max_completion_tokens"] = request.pop("max_tokens")
        del request["temperature"]
    return {key: value for key, value in request.items() if not (key in adjustments and key in _DROPPED_IF_REFUSED)}


def strict_schema(shape: type) -> dict[str, Any]:
    """A Struct's schema as strict mode wants it: every object closed, and every field required."""
    _, objects = msgspec.json.schema_components([shape])
    for schema in objects.values():
        schema.update(required=list(schema["properties"]), additionalProperties=False)
        for field in schema["properties"].values():
            if bounds := [f"{name} {field.pop(name)}" for name in _BOUNDS if name in field]:
                field["description"] = ", ".join(bounds)
            if "enum" in field and all(isinstance(choice, str) for choice in field["enum"]):
                field["type"] = "string"
    root: dict[str, Any] = objects.pop(shape.__name__)
    return root | ({"$defs": objects} if objects else {})
