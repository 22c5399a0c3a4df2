"""Text drawn twice, a hair apart, to make it bold or give it a shadow, is read once."""

from rungs.pdf.page import Line

SHIFT = 0.2
"""Of the size: the most by which a second impression is moved."""


def without_overprints(lines: list[Line]) -> list[Line]:
    kept: list[Line] = []
    by_text: dict[str, Line] = {}
    last = None
    for line in lines:
        twin = by_text.get(line.text)
        if twin and abs(twin.x0 - line.x0) + abs(twin.y1 - line.y1) < SHIFT * line.size:
            twin.bold = True
            continue
        if last and -1 < last.y1 - line.y1 < 1 and last.x0 - 1 < line.x0 < last.x1 - line.size and line.upright:
            _trim_repeat(last, line)
            if not line.text:
                continue
        by_text[line.text] = last = line
        kept.append(line)
    return kept


def _trim_repeat(under: Line, over: Line) -> None:
    """Take from `over` what it prints on top of the same characters of `under`."""
    if over.x1 < under.x1 + SHIFT * over.size:
        if (over.text in under.text and len(over.text) > 1) or over.text.startswith(under.text):
            over.text = ""
        return
    for length in range(min(len(under.text), len(over.text)), 1, -1):
        if under.text.endswith(over.text[:length]):
            rest = over.text[length:]
            over.x0 = under.x1 + (over.size / 4 if rest.startswith(" ") else 0)
            over.text, over.spans = rest.lstrip(), ()
            return
