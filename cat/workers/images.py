"""The tasks of decoding a picture that a document brought with it, and of fitting one to a model."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from cat.errors import CatError

if TYPE_CHECKING:
    from PIL.Image import Image

LONG_SIDE = 2000
"""Pixels. Hosted models refuse or shrink larger pictures."""
LARGEST_PNG_BYTES = 2**20
"""Drawings and pages of text stay under this. What passes it is a photograph, which JPEG suits."""
LARGEST_SENT_BYTES = 3_500_000
"""Base64 adds a third, and Anthropic's limit is 5 MB after that."""


def as_png(path: Path, page: int = 1) -> bytes:
    return encode(flattened(path, page), "PNG")


def small_enough(path: Path | bytes) -> bytes:
    picture = flattened(path)
    if len(data := encode(picture, "PNG")) <= LARGEST_PNG_BYTES:
        return data
    while len(data := encode(picture, "JPEG", quality=85)) > LARGEST_SENT_BYTES:
        picture = picture.reduce(2)
    return data


def encode(picture: "Image", kind: str, **options: int) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, kind, **options)
    return encoded.getvalue()


def flattened(path: Path | bytes, page: int = 1) -> "Image":
    from PIL import Image, ImageOps

    file, ending = (io.BytesIO(path), ".png") if isinstance(path, bytes) else (path, path.suffix)
    try:
        # Left to choose, Pillow would hand PostScript to Ghostscript.
        with Image.open(file, formats=("PNG", "JPEG", "JPEG2000", "GIF", "BMP", "TIFF", "WEBP")) as image:
            image.seek(page - 1)
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, EOFError, Image.DecompressionBombError):
        raise CatError(f"its {ending} file cannot be drawn here; look at it in the source") from None
    picture.thumbnail((LONG_SIDE, LONG_SIDE))
    # On the white of its page: a viewer's own ground may be black, which hides black lines.
    ground = Image.new("RGB", picture.size, "white")
    ground.paste(picture, mask=picture)
    return ground
