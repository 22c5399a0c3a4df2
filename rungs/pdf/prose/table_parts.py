"""A page's tables as blocks. One that runs over several pages of a section is a single block."""

from msgspec.structs import replace

from rungs.document.blocks import Origin, Table
from rungs.pdf.page import Page, PageTable
from rungs.pdf.prose.group import Inset, Part

LONGEST_INTERRUPTION = 20
"""Blocks, such as notes and a repeated caption, that may stand between two parts of one table."""


def place_table(found: PageTable, page: Page, origins: list[Origin], parts: list[Part]) -> None:
    """Add `found`, which has an origin for each row, to its section's `parts`."""
    insets = [part for part in parts[-LONGEST_INTERRUPTION:] if isinstance(part, Inset)] if found.continues else []
    for inset in reversed(insets):
        if isinstance(inset.block, Table):
            _extend(inset.block, found, origins)
            inset.box, inset.page = found.box, page.number
            return
    table = Table.of(
        found.rows,
        origins,
        header_rows=found.repeated_rows if found.continues else found.header_rows,
        spans=list(found.spans),
        caption=found.caption,
        caption_source=found.caption_source,
        continues=found.continues,
        box=page.displayed(found.box),
        column_edges=found.column_edges,
        strategy=found.strategy,
        confidence=found.confidence,
    )
    parts.append(Inset(table, found.box, page.number))


def _extend(table: Table, found: PageTable, origins: list[Origin]) -> None:
    if rows := found.rows[found.repeated_rows :]:
        rest = Table.of(rows, origins[found.repeated_rows :])
        shift = len(table.origins) - found.repeated_rows
        table.spans += [replace(span, row=span.row + shift) for span in found.spans if span.row >= found.repeated_rows]
        table.origins += [replace(origin, offset=origin.offset + len(table.text) + 1) for origin in rest.origins]
        table.text += "\n" + rest.text
