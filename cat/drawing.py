"""Pictures of an entry's source, as PNG: a page, a crop of one, or one with lines marked. A worker draws them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.sources import source_file
from cat.errors import CatError
from cat.workers import images
from cat.workers.lazy import LazyWorker
from cat.workers.pages import render_page
from rungs.document.blocks import Box


class Drawing(LazyWorker):
    """Use it in a `with`. One worker serves every picture."""

    @staticmethod
    def can_draw(entry: Entry) -> bool:
        return _type(entry) == "application/pdf" or _type(entry).startswith("image/")

    def page(
        self,
        library: Library,
        entry: Entry,
        page: int,
        crop: Box | None = None,
        marks: Sequence[Box] = (),
        seen_at: Path | None = None,
    ) -> bytes:
        """A source that is itself an image is given whole and unmarked. `seen_at` is a staged entry's source."""
        if not self.can_draw(entry):
            raise CatError(f"{entry.slug} is not a PDF or a scan, so its pages cannot be drawn; read its text instead")
        with source_file(library, entry, seen_at) as source:
            if _type(entry) == "application/pdf":
                return self.run(partial(render_page, source, page, crop, marks))
            return self.run(partial(images.as_png, source, page))

    def image(self, file: Path) -> bytes:
        return self.run(partial(images.as_png, file))

    def for_a_model(self, picture: Path | bytes) -> bytes:
        """A PNG or a JPEG that any endpoint takes. Bytes are those of a PNG that was drawn here."""
        if isinstance(picture, bytes) and len(picture) <= images.LARGEST_PNG_BYTES:
            return picture
        return self.run(partial(images.small_enough, picture))


def _type(entry: Entry) -> str:
    return entry.source.get("mimetype_sniffed") or ""
