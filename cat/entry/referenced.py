"""An entry that records a source and holds none of its text."""

from pathlib import Path

from cat.entry import schemas
from cat.entry.entry import Entry, Json
from cat.entry.slugs import ascii_slug
from cat.errors import CatError
from cat.files import load_json, shown

REFERENCED = "referenced.json"
IDENTITY_KEYS = ("title", "version", "document_number", "date", "publisher")


def load_checked(path: Path, schema: str) -> Json:
    """A record that the user wrote. A missing field is refused, never guessed."""
    record: Json = load_json(path)
    if problem := schemas.problem(schema, record):
        raise CatError(f"{shown(path)}: {problem}; read it off the source and correct the file")
    return record


def write_referenced(entry: Entry, identity: Json, source: Json, outline: list[Json]) -> None:
    note = "The bytes that source.sha256 identifies were read once, for this record, and not kept."
    record = _record(identity["url"], note) | {
        "identity": {key: identity[key] for key in IDENTITY_KEYS},
        "source": source,
        "outline": outline,
        "outline_source": "embedded" if outline else "none",
        "withheld": {"what": "all text, figures and tables", "why": identity["withheld"]},
    }
    entry.write_json(REFERENCED, record)
    entry.write_json("licence.json", {"status": "stated", "id": _licence_id(entry), "basis": identity["withheld"]})


def write_published(entry: Entry, given: Json, given_in: str) -> None:
    """From a record of a publication, in which only `identity` and `source` are needed."""
    source = {"kind": "published"} | given["source"]
    record = _record(source["url"], "A publication with no single file, so there are no bytes to identify.")
    record["withheld"] = {"what": "the whole publication", "why": "It is read at its publisher."}
    entry.write_json(REFERENCED, record | {k: v for k, v in given.items() if k != "licence"} | {"source": source})
    unknown = {"status": "unknown", "searched": [{"where": given_in, "result": "no licence is stated"}]}
    entry.write_json("licence.json", given.get("licence", unknown))


def _record(url: str, note: str) -> Json:
    return {
        "$schema": "folio-referenced-source/v1",
        "identity": {},
        "source": {},
        "outline": [],
        "outline_source": "none",
        "materialization": {
            "$schema": "folio-materialization/v1",
            "state": "referenced",
            "provenance": {"upstream": {"url": url}},
            "note": note,
        },
    }


def _licence_id(entry: Entry) -> str:
    """SPDX's form for terms that are on no list."""
    return f"LicenseRef-{ascii_slug(entry.slug)}"
