"""The JSON-LD context: how nodes refer to it, and how they are read without fetching it."""

from functools import cache
from typing import Any

from cat.entry.entry import Json
from cat.entry.library import CONTEXT, SCHEMAS, Library
from cat.files import load_json

HOST = "https://litlfred.github.io"
BASE = f"{HOST}/folio/"
EARLIER_URL = f"{HOST}/folio-assistant/ns/content/v1.jsonld"
EARLIER_NAMESPACE = f"{HOST}/folio-assistant-core/0.1.0/ns#"


def reference(library: Library, depth: int) -> list[Any]:
    """The @context of a node `depth` folders below the library."""
    url = f"{library.instance.iri_base}ns/context/v1.jsonld" if library.instance else "../" * depth + CONTEXT
    return [url, {"@base": BASE}]


def manifest_id(library: Library, slug: str) -> str:
    if library.instance:
        return f"{HOST}/folio-assistant/assets/library/jsonld/{library.instance.name}/source/{slug}"
    return f"library/{slug}/manifest"


@cache
def terms(earlier: bool = False) -> Json:
    """The bundled context. The earlier dialect keeps the same terms in one other namespace."""
    bundled: Json = load_json(SCHEMAS / CONTEXT)["@context"]
    if not earlier:
        return bundled
    prefixes = dict.fromkeys(("cat-harness", "folio-assistant-core"), EARLIER_NAMESPACE)
    return bundled | prefixes | {"meta": {"@id": "cat-harness:meta", "@type": "@json"}}


def self_contained(node: Json) -> Json:
    """The node with the bundled context in place of any that it names, so that loading it fetches nothing."""
    given = node.get("@context", [])
    parts = given if isinstance(given, list) else [given]
    merged = terms(EARLIER_URL in parts) | {"@base": BASE}
    for part in parts:
        if isinstance(part, dict):
            merged |= {term: value for term, value in part.items() if term != "@import" and not _is_scoped(value)}
    return node | {"@context": merged}


def _is_scoped(definition: object) -> bool:
    return isinstance(definition, dict) and "@context" in definition
