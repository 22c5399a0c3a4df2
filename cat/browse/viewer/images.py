"""The image files of one entry's pages: the pictures that it holds, and crops of its source."""

import io
from collections.abc import Callable, Iterable

from msgspec import Struct

from cat.browse.viewer.drawing import Drawing, Region
from cat.entry.entry import Entry
from rungs.document.blocks import Doubt

CROP_SCALE = 0.8
"""A crop has 150 pixels to the inch. At this scale its print is about as large as the site's."""
AROUND_A_DOUBT = (40, 12)
"""Points across and down: a few words to either side and a line above and below, to find the place by."""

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
        self.has_boxes = bool(drawing and drawing.is_pdf)
        """Whether a box of the text can be found in a picture of its page."""
        self.drawn: dict[Region, Image] = {}

    def held(self, name: str | None) -> Image | None:
        """Published under the ending that its bytes have, so that no host serves it as anything else."""
        if name and name not in self._held:
            stem = name.rpartition("/")[2].rpartition(".")[0]
            self._held[name] = self._add(f"images/{stem}", self._entry.read(name) or b"", 1)
        return self._held[name] if name else None

    def draw(self, regions: Iterable[Region]) -> None:
        wanted = [region for region in dict.fromkeys(regions) if region not in self.drawn]
        can_draw = self._drawing and (self._drawing.is_pdf or self._drawing.is_scan)
        for (page, box), picture in self._drawing.pictures(wanted) if self._drawing and can_draw and wanted else ():
            name = f"images/page-{page:03}" + "".join(f"-{edge:.0f}" for edge in box or ())
            if image := self._add(name, picture, CROP_SCALE):
                self.drawn[page, box] = image

    def doubted(self, doubt: Doubt) -> Region:
        if doubt.box is None or not self.has_boxes:
            return doubt.page or 0, None
        (across, down), (left, top, right, bottom) = AROUND_A_DOUBT, map(round, doubt.box)
        return doubt.page or 0, (max(left - across, 0), max(top - down, 0), right + across, bottom + down)

    def page_sizes(self, pages: int) -> list[tuple[float, float]]:
        """Of a scan, only the shape matters."""
        if self._drawing and self.has_boxes:
            return self._drawing.sizes()
        drawn = (self.drawn.get((page, None)) for page in range(1, pages + 1))
        return [(image.width, image.height) if image else (1, 1) for image in drawn]

    def _add(self, name: str, content: bytes, scale: float) -> Image | None:
        import PIL.Image

        try:
            picture = PIL.Image.open(io.BytesIO(content), formats=list(_ENDINGS))
        except (OSError, ValueError, PIL.Image.DecompressionBombError):
            return None
        # A camera's JPEG with a preview in it is opened as MPO.
        self._write(file := f"{name}.{_ENDINGS.get(picture.format or '', 'jpg')}", content)
        return Image(file, max(round(picture.width * scale), 1), max(round(picture.height * scale), 1))
