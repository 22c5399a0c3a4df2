"""PNG, JPEG, TIFF, WebP and HEIC files, read by OCR with a section for each frame."""

import hashlib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps
from pillow_heif import register_heif_opener

from rungs.pdf.ocr import need, raster
from rungs.pdf.ocr.deciding import read_by_ocr
from rungs.pdf.ocr.raster import Raster
from rungs.pdf.page import Page
from rungs.pdf.pipeline import page_reading
from rungs.reading import Image, Placement, Reading, Unread
from rungs.refusal import RefusalError
from rungs.request import Request

BROKEN_IMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, KeyError, RuntimeError)
"""What Pillow raises on a broken file."""
EXTENSIONS = {"PNG": "png", "JPEG": "jpg", "TIFF": "tif", "WEBP": "webp", "HEIF": "heic"}
SUBFILE_TYPE, THUMBNAIL = 254, 1
SCREEN_DPI = 96
PAGE_INCHES = 11


def read(request: Request) -> Reading:
    with _opened(request) as file:
        frames = _frames(file, request)
        pages = [Page(number, *file.size, ocr_reason=need.NO_TEXT) for number in range(1, len(frames) + 1)]
        recognised = read_by_ocr(_rasters(file, frames, pages, request), pages, request)
        extension = EXTENSIONS.get(file.format or "", "jpg")
    reading = page_reading(pages, request, recognised)
    with request.path.open("rb") as source:
        whole = hashlib.file_digest(source, "sha256").hexdigest()
    reading.images = [
        Image(hashlib.sha256(f"{whole} {frame}".encode()).hexdigest(), extension, [Placement(number, 1.0)], "page-scan")
        for number, frame in enumerate(frames, 1)
    ]
    return reading


@contextmanager
def _opened(request: Request) -> Iterator[Pillow.Image]:
    """With our limit on pixels in place of Pillow's."""
    register_heif_opener(thumbnails=False)
    usual, Pillow.MAX_IMAGE_PIXELS = Pillow.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            try:
                file = Pillow.open(request.path, formats=tuple(EXTENSIONS))
            except BROKEN_IMAGE as error:
                raise _damaged() from error
            with file:
                yield file
    finally:
        Pillow.MAX_IMAGE_PIXELS = usual


def _damaged() -> RefusalError:
    return RefusalError("the image is damaged or cut short; get a fresh copy, or save it again as PNG")


def _frames(file: Pillow.Image, request: Request) -> list[int]:
    """The frames that are pages, from the headers alone. A photograph's previews and an animation's steps are not."""
    frames = []
    try:
        count = getattr(file, "n_frames", 1) if file.format in ("TIFF", "HEIF") else 1
        request.limits.check("pages", count)
        for frame in range(count):
            file.seek(frame)
            request.limits.check("pixels", file.width * file.height)
            if frame == 0 or not getattr(file, "tag_v2", {}).get(SUBFILE_TYPE, 0) & THUMBNAIL:
                frames.append(frame)
    except BROKEN_IMAGE as error:
        raise _damaged() from error
    return frames


def _rasters(
    file: Pillow.Image, frames: list[int], pages: list[Page], request: Request
) -> Iterator[tuple[Page, Raster]]:
    for frame, page in zip(frames, pages, strict=True):
        request.heartbeat()
        try:
            file.seek(frame)
            drawn = _raster(_grey(ImageOps.exif_transpose(file)), file.info.get("dpi", (0, 0)))
        except BROKEN_IMAGE as error:
            page.unread.append(Unread(f"page {page.number}", "the frame is damaged", "unmet"))
            page.ocr_reason = None
            if all(page.unread for page in pages):
                raise _damaged() from error
            continue
        page.width, page.height = (side / drawn.scale for side in drawn.image.size)
        yield page, drawn


def _grey(image: Pillow.Image) -> Pillow.Image:
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image, np.float32)
        return Pillow.fromarray((255 * (deep - deep.min()) / (np.ptp(deep) or 1)).astype(np.uint8))
    if not image.has_transparency_data:
        return image.getchannel("L") if image.mode == "LAB" else image.convert("L")
    grey, opacity = image.convert("RGBA").convert("LA").split()
    # White lettering on nothing is meant for a dark ground.
    is_white = opacity.getextrema()[0] == 0 and not any(grey.histogram(opacity)[:200])
    ground = Pillow.new("L", image.size, 0 if is_white else 255)
    ground.paste(grey, mask=opacity)
    return ground


def _raster(grey: Pillow.Image, stated_dpi: tuple[float, float]) -> Raster:
    """Resampled for OCR. Cameras and screens state 72 or 96 dpi whatever they show; a fax states two resolutions."""
    across, down = map(float, stated_dpi)
    if not (across > SCREEN_DPI + 1 and across / 4 < down < across * 4):
        across = down = max(SCREEN_DPI, max(grey.size) / PAGE_INCHES)
    width, height = 72 * grey.width / across, 72 * grey.height / down
    scale = raster.scale_for(width, height, grey.width * grey.height)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    return Raster(grey.resize(size, Pillow.Resampling.BICUBIC), scale)
