"""Where a working document's modules, texts and nodes no longer agree."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cat.browse.folio import FOLIO, block_node, modules
from cat.entry.entry import Json
from cat.errors import CatError, DamagedFileError
from cat.files import dump_json, load_json, locked, shown, write_atomically


def documents(root: Path, names: Sequence[str] = ()) -> list[Path]:
    """The folders of the working documents named, else of all."""
    held = {path.name: path for path in sorted((root / FOLIO).glob("[!.]*")) if (path / f"{path.name}.ts").is_file()}
    for name in names:
        if Path(name).name not in held:
            raise CatError(f"{name}: there is no such document in {FOLIO}/; `cat folio:seed` starts one")
    return [held[Path(name).name] for name in names] or list(held.values())


def drift(document: Path, write: bool = False) -> list[str]:
    """A line for each disagreement. With `write`, nodes are made again from their modules, and the rest is left."""
    with locked(document):
        found = list(_Check(document, write).paper())
    return [f"{shown(path)}: {problem}" for path, problem in found]


Problem = tuple[Path, str]


class _Check:
    def __init__(self, document: Path, write: bool) -> None:
        self.document, self.write = document, write
        self.labels: dict[str, Path] = {}

    def paper(self) -> Iterator[Problem]:
        module = self.document / f"{self.document.name}.ts"
        if (paper := _read(module)) is None:
            yield _unreadable(module)
            return
        listed = set(_values(paper, "dir"))
        held = {path.name for path in self.document.iterdir() if (path / f"{path.name}.ts").is_file()}
        yield from ((module, f"its chapter {name} is not there") for name in sorted(listed - held))
        for name in sorted(held):
            if name not in listed:
                yield self.document / name, "the document does not list this chapter"
            yield from self._chapter(self.document / name)

    def _chapter(self, folder: Path) -> Iterator[Problem]:
        module = folder / f"{folder.name}.ts"
        held = {path.stem for path in folder.glob("*.ts")} - {folder.name}
        if (chapter := _read(module)) is None:
            yield _unreadable(module)
        else:
            listed = set(_values(chapter, "blocks"))
            yield from ((module, f"its block {name} is not there") for name in sorted(listed - held))
            yield from ((folder / f"{name}.ts", "no section lists this block") for name in sorted(held - listed))
        for path in sorted(folder.glob("p-*")):
            if path.suffix == ".ts":
                yield from self._block(path)
            elif path.stem not in held and path.suffix == ".jsonld" and self.write:
                path.unlink()
            elif path.stem not in held and path.suffix in (".jsonld", ".md"):
                yield path, "its block's module is not there"

    def _block(self, module: Path) -> Iterator[Problem]:
        block = _read(module)
        if block is None or not isinstance(block.get("label"), str):
            yield _unreadable(module)
            return
        if (first := self.labels.setdefault(block["label"], module)) != module:
            yield module, f"{first.name} has the same label"
        if not module.with_suffix(".md").is_file():
            yield module, "its text is not there"
        path, node = module.with_suffix(".jsonld"), block_node(self.document.name, module.stem, block)
        if not _holds(path, node):
            if self.write:
                write_atomically(path, dump_json(node))
            else:
                yield path, f"it {'differs from its module' if path.exists() else 'is missing'}; --write makes it again"


def _read(module: Path) -> Json | None:
    found = modules.fields(module.read_text(encoding="utf-8-sig", errors="replace"))
    return found if isinstance(found, dict) else None


def _unreadable(module: Path) -> Problem:
    return module, "it is not one builder call on plain values, so it could not be checked"


def _values(value: Any, key: str) -> Iterator[str]:
    """Every string under `key`, at any depth."""
    for name, item in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        if name == key:
            yield from map(str, item if isinstance(item, list) else [item])
        elif name != "meta":
            yield from _values(item, key)


def _holds(path: Path, node: Json) -> bool:
    """Another tool's node names its context differently."""
    try:
        return bool(load_json(path, Json) | {"@context": node["@context"]} == node)
    except (FileNotFoundError, DamagedFileError):
        return False
