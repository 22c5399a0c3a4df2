"""The Jupyter notebook rung. Code is fenced and never run, and outputs are not kept."""

import json

import msgspec
from msgspec import Struct

from rungs import decoding
from rungs.commonmark import Heading, Outline, outline
from rungs.document.blocks import AnyBlock, Code, Origin, Verbatim
from rungs.document.characters import one_line
from rungs.facts import Notebook
from rungs.reading import Cells, Reading, Section
from rungs.refusal import RefusalError
from rungs.request import Request

_CODE_NOTE = "Code is kept as fenced code and was never run; outputs are not kept."


class _Cell(Struct):
    cell_type: str
    source: str | list[str] | None = None
    # Before nbformat 4, code had keys of its own, and a heading was a kind of cell.
    input: str | list[str] | None = None
    language: str | None = None
    level: int = 1

    @property
    def text(self) -> str:
        text = decoding.plain("".join(self.source or self.input or ""))
        if self.cell_type == "heading" and text.strip():
            return f"{'#' * min(max(self.level, 1), 6)} {one_line(text)}"
        return text

    @property
    def is_prose(self) -> bool:
        return self.cell_type in ("markdown", "heading")


class _Worksheet(Struct):
    cells: list[_Cell] = []


class _File(Struct):
    nbformat: float
    nbformat_minor: object = 0
    metadata: object = None
    cells: list[_Cell] = []
    worksheets: list[_Worksheet] = []

    def stated(self, *keys: str) -> str | None:
        """A string in the metadata, whose shape no tool enforces."""
        value = self.metadata
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return one_line(value) or None if isinstance(value, str) else None


def read(request: Request) -> Reading:
    file = _parse(request.path.read_bytes())
    cells = file.cells or [cell for sheet in file.worksheets for cell in sheet.cells]
    if not any(cell.text.strip() for cell in cells):
        raise RefusalError("the notebook has no text or code in any cell; check that it was saved")
    language = _language(file, cells)
    outlines = [outline(cell.text.strip()) if cell.is_prose else Outline() for cell in cells]
    opening = {index: found.headings[0] for index, found in enumerate(outlines) if _opens_with_heading(found)}
    starts = sorted({0, *opening})
    spans = map(range, starts, [*starts[1:], len(cells)])
    sections = [_section(cells, span, opening.get(span.start), language) for span in spans]
    division = (
        "Divided at each Markdown cell that opens with a heading." if opening else "No cell opens with a heading."
    )
    has_images = any(found.has_images for found in outlines)
    return Reading(
        Notebook(f"{file.nbformat:g}.{file.nbformat_minor}", language, len(cells)),
        [section for section in sections if section.blocks],
        title=file.stated("title") or next((found.title for found in outlines if found.headings), None),
        note=f"{division} {_CODE_NOTE}",
        images_undetermined="Its Markdown cells show images, which were not looked at." if has_images else None,
    )


def _parse(data: bytes) -> _File:
    try:
        # Not msgspec's decoder: Python writes NaN and half surrogates into outputs, and that one refuses them.
        return msgspec.convert(json.loads(data, strict=False), _File, strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise RefusalError(f"the notebook is damaged ({error}); open it in Jupyter and save it again") from error


def _language(file: _File, cells: list[_Cell]) -> str | None:
    stated = file.stated("language_info", "name") or file.stated("kernelspec", "language") or file.stated("language")
    return stated or next((one_line(cell.language) for cell in cells if cell.language), None)


def _opens_with_heading(found: Outline) -> bool:
    return bool(found.headings) and found.headings[0].line == 0


def _section(cells: list[_Cell], span: range, heading: Heading | None, language: str | None) -> Section:
    blocks: list[AnyBlock] = []
    for index in span:
        cell, source = cells[index], cells[index].text
        if not source.strip():
            continue
        if cell.is_prose:
            skipped = source[: len(source) - len(source.lstrip())].count("\n")
            blocks.append(Verbatim(source.strip(), origins=[Origin(0, index, skipped + 1)]))
        else:
            label = language or "" if cell.cell_type == "code" else "text"
            blocks.append(Code(source.rstrip(), label, origins=[Origin(0, index, 1)]))
    place = Cells(span.start, span[-1], sum(cells[index].cell_type == "code" for index in span))
    title, level = (heading.title, heading.level) if heading else ("Preamble", 1)
    return Section(title, blocks, place, level=level)
