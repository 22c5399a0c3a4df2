"""A library's list of what may be held but not published."""

from pathlib import PurePosixPath

from cat.entry import schemas
from cat.entry.entry import Entry, Json
from cat.entry.library import WITHHELD, Library
from cat.entry.slugs import folded
from cat.errors import DamagedFileError
from cat.files import load_json, shown


class Withheld:
    """A list that cannot be read is an error, never an empty list: publishing would be the wrong guess."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.path = library.path / WITHHELD
        self.content: Json = {"$schema": "folio-withheld/v1", "paths": []}
        if self.path.exists() or self.path.is_symlink():
            self.content = load_json(self.path)
            if problem := schemas.problem("withheld", self.content):
                raise DamagedFileError(f"{shown(self.path)}: {problem}; correct it before anything is published")
        self._listed = [(_parts(item["path"]), item) for item in self.content["paths"]]

    def items(self, entry: Entry) -> list[Json]:
        """The items that name the entry, a folder above it, or any file in it."""
        own = _parts(str(entry.path.relative_to(self._library.path)))
        return [item for parts, item in self._listed if parts[: len(own)] == own[: len(parts)] or parts == own[-1:]]

    def covers(self, entry: Entry) -> bool:
        return bool(self._listed and self.items(entry))


def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(folded(path.strip().replace("\\", "/")).lstrip("/")).parts
