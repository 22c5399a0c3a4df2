"""The raster pictures of a PDF, taken from the same pass as its text and given a role by their geometry."""

import hashlib
from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

import pymupdf
from pymupdf import mupdf

from rungs.document.boxes import hull
from rungs.pdf.picture import Picture
from rungs.pdf.source import alt_text, image_files, strips
from rungs.pdf.source.metadata import docinfo, is_web_capture
from rungs.pdf.source.opening import MUPDF_ERRORS
from rungs.reading import Box, Image, Placement, Unread
from rungs.request import Request

CHROME_COVERAGE = 0.02
TAKEN = 99
"""A block type that MuPDF does not have, so that its extractors pass over the block instead of decoding the picture."""

Role = Literal["figure", "page-scan", "chrome"]


def take_pictures(source: pymupdf.Page, text_page: pymupdf.TextPage, request: Request) -> list[Picture]:
    """Remove the pictures from a text page made with TEXT_PRESERVE_IMAGES, and keep the bytes of the figures."""
    shown = list(_take_blocks(text_page.this.m_internal.first_block))
    if not shown:
        return []
    sheet = text_page.rect
    shown = [(image, box) for image, whole in shown if (box := _visible_part(whole, sheet))]
    web_capture = request.options.image_files and is_web_capture(docinfo(source.parent))
    described = alt_text.descriptions(source)
    digests: dict[int, str] = {}
    pictures = []
    area = sheet.width * sheet.height
    if pieces := strips.scan_pieces([box for _, box in shown], [bool(image.imagemask()) for image, _ in shown], area):
        count = len(shown) - len(pieces) + 1
        pictures.append(_one_scan([shown[index] for index in pieces], source.number + 1, area, request))
        shown = [shown[index] for index in sorted(set(range(len(shown))) - set(pieces))]
    else:
        count = len(shown)
    for image, box in shown:
        pixels = image.w() * image.h()
        request.limits.check("pixels", pixels)
        if (address := image.m_internal_value()) not in digests:
            digests[address] = _digest(image)
        coverage = (box[2] - box[0]) * (box[3] - box[1]) / area
        placement = Placement(source.number + 1, round(coverage, 4), count)
        picture = Picture(digests[address], image_files.extension(image), pixels, box, placement)
        picture.alt = described.get(address)
        if _role(placement, web_capture) == "figure":
            _keep(picture, image, request)
        pictures.append(picture)
    return pictures


def _one_scan(pieces: list[tuple[mupdf.FzImage, Box]], page: int, sheet_area: float, request: Request) -> Picture:
    sizes = [image.w() * image.h() for image, _ in pieces]
    request.limits.check("pixels", max(sizes))
    x0, y0, x1, y1 = box = hull([box for _, box in pieces])
    digest = hashlib.sha256(" ".join(_digest(image) for image, _ in pieces).encode()).hexdigest()
    placement = Placement(page, round((x1 - x0) * (y1 - y0) / sheet_area, 4))
    return Picture(digest, image_files.extension(pieces[0][0]), sum(sizes), box, placement)


def list_images(pictures: list[Picture], web_capture: bool) -> list[Image]:
    """One Image for each distinct picture. It is a figure if it is shown as one anywhere."""
    showings: dict[str, list[Picture]] = {}
    for picture in pictures:
        showings.setdefault(picture.digest, []).append(picture)
    images = []
    for digest, same in showings.items():
        roles: list[Role] = [
            "page-scan" if picture.is_scan else _role(picture.placement, web_capture) for picture in same
        ]
        images.append(
            Image(
                digest,
                same[0].extension,
                [picture.placement for picture in same],
                "figure" if "figure" in roles else roles[0],
                next((picture.stored for picture in same if picture.stored), None),
                next((picture.alt for picture in same if picture.alt), None),
            )
        )
    return images


def unread_pictures(pictures: list[Picture]) -> list[Unread]:
    pages = sorted({picture.placement.page for picture in pictures if picture.damaged})
    return [Unread(f"a picture on page {page}", "it is damaged, so it has no file") for page in pages]


def _keep(picture: Picture, image: mupdf.FzImage, request: Request) -> None:
    try:
        picture.stored = request.keep_image(picture.digest, partial(image_files.encode, image))
    except MUPDF_ERRORS:
        picture.damaged = True


def _role(placement: Placement, web_capture: bool) -> Role:
    coverage = placement.coverage or 0
    if coverage >= strips.WHOLE_PAGE and placement.images_on_page == 1:
        return "page-scan"
    return "chrome" if web_capture and coverage < CHROME_COVERAGE else "figure"


def _take_blocks(block: Any) -> Iterator[tuple[mupdf.FzImage, Box]]:
    # Given the bare pointer, these getters take a quarter of the time that the attributes do.
    type_of, after = mupdf.fz_stext_block.type.fget, mupdf.fz_stext_block.next.fget
    while block:
        if type_of(block.this) == mupdf.FZ_STEXT_BLOCK_IMAGE:
            image, box = mupdf.FzStextBlock(block).i_image(), block.bbox
            block.type = TAKEN
            # MuPDF also paints gradients into pictures; only those have no stream in the file.
            if mupdf.ll_fz_compressed_image_buffer(image.m_internal):
                yield image, (box.x0, box.y0, box.x1, box.y1)
        block = after(block.this)


def _visible_part(box: Box, sheet: pymupdf.Rect) -> Box | None:
    x0, y0, x1, y1 = max(box[0], sheet.x0), max(box[1], sheet.y0), min(box[2], sheet.x1), min(box[3], sheet.y1)
    return (x0, y0, x1, y1) if x0 < x1 and y0 < y1 else None


def _digest(image: mupdf.FzImage) -> str:
    """Of the picture as stored, so it needs no decoding and does not depend on the object's number or place."""
    digest = hashlib.sha256(f"{image.w()} {image.h()} {image.n()} {image.bpc()} ".encode())
    digest.update(image_files.stored_bytes(image))
    digest.update(image_files.palette(image))
    if (mask := image.mask()).m_internal:
        digest.update(image_files.stored_bytes(mask))
    return digest.hexdigest()
