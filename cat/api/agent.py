"""The API as an agent may use it: within the libraries, and without their withheld text."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from cat.api.area import Pathname
from cat.api.browse import Browse
from cat.api.review import Review
from cat.errors import CatError, as_cat_errors

if TYPE_CHECKING:
    from cat.entry.entry import Entry
    from cat.entry.library import Library
    from cat.entry.status import Status


class AgentCat(Browse, Review):
    def __init__(self, root: Pathname, library: Pathname | None, staging: Pathname, send_withheld: bool) -> None:
        super().__init__(root, library, staging)
        self.send_withheld = self._with_withheld = send_withheld

    @as_cat_errors()
    def confine(self, name: str) -> None:
        """Elsewhere, any folder that looks like an entry may be named as one."""
        libraries = self._workspace.libraries(self._library)
        if "\0" not in name and any(library.find(name) for library in libraries):
            return
        path = None if "\0" in name else (self._root / name).resolve()
        inside = path and any(library.path in path.parents for library in libraries)
        if not inside and (path is None or "/" in name or path.exists()):
            raise CatError(f"{name!r} is not an entry of these libraries; the list of entries gives their names")

    def _named(self, entry: str) -> tuple[Library, Entry, Status]:
        self.confine(entry)
        library, found, status = super()._named(entry)
        if status.withheld and not self.send_withheld:
            raise CatError(f"{found.slug} is withheld; only a server started with --send-withheld gives its text")
        return library, found, status

    @as_cat_errors()
    def fit_for_a_model(self, picture: bytes | Path) -> bytes:
        """As a PNG or JPEG of a size that any model takes."""
        from cat.drawing import Drawing

        with Drawing(self._workspace.limits) as drawing:
            return drawing.for_a_model(picture)
