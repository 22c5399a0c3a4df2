"""Blocks as the model's. Notes and link targets follow the text, so that grep finds each sentence whole."""

from itertools import groupby
from typing import cast

from rungs.document import blocks as model
from rungs.document.characters import clean
from rungs.document.marking import marked
from rungs.office.blocks import Block, Code, Grid, Heading, Item, Link, Note, Paragraph, Picture
from rungs.office.pictures import authored_alt


def render(blocks: list[Block]) -> list[model.AnyBlock]:
    return body(blocks) + endmatter(blocks)


def body(blocks: list[Block]) -> list[model.AnyBlock]:
    found: list[model.AnyBlock | None] = []
    for kind, group in groupby((block for block in blocks if not isinstance(block, Note | Link)), type):
        run = list(group)
        found += [_code(cast(list[Code], run))] if kind is Code else map(_block, run)
    return [block for block in found if block and (block.text or isinstance(block, model.Figure))]


def endmatter(blocks: list[Block]) -> list[model.AnyBlock]:
    notes = {block.label: block.text for block in blocks if isinstance(block, Note)}
    found: list[model.AnyBlock] = [model.Footnote(text, label) for label, text in notes.items()]
    links: dict[str, Link] = {}
    for block in blocks:
        if isinstance(block, Link) and block.text != block.target and (block.text or block.target not in links):
            links[block.target] = block
    if links:
        found.append(model.Paragraph("Links:"))
        found += [model.ListItem(marked("link", link.text or "link", link.target)) for link in links.values()]
    return found


def _block(block: Block) -> model.AnyBlock | None:
    match block:
        case Paragraph(text, quoted):
            return model.Paragraph(clean(text).strip(), quoted)
        case Heading(text):
            return model.Paragraph(clean(text).strip())
        case Item(text, depth, marker):
            return model.ListItem(clean(text).strip(), depth, marker)
        case Grid(rows, caption):
            return model.Table.of(rows, caption=caption, caption_source="above" if caption else "none")
        case Picture(decorative=False):
            return model.Figure(authored_alt(block) or "", block.digest)
    return None


def _code(lines: list[Code]) -> model.Code:
    return model.Code(clean("\n".join(line.text for line in lines)).strip("\n").rstrip(), lines[0].language)
