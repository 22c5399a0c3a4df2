"""The numbers of OpenDocument lists and headings, which the file implies but need not store."""

from rungs.numerals import Counters, numeral
from rungs.office.odf import Styles
from rungs.office.xml import Element, attribute, children, integer, is_true


class Numbering:
    """One list style, with its running numbers."""

    def __init__(self, style: Element | None, counters: Counters | None = None) -> None:
        self._levels = {integer(attribute(level, "level"), 1) - 1: level for level in children(style)}
        self.counters = counters or Counters()

    def next_label(self, depth: int, start_value: str = "") -> str | None:
        """None where the level is not numbered."""
        level = self._levels.get(depth)
        self.counters.advance(depth, integer(start_value, self._start(depth)), restart=bool(start_value))
        if not attribute(level, "num-format"):
            return None
        shown = range(max(depth + 1 - integer(attribute(level, "display-levels"), 1), 0), depth + 1)
        numbers = ".".join(filter(None, map(self._numeral, shown)))
        return (attribute(level, "num-prefix") + numbers + attribute(level, "num-suffix")).strip()

    def _start(self, depth: int) -> int:
        return integer(attribute(self._levels.get(depth), "start-value"), 1)

    def _numeral(self, depth: int) -> str:
        level = self._levels.get(depth)
        style = attribute(level, "num-format").partition(",")[0]
        number = self.counters.current.get(depth, self._start(depth))
        return style and numeral(number, style, is_true(attribute(level, "num-letter-sync")))


class Lists:
    """Knows which earlier list a new one continues."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._by_id: dict[str, Counters] = {}
        self._by_style: dict[str, Counters] = {}
        self.outline = Numbering(styles.outline)

    def begin(self, element: Element, outer: Numbering | None, implied_style: str) -> Numbering:
        style_name = attribute(element, "style-name")
        if outer:
            return (
                Numbering(self._styles.lists[style_name], outer.counters) if style_name in self._styles.lists else outer
            )
        style_name = style_name or implied_style
        earlier = self._by_id.get(attribute(element, "continue-list") or attribute(element, "list-id"))
        if earlier is None and is_true(attribute(element, "continue-numbering")):
            earlier = self._by_style.get(style_name)
        numbering = Numbering(self._styles.lists.get(style_name), earlier)
        self._by_style[style_name] = numbering.counters
        if identifier := attribute(element, "id") or attribute(element, "list-id"):
            self._by_id[identifier] = numbering.counters
        return numbering
