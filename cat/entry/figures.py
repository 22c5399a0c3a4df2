""".figures.json: each figure of a PDF as one thing with a box, whatever pictures and paths it is made of."""

from collections import Counter

import msgspec

from cat.entry.compact import dump_list
from cat.entry.entry import Entry, NewEntry
from cat.entry.record import Record
from rungs.document.blocks import Box
from rungs.facts import FigureBox

FIGURES = ".figures.json"


class ListedFigure(msgspec.Struct, omit_defaults=True):
    id: str
    """What its description is kept under: its largest picture's id, or else a drawn figure's."""
    page: int
    box: Box
    caption: str | None = None
    whole: bool = False
    """Its picture's own file shows all of it. Any other figure is looked at as a crop of its page."""


def drawing_id(page: int) -> str:
    return f"vfig-p{page:03}"


def listed_figures(entry: Entry) -> list[ListedFigure] | None:
    """None where figures were not looked for: in another kind of source, or by an earlier release or another tool."""
    found: list[ListedFigure] | None = entry.json(FIGURES, list[ListedFigure])
    return found


def write_figures(entry: NewEntry, figures: list[FigureBox], image_ids: dict[str, str], record: Record) -> None:
    """`image_ids` has each placed picture's id by its digest."""
    drawn_on = Counter([figure.page for figure in figures if not figure.pictures])
    seen: Counter[int] = Counter()
    listed = []
    for figure in figures:
        if figure.pictures:
            key = image_ids[figure.pictures[0]]
        else:
            seen[figure.page] += 1
            key = drawing_id(figure.page) + (f"-{seen[figure.page]}" if drawn_on[figure.page] > 1 else "")
            record.images[key] = figure.digest
        listed.append(ListedFigure(key, figure.page, figure.box, figure.caption, figure.is_one_picture))
    entry.write(FIGURES, dump_list(listed))
