"""What a reader keeps beside the text: pictures' bytes, what it could not read, and what it left out on purpose."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from msgspec.structs import replace

from rungs.document.characters import one_line
from rungs.office.blocks import Block, Picture
from rungs.office.package import Package
from rungs.office.xml import DamagedError
from rungs.reading import Unread
from rungs.request import Request

DELETIONS = "deleted tracked changes"
HIDDEN = "hidden text"

_EXTENSION = re.compile(r"\.([a-z0-9]{2,4})(?:$|[?#])", re.I)


class Ledger:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.place = ""
        """The slide or chapter being read."""
        self.unread: list[Unread] = []
        self.left_out: set[str] = set()
        self._packed: dict[str, Picture] = {}

    def miss(self, what: str, why: str) -> None:
        self.unread.append(Unread(one_line(", ".join(filter(None, [self.place, what]))), one_line(why)))

    def miss_object(self, kind: str) -> None:
        self.miss(f"embedded object {kind}", "another program's data is not read; save it as a file and ingest that")

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Let damage cost only this piece of the file."""
        try:
            yield
        except DamagedError as error:
            self.miss(what, error.cause)

    def note(self, division: str) -> str:
        return f"{division} Left out: {'; '.join(sorted(self.left_out))}." if self.left_out else division

    def picture(self, media: str, data: bytes, alt: str = "", decorative: bool = False) -> Picture:
        digest = sha256(data).hexdigest()
        stored = self.request.keep_image(digest, lambda: data)
        return Picture(media, digest, _extension(media), stored, alt, decorative)

    def packed_picture(self, package: Package, part: str, alt: str = "", decorative: bool = False) -> list[Block]:
        with self.attempt("picture"):
            if part not in self._packed:
                self._packed[part] = self.picture(part, package.read(part))
            return [replace(self._packed[part], alt=alt, decorative=decorative)]
        return []

    def linked_picture(self, address: str, alt: str = "", decorative: bool = False) -> list[Block]:
        """A picture that the file only points at is listed by its address, and never opened."""
        self.left_out.add("the bytes of pictures that are linked, not embedded")
        digest = sha256(address.encode(errors="replace")).hexdigest()
        return [Picture(address, digest, _extension(address), None, alt, decorative, linked=True)]


def _extension(media: str) -> str:
    found = _EXTENSION.search(media.rpartition("/")[2])
    return found[1].lower() if found else "bin"
