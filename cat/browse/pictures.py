"""A picture of a page, of a table, figure or doubt, or of a quotation where it is printed."""

from collections.abc import Sequence

from cat.browse import labels
from cat.browse.items import find_item
from cat.browse.reading import page_range
from cat.drawing import Drawing
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.errors import CatError
from rungs.document.blocks import Box

AROUND_A_DOUBT = 60
"""Points. A doubt is judged by what stands around it."""


def of_page(drawing: Drawing, library: Library, entry: Entry, given: str, marks: Sequence[Box] = ()) -> bytes:
    first, last = page_range(entry, given)
    if first != last:
        raise CatError(f"a picture shows one page; choose one of {given}")
    return drawing.page(library, entry, first, marks=marks)


def of_item(drawing: Drawing, library: Library, entry: Entry, name: str) -> bytes:
    """The whole page, where it is not known where on it the item stands."""
    if (label := labels.named(name)) and label.kind == "page":
        return of_page(drawing, library, entry, labels.page_asked(name, label))
    if (item := find_item(entry, name)) is None:
        raise CatError(f'{name!r} has no picture; name a page, or something like "Figure 2", "Table 1" or "doubt 3"')
    stored = item.image if item.image and entry.has(item.image) else None
    if stored and not drawing.can_draw(entry):
        return drawing.image(entry.file(stored))
    if item.page is None:
        raise CatError(f"{entry.slug} holds no picture of {item.name}; look at it in the source")
    margin = AROUND_A_DOUBT if item.kind == "doubt" else 0
    crop = item.box and (item.box[0] - margin, item.box[1] - margin, item.box[2] + margin, item.box[3] + margin)
    try:
        return drawing.page(library, entry, item.page, crop, [item.box] if item.box and item.kind == "doubt" else [])
    except CatError:
        if stored is None:
            raise
        return drawing.image(entry.file(stored))
