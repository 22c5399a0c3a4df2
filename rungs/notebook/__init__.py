"""The Jupyter notebook rung. Code is never run; the outputs saved with it are kept."""

import json
import re
from collections.abc import Iterator

from msgspec import Struct

from rungs import decoding, sniff
from rungs.commonmark import Heading, Outline, outline
from rungs.document.blocks import AnyBlock, Code, Figure, Origin, Verbatim
from rungs.document.characters import one_line
from rungs.facts import Notebook
from rungs.notebook.json_stream import JsonStream
from rungs.notebook.outputs import picture, read_outputs
from rungs.office.blocks import Blocks
from rungs.office.equations import from_tex
from rungs.office.ledger import Ledger
from rungs.reading import Cells, Reading, Section
from rungs.refusal import RefusalError
from rungs.request import Request

_CODE_NOTE = "Code was not run; its outputs are those saved in the file."
_SET_UP = re.compile(r"[%!](?:pip3?|conda|mamba) install\b|%(?:pylab|matplotlib|(?:re)?load_ext)\b")
"""A cell that only installs or loads tools. What it prints is about its author's machine."""
_CODE_OR_MATH = re.compile(
    r"(?P<fence>`+|~~~)(?s:.*?)(?P=fence)|\\\$|\$\$(?s:.*?)\$\$|^ {4}.*"
    r"|^(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|eqnarray|multline)\*?)\}(?s:.*?)\\end\{(?P=name)\})"
    r"|\$(?P<inline>[^$\n]+)\$",
    re.M,
)
_IS_TEX = re.compile(r"[\\^_=]|^ \w $")


class _Cell(Struct):
    kind: str = ""
    source: str = ""
    shown: Blocks = []
    """Its outputs, or the pictures attached to it."""
    # Before nbformat 4, each code cell named its language, and a heading was a kind of cell.
    language: str = ""
    level: int = 1

    @property
    def text(self) -> str:
        if self.kind == "heading" and self.source.strip():
            return f"{'#' * min(max(self.level, 1), 6)} {one_line(self.source)}"
        return self.source

    @property
    def is_prose(self) -> bool:
        return self.kind in ("markdown", "heading")


class _File(Struct):
    cells: list[_Cell] = []
    stated: dict[str, str] = {}
    """The version and metadata, by paths such as metadata/title."""


def read(request: Request) -> Reading:
    ledger = Ledger(request)
    file = _parse(request, ledger)
    cells = file.cells
    if not any(cell.text.strip() or cell.shown for cell in cells):
        raise RefusalError("the notebook has no text or code in any cell; check that it was saved")
    language = _language(file)
    outlines = [outline(cell.text.strip()) if cell.is_prose else Outline() for cell in cells]
    opening = {index: found.headings[0] for index, found in enumerate(outlines) if _opens_with_heading(found)}
    starts = sorted({0, *opening})
    spans = map(range, starts, [*starts[1:], len(cells)])
    sections = [one for span in spans if (one := _section(cells, span, opening.get(span.start), language)).blocks]
    division = (
        "Divided at each Markdown cell that opens with a heading." if opening else "No cell opens with a heading."
    )
    images = ledger.images(
        (block, position, None)
        for position, section in enumerate(sections, 1)
        for block in section.blocks
        if isinstance(block, Figure)
    )
    links_images = any(found.has_images and not cell.shown for cell, found in zip(cells, outlines, strict=True))
    if links_images:
        ledger.left_out.add("the pictures that Markdown cells link to")
    return Reading(
        Notebook(f"{file.stated['nbformat']}.{file.stated.get('nbformat_minor', 0)}", language, len(cells)),
        sections,
        title=file.stated.get("metadata/title") or next((found.title for found in outlines if found.headings), None),
        note=ledger.note(f"{division} {_CODE_NOTE}"),
        images=images,
        images_undetermined="Its Markdown cells link to images." if links_images and not images else None,
        unread=ledger.unread,
    )


def _parse(request: Request, ledger: Ledger) -> _File:
    file = _File()
    try:
        with request.path.open(encoding=json.detect_encoding(sniff.read_head(request.path)), newline="") as text:
            _read_level(JsonStream(text), "", file, ledger)
        file.stated["nbformat"] = f"{float(file.stated.get('nbformat', 'no version')):g}"
    except (ValueError, RecursionError) as error:
        raise RefusalError(f"the notebook is damaged ({error}); open it in Jupyter and save it again") from error
    return file


def _read_level(stream: JsonStream, path: str, file: _File, ledger: Ledger) -> None:
    for key in stream.members():
        if key == "cells" and not path:
            for _ in stream.items():
                ledger.place = f"cell {len(file.cells)}"
                file.cells.append(_cell(stream, ledger))
        elif key == "worksheets":
            for _ in stream.items():
                _read_level(stream, path, file, ledger)
        elif key in ("metadata", "language_info", "kernelspec") and stream.peek() == "{":
            _read_level(stream, f"{path}{key}/", file, ledger)
        elif (value := stream.scalar()) is not None:
            file.stated[path + key] = one_line(str(value))


def _cell(stream: JsonStream, ledger: Ledger) -> _Cell:
    cell = _Cell()
    for key in stream.members():
        if key in ("source", "input"):
            cell.source = decoding.plain("".join(stream.text()))
        elif key == "outputs" and stream.peek() == "[":
            cell.shown = read_outputs(stream, ledger)
        elif key == "attachments" and stream.peek() == "{":
            cell.shown = [
                one for _ in stream.members() for kind in stream.members() for one in picture(kind, stream, ledger)
            ]
        elif key == "cell_type":
            cell.kind = str(stream.scalar())
        elif key == "language":
            cell.language = one_line("".join(stream.text()))
        elif key == "level":
            cell.level = level if isinstance(level := stream.scalar(), int) else 1
        else:
            stream.skip()
    if cell.kind == "code" and cell.shown and _is_set_up(cell.source):
        cell.shown = []
        ledger.left_out.add("the messages of cells that only install or load tools")
    return cell


def _is_set_up(source: str) -> bool:
    lines = [line for line in map(str.strip, source.split("\n")) if line and not line.startswith("#")]
    return bool(lines) and all(map(_SET_UP.match, lines))


def _language(file: _File) -> str | None:
    stated = (file.stated.get(f"metadata/{path}") for path in ("language_info/name", "kernelspec/language", "language"))
    return next(filter(None, (*stated, *(cell.language for cell in file.cells))), None)


def _opens_with_heading(found: Outline) -> bool:
    return bool(found.headings) and found.headings[0].line == 0


def _section(cells: list[_Cell], span: range, heading: Heading | None, language: str | None) -> Section:
    blocks = [block for index in span for block in _blocks(cells[index], index, language)]
    place = Cells(span.start, span[-1], sum(cells[index].kind == "code" for index in span))
    title, level = (heading.title, heading.level) if heading else ("Preamble", 1)
    return Section(title, blocks, place, level=level)


def _blocks(cell: _Cell, index: int, language: str | None) -> Iterator[AnyBlock]:
    source = cell.text
    if source.strip() and cell.is_prose:
        skipped = source[: len(source) - len(source.lstrip())].count("\n")
        yield Verbatim(_CODE_OR_MATH.sub(_as_github_math, source.strip()), origins=[Origin(0, index, skipped + 1)])
    elif source.strip():
        yield Code(source.rstrip(), language or "" if cell.kind == "code" else "text", origins=[Origin(0, index, 1)])
    for block in cell.shown:
        block.origins = [Origin(0, index)]
        yield block


def _as_github_math(found: re.Match[str]) -> str:
    """Jupyter also typesets bare environments, and formulas with spaces inside their dollars."""
    if found["environment"]:
        # The line breaks stay, so that later lines keep their numbers.
        return f"$${from_tex(found['environment'])}$$" + "\n" * found[0].count("\n")
    inline = found["inline"] or ""
    return f"${inline.strip()}$" if _IS_TEX.search(inline) else found[0]
