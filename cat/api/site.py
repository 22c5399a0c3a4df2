"""The static site."""

from pathlib import Path

from cat.api.area import Area, Pathname
from cat.errors import as_cat_errors


class Site(Area):
    @as_cat_errors()
    def build_site(self, out: Pathname = "site", title: str = "Library") -> Path:
        """Return the library page."""
        from cat.browse import viewer

        libraries = self._workspace.libraries(self._library)
        site = viewer.build(libraries, self._root / out, title, limits=self._workspace.limits)
        self.notes += site.problems
        return site.index
