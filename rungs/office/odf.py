"""An OpenDocument package: its content, metadata and styles."""

from collections.abc import Iterator

from msgspec import Struct

from rungs.office.ledger import Ledger
from rungs.office.package import Package
from rungs.office.xml import DamagedError, Element, attribute, child, children, name, text_of


class Styles:
    """The named styles of a file, under the automatic styles of one of its parts."""

    def __init__(self, shared: Element | None, part: Element | None) -> None:
        self.shared = shared
        self._styles: dict[tuple[str, str], Element] = {}
        self._properties: dict[tuple[str, str], dict[str, str]] = {}
        self.lists: dict[str, Element] = {}
        faces = (face for root in (shared, part) for face in children(child(root, "font-face-decls")))
        self._families = {attribute(face, "name"): attribute(face, "font-family") for face in faces}
        self.outline = child(shared, "styles/outline-style")
        for style in (*children(child(shared, "styles")), *children(child(part, "automatic-styles"))):
            if name(style) == "list-style":
                self.lists[attribute(style, "name")] = style
            else:
                self._styles[attribute(style, "family"), attribute(style, "name")] = style

    def font(self, properties: dict[str, str]) -> str:
        named = properties.get("font-name", "")
        return self._families.get(named) or named or properties.get("font-family", "")

    def lineage(self, family: str, style_name: str) -> Iterator[Element]:
        seen = {""}
        while style_name not in seen and (style := self._styles.get((family, style_name))) is not None:
            yield style
            seen.add(style_name)
            style_name = attribute(style, "parent-style-name")

    def properties(self, family: str, style_name: str) -> dict[str, str]:
        """The attributes of a style and its property elements, with those that it inherits."""
        if (family, style_name) not in self._properties:
            self._properties[family, style_name] = {
                str(key).rpartition("}")[2]: str(setting)
                for style in reversed(list(self.lineage(family, style_name)))
                for holder in (*style, style)
                for key, setting in holder.items()
            }
        return self._properties[family, style_name]


class Document(Struct):
    content: Element
    body: Element
    shared: Element | None
    """The root of styles.xml."""
    metadata: dict[str, str]

    def master_pages(self) -> dict[str, Element]:
        masters = children(child(self.shared, "master-styles"), "master-page")
        return {attribute(master, "name"): master for master in masters}

    def default_language(self) -> str | None:
        defaults = children(child(self.shared, "styles"), "default-style")
        stated = (language(child(style, "text-properties")) for style in defaults)
        return self.metadata.get("language") or next(filter(None, stated), None)


def load(package: Package, ledger: Ledger, kind: str) -> Document:
    """`kind` names the body's element: text or presentation."""
    content = package.xml("content.xml")
    body = child(content, f"body/{kind}")
    if body is None:
        raise DamagedError(f"content.xml holds no {kind}")
    meta = child(_optional(package, ledger, "meta.xml"), "meta")
    metadata = {name(entry): text_of(entry).strip() for entry in children(meta)}
    return Document(content, body, _optional(package, ledger, "styles.xml"), metadata)


def _optional(package: Package, ledger: Ledger, part: str) -> Element | None:
    with ledger.attempt(part):
        return package.xml(part) if part in package else None
    return None


def language(properties: Element | None) -> str | None:
    code, country = attribute(properties, "language"), attribute(properties, "country")
    if code in ("", "none", "zxx"):
        return None
    return code if country in ("", "none") else f"{code}-{country}"
