"""Walk a zip."""

import copy
import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain
from typing import IO

from rungs import sniff
from rungs.archive.compression import decompressed
from rungs.archive.entry import Entry, UnreadableMemberError, as_stream, chunks_of, kind_of_mode, verified
from rungs.archive.expansion import check_expansion
from rungs.archive.names import name_encoding, set_name
from rungs.facts import Member
from rungs.refusal import RefusalError
from rungs.request import Request

# Numbers from PKWARE's APPNOTE.
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_UNIX_SYSTEMS = (3, 19)
_DEFLATE64 = 9
_STANDARD_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_WRAPPED_METHODS = {12: sniff.BZIP2, 20: sniff.ZSTD, 93: sniff.ZSTD, 95: sniff.XZ}
# Deflate64 cannot be asked for less output, and a byte of it can stand for some 20 KB.
_DEFLATE64_INPUT_BYTES = 2048


def walk(request: Request) -> Iterator[Entry]:
    with zipfile.ZipFile(request.path) as archive:
        index = archive.infolist()
        if _is_last_of_several(request):
            raise RefusalError("it is one part of a split zip; join the parts first: zip -s 0 NAME.zip --out whole.zip")
        request.limits.check("archive_members", len(index))
        check_expansion(request, sum(info.file_size for info in index))
        encoding = name_encoding([_stored_name(info) for info in index if _stated_name(info) is None])
        for info in index:
            yield Entry(_member(info, encoding), verified(_content(archive, info), info.file_size, info.CRC))


def _is_last_of_several(request: Request) -> bool:
    """The record that ends a zip gives the number of its own part, from 0; Zip64 may leave that as 0xFFFF."""
    _, signature, record = sniff.read_tail(request.path).rpartition(b"PK\x05\x06")
    return bool(signature) and record[:2] not in (b"\0\0", b"\xff\xff")


def _member(info: zipfile.ZipInfo, encoding: str | None) -> Member:
    kind = kind_of_mode(info.external_attr >> 16 if info.create_system in _UNIX_SYSTEMS else 0)
    member = Member(_stated_name(info) or "", kind)
    if not member.path:
        set_name(member, _stored_name(info), encoding)
    if member.path.endswith(("/", "\\")) and not info.file_size:
        member.kind = "directory"
    elif kind == "directory" and info.file_size:
        member.kind = "file"
    if member.kind == "file":
        member.bytes = info.file_size
    with suppress(ValueError):  # Some writers leave the date as zeros.
        member.mtime = datetime(*info.date_time).isoformat()
    return member


def _stored_name(info: zipfile.ZipInfo) -> bytes:
    return info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437")


def _stated_name(info: zipfile.ZipInfo) -> str | None:
    """The name, where the zip gives it in Unicode: by a flag, or in an extra field that is still current."""
    if info.flag_bits & _UTF8_FLAG:
        return info.orig_filename
    extra = info.extra
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if tag == _UNICODE_PATH_FIELD and field[:5] == struct.pack("<BL", 1, zlib.crc32(_stored_name(info))):
            return field[5:].decode("utf-8", "replace") or None
    return None


def _content(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    """zipfile is asked to unpack deflate only: it lacks most other methods, and holds whole outputs of the rest."""
    method = info.compress_type
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableMemberError("it is password-protected")
    with archive.open(info if method in _STANDARD_METHODS else _as_stored(info)) as stream:
        if method in _STANDARD_METHODS:
            yield from chunks_of(stream.read)
        elif method in _WRAPPED_METHODS:
            yield from chunks_of(decompressed(stream, _WRAPPED_METHODS[method]).read)
        elif method == zipfile.ZIP_LZMA:
            yield from _lzma_chunks(stream, info.file_size)
        elif method == _DEFLATE64:
            import inflate64

            yield from map(inflate64.Inflater().inflate, chunks_of(stream.read, _DEFLATE64_INPUT_BYTES))
        else:
            name = zipfile.compressor_names.get(method, f"method {method}")  # type: ignore[attr-defined]
            raise UnreadableMemberError(f"its compression ({name}) is not supported")


def _as_stored(info: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """The same member, described so that zipfile hands over its bytes still packed."""
    packed = copy.copy(info)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, info.compress_size
    del packed.CRC
    return packed


def _lzma_chunks(stream: IO[bytes], size: int) -> Iterator[bytes]:
    """A zip's LZMA data is a .lzma file with four bytes of version in front and the size left out."""
    header = stream.read(9)[4:] + struct.pack("<Q", size)
    with lzma.open(as_stream(chain([header], chunks_of(stream.read))), format=lzma.FORMAT_ALONE) as unpacked:
        yield from chunks_of(unpacked.read)
