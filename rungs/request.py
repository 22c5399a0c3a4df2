"""What a rung is asked to do."""

from collections.abc import Callable, Container
from pathlib import Path
from typing import Literal

from msgspec import Struct

from rungs.limits import Limits

Ocr = Literal["auto", "never", "always"]


def as_text(name: str) -> str:
    """A file's name need not be UTF-8, but what we store must."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


class Options(Struct, frozen=True, omit_defaults=True):
    """Every choice that changes what is read. The same bytes and options give the same Reading."""

    ocr: Ocr = "auto"
    ocr_lang: str = "auto"
    by_page: bool = False
    first_page_label: str | None = None
    text: bool = False
    image_files: bool = True
    whole_page: bool = False


class Request(Struct, frozen=True):
    path: Path
    scratch: Path
    """An empty folder for what is too large to hold in memory."""
    options: Options = Options()
    limits: Limits = Limits()
    cores: int = 1
    ocr_cache: Path | None = None
    """A folder that outlives the run, so that no page is recognised twice."""
    heartbeat: Callable[[], object] = lambda: None
    """Called after each page, sheet or member: a reader that stays silent for `limits.stalled_seconds` is killed."""
    wanted_pages: Container[int] | None = None
    """The other pages may be left without OCR."""

    @property
    def stem(self) -> str:
        return as_text(self.path.stem)

    def keep_image(self, digest: str, data: Callable[[], bytes]) -> Path | None:
        """Put a picture's bytes in the scratch folder, once however often it is placed."""
        if not self.options.image_files:
            return None
        path = self.scratch / digest
        if not path.exists():
            path.write_bytes(data())
        return path
