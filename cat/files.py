"""JSON in the one form that we store, writes that a crash cannot tear, and folder locks."""

import contextlib
import fcntl
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from cat.errors import ConflictError, DamagedFileError
from rungs.atomic import PARTIAL as PARTIAL
from rungs.atomic import replacing
from rungs.request import as_text

_CONFLICT = re.compile(rb"^(?:<{7}|>{7})(?: |\r?$)", re.M)


def dump_json(value: object, indent: int = 2) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=indent) + b"\n"


def dump_graph(context: bytes, nodes: Iterable[bytes]) -> bytes:
    """JSON-LD from the JSON of its context and nodes, with a node on a line, so that git shows what changed."""
    return b'{"@context":%b,\n"@graph":[\n%b\n]}\n' % (context, b",\n".join(nodes))


def parse_json(data: bytes, name: object, shape: Any = Any) -> Any:
    try:
        return msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=shape)
    except msgspec.ValidationError as error:
        raise DamagedFileError(f"{name}: {error}; correct the file") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        refuse_conflict(data, name)
        raise DamagedFileError(f"{name}: not valid UTF-8 JSON ({error}); correct it or restore it from git") from None


def refuse_conflict(data: bytes, name: object) -> None:
    if (b"<<<<<<<" in data or b">>>>>>>" in data) and _CONFLICT.search(data):
        raise ConflictError(f"{name}: it has git's conflict markers; finish the merge, then run the command again")


def load_json(path: Path, shape: Any = Any) -> Any:
    """Parse a file, as `shape` if one is given."""
    return parse_json(path.read_bytes(), path, shape)


def write_atomically(path: Path, data: bytes, durable: bool = True) -> None:
    """Replace `path` whole. The caller holds the folder's lock. `durable` also outlasts a power cut."""
    with replacing(path, durable, locked=True) as file:
        file.write(data)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextlib.contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[None]:
    """Hold a folder against other writers. The system lets go if we die. Without `wait`, raises BlockingIOError."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


def refuse_links(path: Path) -> None:
    """Raise if `path`, or anything directly in it, is a symbolic link."""
    link = path if path.is_symlink() else None
    if link is None and path.is_dir():
        with contextlib.suppress(FileNotFoundError, PermissionError), os.scandir(path) as children:
            link = next((Path(child) for child in children if child.is_symlink()), None)
    if link:
        raise DamagedFileError(f"{shown(link)} is a link, which could lead out of the library; remove or replace it")


def shown(path: Path | str) -> str:
    """A path as the user would type it: from the working directory, if it lies beneath it."""
    here, text = os.getcwd(), str(path)  # noqa: PTH109 - called for every file of a folder
    return as_text("." if text == here else text.removeprefix(here.rstrip("/") + "/"))
