"""What one call of ingest was asked to do."""

import re
from pathlib import Path

from msgspec import Struct

from cat.entry import slugs
from cat.errors import CatError
from cat.gate import WAIVABLE
from cat.workspace import STAGING
from rungs.request import Ocr, Options


class Settings(Struct, frozen=True, kw_only=True):
    """A field for each option of `cat ingest`."""

    library: Path | str | None = None
    staging: Path | str = STAGING
    promote: bool = False
    waive: tuple[str, ...] = ()
    replace: bool = False
    doc_id: str | None = None
    ocr: Ocr = "auto"
    ocr_lang: str = "eng"
    by_page: bool = False
    first_page_label: str | None = None
    image_files: bool = True
    role_threshold: float | None = None
    text: bool = False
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
        for requirement in self.waive:
            if requirement not in WAIVABLE:
                raise CatError(f"{requirement} cannot be waived; only {' and '.join(WAIVABLE)} can")
        if self.doc_id is not None and not slugs.is_usable(self.doc_id):
            usable = slugs.slug_of_words(self.doc_id)
            raise CatError(f"--doc-id {self.doc_id!r} cannot name a folder safely; try --doc-id {usable}")
        if not self.text and (self.base or self.upstream or self.title or self.images):
            raise CatError("--base, --upstream, --title and --image describe text files; add --text")
        if self.reference and (self.expand or self.base or self.images):
            raise CatError("--reference records one file and copies nothing; drop --expand, --base and --image")
        if self.role_threshold is not None and not 0 <= self.role_threshold <= 1:
            raise CatError("--role-threshold is a share of the page's area, so it lies between 0 and 1")
        if not re.fullmatch(r"\w[\w/]*(\+\w[\w/]*)*", self.ocr_lang):
            raise CatError(f"--ocr-lang {self.ocr_lang!r} is not a Tesseract language; write it like eng or eng+fra")

    def reading_options(self, text: bool) -> Options:
        by_page = self.by_page or self.first_page_label is not None
        return Options(self.ocr, self.ocr_lang, by_page, self.first_page_label, text, self.image_files)
