"""Whether a run of a Word document shows on what lies behind it."""

from collections.abc import Iterator
from functools import cached_property

from rungs.office.opc import Part
from rungs.office.redaction import BLACK, WHITE, colour, hiding_colour
from rungs.office.xml import DamagedError, Element, attribute, child, children, descendant, descendants, name, value
from rungs.prose.docx_styles import EFFECTS, Styles

_PROPERTIES = {"p": "pPr", "tc": "tcPr", "tr": "tblPrEx", "tbl": "tblPr"}
_WHOLLY = "100000"
"""In Word's text effects, alpha is transparency."""


class Colours:
    def __init__(self, main: Part, styles: Styles) -> None:
        self._main = main
        self._styles = styles

    def hiding(self, run: Element, settings: dict[str, str]) -> str | None:
        """Word turns automatic ink white on dark shading, but leaves it black under a highlight."""
        ink = settings.get("color", "auto")
        if "textFill" in settings and _is_transparent(child(run, "rPr")):
            return WHITE
        if (highlight := settings.get("highlight", "none")) != "none":
            return hiding_colour(BLACK if ink == "auto" else ink, highlight)
        if (shading := settings.get("shd", "")) not in ("", "auto"):
            return hiding_colour(ink, shading)
        is_white = ink.lower() == WHITE and EFFECTS.isdisjoint(settings)
        return WHITE if is_white and self._is_page_bare and not self._is_shaded(run) else None

    @cached_property
    def _is_page_bare(self) -> bool:
        """A floating shape, in the body or a margin, may lie behind any text."""
        root = self._main.root
        ground = child(root, "background")
        # A picture or a gradient is stated inside it, whatever its colour.
        if ground is not None and (len(ground) or colour(attribute(ground, "color")) != WHITE):
            return False
        try:
            margins = [self._main.follow(one).root for one in descendants(root, "headerReference", "footerReference")]
        except DamagedError:
            return False
        return all(descendant(part, "anchor", "pict", "object") is None for part in (root, *margins))

    def _is_shaded(self, run: Element) -> bool:
        if next(run.iterancestors("{*}txbxContent"), None) is not None:
            return True
        return any(
            name(shading) == "framePr"
            or attribute(shading, "val", "clear") not in ("clear", "nil")
            or attribute(shading, "fill", "auto").lower() not in ("auto", WHITE)
            for holder in self._holders(run)
            for shading in descendants(holder, "shd", "framePr")
        )

    def _holders(self, run: Element) -> Iterator[Element | None]:
        """The properties and styles of the paragraph, cells and tables around a run."""
        for above in run.iterancestors():
            if kind := _PROPERTIES.get(name(above)):
                yield (properties := child(above, kind))
                default = self._styles.default if kind == "pPr" else ""
                yield from self._styles.definitions(
                    value(properties, "pStyle") or value(properties, "tblStyle", default)
                )


def _is_transparent(properties: Element | None) -> bool:
    fill, outline = child(properties, "textFill"), child(properties, "textOutline")
    if descendant(outline, "solidFill", "gradFill") is not None or any(
        name(effect) in ("shadow", "glow") for effect in children(properties)
    ):
        return False
    return (
        child(fill, "noFill") is not None or attribute(descendant(child(fill, "solidFill"), "alpha"), "val") == _WHOLLY
    )
