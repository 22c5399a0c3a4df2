"""Word's fields: an instruction that is never shown, then a result that is. They nest, and span runs and paragraphs."""

import re

from msgspec import Struct

from rungs.office.blocks import Line
from rungs.office.xml import Element, attribute, child, children, integer, is_true, value

_HYPERLINK = re.compile(r'\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\"]\S*))', re.I)
_PAGE_NUMBER = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b", re.I)


class _Field(Struct):
    line: Line
    start: int
    instruction: str = ""
    showing: bool = False


class Fields:
    def __init__(self) -> None:
        self._open: list[_Field] = []

    def showing(self, line: Line) -> bool:
        """A field left unclosed hides nothing beyond its own paragraph."""
        return not self._open or all(field.showing or field.line is not line for field in self._open)

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1].instruction += text

    def boundary(self, mark: Element, line: Line) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            line.parts.append(_form_value(child(mark, "ffData")))
            self._open.append(_Field(line, len(line.parts)))
        elif kind == "separate" and self._open:
            self._open[-1].showing = True
        elif kind == "end" and self._open:
            field = self._open.pop()
            finish(field.instruction, line, field.start if field.line is line else 0)


def finish(instruction: str, line: Line, start: int) -> None:
    """Act on a field whose result is line.parts[start:]."""
    if link := _HYPERLINK.match(instruction):
        line.link(start, link[1] or link[2])
    elif _PAGE_NUMBER.match(instruction):
        # The stored result is that of whichever page was drawn last.
        del line.parts[start:]


def _form_value(form: Element | None) -> str:
    if (box := child(form, "checkBox")) is not None:
        ticked = value(box, "default") if child(box, "checked") is None else value(box, "checked", "1")
        return "☒" if is_true(ticked) else "☐"
    menu = child(form, "ddList")
    entries = {index: attribute(entry, "val") for index, entry in enumerate(children(menu, "listEntry"))}
    return entries.get(integer(value(menu, "result") or value(menu, "default")), "")
