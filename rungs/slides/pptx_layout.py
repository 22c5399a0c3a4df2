"""What a PowerPoint shape takes from its layout, master and groups: its position and its bullets."""

from collections.abc import Iterator
from typing import NamedTuple

from rungs.office.opc import Part
from rungs.office.xml import Element, attribute, child, children, integer, name
from rungs.reading import Box

EMU_PER_POINT = 12700
TITLES = ("title", "ctrTitle")

_ON_MASTER = {"title": "title", "ctrTitle": "title", "dt": "dt", "ftr": "ftr", "sldNum": "sldNum"}
"""Every other kind of placeholder inherits from the master's body."""


class Frame(NamedTuple):
    """Maps the coordinates inside a group to points on the slide."""

    x: float = 0
    y: float = 0
    across: float = 1 / EMU_PER_POINT
    down: float = 1 / EMU_PER_POINT

    def box(self, transform: Element | None) -> Box | None:
        if child(transform, "off") is None:
            return None
        x, y, width, height = _rectangle(transform, "off", "ext")
        left, top = self.x + x * self.across, self.y + y * self.down
        return round(left, 1), round(top, 1), round(left + width * self.across, 1), round(top + height * self.down, 1)

    def inside(self, group: Element) -> "Frame":
        transform = child(group, "grpSpPr/xfrm")
        x, y, width, height = _rectangle(transform, "off", "ext")
        inner_x, inner_y, inner_width, inner_height = _rectangle(transform, "chOff", "chExt")
        across = self.across * (width / inner_width if inner_width else 1)
        down = self.down * (height / inner_height if inner_height else 1)
        return Frame(self.x + x * self.across - inner_x * across, self.y + y * self.down - inner_y * down, across, down)


def _rectangle(transform: Element | None, corner: str, extent: str) -> list[int]:
    places = ((corner, "x"), (corner, "y"), (extent, "cx"), (extent, "cy"))
    return [integer(attribute(child(transform, element), key)) for element, key in places]


def transform_of(shape: Element) -> Element | None:
    own = child(shape, "spPr/xfrm")
    return child(shape, "xfrm") if own is None else own


def placeholder_of(shape: Element) -> Element | None:
    return child(next(children(shape), None), "nvPr/ph")


class Template:
    """A layout, or the master above it."""

    def __init__(self, part: Part, master: "Template | None") -> None:
        self.part = part
        self.master = master
        self._by_index: dict[str, Element] = {}
        self._by_kind: dict[str, Element] = {}
        for shape in children(child(part.root, "cSld/spTree")):
            if (placeholder := placeholder_of(shape)) is not None:
                self._by_index.setdefault(attribute(placeholder, "idx", "0"), shape)
                self._by_kind.setdefault(_ON_MASTER.get(attribute(placeholder, "type"), "body"), shape)

    def ancestors(self, placeholder: Element) -> list[Element]:
        """The shapes that a slide's placeholder inherits from, nearest first."""
        kind = _ON_MASTER.get(attribute(placeholder, "type"), "body")
        by_index = self._by_index.get(attribute(placeholder, "idx")) if self.master and kind == "body" else None
        nearest = self._by_kind.get(kind) if by_index is None else by_index
        return ([] if nearest is None else [nearest]) + (self.master.ancestors(placeholder) if self.master else [])

    def list_styles(self, placeholder: Element) -> list[Element | None]:
        if attribute(placeholder, "type") in _ON_MASTER:
            return []
        styles = [child(shape, "txBody/lstStyle") for shape in self.ancestors(placeholder)]
        return [*styles, child((self.master or self).part.root, "txStyles/bodyStyle")]


def leaves(group: Element | None, frame: Frame) -> Iterator[tuple[Element, Frame]]:
    for element in children(group):
        if name(element) == "grpSp":
            yield from leaves(element, frame.inside(element))
        elif name(element) in ("sp", "pic", "graphicFrame", "cxnSp", "contentPart"):
            yield element, frame
