"""A library's image-verdicts.json: what somebody saw in each picture."""

import msgspec

from cat.entry.library import Library
from cat.files import load_json, sha256

VERDICTS = "image-verdicts.json"


def digests(library: Library) -> dict[str, str]:
    """By slug, something that changes whenever the entry's verdicts do."""
    path = library.path / VERDICTS
    verdicts = load_json(path, dict).get("verdicts", {}) if path.exists() else {}
    return {slug: sha256(msgspec.json.encode(own, order="sorted")) for slug, own in verdicts.items()}
