"""Whose words a picture's alt text is, and the list of a file's distinct pictures."""

import re
from collections import Counter
from pathlib import Path
from typing import Literal

from msgspec import Struct

from rungs.document.characters import one_line
from rungs.reading import Image, Placement

Verdict = Literal["ok", "decorative", "missing", "auto-generated", "filename"]

_AUTOMATIC = re.compile(
    r"description automatically generated|description generated with .{3,12} confidence|ai-generated content may be"
    r"|automatisch generierte beschreibung|ki-generierte inhalte können|automatisch gegenereerde beschrijving"
    r"|description générée automatiquement|contenu généré par l.ia peut|descrizione generata automaticamente"
    r"|descripción generada automáticamente|contenido generado por ia puede|descrição gerada automaticamente"
    r"|автоматически созданное описание|自動的に生成された説明|描述已自动生成|自動產生的描述|자동 생성된 설명"
    r"|^(picture|image|graphics?|photo|img|grafik|bild|imagen?)[ _]?\d*$",
    re.I,
)
"""The sentences that Office appends to its own captions, and the names that editors give new pictures."""
_FILE_NAME = re.compile(
    r"\.(png|jpe?g|gif|bmp|tiff?|svg|webp|heic|[ew]mf|pict?|eps|pdf)$|^([a-z]:\\|(https?|file)://\S+$)"
    r"|^[a-z]{0,5}[_-]?\d{4,}[\w-]*$",
    re.I,
)


class Media(Struct):
    """What a file says of the picture in one of its figures."""

    name: str
    """In the package, or its address."""
    digest: str
    extension: str
    stored: Path | None
    alt: str
    """As found, whoever or whatever wrote it."""
    decorative: bool = False
    linked: bool = False


def alt_verdict(picture: Media) -> Verdict:
    return "decorative" if picture.decorative else _wording(one_line(picture.alt))


def is_authored(alt: str) -> bool:
    """Whether a person wrote it: it is no editor's caption and no file name."""
    return _wording(one_line(alt)) == "ok"


def _wording(alt: str) -> Verdict:
    if not alt:
        return "missing"
    if _AUTOMATIC.search(alt):
        return "auto-generated"
    return "filename" if _FILE_NAME.search(alt) else "ok"


def authored_alt(picture: Media) -> str | None:
    return one_line(picture.alt) if alt_verdict(picture) == "ok" else None


def distinct_images(placed: list[tuple[Media, int, float | None]]) -> list[Image]:
    """From each picture shown, with its page and the share of that page that it covers."""
    on_page = Counter(page for _, page, _ in placed)
    images: dict[str, Image] = {}
    for picture, page, coverage in placed:
        first = Image(
            picture.digest, picture.extension, [], stored=picture.stored, decorative=True, linked=picture.linked
        )
        image = images.setdefault(picture.digest, first)
        image.placements.append(Placement(page, coverage, on_page[page]))
        image.alt = image.alt or authored_alt(picture)
        image.decorative &= picture.decorative
    return list(images.values())
