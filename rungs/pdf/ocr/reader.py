"""Read pages several at a time, and none twice."""

import hashlib
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import msgspec

from rungs.atomic import replacing
from rungs.pdf.ocr.raster import Raster
from rungs.pdf.ocr.recognition import Recognition, recognise_page
from rungs.pdf.ocr.tesseract import Engine, OcrError
from rungs.request import Request

METHOD = 6
"""Part of the cache key: raise it when the same pixels would give another Recognition."""

LANGUAGE_CHECKS = (2, 6, 16, 64)
"""After so many pages, the rest start with the language of the last but one, which keeps a second core busy. They are
fixed, so that `--jobs` changes nothing."""

Key = TypeVar("Key")


def read_rasters(
    rasters: Iterable[tuple[Key, Raster]], engine: Engine, request: Request
) -> Iterator[tuple[Key, Recognition | OcrError]]:
    """In order. Only one more page than there are cores is ever drawn from `rasters` and held."""
    waiting: deque[tuple[Key, Future[Recognition | OcrError]]] = deque()
    with ThreadPoolExecutor(request.cores) as pool:
        for count, (key, page) in enumerate(rasters, 1):
            waiting.append((key, pool.submit(_read_once, page, engine, request)))
            is_check = count in LANGUAGE_CHECKS and len(engine.choices) > 1
            if is_check and isinstance(last := waiting[-2][1].result(), Recognition):
                engine = msgspec.structs.replace(engine, language=last.packs)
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
            recognition = recognise_page(page, engine, Path(folder) / "page.pnm", deadline)
    except OcrError as error:
        return error.with_traceback(None)
    if cached:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with replacing(cached) as file:
            file.write(msgspec.json.encode(recognition))
    return recognition


def _cache_key(page: Raster, engine: Engine) -> str:
    digest = hashlib.sha256(f"{METHOD} {engine} {page.image.size} {page.scale:.6f} ".encode())
    digest.update(page.image.tobytes())
    return digest.hexdigest()
