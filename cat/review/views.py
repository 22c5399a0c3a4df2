"""A file in which a picture can be looked at. Whatever has to be decoded or drawn for that is, in a worker."""

from pathlib import Path

from cat.drawing import Drawing
from cat.entry.pictures import Pictures
from cat.errors import CatError
from cat.files import locked, sha256, write_atomically
from cat.review.documents import Document

OPENED_ANYWHERE = (".png", ".jpg", ".jpeg")


class Views(Drawing):
    """Every file is a PNG or a JPEG, so that opening one can run nothing that a document brought with it."""

    def file(self, document: Document, pictures: Pictures, picture_id: str) -> Path:
        """The picture's own file where that shows the whole figure, else a crop of its page, or else the page."""
        stored, figure = stored_file(pictures, picture_id), pictures.figures.get(picture_id)
        stored = None if figure and not figure.whole else stored
        if stored and stored.suffix in OPENED_ANYWHERE:
            return stored
        name = sha256(f"{pictures.source_digest} {pictures.identity(picture_id)} {figure and figure.box}".encode())
        made = document.library.cache("pictures") / f"{name}.png"
        if not made.exists():
            data = self.image(stored) if stored else self._page(document, pictures, picture_id)
            made.parent.mkdir(exist_ok=True)
            with locked(made.parent):
                write_atomically(made, data, durable=False)
        return made

    def _page(self, document: Document, pictures: Pictures, picture_id: str) -> bytes:
        basis = pictures.rows[picture_id].get("basis", {})
        figure = pictures.figures.get(picture_id)
        alone = figure or picture_id not in pictures.placed or basis.get("imagesOnPage", 1) == 1
        if not alone or pictures.entry.source.get("mimetype_sniffed") != "application/pdf":
            raise CatError("the entry does not hold its bytes; ingest the source again without --no-image-files")
        seen_at = document.staged.source if document.staged else None
        page, box = (figure.page, figure.box) if figure else (pictures.page(picture_id), None)
        return self.page(document.library, pictures.entry, page, box, seen_at=seen_at)


def stored_file(pictures: Pictures, picture_id: str) -> Path | None:
    name = pictures.rows[picture_id].get("file")
    return pictures.entry.file(name) if name and pictures.entry.has(name) else None
