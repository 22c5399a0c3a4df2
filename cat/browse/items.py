"""Find a table, figure, formula or doubt by the name that a reader would give it."""

import re
from collections.abc import Iterator

from msgspec import Struct

from cat.browse import labels
from cat.browse.labels import Label
from cat.browse.places import Places
from cat.browse.records import described
from cat.entry.content import Content
from cat.entry.entry import Entry, SectionInfo
from cat.entry.locations import Location
from cat.errors import CatError
from rungs.document import tables
from rungs.document.blocks import AnyBlock, Box, Caption, Doubt, Figure, Formula, Origin, Paragraph, Table
from rungs.document.boxes import hull
from rungs.document.marking import plain_text

NAMES_SHOWN = 12

_DOUBT = re.compile(r"doubt\s*(\d{1,9})", re.IGNORECASE)
_STORED_ID = re.compile(r"(tab|img)-p\d+-\d+")
_VIEW = re.compile(r"#page=(\d+)&viewrect=(-?[\d.]+),(-?[\d.]+),([\d.]+),([\d.]+)")


class Item(Struct):
    kind: str
    name: str
    blocks: list[AnyBlock]
    """With its caption, in order."""
    page: int | None
    box: Box | None = None
    """On that page. None if it is not known."""
    section: SectionInfo | None = None
    caption: str | None = None
    doubts: list[Doubt] = []
    note: str | None = None

    def location(self, places: Places) -> Location | None:
        origins = [origin for block in self.blocks for origin in block.origins]
        if self.page and (location := places.page(self.page, max([self.page, *(one.page or 0 for one in origins)]))):
            location.box = self.box
            return location
        return places.locator.among(origins[:1], self.section, "", 0) if self.section else None

    def rows(self) -> list[list[str]] | None:
        """The parts of a table that runs on are joined under its first header."""
        parts = [tables.plain_rows(tables.flattened(block)) for block in self.blocks if isinstance(block, Table)]
        later = [
            row
            for head, *body in parts[1:]
            for row in (body if head == parts[0][0] or not any(head) else [head, *body])
        ]
        return parts[0] + later if parts else None

    @property
    def image(self) -> str | None:
        """Its file in the entry."""
        addresses = [block.address for block in self.blocks if isinstance(block, Figure)]
        return next((address[3:] for address in addresses if address.startswith("../images/")), None)


def find_item(entry: Entry, name: str) -> Item | None:
    """None if `name` is no such name. One that the entry lacks is an error."""
    content = Content(entry)
    if doubt := _DOUBT.fullmatch(name.strip()):
        return _doubt(content, int(doubt[1]))
    label = labels.named(name)
    if not (_STORED_ID.fullmatch(name) or (label and (label.kind in labels.CAPTIONED or label.kind == "equation"))):
        return None
    placed = [(section, block) for section, blocks in content.sections() for block in blocks]
    found = _labelled(placed, label) if label else _stored(placed, name)
    if found is None and label:
        listed = (one for one in described(entry).figures if Label(one.kind, one.number.lower()) == label)
        if caption := next(listed, None):
            found = Item(label.kind, str(label), [Caption(str(caption))], caption.page, caption=str(caption))
    if found is None:
        known = dict.fromkeys(
            str(one) for _, block in placed for one in labels.of_block(block) if label and one.kind == label.kind
        )
        hint = f"it has {', '.join(list(known)[:NAMES_SHOWN])}" if known else "search for it, or read its page"
        raise CatError(f"{entry.slug} has no {label or name}; {hint}")
    if not any(isinstance(block, Table | Figure | Formula) for block in found.blocks):
        found.note = "Only its caption was read as such; read its page, or look at its picture."
    return found


Placed = list[tuple[SectionInfo, AnyBlock]]


def _labelled(placed: Placed, label: Label) -> Item | None:
    """A list of tables also opens a line with the label, so a caption that stands by its table is preferred."""
    blocks = [block for _, block in placed]
    holders = [at for at, block in enumerate(blocks) if label in labels.of_block(block)]
    wanted = Table if label.kind == "table" else Formula if label.kind == "equation" else Figure
    groups = [group for at in holders if (group := _with_its_body(blocks, at, wanted))]
    if groups:
        chosen = sorted({at for group in _running_on(groups, blocks) for at in group})
    elif holders:
        chosen = [next((at for at in holders if isinstance(blocks[at], Caption)), holders[-1])]
    else:
        return None
    found = _item(label.kind, str(label), [placed[at] for at in chosen])
    if others := [_page(blocks[group[0]]) for group in groups if group[0] not in chosen]:
        found.note = f"Another has this name too{f', on PDF page {others[0]}' if others[0] else ''}."
    return found


def _with_its_body(blocks: list[AnyBlock], at: int, wanted: type[AnyBlock]) -> list[int]:
    """The places of a caption and of the table or figure beside it that no other caption claims."""
    if isinstance(blocks[at], wanted):
        return [at]
    own = labels.of_block(blocks[at])
    for near in (at + 1, at - 1) if wanted is Table else (at - 1, at + 1):
        block = blocks[near] if 0 <= near < len(blocks) else None
        if isinstance(block, wanted) and _page(block) in (None, _page(blocks[at]), (_page(blocks[at]) or 0) + 1):
            claim = labels.leading(block.caption or "") if isinstance(block, Table | Figure) else None
            if claim is None or claim in own:
                return sorted([at, near])
    return []


def _running_on(groups: list[list[int]], blocks: list[AnyBlock]) -> Iterator[list[int]]:
    """The first group, and those that continue it."""
    last = groups[0][-1]
    for group in groups:
        reached = max((origin.page or 0 for origin in blocks[last].origins), default=0)
        if group[0] > last + 1 and not (reached and _page(blocks[group[0]]) == reached + 1):
            return
        last = max(last, group[-1])
        while last + 1 < len(blocks) and isinstance(rest := blocks[last + 1], Table) and rest.continues:
            group.append(last := last + 1)
        yield group


def _stored(placed: Placed, name: str) -> Item | None:
    if name.startswith("tab"):
        own = [pair for pair in placed if isinstance(pair[1], Table) and pair[1].id == name]
    else:
        own = [pair for pair in placed if isinstance(pair[1], Figure) and f"/{name}." in pair[1].address][:1]
    return _item("table" if name.startswith("tab") else "figure", name, own) if own else None


def _item(kind: str, name: str, own: Placed) -> Item:
    blocks = [block for _, block in own]
    bodies = [block for block in blocks if isinstance(block, Table | Figure | Formula)]
    page = _page((bodies or blocks)[0])
    regions = [origin for block in blocks for origin in _regions(block) if origin.page == page and origin.box]
    placed = any(origin.box for block in bodies for origin in _regions(block))
    captions = [plain_text(block) for block in blocks if isinstance(block, Caption | Paragraph)]
    captions += [block.caption for block in blocks if isinstance(block, Table | Figure) and block.caption]
    box = hull([origin.box for origin in regions if origin.box]) if placed and regions else None
    return Item(kind, name, blocks, page, box, own[0][0], next(iter(captions), None))


def _regions(block: AnyBlock) -> list[Origin]:
    if isinstance(block, Figure) and (view := _VIEW.fullmatch(block.address)):
        x, y, width, height = map(float, view.groups()[1:])
        return [Origin(0, int(view[1]), None, (x, y, x + width, y + height))]
    return block.origins


def _page(block: AnyBlock) -> int | None:
    return next((origin.page for origin in _regions(block)), None)


def _doubt(content: Content, number: int) -> Item:
    if not 1 <= number <= len(content.doubts):
        raise CatError(
            f"{content.entry.slug} has no doubt {number}; `cat library:show {content.entry.slug}` lists them"
        )
    doubt = content.doubts[number - 1]
    near = [
        one
        for one in content.entry.sections
        if not doubt.page or (one.page_start or 0) <= doubt.page <= (one.page_end or doubt.page)
    ]
    blocks = [block for section in near for block in content.blocks(section) if doubt in block.doubts]
    return Item("doubt", f"doubt {number}", blocks, doubt.page, doubt.box, doubts=[doubt])
