"""A zip package, read member by member within the limits and never unpacked."""

import lzma
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from rungs.archive.expansion import check_expansion
from rungs.office import xml
from rungs.office.xml import DamagedError, Element
from rungs.refusal import RefusalError
from rungs.request import Request
from rungs.sniff import PASSWORD_PROTECTED

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError, OSError)


class Package:
    def __init__(self, archive: zipfile.ZipFile, request: Request) -> None:
        request.limits.check("archive_members", len(archive.infolist()))
        self.request = request
        self._archive = archive
        self._members = {_folded(member.filename): member for member in archive.infolist()}
        self._exact = {member.filename: member for member in archive.infolist()}
        self._expanded = 0

    def __contains__(self, part: str) -> bool:
        return _folded(part) in self._members

    def read(self, part: str) -> bytes:
        member = self._exact.get(part) or self._members.get(_folded(part))
        if member is None:
            raise DamagedError(f"{part or 'a part that it refers to'} is missing")
        if member.flag_bits & 1:
            raise RefusalError(PASSWORD_PROTECTED)
        self.expand(member.file_size)
        self.request.heartbeat()
        try:
            with self._archive.open(member) as stream:
                # Asking for the declared size keeps a member that lies about it from expanding further.
                return stream.read(member.file_size)
        except _ZIP_FAULTS as error:
            raise DamagedError(f"{part} cannot be decompressed") from error

    def expand(self, size: int) -> None:
        """Count `size` more bytes as having come out of the file."""
        self._expanded += size
        check_expansion(self.request, self._expanded)

    def xml(self, part: str) -> Element:
        return xml.parse(self.read(part), part, self.request.limits)


@contextmanager
def open_package(request: Request) -> Iterator[Package]:
    with request.path.open("rb") as stream:
        try:
            archive = zipfile.ZipFile(stream)
        except _ZIP_FAULTS as error:
            raise DamagedError("its zip directory cannot be read") from error
        with xml.room_to_nest(request.limits):
            yield Package(archive, request)


def resolve(part: str, target: str) -> str:
    """The member that `part` means by the relative address `target`."""
    path = unquote(target.partition("#")[0]).replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(part), path)).lstrip("/")


def _folded(part: str) -> str:
    """Writers disagree with their own references on letter case, slashes and percent signs."""
    return unquote(part).replace("\\", "/").lstrip("/").lower()
