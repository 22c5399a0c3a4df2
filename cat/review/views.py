"""A file in which a picture can be looked at. Whatever has to be decoded or drawn for that is, in a worker."""

import contextlib
import io
import tempfile
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from cat.entry.pictures import Pictures
from cat.entry.sources import source_file
from cat.errors import CatError
from cat.files import locked, sha256, write_atomically
from cat.review.documents import Document
from cat.workers.pages import render_page
from cat.workers.pool import Pool
from cat.workers.worker import Failure
from rungs.limits import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

OPENED_ANYWHERE = (".png", ".jpg", ".jpeg")
LONG_SIDE = 2000
"""Pixels. Hosted models refuse or shrink larger pictures."""
LARGEST_PNG_BYTES = 2**20
"""Drawings and pages of text stay under this. What passes it is a photograph, which JPEG suits."""
LARGEST_SENT_BYTES = 3_500_000
"""Base64 adds a third, and Anthropic's limit is 5 MB after that."""


class Views(contextlib.ExitStack):
    """Every file is a PNG or a JPEG, so that opening one can run nothing that a document brought with it."""

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self._limits = limits

    @cached_property
    def _pool(self) -> Pool:
        folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        return self.enter_context(contextlib.closing(Pool(1, self._limits, folder)))

    def file(self, document: Document, pictures: Pictures, picture_id: str) -> Path:
        """The picture's own file where that shows the whole figure, else a crop of its page, or else the page."""
        stored, figure = stored_file(pictures, picture_id), pictures.figures.get(picture_id)
        stored = None if figure and not figure.whole else stored
        if stored and stored.suffix in OPENED_ANYWHERE:
            return stored
        name = sha256(f"{pictures.source_digest} {pictures.identity(picture_id)} {figure and figure.box}".encode())
        made = document.library.cache("pictures") / f"{name}.png"
        if not made.exists():
            data = self.shrunk(stored) if stored else self._page(document, pictures, picture_id)
            made.parent.mkdir(exist_ok=True)
            with locked(made.parent):
                write_atomically(made, data, durable=False)
        return made

    def shrunk(self, path: Path) -> bytes:
        return self._run(partial(_as_png, path))

    def for_a_model(self, path: Path) -> bytes:
        """A PNG or a JPEG that any endpoint takes."""
        return self._run(partial(_small_enough, path))

    def _page(self, document: Document, pictures: Pictures, picture_id: str) -> bytes:
        basis = pictures.rows[picture_id].get("basis", {})
        figure = pictures.figures.get(picture_id)
        alone = figure or picture_id not in pictures.placed or basis.get("imagesOnPage", 1) == 1
        if not alone or pictures.entry.source.get("mimetype_sniffed") != "application/pdf":
            raise CatError("the entry does not hold its bytes; ingest the source again without --no-image-files")
        seen_at = document.staged.source if document.staged else None
        with source_file(document.library, pictures.entry, seen_at) as source:
            page, box = (figure.page, figure.box) if figure else (pictures.page(picture_id), None)
            return self._run(partial(render_page, source, page, box))

    def _run(self, task: Callable[[], bytes]) -> bytes:
        ((_, result),) = self._pool.run([task])
        if isinstance(result, Failure):
            raise CatError(result.reason)
        return result


def stored_file(pictures: Pictures, picture_id: str) -> Path | None:
    name = pictures.rows[picture_id].get("file")
    return pictures.entry.file(name) if name and pictures.entry.has(name) else None


def _as_png(path: Path) -> bytes:
    return _encoded(_flattened(path), "PNG")


def _small_enough(path: Path) -> bytes:
    picture = _flattened(path)
    if len(data := _encoded(picture, "PNG")) <= LARGEST_PNG_BYTES:
        return data
    while len(data := _encoded(picture, "JPEG", quality=85)) > LARGEST_SENT_BYTES:
        picture = picture.reduce(2)
    return data


def _encoded(picture: "Image", kind: str, **options: int) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, kind, **options)
    return encoded.getvalue()


def _flattened(path: Path) -> "Image":
    from PIL import Image, ImageOps

    try:
        # Left to choose, Pillow would hand PostScript to Ghostscript.
        with Image.open(path, formats=("PNG", "JPEG", "JPEG2000", "GIF", "BMP", "TIFF", "WEBP")) as image:
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, Image.DecompressionBombError):
        raise CatError(f"its {path.suffix} file cannot be drawn here; look at it in the source") from None
    picture.thumbnail((LONG_SIDE, LONG_SIDE))
    # On the white of its page: a viewer's own ground may be black, which hides black lines.
    page = Image.new("RGB", picture.size, "white")
    page.paste(picture, mask=picture)
    return page
