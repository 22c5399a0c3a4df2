"""The workspace, found from any folder in it, and what its cat.toml declares."""

import contextlib
import stat
import tomllib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from cat import approval
from cat.entry.entry import MANIFEST, Entry
from cat.entry.library import CONTEXT, Instance, Library
from cat.entry.staging import TICKET, Staging
from cat.errors import CatError, DamagedFileError, NothingToCheckError
from cat.files import locked, refuse_conflict, write_atomically
from rungs.limits import Limits

LIBRARY = Path("library")
STAGING = Path("ingest-staging")
KEYS = ("libraries", "instance", "ingest", "limits", "model", "documents")

Settings = TypeVar("Settings")


class Workspace:
    def __init__(self, here: Path | str = ".") -> None:
        self.here = Path(here).resolve()
        """What the paths that the user gives are relative to."""
        self.root = _root_of(self.here)
        self.file = self.root / "cat.toml"
        self._opened: dict[Path, Library] = {}

    @cached_property
    def _declared(self) -> dict[str, Any]:
        try:
            declared = tomllib.loads(self.file.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            return {}
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            refuse_conflict(self.file.read_bytes(), "cat.toml")
            raise DamagedFileError(f"cat.toml: {error}; correct the file") from None
        if unknown := next((key for key in declared if key not in KEYS), None):
            raise DamagedFileError(f"cat.toml: `{unknown}` is not one of {', '.join(KEYS)}; correct the file")
        return declared

    def settings(self, key: str, shape: type[Settings]) -> Settings | None:
        """One key or table of cat.toml, checked against `shape`; None if it is not there."""
        try:
            return msgspec.convert(self._declared[key], shape) if key in self._declared else None
        except msgspec.ValidationError as error:
            raise DamagedFileError(f"cat.toml: `{key}`: {error}; correct the file") from None

    @cached_property
    def limits(self) -> Limits:
        return self.settings("limits", Limits) or Limits()

    def library(self, path: Path | str | None = None) -> Library:
        """The library at `path`, or the default one, whether or not it exists yet."""
        folder = self._given(path) if path else self._approved(LIBRARY)
        if folder not in self._opened:
            self._opened[folder] = self._open(folder)
        return self._opened[folder]

    def _given(self, path: Path | str) -> Path:
        """A library or staging folder may be named as cat.toml names it, from any folder."""
        near, far = self.here / path, self.root / path
        return (far if far.exists() and not near.exists() else near).resolve()

    def _approved(self, name: Path | str) -> Path:
        """cat.toml, and a link in the place of a library, may have come with somebody else's repository."""
        folder = (self.root / name).resolve()
        # One that is open already was named by the user in this very run.
        if not folder.is_relative_to(self.root) and folder not in self._opened:
            approval.require(self.root, approval.library_request(folder))
        return folder

    def library_paths(self) -> list[Path]:
        """Those declared, else the default one, whether or not they exist or are approved."""
        return [(self.root / name).resolve() for name in self.settings("libraries", list[str]) or [str(LIBRARY)]]

    def staging(self, path: Path | str = STAGING) -> Staging:
        return Staging(self.root / STAGING if Path(path) == STAGING else self._given(path))

    def _open(self, folder: Path) -> Library:
        beside = folder.parent / "catalogue"
        home = self.root if folder.is_relative_to(self.root) and not beside.is_dir() else folder.parent
        others = tuple(path for path in self.library_paths() if path != folder)
        library = Library(folder, home, self.settings("instance", Instance), others)
        library.refuse_links()
        return library

    def libraries(self, only: Path | str | None = None) -> list[Library]:
        """The library named, else every declared one that exists."""
        names = [only] if only is not None else [self._approved(path) for path in self.library_paths() if path.is_dir()]
        found = {library.path: library for name in names if (library := self.library(name)).path.is_dir()}
        if only is not None and not found:
            raise CatError(f"{only}: there is no such library; `cat ingest FILE --library {only}` starts one")
        for library in found.values():
            library.tidy()
        return list(found.values())

    def libraries_to_use(self, only: Path | None) -> list[Library]:
        """Finding none must not look like an empty answer."""
        if not (found := self.libraries(only)):
            raise NothingToCheckError("there is no library here; start one with `cat ingest FILE --promote`")
        return found

    def entries(self, names: Sequence[str] = (), library: Path | str | None = None) -> list[tuple[Library, Entry]]:
        """The entries named by slug, folder or library, else all, each with its library."""
        homes, chosen = {home.path: home for home in self.libraries(library)}, []
        for name in names:
            whole = homes.get((self.here / name).resolve())
            chosen += [(whole, entry) for entry in whole.entries()] if whole else [self.entry(name, library)]
        return chosen if names else [(home, entry) for home in homes.values() for entry in home.entries()]

    def entries_to_check(self, names: Sequence[str] | None, library: Path | None) -> list[tuple[Library, Entry]]:
        """Finding none must not look like a pass."""
        if not (found := self.entries(names or (), library)):
            raise NothingToCheckError("there is no entry to check; promote one with `cat ingest FILE --promote`")
        return found

    def entry(self, name: str, library: Path | str | None = None) -> tuple[Library, Entry]:
        libraries = self.libraries(library)
        for home in libraries:
            if entry := home.find(name):
                return home, entry
        folder = (self.here / name).resolve()
        if folder.is_dir() and Entry(folder).looks_like_one():
            holders = (home for home in libraries if folder.is_relative_to(home.path))
            return next(holders, None) or self.library(folder.parent), Entry(folder)
        from difflib import get_close_matches

        slugs = [entry.slug for home in libraries for entry in home.entries()]
        hint = "".join(f" (did you mean {slug}?)" for slug in get_close_matches(name, slugs, 1))
        raise CatError(f"{name}: there is no such entry{hint}; `cat library:list` lists them")

    def declare(self, library: Library) -> None:
        """Add a library to cat.toml, keeping the file's comments and layout."""
        if self.settings("libraries", list[str]) and library.path in self.library_paths():
            return
        import tomlkit

        if not (inside := library.path.is_relative_to(self.root)):
            # The user has just named it.
            with contextlib.suppress(OSError):
                approval.approve(self.root, [approval.library_request(library.path)])
        name = str(library.path.relative_to(self.root) if inside else library.path)
        with locked(self.root):
            document = tomlkit.parse(self.file.read_text(encoding="utf-8-sig") if self.file.exists() else "")
            # The default library was in use undeclared, and must stay covered.
            implied = [str(LIBRARY)] if self._open(self.root / LIBRARY).entries() else []
            declared = document.setdefault("libraries", implied)
            if name not in declared:
                declared.append(name)
            write_atomically(self.file, tomlkit.dumps(document).encode())
        del self._declared


def _root_of(here: Path) -> Path:
    """The nearest folder upwards that is a workspace, within one git repository; else `here`, to become one."""
    for folder in (here, *here.parents):
        with contextlib.suppress(OSError):
            # Anyone could have left a cat.toml in a folder such as /tmp.
            if folder != here and folder.stat().st_mode & stat.S_ISVTX:
                break
            if _is_workspace(folder):
                return folder
            if (folder / ".git").exists():
                break
    return here


def _is_workspace(folder: Path) -> bool:
    if (folder / "cat.toml").exists() or (folder / LIBRARY / CONTEXT).exists():
        return True
    return any((folder / STAGING).glob(f"*/{TICKET}")) or any((folder / LIBRARY).glob(f"*/{MANIFEST}"))
