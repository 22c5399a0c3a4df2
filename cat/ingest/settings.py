"""What one call of ingest was asked to do, and the workspace's standing choices."""

import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from cat.entry import slugs
from cat.entry.entry import Json
from cat.errors import CatError, DamagedFileError
from cat.gate import WAIVABLE
from cat.workspace import STAGING, Workspace
from rungs.request import Ocr, Options

_CHOSEN = [name for name in Options.__struct_fields__ if name != "text"]
"""The reading options that pass straight through. Whether a file is read as text also depends on the file."""


class Settings(Struct, frozen=True, kw_only=True):
    """A field for each option of `cat ingest`. A reading option that is None was not given."""

    library: Path | str | None = None
    staging: Path | str = STAGING
    promote: bool = False
    waive: tuple[str, ...] = ()
    replace: bool = False
    prune: bool = False
    doc_id: str | None = None
    ocr: Ocr | None = None
    ocr_lang: str | None = None
    by_page: bool | None = None
    first_page_label: str | None = None
    image_files: bool | None = None
    whole_page: bool | None = None
    role_threshold: float | None = None
    text: bool = False
    forget_options: bool = False
    base: Path | None = None
    upstream: Path | None = None
    title: str | None = None
    images: tuple[Path, ...] = ()
    reference: Path | None = None
    expand: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    dry_run: bool = False

    def __post_init__(self) -> None:
        _check_waivers(self.waive)
        if self.doc_id is not None and not slugs.is_usable(self.doc_id):
            usable = slugs.slug_of_words(self.doc_id)
            raise CatError(f"--doc-id {self.doc_id!r} cannot name a folder safely; try --doc-id {usable}")
        if not self.text and (self.base or self.upstream or self.title or self.images):
            raise CatError("--base, --upstream, --title and --image describe text files; add --text")
        if self.reference and (self.expand or self.base or self.images):
            raise CatError("--reference records one file and copies nothing; drop --expand, --base and --image")
        if self.role_threshold is not None and not 0 <= self.role_threshold <= 1:
            raise CatError("--role-threshold is a share of the page's area, so it lies between 0 and 1")
        if self.ocr_lang is not None:
            _check_languages("--ocr-lang", self.ocr_lang)

    def given_options(self) -> Json:
        """What this call says about how to read. It is laid over what each file was read with before."""
        given = {name: getattr(self, name) for name in (*_CHOSEN, "role_threshold", "title")}
        given = {name: value for name, value in given.items() if value is not None}
        if self.first_page_label is not None:
            return given | {"by_page": True}
        return given | ({"first_page_label": None} if self.by_page is False else {})


class Standing(Struct, frozen=True, forbid_unknown_fields=True):
    """The [ingest] table of cat.toml."""

    waive: tuple[str, ...] = ()
    text: bool = False
    """Read as text whatever no other rung takes."""
    expand: bool = False
    ignore: tuple[str, ...] = ()
    options: Json = {}
    """The table's other keys: how to read a file that is new to the library."""


def standing(workspace: Workspace) -> Standing:
    written = workspace.settings("ingest", dict[str, Any]) or {}
    table = {key.replace("-", "_"): value for key, value in written.items()}
    known = [*(name for name in Standing.__struct_fields__ if name != "options"), *_CHOSEN]
    if unknown := next((key for key in table if key not in known), None):
        raise DamagedFileError(f"cat.toml: `ingest.{unknown}` is not one of {', '.join(known)}; correct the file")
    table |= {key: [table[key]] for key in ("waive", "ignore") if isinstance(table.get(key), str)}
    if isinstance(table.get("ocr_lang"), list):
        table["ocr_lang"] = "+".join(map(str, table["ocr_lang"]))
    options = {name: table.pop(name) for name in _CHOSEN if name in table}
    try:
        _check_languages("`ocr_lang`", msgspec.convert(options, Options).ocr_lang)
        chosen = msgspec.convert(table | {"options": options}, Standing)
        _check_waivers(chosen.waive)
    except (msgspec.ValidationError, CatError) as error:
        raise DamagedFileError(f"cat.toml: `ingest`: {error}; correct the file") from None
    return chosen


def _check_waivers(waive: tuple[str, ...]) -> None:
    for requirement in waive:
        if requirement not in WAIVABLE:
            raise CatError(f"{requirement} cannot be waived; only {' and '.join(WAIVABLE)} can")


def _check_languages(name: str, languages: str) -> None:
    if not re.fullmatch(r"\w[\w/]*(\+\w[\w/]*)*", languages):
        raise CatError(f"{name} {languages!r} is not a Tesseract language; write it like eng or eng+fra")
