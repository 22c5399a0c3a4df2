"""A small Office Open XML package, written only to be read by our own reader."""

from collections import defaultdict
from collections.abc import Callable
from hashlib import sha256

from rungs.office.package import Package
from rungs.office.xml import room_to_nest
from rungs.reading import Reading, Unread
from rungs.request import Request

_OOXML = "http://schemas.openxmlformats.org/"
_NAMESPACES = {
    "w": _OOXML + "wordprocessingml/2006/main",
    "p": _OOXML + "presentationml/2006/main",
    "a": _OOXML + "drawingml/2006/main",
    "r": _OOXML + "officeDocument/2006/relationships",
    "wp": _OOXML + "drawingml/2006/wordprocessingDrawing",
    "m": _OOXML + "officeDocument/2006/math",
    "o": "urn:schemas-microsoft-com:office:office",
    "dc": "http://purl.org/dc/elements/1.1/",
}
_DECLARED = "".join(f' xmlns:{prefix}="{address}"' for prefix, address in _NAMESPACES.items())
_CONTROLS = bytes(code for code in range(0x20) if code not in b"\t\n\r")
"""XML forbids these, and U+FFFE and U+FFFF."""


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


class _Parts(Package):
    """Held in memory, with no zip around them."""

    def __init__(self, parts: dict[str, bytes], request: Request) -> None:
        self.request, self._parts = request, parts

    def __contains__(self, part: str) -> bool:
        return part in self._parts

    def read(self, part: str) -> bytes:
        self.request.heartbeat()
        return self._parts[part]


class Translation:
    """Every part lies at the top of the package, so that a part's name is also its address."""

    def __init__(self) -> None:
        self.unread: list[Unread] = []
        self._parts: dict[str, bytes] = {}
        self._links: dict[str, list[str]] = defaultdict(list)

    def add(self, part: str, root: str, content: str, attributes: str = "") -> None:
        xml = f"<{root}{_DECLARED}{attributes}>{content}</{root}>"
        try:
            data = xml.encode()
        except UnicodeEncodeError:  # These formats count in UTF-16 units, so a pair arrives as two characters.
            data = xml.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").encode()
        self._parts[part] = data.translate(None, _CONTROLS).replace(b"\xef\xbf\xbe", b"").replace(b"\xef\xbf\xbf", b"")

    def relate(self, part: str, kind: str, target: str, external: bool = False) -> str:
        """The id by which `part` refers to `target`."""
        links = self._links[part]
        mode = ' TargetMode="External"' if external else ""
        links.append(f'<Relationship Id="r{len(links)}" Type="{kind}" Target="{escaped(target)}"{mode}/>')
        return f"r{len(links) - 1}"

    def blip(self, part: str, extension: str, data: bytes) -> str:
        name = f"picture-{sha256(data).hexdigest()[:12]}.{extension}"
        self._parts[name] = data
        return f'<a:blip r:embed="{self.relate(part, "image", name)}"/>'

    def read(
        self, request: Request, main: str, properties: dict[str, str], rung: Callable[[Package], Reading]
    ) -> Reading:
        self.relate("", "officeDocument", main)
        self.relate("", "core-properties", "core.xml")
        self.add("core.xml", "core", "".join(f"<dc:{k}>{escaped(v)}</dc:{k}>" for k, v in properties.items()))
        for part, links in self._links.items():
            self.add(f"_rels/{part}.rels", "Relationships", "".join(links))
        with room_to_nest(request.limits):
            reading = rung(_Parts(self._parts, request))
        reading.unread += self.unread
        return reading
