"""Whether a run of a slide shows on what lies behind it. What cannot be worked out is taken to show."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from rungs.document.boxes import gap
from rungs.office.opc import Part
from rungs.office.redaction import WHITE, colour, hiding_colour
from rungs.office.xml import DamagedError, Element, attribute, child, children, descendant, integer, name, value
from rungs.reading import Box
from rungs.slides.pptx_layout import TITLES, Frame, Template, leaves, placeholder_of, transform_of

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")


class Colours:
    def __init__(self, part: Part, layout: Template) -> None:
        self._layout = layout
        self._parts = [part, layout.part, *([layout.master.part] if layout.master else [])]

    def hiding(self, properties: Element) -> str | None:
        """The colour in which a run with these properties is lost, if it is."""
        fill, highlight = _fill(properties), child(properties, "highlight")
        if (fill is None and highlight is None) or _has_effects(properties):
            return None
        if child(properties, "hlinkClick") is not None:  # A link takes the theme's ink, whatever it states.
            return None
        if fill is not None and (name(fill) == "noFill" or (name(fill) == "solidFill" and _is_clear(fill))):
            return WHITE
        shape = next(properties.iterancestors("{*}sp"), None)
        if highlight is not None:
            ink = self._inherited_ink(properties, shape) if fill is None else self._colour(fill)
            return hiding_colour(ink or "", self._colour(highlight) or "")
        return WHITE if shape is not None and self._colour(fill) == WHITE and self._is_on_white(shape) else None

    @cached_property
    def _scheme(self) -> dict[str, str | None]:
        theme = None
        with suppress(DamagedError):
            theme = part.root if (part := self._parts[-1].related("theme")) else None
        own = {
            name(entry): colour(value(entry, "srgbClr") or attribute(child(entry, "sysClr"), "lastClr"))
            for entry in children(child(theme, "themeElements/clrScheme"))
        }
        maps = (child(part.root, path) for part in self._parts for path in ("clrMapOvr/overrideClrMapping", "clrMap"))
        roles = next((found.items() for found in maps if found is not None), [])
        return own | {str(role): own.get(str(entry)) for role, entry in roles}

    def _colour(self, holder: Element | None) -> str | None:
        """None for a gradient, and for a colour that is lightened, darkened or seen through."""
        stated = next(children(holder), None)
        if stated is None or len(stated):
            return None
        if name(stated) == "schemeClr":
            return self._scheme.get(attribute(stated, "val"))
        return colour(attribute(stated, "lastClr") or attribute(stated, "val"))

    def _lineage(self, shape: Element) -> list[Element]:
        placeholder = placeholder_of(shape)
        return [shape, *([] if placeholder is None else self._layout.ancestors(placeholder))]

    def _inherited_ink(self, properties: Element, shape: Element | None) -> str | None:
        if shape is None:  # A table's style sets its first row apart.
            row = next(properties.iterancestors("{*}tr"), None)
            above = None if row is None else row.getprevious()
            return self._scheme.get("tx1") if above is not None and name(above) == "tr" else None
        level = integer(attribute(child(next(properties.iterancestors("{*}p"), None), "pPr"), "lvl")) + 1
        styles = [child(one, "txBody/lstStyle") for one in self._lineage(shape)]
        if (placeholder := placeholder_of(shape)) is not None:
            kind = "title" if attribute(placeholder, "type") in TITLES else "body"
            styles.append(child(self._parts[-1].root, f"txStyles/{kind}Style"))
        fills = [_fill(child(style, f"lvl{level}pPr/defRPr")) for style in styles]
        fills.insert(1, child(shape, "style/fontRef"))
        stated = next((fill for fill in fills if fill is not None and len(fill)), None)
        return self._scheme.get("tx1") if stated is None else self._colour(stated)

    @cached_property
    def _boxes(self) -> dict[Element, Box | None]:
        return dict(self._placed())

    def _placed(self) -> Iterator[tuple[Element, Box | None]]:
        for part in self._parts:
            for shape, frame in leaves(child(part.root, "cSld/spTree"), Frame()):
                boxes = (frame.box(transform_of(one)) for one in self._lineage(shape))
                yield shape, next(filter(None, boxes), None)

    def _is_on_white(self, shape: Element) -> bool:
        grounds = (child(part.root, "cSld/bg") for part in self._parts)
        ground = next((found for found in grounds if found is not None), None)
        # The first of a theme's backgrounds is its plain one.
        plain = child(ground, "bgRef") if attribute(child(ground, "bgRef"), "idx") == "1001" else None
        if self._colour(child(ground, "bgPr/solidFill") if plain is None else plain) != WHITE:
            return False
        box = self._boxes.get(shape)
        return box is not None and not any(
            (place is None or gap(box, place) <= 0) and self._is_painted(other) for other, place in self._boxes.items()
        )

    def _is_painted(self, shape: Element) -> bool:
        if name(shape) != "sp":
            return True
        for one in self._lineage(shape):
            if (fill := _fill(child(one, "spPr"))) is not None:
                return name(fill) != "noFill" and self._colour(fill) != WHITE
            if integer(attribute(child(one, "style/fillRef"), "idx")):
                return True
        return False


def _fill(properties: Element | None) -> Element | None:
    return next((entry for entry in children(properties) if name(entry) in _FILLS), None)


def _is_clear(fill: Element) -> bool:
    return attribute(descendant(fill, "alpha"), "val") in ("0", "0%")


def _has_effects(properties: Element) -> bool:
    outlined = descendant(child(properties, "ln"), "solidFill", "gradFill") is not None
    return outlined or next(children(child(properties, "effectLst")), None) is not None
