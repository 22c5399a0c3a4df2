"""A block's text and marks as HTML in which nothing of the document can load or run.

Every tag is written by us. The document's own HTML, links and images become text.
"""

from collections.abc import Sequence
from html import escape

from cat.browse.viewer.formulas import inline_formula
from rungs.document.blocks import Mark

Insert = tuple[int, str]
"""An offset in a block's text, and HTML of ours to put there."""

_ELEMENTS = {"sup": "sup", "sub": "sub", "struck": "s", "code": "code", "strong": "strong", "emphasis": "em"}


def inline(
    text: str, marks: Sequence[Mark] = (), inserts: Sequence[Insert] = (), start: int = 0, end: int | None = None
) -> str:
    """`text[start:end]`, given the marks and inserts that start within it."""
    end = len(text) if end is None else end
    if not (marks or inserts):
        return escape(text[start:end], quote=False)
    events: list[tuple[int, Mark | str]] = [*inserts, *((mark.start, mark) for mark in marks)]
    pieces: list[str] = []
    closings: list[Insert] = []
    done = start
    for at, event in [*sorted(events, key=lambda event: event[0]), (end, "")]:
        at = min(at, end)
        while closings and closings[-1][0] <= at:
            stop, closing = closings.pop()
            pieces += escape(text[done:stop], quote=False), closing
            done = max(done, stop)
        pieces.append(escape(text[done:at], quote=False))
        done = max(done, at)
        if isinstance(event, str):
            pieces.append(event)
        elif event.kind == "math":
            pieces.append(inline_formula(text[event.start : event.end]))
            done = max(done, event.end)
        else:
            opening, closing = _tags(event, text[event.start : event.end])
            pieces.append(opening)
            closings.append((min(event.end, closings[-1][0] if closings else end), closing))
    return "".join(pieces)


def _tags(mark: Mark, words: str) -> tuple[str, str]:
    """Whatever has the class `aside` is ours, and is left out of quotations."""
    if mark.kind == "note":
        return f'<sup class="aside">{escape(mark.target)}</sup>', ""
    if mark.kind == "image":
        return f'<span class="aside">[image{": " if words else ""}</span>', '<span class="aside">]</span>'
    if mark.kind == "link":
        says_more = mark.target.removeprefix("mailto:") not in ("", words) and not mark.target.startswith("#")
        return "", f'<span class="aside"> ({escape(mark.target)})</span>' if says_more else ""
    return f"<{_ELEMENTS[mark.kind]}>", f"</{_ELEMENTS[mark.kind]}>"
