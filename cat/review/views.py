"""A file in which a picture can be looked at. Whatever has to be decoded or drawn for that is, in a worker."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from cat.drawing import Drawing
from cat.errors import CatError
from cat.files import locked, sha256, write_atomically
from cat.review import contact_sheet
from cat.review.documents import Document, PictureRef
from cat.review.lookalikes import Appearance
from rungs.document.blocks import Box

OPENED_ANYWHERE = (".png", ".jpg", ".jpeg")


class Views(Drawing):
    """Every file is a PNG or a JPEG, so that opening one can run nothing that a document brought with it."""

    def file(self, picture: PictureRef) -> Path:
        """The picture's own file where that shows the whole figure, else a crop of its page, or else the page."""
        stored, figure = picture.stored_file, picture.figure
        stored = None if figure and not figure.whole else stored
        if stored and stored.suffix in OPENED_ANYWHERE:
            return stored
        name = f"{picture.pictures.source_digest} {picture.identity} {figure and figure.box}"
        return _cached(picture.document, name, lambda: self.image(stored) if stored else self._crop(picture))

    def page_file(self, document: Document, number: int) -> Path:
        name = f"{document.entry.source.get('sha256')} page {number}"
        return _cached(document, name, partial(self._page, document, number, None))

    def appearance(self, picture: PictureRef) -> Appearance:
        return self.run(partial(Appearance.of, self.file(picture)))

    def sheet(
        self, files: list[Path], following: list[Path], size: contact_sheet.Size, numbered: bool = False
    ) -> bytes:
        return self.run(partial(contact_sheet.drawn, files, following, size, numbered))

    def _crop(self, picture: PictureRef) -> bytes:
        figure, placed = picture.figure, picture.id in picture.pictures.placed
        alone = figure or not placed or picture.row.get("basis", {}).get("imagesOnPage", 1) == 1
        if not alone or picture.document.entry.source.get("mimetype_sniffed") != "application/pdf":
            raise CatError("the entry does not hold its bytes; ingest the source again without --no-image-files")
        return self._page(picture.document, *((figure.page, figure.box) if figure else (picture.page, None)))

    def _page(self, document: Document, page: int, box: Box | None) -> bytes:
        seen_at = document.staged.source if document.staged else None
        return self.page(document.library, document.entry, page, box, seen_at=seen_at)


def _cached(document: Document, name: str, make: Callable[[], bytes]) -> Path:
    made = document.library.cache("pictures") / f"{sha256(name.encode())}.png"
    if not made.exists():
        data = make()
        made.parent.mkdir(exist_ok=True)
        with locked(made.parent):
            write_atomically(made, data, durable=False)
    return made
