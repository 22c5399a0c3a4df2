"""Whether OpenDocument text is transparent, or white with nothing but the white page behind it."""

from rungs.office.odf import Styles
from rungs.office.redaction import WHITE, colour
from rungs.office.xml import Element, attribute, child, descendants, name

_SHAPES = ("frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "path")
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "page": "drawing-page", "frame": "graphic"}


class Colours:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._bare: dict[Element, bool] = {}

    def is_unseen(self, element: Element, family: str, style: dict[str, str]) -> bool:
        if style.get("use-window-font-color") == "true":  # LibreOffice writes automatic ink with an opacity of 0%.
            return False
        if style.get("opacity") == "0%":
            # A paragraph's fill has an opacity too.
            lineage = self._styles.lineage(family, attribute(element, "style-name"))
            stated = (attribute(child(one, "text-properties"), "opacity") for one in lineage)
            if next(filter(None, stated), "") == "0%":
                return True
        if colour(style.get("color", "")) != WHITE:
            return False
        if style.get("text-outline") == "true" or style.get("text-shadow", "none") != "none":
            return False
        around = [element, *element.iterancestors()]
        page = next((one for one in around if name(one) == "page"), around[-1])
        if page not in self._bare:
            self._bare[page] = self._is_bare(page)
        return self._bare[page] and not any(map(self._is_painted, around))

    def _is_bare(self, page: Element) -> bool:
        """Of a slide or a whole text: neither it nor a master has a ground or a shape that may lie behind words."""
        if (shared := self._styles.shared) is None or page is shared:
            return False
        automatic = child(shared, "automatic-styles")
        for ground in descendants(automatic, "page-layout-properties", "drawing-page-properties"):
            if _paints({str(key).rpartition("}")[2]: str(stated) for key, stated in ground.items()}):
                return False
        if any(len(image) or attribute(image, "href") for image in descendants(automatic, "background-image")):
            return False
        if any(not attribute(shape, "class") for shape in descendants(child(shared, "master-styles"), *_SHAPES)):
            return False
        floating = [shape for shape in descendants(page, *_SHAPES) if attribute(shape, "anchor-type") != "as-char"]
        return not any(child(shape, "text-box") is None or self._is_painted(shape) for shape in floating)

    def _is_painted(self, element: Element) -> bool:
        kind, style_name = name(element), attribute(element, "style-name")
        if kind == "table" and any(attribute(one, "default-cell-style-name") for one in descendants(element, "*")):
            return True
        if kind in _SHAPES:
            own = self._styles.properties("graphic", style_name) or self._styles.properties("presentation", style_name)
            return own.get("fill") != "none"
        return _paints(self._styles.properties(_FAMILIES.get(kind, kind), style_name))


def _paints(style: dict[str, str]) -> bool:
    fill, ground = style.get("fill", "none"), style.get("background-color", "transparent")
    filled = fill != "none" and (fill != "solid" or colour(style.get("fill-color", "")) != WHITE)
    return filled or "href" in style or (ground != "transparent" and colour(ground) != WHITE)
