"""What a reader keeps beside the text: pictures' bytes, what it could not read, and what it left out on purpose."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256

from msgspec.structs import replace

from rungs.document.blocks import (
    Doubt,
    Figure,
)
from rungs.document.characters import one_line
from rungs.office.blocks import Blocks
from rungs.office.package import Package
from rungs.office.pictures import Media, authored_alt, distinct_images
from rungs.office.xml import DamagedError
from rungs.reading import Image, Unread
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
        self.doubts: list[Doubt] = []
        self._packed: dict[str, Media] = {}
        self._figures: dict[int, tuple[Figure, Media]] = {}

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

    def picture(self, name: str, data: bytes, alt: str = "", decorative: bool = False) -> Figure:
        return self._figure(self._kept(name, data), alt, decorative)

    def packed_picture(self, package: Package, part: str, alt: str = "", decorative: bool = False) -> Blocks:
        with self.attempt("picture"):
            if part not in self._packed:
                self._packed[part] = self._kept(part, package.read(part))
            return [self._figure(self._packed[part], alt, decorative)]
        return []

    def linked_picture(self, address: str, alt: str = "", decorative: bool = False) -> Blocks:
        """A picture that the file only points at is listed by its address, and never opened."""
        self.left_out.add("the bytes of pictures that are linked, not embedded")
        digest = sha256(address.encode(errors="replace")).hexdigest()
        return [self._figure(Media(address, digest, _extension(address), None, "", linked=True), alt, decorative)]

    def media(self, figure: Figure) -> Media:
        return self._figures[id(figure)][1]

    def images(self, placed: Iterable[tuple[Figure, int, float | None]]) -> list[Image]:
        """From each figure shown, with its page and the share of that page that it covers."""
        return distinct_images([(self.media(figure), page, coverage) for figure, page, coverage in placed])

    def _kept(self, name: str, data: bytes) -> Media:
        digest = sha256(data).hexdigest()
        return Media(name, digest, _extension(name), self.request.keep_image(digest, lambda: data), "")

    def _figure(self, media: Media, alt: str, decorative: bool) -> Figure:
        """A decorative picture gets no image, which keeps it out of the text; it is still listed."""
        media = replace(media, alt=alt, decorative=decorative)
        figure = Figure(authored_alt(media) or "", None if decorative else media.digest)
        self._figures[id(figure)] = figure, media
        return figure


def _extension(media: str) -> str:
    found = _EXTENSION.search(media.rpartition("/")[2])
    return found[1].lower() if found else "bin"
