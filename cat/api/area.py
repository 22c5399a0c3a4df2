"""What every area of the API shares: the workspace that it acts on."""

from pathlib import Path

from cat.workspace import STAGING, Workspace

Pathname = Path | str


class Area:
    def __init__(self, root: Pathname = ".", library: Pathname | None = None, staging: Pathname = STAGING) -> None:
        self._root, self._staging = Path(root).resolve(), Path(staging)
        self._library = None if library is None else Path(library)
        self.notes: list[str] = []
        """What the commands would have said on stderr: entries passed over, and why."""

    @property
    def _workspace(self) -> Workspace:
        """Made anew for each call, since cat.toml may have changed."""
        return Workspace(self._root)
