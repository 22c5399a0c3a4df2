"""Read and change one entry's files."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import msgspec

from cat.entry import section_file, shapes
from cat.entry.record import FORMAT, RECORD, Record
from cat.entry.slugs import section_key
from cat.errors import CatError, DamagedFileError
from cat.files import dump_json, parse_json, refuse_conflict, shown, write_atomically

Kind = Literal["paged", "tabular", "archive", "referenced", "recording", "undetermined"]
Json = dict[str, Any]

MANIFEST = "manifest.jsonld"
FRONT_MATTER = "sec-front-matter"
UNTITLED = (FRONT_MATTER, "sec-000-document")
"""The ids of the sections that hold text under no heading."""
MARKERS: dict[str, Kind] = {
    "structure.json": "paged",
    "tabular.jsonld": "tabular",
    "tabular.csvw.json": "tabular",
    "contents.jsonld": "archive",
    "referenced.json": "referenced",
    "recording.json": "recording",
}


class SectionInfo(msgspec.Struct, gc=False):
    """A row of structure.json, of any variant."""

    id: str
    title: str
    level: int = 1
    number: str | None = None
    n_chars: int = 0
    n_words: int = 0
    page_start: int | None = None
    page_end: int | None = None
    label_start: str | None = None
    label_end: str | None = None
    cell_start: int | None = None
    cell_end: int | None = None
    file: str | None = None
    line_start: int | None = None
    line_end: int | None = None

    @property
    def heading(self) -> str:
        """The number and title as printed. A slide's number is its position, not part of its heading."""
        return f"{self.number} {self.title}" if self.number and not self.id.startswith("slide-") else self.title

    @property
    def path(self) -> str:
        return f"sections/{self.id}.md"


class Entry:
    """Names are relative to the entry, and can never reach outside it. Writers hold the library's lock."""

    def __init__(self, path: Path | str) -> None:
        self.folder = os.fspath(path)
        """`path` as a string. Listing a large library would spend most of its time making Paths."""
        self.slug = self.folder.rpartition("/")[2]
        self._safe_folders = {""}

    @cached_property
    def path(self) -> Path:
        return Path(self.folder)

    def __repr__(self) -> str:
        return f"Entry({self.folder!r})"

    def file(self, name: str) -> Path:
        """The path of one of the entry's files, refused if a name or a link would lead elsewhere."""
        path = Path(self._inside(name))
        if path.is_symlink():
            raise self._escape(name)
        return path

    def _inside(self, name: str) -> str:
        folder, _, leaf = name.rpartition("/")
        if leaf == ".." or name.startswith("/") or "\0" in name:
            raise self._escape(name)
        if folder not in self._safe_folders:
            self.file(folder)
            self._safe_folders.add(folder)
        return f"{self.folder}/{name}"

    def _escape(self, name: str) -> DamagedFileError:
        return DamagedFileError(f"{shown(self.path)}: {name!r} is a link or leads outside the entry; remove it")

    def has(self, name: str) -> bool:
        return os.access(self._inside(name), os.F_OK)

    def names(self, folder: str = "") -> list[str]:
        """What a folder of the entry holds, sorted; nothing if it is not there."""
        try:
            return sorted(os.listdir(self.file(folder) if folder else self.path))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def read(self, name: str) -> bytes | None:
        """None if the file is not there."""
        try:
            descriptor = os.open(self._inside(name), os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            with open(descriptor, "rb", buffering=0) as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise DamagedFileError(f"{shown(self.file(name))}: {error.strerror}") from None

    def read_text(self, name: str) -> str | None:
        """With the line endings as we wrote them, whatever a git checkout made of them."""
        data = self.read(name)
        return None if data is None else data.decode(errors="replace").replace("\r\n", "\n")

    def json(self, name: str, shape: Any = Any) -> Any:
        """Parsed, as `shape` if one is given; None if the file is not there."""
        data = self.read(name)
        try:
            return None if data is None else parse_json(data, name, shape)
        except DamagedFileError as error:
            raise type(error)(f"{shown(self.path)}/{error}") from None

    def holds(self, name: str, value: object) -> bool:
        """Whether a JSON file has this very value. A damaged one has not."""
        try:
            return bool(self.json(name) == value)
        except DamagedFileError:
            return False

    def shaped(self, name: str, shape: Any) -> Json:
        """All of a JSON object, once the fields that `shape` names are as it says; empty if the file is not there."""
        content: Json = self.json(name, Json) or {}
        self._convert(name, content, shape)
        return content

    def _convert(self, name: str, content: object, shape: Any) -> Any:
        try:
            return msgspec.convert(content, shape)
        except msgspec.ValidationError as error:
            raise DamagedFileError(f"{shown(self.path)}/{name}: {error}; restore it from git") from None

    def write(self, name: str, data: bytes, durable: bool = True) -> None:
        """Replace a file whole, unless it already holds these bytes."""
        if self._differs(name, data):
            path = self.file(name)
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, data, durable)
            self._forget()

    def _differs(self, name: str, data: bytes) -> bool:
        if (held := self.read(name)) not in (None, data) and name.endswith((".json", ".jsonld")):
            refuse_conflict(held or b"", f"{shown(self.path)}/{name}")
        return held != data

    def write_json(self, name: str, value: object, durable: bool = True) -> None:
        self.write(name, dump_json(value), durable)

    def write_node(self, name: str, node: Json) -> None:
        """Write something derived, of plain JSON types, that the caller will not change afterwards."""
        self.write_json(name, node, durable=False)

    def remove(self, name: str) -> None:
        self.file(name).unlink(missing_ok=True)
        self._forget()

    def _forget(self) -> None:
        for remembered in ("marker", "description", "sections"):
            self.__dict__.pop(remembered, None)

    def looks_like_one(self) -> bool:
        return self.has(MANIFEST) or self.marker is not None or self.has("sections") or self.has("blocks")

    def stamp(self) -> str:
        """Changes whenever the entry is replaced or a file directly in it is rewritten by us or by git."""
        folder = os.stat(self.folder)
        return f"{folder.st_ino}:{folder.st_mtime_ns}:{folder.st_ctime_ns}"

    @cached_property
    def marker(self) -> str | None:
        """The file that says which kind of entry this is."""
        return next(filter(self.has, MARKERS), None)

    @property
    def kind(self) -> Kind:
        return MARKERS[self.marker] if self.marker else "undetermined"

    @cached_property
    def description(self) -> Json:
        """The marker file's content: structure.json, tabular.jsonld and so on."""
        return self.shaped(self.marker, shapes.Description) if self.marker else {}

    @property
    def structure(self) -> Json:
        return self.description if self.kind == "paged" else {}

    @property
    def is_deck(self) -> bool:
        return self.structure.get("granularity") == "slide"

    @property
    def source(self) -> Json:
        source = self.description.get("source") or self.description.get("archive")
        return source if isinstance(source, dict) else {}

    @property
    def manifest(self) -> Json:
        return self.shaped(MANIFEST, shapes.Manifest)

    @property
    def title(self) -> str:
        return str(self.manifest.get("title") or self.slug)

    @property
    def record(self) -> Record | None:
        """None in an entry that another tool wrote."""
        record: Record | None = self.json(RECORD, Record)
        if record and record.format > FORMAT:
            raise CatError(f"{shown(self.path)} was written by a later release; upgrade cat-ingest")
        return record

    @cached_property
    def sections(self) -> list[SectionInfo]:
        rows: list[SectionInfo] = self._convert("structure.json", self.structure.get("sections", []), list[SectionInfo])
        return rows

    def text(self, section: SectionInfo) -> str | None:
        """A section's body; None if its file is missing."""
        stored = self.read_text(section.path)
        return None if stored is None else section_file.body(stored)

    def node_id(self, name: str) -> str:
        """The @id of the node kept in `name`.jsonld."""
        return f"library/{self.slug}/{name}"

    def prose_block(self, section: SectionInfo) -> str:
        return self.node_id(f"blocks/prose-{section_key(section.id)}")


class NewEntry(Entry):
    """An entry being built where nobody else can see it. The gate reads what was just written from memory."""

    REMEMBERED_BYTES = 2**25
    """Past this, as in a large mailbox, files are read back from the disk."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        path.mkdir(parents=True)
        self._folders = {""}
        self._written: dict[str, bytes] = {}
        self._written_bytes = 0
        self._values: dict[str, object] = {}

    def read(self, name: str) -> bytes | None:
        return self._written.get(name) or super().read(name)

    def json(self, name: str, shape: Any = Any) -> Any:
        if name in self._values and shape in (Any, Json):
            return self._values[name]
        return super().json(name, shape)

    def write(self, name: str, data: bytes, durable: bool = True) -> None:
        with open(self._place(name), "wb", buffering=0) as file:
            view = memoryview(data)
            while view:
                view = view[file.write(view) :]
        self._written.pop(name, None)
        self._written_bytes += len(data)
        if self._written_bytes <= self.REMEMBERED_BYTES:
            self._written[name] = data
        self._values.pop(name, None)
        if name in MARKERS:
            self._forget()

    def write_node(self, name: str, node: Json) -> None:
        super().write_node(name, node)
        self._values[name] = node

    def adopt(self, name: str, file: Path) -> None:
        """Move a file in from the same file system."""
        file.rename(self._place(name))

    def remove(self, name: str) -> None:
        self._written.pop(name, None)
        self._values.pop(name, None)
        super().remove(name)

    def _place(self, name: str) -> str:
        path = self._inside(name)
        if (folder := name.rpartition("/")[0]) not in self._folders:
            self.file(folder).mkdir(parents=True, exist_ok=True)
            self._folders.add(folder)
        return path
