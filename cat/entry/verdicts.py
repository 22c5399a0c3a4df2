"""A library's image-verdicts.json: what somebody saw in each picture."""

from functools import lru_cache
from pathlib import Path

import msgspec

from cat.entry import schemas
from cat.entry.entry import Json
from cat.entry.library import VERDICTS, Library
from cat.entry.staging import Staging
from cat.errors import DamagedFileError
from cat.files import dump_json, load_json, sha256, shown

INSPECTOR = ("inspected_by", "inspected_at")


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
        return dump_json(self._content)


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
    content: Json = load_json(path)
    if problem := schemas.problem("image-verdicts", content):
        raise DamagedFileError(f"{shown(path)} is invalid at {problem}; correct it or restore it from git")
    return content
