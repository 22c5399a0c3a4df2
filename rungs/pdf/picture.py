"""One showing of a raster picture on a page."""

from pathlib import Path

from msgspec import Struct

from rungs.reading import Box, Placement


class Picture(Struct, gc=False):
    digest: str
    extension: str
    pixels: int
    box: Box
    placement: Placement
    stored: Path | None = None
    alt: str | None = None
    damaged: bool = False
    is_scan: bool = False
    """It is a scan of print pasted into a typed page, and was read by OCR."""
