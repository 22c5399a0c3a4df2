"""Find a picture of an earlier entry in a newer one: by its digest, else by its pixels."""

import io
from typing import TYPE_CHECKING

from cat.entry.pictures import Pictures
from cat.errors import DamagedFileError

if TYPE_CHECKING:
    from PIL.Image import Image

DECODER_NOISE = 4
"""Levels out of 255 by which two tools' decodings of one JPEG differ, once reduced to a thumbnail."""
THUMBNAIL = (32, 32)


def successor(identity: str, earlier: list[Pictures], new: Pictures) -> str | None:
    """The picture's id in `new`; None if it is not there, or if that cannot be told."""
    if identity in new.ids:
        return new.ids[identity]
    found = (_lookalike(old, old.ids[identity], new) for old in earlier if identity in old.ids)
    return next(filter(None, found), None)


def followed(bound: dict[str, str], earlier: list[Pictures], new: Pictures) -> dict[str, str]:
    """`bound`, with each picture known as `new` knows it."""
    found = {key: successor(identity, earlier, new) for key, identity in bound.items()}
    return {key: new.identity(there) if there else bound[key] for key, there in found.items()}


def _lookalike(old: Pictures, picture_id: str, new: Pictures) -> str | None:
    same_source = old.source_digest == new.source_digest
    if picture_id not in old.placed:
        return picture_id if same_source and picture_id in new.rows else None
    page = old.page(picture_id)
    near = [key for key in new.placed if not same_source or new.page(key) == page]
    if same_source and len(near) == 1 and sum(old.page(key) == page for key in old.placed) == 1:
        return near[0]
    if (wanted := _opened(old, picture_id)) is None:
        return None
    alike = [key for key in near if (other := _opened(new, key)) and _alike(wanted, other, exactly=not same_source)]
    return alike[0] if len(alike) == 1 else None


def _opened(pictures: Pictures, picture_id: str) -> "Image | None":
    from PIL import Image

    try:
        data = pictures.entry.read(pictures.placed[picture_id]["file"])
        return Image.open(io.BytesIO(data or b""), formats=("PNG", "JPEG", "GIF"))
    except (OSError, ValueError, DamagedFileError, Image.DecompressionBombError):
        return None


def _alike(one: "Image", other: "Image", exactly: bool) -> bool:
    """Between editions only equal pixels will do, since a chart with one number changed looks much the same."""
    if one.size != other.size:
        return False
    try:
        if exactly:
            return one.convert("RGBA").tobytes() == other.convert("RGBA").tobytes()
        small = [image.convert("RGB").resize(THUMBNAIL).tobytes() for image in (one, other)]
    except (OSError, ValueError, SyntaxError):
        return False
    return all(abs(first - second) <= DECODER_NOISE for first, second in zip(*small, strict=True))
