"""What the user has allowed a workspace's cat.toml to reach. It is kept outside the workspace, which may be a clone."""

import os
from collections.abc import Iterable
from pathlib import Path

from cat.errors import CatError
from cat.files import sha256


class NotApprovedError(CatError):
    def __init__(self, root: Path, request: str) -> None:
        super().__init__(f"this workspace asks to {request}; if you agree, run `cat approve` here, once")
        self.root, self.request = root, request


def library_request(path: Path) -> str:
    return f"use the library {path}, which lies outside it"


def endpoint_request(endpoint: str) -> str:
    return f"send text, and any key in CAT_MODEL_KEY, to {endpoint}"


def is_approved(root: Path, request: str) -> bool:
    return _file(root, request).is_file()


def require(root: Path, request: str) -> None:
    if not is_approved(root, request):
        raise NotApprovedError(root, request)


def approve(root: Path, requests: Iterable[str]) -> None:
    for request in requests:
        file = _file(root, request)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(os.fsencode(f"{root} may {request}\n"))


def revoke(root: Path) -> None:
    for file in _folder(root).glob("*"):
        file.unlink()


def _folder(root: Path) -> Path:
    """A relative XDG_CONFIG_HOME is to be ignored, and would lie inside the workspace."""
    named = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    return (named if named.is_absolute() else Path.home() / ".config") / "cat-ingest/approved" / _name(root)


def _file(root: Path, request: str) -> Path:
    return _folder(root) / _name(request)


def _name(thing: Path | str) -> str:
    return sha256(os.fsencode(thing))[:32]
