"""Read pages' pixels: each the right way up, several at a time, and none twice."""

import hashlib
import os
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from PIL import Image

from rungs.pdf.ocr import hocr, raster, typeface
from rungs.pdf.ocr.hocr import Report
from rungs.pdf.ocr.raster import Raster
from rungs.pdf.ocr.tesseract import SPARSE_TEXT, WHOLE_PAGE, Engine, OcrError
from rungs.request import Request

METHOD = 1
"""Part of the cache key: raise it when the same pixels would give another Recognition."""

FEW_WORDS = 20

Key = TypeVar("Key")


class Recognition(Struct):
    """Boxes are in pixels of the page once it is straightened by `skew` and then turned clockwise by `turn`."""

    report: Report
    turn: int
    skew: float
    scale: float
    illegible: bool
    """The page has lines of print, and hardly any could be read."""


def read_rasters(
    rasters: Iterable[tuple[Key, Raster]], engine: Engine, request: Request
) -> Iterator[tuple[Key, Recognition | OcrError]]:
    """In order. Only one more page than there are cores is ever drawn from `rasters` and held."""
    waiting: deque[tuple[Key, Future[Recognition | OcrError]]] = deque()
    with ThreadPoolExecutor(request.cores) as pool:
        for key, page in rasters:
            waiting.append((key, pool.submit(_read_once, page, engine, request)))
            if len(waiting) > request.cores:
                oldest, result = waiting.popleft()
                yield oldest, result.result()
        for key, result in waiting:
            yield key, result.result()


def _read_once(page: Raster, engine: Engine, request: Request) -> Recognition | OcrError:
    cached = request.ocr_cache and request.ocr_cache / f"{_cache_key(page, engine)}.json"
    if cached:
        try:
            return msgspec.json.decode(cached.read_bytes(), type=Recognition)
        except (FileNotFoundError, msgspec.DecodeError):
            pass
    try:
        with tempfile.TemporaryDirectory(dir=request.scratch) as folder:
            deadline = time.monotonic() + request.limits.ocr_page_seconds
            recognition = _read(page, engine, Path(folder) / "page.pnm", deadline)
    except OcrError as error:
        return error.with_traceback(None)
    if cached:
        _write_atomically(cached, msgspec.json.encode(recognition))
    return recognition


def _cache_key(page: Raster, engine: Engine) -> str:
    digest = hashlib.sha256(f"{METHOD} {engine} {page.image.size} {page.scale:.6f} ".encode())
    digest.update(page.image.tobytes())
    return digest.hexdigest()


def _write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, partial = tempfile.mkstemp(dir=path.parent, prefix=".")
    with os.fdopen(handle, "wb") as file:
        file.write(data)
    Path(partial).replace(path)


def _read(page: Raster, engine: Engine, file: Path, deadline: float) -> Recognition:
    sideways, skew = raster.lean(raster.glance(page.image))
    image = raster.straightened(page.image, skew)
    dpi = min(max(round(page.scale * 72), raster.DPI // 2), 2 * raster.DPI)
    readings: dict[int, Report] = {}

    def read_turned(turn: int, mode: int = WHOLE_PAGE) -> Report:
        raster.turned(image, turn).save(file)
        return hocr.parse(engine.hocr(file, dpi, deadline, mode))

    def likely_turns() -> Iterator[int]:
        """The shape of the lines nearly always tells, so orientation detection is run only after a poor reading."""
        ink = raster.glance(image, 2 * raster.GLANCE_SIDE)
        guess = 90 * sideways + 180 * raster.looks_inverted(ink[::-1].T if sideways else ink)
        yield guess
        if guess == 0 and not readings[0].lines:
            return
        image.save(file)
        detected = engine.orientation(file, dpi, deadline)
        yield from (0, 180, 90, 270) if detected is None else (detected, 0)

    for turn in likely_turns():
        if turn not in readings:
            readings[turn] = read_turned(turn)
            if readings[turn].is_plainly_good:
                break
    turn = max(readings, key=lambda turn: (readings[turn].sure_characters, turn == 0))
    report = readings[turn]
    # Layout analysis takes a few words on a sign or a slide for part of a picture.
    if not report.sure_characters and (sparse := read_turned(turn, SPARSE_TEXT)).is_plainly_good:
        report = sparse
    image = raster.turned(image, turn)
    for line in report.lines:
        typeface.inspect(line, image)
    return Recognition(report, turn, skew, page.scale, _is_illegible(report, image))


def _is_illegible(report: Report, image: Image.Image) -> bool:
    """Tesseract reads another script either as unsure words or as none."""
    if report.is_plainly_good:
        return False
    return report.is_unreadable_print or (report.sure_characters < FEW_WORDS and raster.looks_printed(image))
