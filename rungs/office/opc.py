"""The parts of an Office Open XML package, and the relationships between them."""

from functools import cached_property
from posixpath import basename, dirname, join
from typing import NamedTuple, cast

from lxml import etree

from rungs.office.ledger import Ledger
from rungs.office.package import Package, resolve
from rungs.office.xml import DamagedError, Element, child, children, descendants, name, text_of

_UNDERSTOOD = (
    "wordprocessingShape",
    "wordprocessingGroup",
    "wordprocessingCanvas",
    "drawing/2010/main",
    "chartex",
)
"""How the namespaces end whose content we read better than its fallback, which is often a picture of it."""


class Relationship(NamedTuple):
    kind: str
    target: str
    external: bool


class Part:
    def __init__(self, package: Package, path: str) -> None:
        self.package = package
        self.path = path

    @cached_property
    def root(self) -> Element:
        root = self.package.xml(self.path)
        _choose_alternatives(root)
        return root

    @cached_property
    def relationships(self) -> dict[str, Relationship]:
        path = join(dirname(self.path), "_rels", basename(self.path) + ".rels")
        if path not in self.package:
            return {}
        return {entry.get("Id", ""): self._relationship(entry) for entry in children(self.package.xml(path))}

    def _relationship(self, entry: Element) -> Relationship:
        target, external = entry.get("Target", ""), entry.get("TargetMode") == "External"
        return Relationship(
            basename(entry.get("Type", "")), target if external else resolve(self.path, target), external
        )

    def related(self, kind: str) -> "Part | None":
        found = (link for link in self.relationships.values() if link.kind == kind and not link.external)
        return next((Part(self.package, link.target) for link in found), None)

    def reference(self, element: Element | None, attribute: str = "id") -> Relationship | None:
        """What the element points at with r:id, r:embed or the like."""
        for key, identifier in element.items() if element is not None else ():
            if cast(str, key).endswith("relationships}" + attribute):
                return self.relationships.get(cast(str, identifier))
        return None

    def follow(self, element: Element | None, attribute: str = "id") -> "Part":
        link = self.reference(element, attribute)
        if link is None or link.external:
            raise DamagedError(f"{self.path} refers to a part that is not in the file")
        return Part(self.package, link.target)

    def address(self, element: Element | None) -> str:
        """Where a hyperlink leads, if that is outside the file."""
        link = self.reference(element)
        return link.target if link and link.external else ""


def main_part(package: Package, usual_path: str) -> Part:
    return Part(package, "").related("officeDocument") or Part(package, usual_path)


def core_properties(package: Package, ledger: Ledger) -> dict[str, str]:
    part = Part(package, "").related("core-properties")
    with ledger.attempt("document properties"):
        if part and part.path in package:
            return {name(entry): text_of(entry).strip() for entry in part.root}
    return {}


def _choose_alternatives(root: Element) -> None:
    """Keep one branch of each mc:AlternateContent, so that its text is read exactly once."""
    alternatives = list(descendants(root, "AlternateContent"))
    for alternative in alternatives:
        usable = [
            *filter(_is_understood, children(alternative, "Choice")),
            child(alternative, "Fallback"),
            *alternative,
        ]
        chosen = next((branch for branch in usable if branch is not None and len(branch)), None)
        for branch in list(alternative):
            if branch is not chosen:
                alternative.remove(branch)
    if alternatives:
        etree.strip_tags(root, "{*}AlternateContent", "{*}Choice", "{*}Fallback")


def _is_understood(choice: Element) -> bool:
    return all(choice.nsmap.get(prefix, "").endswith(_UNDERSTOOD) for prefix in choice.get("Requires", "").split())
