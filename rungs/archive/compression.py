"""The compressors that wrap a single stream."""

import sys
from importlib import import_module
from typing import IO

from rungs import sniff

_MODULES = {
    sniff.GZIP: "gzip",
    sniff.BZIP2: "bz2",
    sniff.XZ: "lzma",
    sniff.ZSTD: "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}


def decompressed(stream: IO[bytes], mimetype: str) -> IO[bytes]:
    unpacked: IO[bytes] = import_module(_MODULES[mimetype]).open(stream)
    return unpacked
