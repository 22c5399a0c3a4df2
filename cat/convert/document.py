"""A whole file as one list of blocks."""

from typing import Any

import msgspec
from msgspec import Struct

from rungs.document import tables
from rungs.document.blocks import AnyBlock, Doubt, Table, Verbatim
from rungs.document.pages import with_page_marks
from rungs.document.reader import read_markdown
from rungs.document.writer import write
from rungs.reading import Declined, Unread


class Document(Struct):
    file: str
    mimetype: str
    blocks: list[AnyBlock]
    """In reading order, headings among them."""
    title: str | None = None
    unit: str = "page"
    """What an origin's `page` counts: page, slide or cell."""
    doubts: list[Doubt] = []
    unread: list[Unread] = []
    declined: list[Declined] = []
    note: str | None = None

    def markdown(self, page_marks: bool = False) -> str:
        written = write(self.blocks)
        text = with_page_marks(written, self.blocks, self._page_mark) if page_marks else written.text
        return text + "\n" if text else ""

    def _page_mark(self, page: int) -> str:
        return f"<!-- {self.unit} {page} -->"

    def json(self, explain: bool = False) -> dict[str, Any]:
        head = {"file": self.file, "mimetype": self.mimetype, "title": self.title, "unit": self.unit, "note": self.note}
        lists = {"doubts": self.doubts, "unread": self.unread} | ({"declined": self.declined} if explain else {})
        blocks = [
            _json(block)
            for whole in self.blocks
            for block in (read_markdown(whole.text, whole.origins) if isinstance(whole, Verbatim) else [whole])
        ]
        return {**head, **msgspec.to_builtins(lists), "blocks": blocks}


def _json(block: AnyBlock) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(msgspec.structs.asdict(block))
    fields = {key: value for key, value in fields.items() if key not in ("span", "origins", "id", "image")}
    if isinstance(block, Table):
        fields["rows"] = tables.plain_rows(tables.marked_rows(block))
        fields["spans"] = list(map(msgspec.structs.asdict, block.spans))
    pages = list(dict.fromkeys(origin.page for origin in block.origins if origin.page is not None))
    return {"kind": block.kind, **fields, "pages": pages, "origins": list(map(msgspec.structs.asdict, block.origins))}
