"""Find a picture of an earlier entry in a newer one: by its digest, else by its pixels."""

import contextlib
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cat.entry.pictures import Pictures
from cat.errors import DamagedFileError
from cat.files import sha256

if TYPE_CHECKING:
    from PIL.Image import Image

DECODER_NOISE = 4
"""Levels out of 255 by which two tools' decodings of one JPEG differ, once reduced to a thumbnail."""
THUMBNAIL = (32, 32)
REMEMBERED = 8192
"""Pictures, so that each is decoded once however many others it is compared with."""


class _Appearance(NamedTuple):
    pixels: str
    thumbnail: bytes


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
    if (wanted := _appearance(old, picture_id)) is None:
        return None
    looks = {key: look for key in near if _size(new, key) == _size(old, picture_id) and (look := _appearance(new, key))}
    alike = [key for key, look in looks.items() if look.pixels == wanted.pixels]
    # Between editions only equal pixels will do, since a chart with one number changed looks much the same.
    if same_source and not alike:
        alike = [key for key, look in looks.items() if _distance(look, wanted) <= DECODER_NOISE]
    return alike[0] if len(alike) == 1 else None


def _distance(one: _Appearance, other: _Appearance) -> int:
    return max(abs(first - second) for first, second in zip(one.thumbnail, other.thumbnail, strict=True))


@lru_cache(maxsize=REMEMBERED)
def _size(pictures: Pictures, picture_id: str) -> tuple[int, int] | None:
    with _opened(pictures, picture_id) as image:
        return image.size if image else None


@lru_cache(maxsize=REMEMBERED)
def _appearance(pictures: Pictures, picture_id: str) -> _Appearance | None:
    with _opened(pictures, picture_id) as image, contextlib.suppress(OSError, ValueError, SyntaxError):
        if image:
            thumbnail = image.convert("RGB").resize(THUMBNAIL)
            return _Appearance(sha256(image.convert("RGBA").tobytes()), thumbnail.tobytes())
    return None


def _opened(pictures: Pictures, picture_id: str) -> "contextlib.AbstractContextManager[Image | None]":
    from PIL import Image

    try:
        return Image.open(pictures.entry.file(pictures.placed[picture_id]["file"]), formats=("PNG", "JPEG", "GIF"))
    except (OSError, ValueError, DamagedFileError, Image.DecompressionBombError):
        return contextlib.nullcontext()
