"""A page's tables as blocks of the text, and as the entries of the document's table index."""

from rungs import markdown
from rungs.pdf.page import Line, Page, PageTable
from rungs.pdf.prose.block import Block
from rungs.reading import Origin, Table


class Tables:
    """Takes the tables in reading order. One that runs over several pages is a single entry."""

    def __init__(self) -> None:
        self.index: list[Table] = []
        self._last: Block | None = None

    def place(self, part: PageTable, page: Page, origins: list[Origin], section: int, blocks: list[Block]) -> None:
        """Add `part`, which has an origin for each row, to its section's `blocks`."""
        continued = part.continues and self._last is not None
        new = slice(part.repeated_rows if continued else 0, None)
        if continued:
            entry = self.index[-1]
            entry.rows += part.rows[new]
            entry.pages.append(page.number)
        else:
            self.index.append(entry := _entry(part, page, section))
        if continued and self._last and self._last in blocks[-20:]:
            self._last.lines += [_row(markdown.table_row(row), part) for row in part.rows[new]]
            self._last.origins += origins[new]
        else:
            self._last = Block("table", _rows(part, headless=continued and not part.repeated_rows), origins)
            blocks.append(self._last)

    def finished(self) -> list[Table]:
        for entry in self.index:
            entry.markdown = markdown.table(entry.rows)
        return self.index


def _entry(part: PageTable, page: Page, section: int) -> Table:
    return Table(
        list(part.rows),
        "",
        section,
        [page.number],
        page.displayed(part.box),
        part.column_edges,
        part.strategy,
        part.confidence,
        part.caption,
        part.caption_source,
    )


def _rows(part: PageTable, headless: bool) -> list[Line]:
    """Where a continuation starts a section of its own and prints no header, it gets an empty one."""
    texts = markdown.table([[""] * len(part.rows[0]), *part.rows] if headless else part.rows).split("\n")
    lead = 3 if headless else 2
    return [_row("\n".join(texts[:lead]), part), *[_row(text, part) for text in texts[lead:]]]


def _row(text: str, part: PageTable) -> Line:
    return Line(text, *part.box, 0.0, "")
