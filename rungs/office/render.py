"""Blocks as Markdown. Notes and link targets follow the text, so that grep finds each sentence whole."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import cast

from rungs import markdown
from rungs.office.blocks import Block, Code, Grid, Heading, Item, Link, Note, Paragraph, Picture
from rungs.office.pictures import authored_alt
from rungs.reading import Table

_MARKDOWN_MARKER = re.compile(r"-|\d{1,9}[.)]")
_BRACKET = re.compile(r"[\[\]\\]")
_UNSAFE_IN_ADDRESS = re.compile(r"[ <>()\\]")


def render(blocks: list[Block]) -> str:
    return "\n\n".join(filter(None, [body(blocks), *endmatter(blocks)]))


def body(blocks: list[Block]) -> str:
    pieces: list[str] = []
    for kind, run in groupby((block for block in blocks if not isinstance(block, Note | Link)), type):
        if kind is Item:
            pieces.append("\n".join(_items(cast(Iterable[Item], run))))
        elif kind is Code:
            pieces.append(_code(cast(list[Code], list(run))))
        else:
            pieces += map(_block, run)
    return "\n\n".join(filter(None, pieces)).strip()


def endmatter(blocks: list[Block]) -> list[str]:
    notes = {block.label: block.text for block in blocks if isinstance(block, Note)}
    pieces = [f"[^{label}]: {text}".rstrip() for label, text in notes.items()]
    links: dict[str, Link] = {}
    for block in blocks:
        if isinstance(block, Link) and block.text != block.target and (block.text or block.target not in links):
            links[block.target] = block
    if links:
        pieces.append("Links:\n" + "\n".join(map(_link, links.values())))
    return pieces


def tables(blocks: list[Block], section: int, pages: list[int]) -> list[Table]:
    return [
        Table(
            block.rows,
            markdown.table(block.rows),
            section,
            pages,
            caption=block.caption,
            caption_source="above" if block.caption else "none",
        )
        for block in blocks
        if isinstance(block, Grid)
    ]


def _block(block: Block) -> str:
    match block:
        case Paragraph(text, quoted=True):
            return "> " + markdown.paragraph(text).replace("\n", "\n> ")
        case Paragraph(text) | Heading(text):
            return markdown.paragraph(text)
        case Grid(rows):
            return markdown.table(rows)
        case Picture(decorative=False):
            return f"[Image: {alt}]" if (alt := authored_alt(block)) else "[Image]"
    return ""


def _items(items: Iterable[Item]) -> Iterator[str]:
    """Levels that the author skipped are closed up, since Markdown reads a double indent as code."""
    open_depths: list[int] = []
    for item in items:
        if not item.marker and not open_depths:
            yield markdown.paragraph(item.text)
            continue
        open_depths = [*(depth for depth in open_depths if depth < item.depth), item.depth]
        depth = len(open_depths) - 1
        if not item.marker:
            yield markdown.list_item(item.text, depth, " ")
        elif _MARKDOWN_MARKER.fullmatch(item.marker):
            yield markdown.list_item(item.text, depth, item.marker)
        else:
            yield markdown.list_item(f"{item.marker} {item.text}", depth)


def _code(lines: list[Code]) -> str:
    code = markdown.clean("\n".join(line.text for line in lines)).strip("\n").rstrip()
    return markdown.code_block(code, lines[0].language) if code else ""


def _link(link: Link) -> str:
    target = _UNSAFE_IN_ADDRESS.sub(lambda found: f"%{ord(found[0]):02X}", link.target)
    text = _BRACKET.sub(r"\\\g<0>", link.text or "link")
    return f"- [{text}]({target})"
