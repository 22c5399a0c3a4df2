"""A library's image-verdicts.json: what somebody saw in each picture."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from cat.entry import schemas
from cat.entry.entry import Json
from cat.entry.library import VERDICTS, Library
from cat.entry.staging import Staging
from cat.errors import DamagedFileError
from cat.files import load_json, sha256, shown

INSPECTOR = ("inspected_by", "inspected_at")
_LAST = ""
"""No entry's slug. Its line stays last, so that every other may end in a comma."""


class Verdicts:
    """The file's content. `replace` changes only this copy."""

    def __init__(self, library: Library) -> None:
        self.path = library.path / VERDICTS
        self._content = _load(self.path, _stamp(self.path)) if self.path.exists() else {}

    def slugs(self) -> list[str]:
        return list(self._content.get("verdicts", {}))

    def of(self, slug: str) -> dict[str, Json]:
        """By image id, as written."""
        return dict(self._content.get("verdicts", {}).get(slug, {}))

    def attributed(self, slug: str, verdict: Json) -> Json:
        """With its nearest inspector: its own, else the entry's, else the file's."""
        inherited = self._content | self._content.get("attribution", {}).get(slug, {})
        return {key: inherited.get(key) for key in INSPECTOR} | verdict

    def digest(self, slug: str) -> str | None:
        own = {image: self.attributed(slug, verdict) for image, verdict in self.of(slug).items()}
        return sha256(msgspec.json.encode(own, order="sorted")) if own else None

    def replace(self, slug: str, own: dict[str, Json]) -> bytes:
        """Return the file's new bytes. A new file is credited to its first inspector."""
        if not self._content:
            first = next(iter(own.values()))
            self._content = {"$schema": "folio-image-verdicts/v1", **{key: first[key] for key in INSPECTOR}}
        by_slug = self._content.get("verdicts", {}) | {slug: dict(sorted(own.items()))}
        self._content = self._content | {"verdicts": by_slug}
        return _dump(self._content)

    def remove(self, slugs: set[str]) -> bytes:
        """Return the file's new bytes."""
        for key in self._content.keys() & {"verdicts", "attribution"}:
            kept = {slug: value for slug, value in self._content[key].items() if slug not in slugs}
            self._content = self._content | {key: kept}
        return _dump(self._content)


def _dump(content: Json) -> bytes:
    """A line for each entry, so that git's union of two branches' lines is valid JSON.

    Git would take two changes as one, and repeat the lines between them, if fewer than four lay there.
    """

    def line(key: str, value: object) -> bytes:
        return msgspec.json.format(msgspec.json.encode({key: value}), indent=0)[1:-1]

    head = b"".join(b"  %b,\n" % line(key, value) for key, value in content.items() if key != "verdicts")
    entries = b"".join(b"    %b,\n" % line(slug, own) for slug, own in sorted(content["verdicts"].items()))
    return b'{\n%b\n\n  "verdicts": {\n\n%b    %b\n  }\n}\n' % (head, entries, line(_LAST, {}))


def _united(pairs: list[tuple[str, Any]]) -> Json:
    """A merge leaves two lines for an entry that both branches worked on. Of two verdicts the later holds."""
    united: Json = {}
    for key, value in pairs:
        if isinstance(value, dict) and isinstance(held := united.get(key), dict) and "inspected_by" not in (key, *held):
            both = sorted([*held.items(), *value.items()], key=lambda item: _inspected_at(item[1]))
            value = dict(both)
        united[key] = value
    return united


def _inspected_at(verdict: object) -> str:
    return str(verdict.get("inspected_at", "")) if isinstance(verdict, dict) else ""


def digests(library: Library) -> dict[str, str]:
    """By slug, something that changes whenever the entry's verdicts do."""
    verdicts = Verdicts(library)
    return {slug: digest for slug in verdicts.slugs() if (digest := verdicts.digest(slug))}


def orphans(library: Library, staging: Staging) -> dict[str, str]:
    """What to say of each slug that has verdicts, and no entry in the library or staged for it."""
    verdicts = Verdicts(library)
    if not (named := {slug for slug in verdicts.slugs() if verdicts.of(slug)}):
        return {}
    from difflib import get_close_matches

    known = {entry.slug for entry in library.entries()}
    known |= {staged.entry.slug for staged in staging.entries() if staged.library == library.path}
    said = {}
    for slug in sorted(named - known):
        hint = "".join(f" (did you mean {meant}?)" for meant in get_close_matches(slug, known - named, 1))
        said[slug] = (
            f"{shown(verdicts.path)} has verdicts for {slug}, which is neither in that library nor staged for it"
            f"{hint}; correct the slug, ingest that document, or remove them"
        )
    return said


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns


@lru_cache(maxsize=2)
def _load(path: Path, stamp: tuple[int, ...]) -> Json:
    """A batch asks once for each entry. `stamp` is only there to retire the cached answer."""
    load_json(path)  # It words the errors.
    content: Json = json.loads(path.read_bytes(), object_pairs_hook=_united)
    if problem := schemas.problem("image-verdicts", content):
        raise DamagedFileError(f"{shown(path)} is invalid at {problem}; correct it or restore it from git")
    content["verdicts"].pop(_LAST, None)
    return content
