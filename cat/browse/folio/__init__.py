"""Working documents: an entry's sections as chapters and blocks that an author goes on to edit."""

from cat.entry.context import BASE
from cat.entry.entry import Json
from cat.entry.library import CONTEXT

FOLIO = "folio"


def block_node(document: str, name: str, block: Json) -> Json:
    """The node of the block in `name`.ts, whose module says `block`."""
    return {
        "@context": [f"../{CONTEXT}", {"@base": BASE}],
        "@id": f"papers/{document}/blocks/{block['label'].replace(':', '-')}",
        "@type": ["folio-assistant-core:Prose", "doco:Section"],
        "label": block["label"],
        "kind": "prose",
        "text": f"{name}.md",
        "meta": block.get("meta", {}),
        "provenance": "authored",
    }
