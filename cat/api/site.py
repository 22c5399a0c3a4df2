"""The static site."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from cat.api.area import Area, Pathname
from cat.errors import CatError, as_cat_errors

if TYPE_CHECKING:
    from cat.browse.viewer import Site as BuiltSite

SITE = "site"


class Site(Area):
    def build_site(
        self, out: Pathname | None = None, title: str = "Library", draw: bool = True, pages: bool = False
    ) -> Path:
        """Return the library page."""
        site = self.site(out, title, draw, pages)
        self.notes += [*site.notes, *site.problems]
        return site.index

    @as_cat_errors()
    def site(
        self,
        out: Pathname | None = None,
        title: str = "Library",
        draw: bool = True,
        pages: bool = False,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> "BuiltSite":
        """Build the site, by default in the workspace's `site`, and return all that the command reports."""
        from cat.browse import viewer
        from rungs.request import as_text

        if pages and not draw:
            raise CatError("--pages draws from the sources, which --no-draw forbids; give one of the two")
        workspace = self._workspace
        folder = workspace.root / SITE if out is None else workspace.here / out
        libraries, options = workspace.libraries_to_use(self._library), viewer.Options(as_text(title), draw, pages)
        return viewer.build(libraries, folder, options, workspace.limits, progress)
