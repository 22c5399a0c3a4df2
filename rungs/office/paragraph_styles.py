"""What a word processor's paragraph style means, going by its name."""

import re
from typing import Literal

from rungs.document.blocks import AnyBlock, Caption, ListItem, Paragraph

Role = Literal["body", "title", "quote", "code", "caption"]

_HEADING = re.compile(
    r"(?:heading|[üu]?berschrift|titre|t[íi]?tulo|titolo|kop|rubrik|overskrift|otsikko|nagłówek|nadpis|címsor|başlık"
    r"|заголовок|επικεφαλίδα|标题|標題|見出し|제목) ?([1-9]|10)"
)
_ROLES: dict[str, Role] = {
    "title": "title",
    **dict.fromkeys(["caption", "table caption", "image caption"], "caption"),
    **dict.fromkeys(["quote", "intense quote", "block text", "quotations"], "quote"),
    **dict.fromkeys(["source code", "html preformatted", "preformatted text", "code"], "code"),
}


def heading_level(style_name: str) -> int | None:
    found = _HEADING.fullmatch(_normal(style_name))
    return int(found[1]) if found else None


def role(lineage: list[str]) -> Role:
    """From the names of a style and its ancestors, nearest first."""
    return next(filter(None, (_ROLES.get(_normal(style_name)) for style_name in lineage)), "body")


def _normal(style_name: str) -> str:
    """Word lists aliases after a comma, and OpenDocument spells a space _20_."""
    return style_name.partition(",")[0].replace("_20_", " ").strip().lower()


def block(text: str, style: Role, marker: str | None, depth: int) -> AnyBlock:
    """For a paragraph that is neither a heading nor code. `marker` is None outside a list."""
    if style == "caption":
        return Caption(f"{marker} {text}" if text and marker not in (None, "", "-") else text)
    return Paragraph(text, style == "quote") if marker is None else ListItem(text, depth, marker)
