"""Start a working document from an entry."""

import os
import shutil
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from msgspec import Struct

from cat.browse.folio import FOLIO, block_node, modules
from cat.browse.folio.modules import Call
from cat.browse.texts import holds_heading, missing_text, source_text, with_paths
from cat.entry.content import Content
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.library import CONTEXT, SCHEMAS, Library
from cat.entry.slugs import ascii_slug, is_usable
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.files import dump_json, locked, shown
from rungs.request import as_text

METHOD = "library-seed"
CHAPTER_NAME_LIMIT = 40


class Seeded(Struct):
    path: Path
    chapters: int
    blocks: int
    replaced: Path | None
    """Where the document that was there before is kept."""


class _Branch(Struct):
    section: SectionInfo
    children: list["_Branch"] = []


def seed(
    root: Path,
    library: Library,
    entry: Entry,
    slug: str,
    title: str | None = None,
    authors: Sequence[str] = (),
    force: bool = False,
) -> Seeded:
    """Write folio/`slug` under `root`, whole or not at all."""
    _check(library, entry, slug)
    seeded = _Seed(root, entry, slug)
    chapters = [seeded.chapter(number, branch) for number, branch in enumerate(_tree(entry), 1)]
    paper = {
        "title": title or entry.title,
        "authors": list(authors) or ["Unknown"],
        "date": datetime.now(UTC).date().isoformat(),
        "meta": {"source": seeded.source | {"method": METHOD}},
        "chapters": [Call("chapterRef", {"dir": folder}) for folder in chapters],
    }
    seeded.files[f"{slug}.ts"] = modules.render(Call("paper", paper), 1)
    seeded.files[CONTEXT] = (SCHEMAS / CONTEXT).read_bytes()
    replaced = _install(seeded.files, root / FOLIO / slug, force)
    return Seeded(root / FOLIO / slug, len(chapters), sum(name.endswith(".md") for name in seeded.files), replaced)


def _check(library: Library, entry: Entry, slug: str) -> None:
    if not is_usable(slug) or slug == "schema":
        raise CatError(f"{slug!r} cannot name a document; use lower-case letters, digits and hyphens, and not `schema`")
    if not entry.sections:
        raise CatError(f"{entry.slug} has no sections to start from; `cat library:list` shows the entries that do")
    if Withheld(library).covers(entry):
        raise CatError(f"{entry.slug} is withheld, and a working document would publish its text; cite it instead")
    if gap := missing_text(entry):
        raise CatError(f"{shown(entry.path)}: {gap}")


def _tree(entry: Entry) -> list[_Branch]:
    levels: list[list[_Branch]] = [[]]
    for section, path in with_paths(entry):
        del levels[len(path) :]
        levels[-1].append(branch := _Branch(section))
        levels.append(branch.children)
    return levels[0]


class _Seed:
    def __init__(self, root: Path, entry: Entry, slug: str) -> None:
        self.entry, self.slug, self.content = entry, slug, Content(entry)
        self.source = {"library": entry.slug, "entry": as_text(os.path.relpath(entry.path, root))}
        self.files: dict[str, bytes] = {}
        self.names: dict[str, str] = {}
        taken = set()
        for position, section in enumerate(entry.sections, 1):
            # Ids that differ only outside ASCII would otherwise share a name.
            name = ascii_slug(section.id)
            self.names[section.id] = f"{name}-{position}" if name in taken else name
            taken.add(self.names[section.id])

    def chapter(self, number: int, branch: _Branch) -> str:
        title = branch.section.title
        folder = f"ch{number:02}-{ascii_slug(title, CHAPTER_NAME_LIMIT)}"
        sections = [self._section(folder, child) for child in branch.children]
        if blocks := self._blocks(folder, branch.section):
            lead = {"title": title, "label": f"sec:{folder}-lead", "lead": True, "blocks": blocks}
            sections.insert(0, Call("section", lead))
        chapter = Call("chapter", {"title": title, "label": f"chap:{folder}", "sections": sections})
        self.files[f"{folder}/{folder}.ts"] = modules.render(chapter, 2)
        return folder

    def _section(self, folder: str, branch: _Branch) -> Call:
        section = branch.section
        fields = {"title": section.title, "label": f"sec:{self.names[section.id]}"}
        beneath = {"subsections": [self._section(folder, child) for child in branch.children]}
        return Call(
            "section", fields | {"blocks": self._blocks(folder, section)} | (beneath if branch.children else {})
        )

    def _blocks(self, folder: str, section: SectionInfo) -> list[str]:
        text = source_text(self.entry, section)
        blocks = self.content.blocks(section, text)
        if holds_heading(section, blocks) and blocks[0].span:
            text = text[blocks[0].span[1] :]
        if not text.strip():
            return []
        source = self.source | {"section": section.id, "locator": _locator(section), "method": METHOD}
        name = f"p-{self.names[section.id]}"
        block = {"label": f"prose:{name[2:]}", "uses": [], "meta": {"title": section.title, "source": source}}
        self.files[f"{folder}/{name}.ts"] = modules.render(Call("prose", block), 2)
        self.files[f"{folder}/{name}.md"] = (text.lstrip("\n").rstrip() + "\n").encode()
        self.files[f"{folder}/{name}.jsonld"] = dump_json(block_node(self.slug, name, block))
        return [name]


def _locator(section: SectionInfo) -> Json | None:
    """None for a document without pages, such as a web page."""
    if section.file is not None:
        return {"kind": "lines", "file": section.file, "start": section.line_start, "end": section.line_end}
    if section.cell_start is not None:
        return {"kind": "cells", "start": section.cell_start, "end": section.cell_end}
    if section.page_start is not None:
        return {"kind": "pages", "start": section.page_start, "end": section.page_end}
    return None


def _install(files: dict[str, bytes], target: Path, force: bool) -> Path | None:
    folio = target.parent
    folio.mkdir(exist_ok=True)
    with locked(folio):
        if (exists := os.path.lexists(target)) and not force:
            raise CatError(f"{shown(target)} exists; choose another --slug, or replace it with --force")
        scratch = folio / ".seeding"
        shutil.rmtree(scratch, ignore_errors=True)
        for name, data in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(data)
        if not (schema := folio / "schema").exists():
            schema.mkdir()
            (schema / "builders.ts").write_text(modules.BUILDERS)
        asides = (folio / f".{target.name}.replaced-{number}" for number in count(1))
        replaced = target.rename(next(path for path in asides if not os.path.lexists(path))) if exists else None
        scratch.rename(target)
    return replaced
