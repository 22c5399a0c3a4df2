"""The image files of one entry's pages: the pictures that it holds, and crops of its source."""

import io
from collections.abc import Callable, Iterable

from msgspec import Struct

from cat.browse.viewer.drawing import Drawing, Region
from cat.entry.entry import Entry

CROP_SCALE = 0.8
"""A crop has 150 pixels to the inch. At this scale its print is about as large as the site's."""

# SVG is not among them: opened by itself, it could run a script.
_ENDINGS = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp", "BMP": "bmp"}


class Image(Struct, frozen=True):
    """With its size stated, what lies beneath it stays in place while it loads."""

    file: str
    width: int
    height: int


class Images:
    def __init__(self, entry: Entry, drawing: Drawing | None, write: Callable[[str, bytes], None]) -> None:
        self._entry, self._drawing, self._write = entry, drawing, write
        self._held: dict[str, Image | None] = {}
        self.drawn: dict[Region, Image] = {}

    def held(self, name: str | None) -> Image | None:
        """Published under the ending that its bytes have, so that no host serves it as anything else."""
        if name and name not in self._held:
            stem = name.rpartition("/")[2].rpartition(".")[0]
            self._held[name] = self._add(f"images/{stem}", self._entry.read(name) or b"", 1)
        return self._held[name] if name else None

    def draw(self, regions: Iterable[Region]) -> None:
        wanted = [region for region in dict.fromkeys(regions) if region not in self.drawn]
        for (page, box), picture in self._drawing.pictures(wanted) if self._drawing and wanted else ():
            name = f"images/page-{page:03}" + "".join(f"-{edge:.0f}" for edge in box or ())
            if image := self._add(name, picture, CROP_SCALE):
                self.drawn[page, box] = image

    def _add(self, name: str, content: bytes, scale: float) -> Image | None:
        import PIL.Image

        try:
            picture = PIL.Image.open(io.BytesIO(content), formats=list(_ENDINGS))
        except (OSError, ValueError, PIL.Image.DecompressionBombError):
            return None
        # A camera's JPEG with a preview in it is opened as MPO.
        self._write(file := f"{name}.{_ENDINGS.get(picture.format or '', 'jpg')}", content)
        return Image(file, max(round(picture.width * scale), 1), max(round(picture.height * scale), 1))
