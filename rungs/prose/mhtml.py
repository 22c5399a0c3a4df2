"""Web archives (MHTML): a page saved in one MIME message with its pictures."""

from contextlib import suppress
from email import message_from_bytes
from email.message import Message
from urllib.parse import unquote, urljoin

from turbohtml import Document

from rungs.office.blocks import Blocks
from rungs.office.ledger import Ledger
from rungs.office.xml import DamagedError
from rungs.prose import html
from rungs.reading import Reading
from rungs.request import Request


def read(request: Request) -> Reading:
    ledger = Ledger(request)
    archive = WebArchive(request.path.read_bytes(), ledger)
    return html.page_reading("mhtml", archive.page(), archive, ledger)


class WebArchive(html.Web):
    def __init__(self, data: bytes, ledger: Ledger) -> None:
        super().__init__(ledger)
        message = message_from_bytes(data)
        parts = [part for part in message.walk() if not part.is_multipart()]
        pages = [part for part in parts if part.get_content_type() in ("text/html", "application/xhtml+xml")]
        if not pages:
            raise DamagedError("it holds no web page")
        if any("CloseBoundary" in type(defect).__name__ for defect in message.defects):
            ledger.miss("the end of the archive", "the file is cut short")
        # RFC 2387: the root is the part that `start` names, or else the first.
        self._root = next((page for page in pages if page["Content-ID"] == message.get_param("start", "")), pages[0])
        self._base = _header(self._root, "Content-Location")
        self._parts = {unquote(self._absolute(_header(part, "Content-Location"))): part for part in parts}
        self._parts |= {"cid:" + _header(part, "Content-ID").strip("<>"): part for part in parts}

    def page(self) -> Document:
        data = _content(self._root)
        with suppress(LookupError):
            return html.parse(data.decode(self._root.get_content_charset() or "", "replace"))
        return html.parse(data)

    def _absolute(self, address: str) -> str:
        with suppress(ValueError):
            return urljoin(self._base, address)
        return address

    def link(self, address: str) -> str:
        absolute = self._absolute(address)
        return "" if absolute.partition("#")[0] == self._base.partition("#")[0] else absolute

    def picture(self, address: str, alt: str, decorative: bool) -> Blocks:
        part = self._parts.get(unquote(self._absolute(address)))
        if part is None or part is self._root or not address:
            return super().picture(address, alt, decorative)
        media = part.get_content_type().partition("+")[0].replace("/", ".")
        return [self._ledger.picture(media, _content(part), alt, decorative)]


def _header(part: Message, name: str) -> str:
    """A long address is folded over several lines."""
    return "".join(map(str.strip, str(part.get(name, "")).splitlines()))


def _content(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
