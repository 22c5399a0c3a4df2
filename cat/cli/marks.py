"""What is printed beside a text that cannot simply be trusted."""

from typing import TYPE_CHECKING

from cat.entry.status import Status

if TYPE_CHECKING:
    from cat.entry.identity import SourceState
    from rungs.document.blocks import Doubt


def status_labels(withheld: bool, state: "SourceState") -> list[str]:
    return Status(withheld, state).labels


def doubt_line(doubt: "Doubt", number: int | None = None) -> str:
    page = f", PDF page {doubt.page}" if doubt.page and doubt.box else f", page {doubt.page}" if doubt.page else ""
    return f"Doubt{f' {number}' if number else ''} ({doubt.kind}{page}): {doubt.reason}"
