"""An entry's figures, each with its own caption where that is known."""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from cat.browse.places import Places
from cat.browse.viewer.drawing import Region
from cat.browse.viewer.images import Image, Images
from cat.browse.viewer.records import Caption
from cat.browse.viewer.rendering import within
from cat.entry import narrative
from cat.entry.entry import Json
from cat.entry.figures import ListedFigure, listed_figures
from cat.entry.pictures import Pictures, inspection, is_alt_text
from rungs.document.blocks import Figure

SAME_EDGE = 2
"""Points. A figure's box is rounded once for the text and once for the list of figures."""

_SHOWN_ROLES = ("figure", "undetermined")
_PICTURED = ("figure", "chart")


class ShownFigure(Struct):
    page: int
    place: str
    caption: str | None = None
    image: Image | None = None
    description: str | None = None
    state: str | None = None
    """Whose words the description is, and whether they were reviewed."""
    lettering: list[str] = []
    needs_source: bool = False
    is_whole_page: bool = False
    href: str | None = None
    """Its place in the full text."""


def caption_only(places: Places, caption: Caption) -> ShownFigure:
    return ShownFigure(caption.page, within(places.page(caption.page)), str(caption))


class Figures:
    """Never made for a withheld entry."""

    def __init__(self, places: Places, captions: list[Caption], images: Images, is_pdf: bool) -> None:
        self._places, self._captions, self._images, self._is_pdf = places, captions, images, is_pdf
        self._pictures = Pictures(places.entry)
        self._listed = listed_figures(places.entry)
        self._on_page: defaultdict[int, list[ListedFigure]] = defaultdict(list)
        for figure in self._listed or []:
            self._on_page[figure.page].append(figure)
        self._in_text: list[ShownFigure] = []
        self._seen: set[str] = set()
        images.draw((figure.page, figure.box) for figure in self._listed or [] if not self._whole(figure))

    @cached_property
    def _by_address(self) -> dict[str, str]:
        return {f"../{row['file']}": key for key, row in self._pictures.placed.items() if row.get("file")}

    def _whole(self, figure: ListedFigure) -> Image | None:
        return self._images.held(self._row(figure.id).get("file")) if figure.whole else None

    def _row(self, key: str | None) -> Json:
        return self._pictures.rows.get(key or "", {})

    def in_text(self, block: Figure, page: int | None, href: str) -> ShownFigure:
        listed = self._listed_as(block)
        key = listed.id if listed else self._by_address.get(block.address)
        figure = self._of_listed(listed) if listed else self._of_picture(key, page or 0)
        figure.caption, figure.href = block.caption or figure.caption, href
        if not (listed or figure.description) and block.text:
            figure.description, figure.state = block.text, "The author’s alt text"
        if (key or figure.caption) and self._row(key).get("role", "figure") in _SHOWN_ROLES:
            self._in_text.append(figure)
        self._seen.add(key or "")
        return figure

    def _listed_as(self, block: Figure) -> ListedFigure | None:
        origin = block.origins[0] if block.origins else None
        for figure in self._on_page.get(origin.page or 0, []) if origin else ():
            if (
                origin
                and origin.box
                and all(abs(a - b) <= SAME_EDGE for a, b in zip(origin.box, figure.box, strict=True))
            ):
                return figure
        return None

    def _of_listed(self, listed: ListedFigure) -> ShownFigure:
        """Without its source, a figure of several parts is not stood in for by one of them."""
        figure = self._described(listed.id, listed.page)
        figure.image = self._whole(listed) or self._images.drawn.get((listed.page, listed.box))
        figure.caption, figure.needs_source = listed.caption, figure.image is None
        figure.lettering = self._pictures.lettering(listed.id) if figure.needs_source else []
        return figure

    def _of_picture(self, key: str | None, page: int) -> ShownFigure:
        figure = self._described(key, page)
        figure.image = self._images.held(self._row(key).get("file"))
        return figure

    def _described(self, key: str | None, page: int) -> ShownFigure:
        figure = ShownFigure(page, within(self._places.page(page)) if page else "")
        written = narrative.leading(self._row(key).get("narrative"))
        if written and written["state"] != "rejected":
            figure.description = written["text"]
            figure.state = (
                "The author’s alt text" if is_alt_text(written) else f"Description, {narrative.standing(written)}"
            )
        return figure

    @property
    def passed_over(self) -> int:
        """How many pictures are no figures: logos, ornaments, page scans."""
        return sum(row.get("role", "figure") not in _SHOWN_ROLES for row in self._pictures.rows.values())

    @cached_property
    def _by_page(self) -> deque[tuple[int, str]]:
        return deque(sorted((self._pictures.page(key), key) for key in self._pictures.placed))

    def unplaced(self, before: float) -> Iterator[ShownFigure]:
        """Pictures on earlier pages that the text did not place, as an earlier release's or another tool's does not."""
        while self._listed is None and self._by_page and self._by_page[0][0] < before:
            page, key = self._by_page.popleft()
            if self._is_left(key) and (figure := self._of_picture(key, page)).image:
                yield figure

    def all(self) -> list[ShownFigure]:
        """Once the text has been read. What does not stand in it is never paired with a caption by guessing."""
        figures = [*self._in_text, *(self._of_listed(one) for one in self._listed or [] if self._is_left(one.id))]
        self._seen.update(one.id for one in self._listed or [])
        whole_pages: list[ShownFigure] = []
        for key, row in self._pictures.rows.items():
            if self._is_left(key) and not (self._listed and row.get("same_as")):
                figure, is_drawing = self._of_picture(key, self._pictures.page(key)), key not in self._pictures.placed
                if is_drawing and not (figure.description or self._lacks_a_picture(figure.page, figures)):
                    continue
                figures.append(figure)
                # A verdict can make a figure of a page scan or of furniture, whose bytes were not kept.
                if is_drawing or (inspection(row) and not figure.image):
                    figure.lettering = self._pictures.lettering(key) if is_drawing else []
                    whole_pages.append(figure)
        for caption in self._captions:
            if not any(one.page == caption.page and caption.opens(one.caption) for one in figures):
                figures.append(caption_only(self._places, caption))
                whole_pages += figures[-1:] if caption.kind in _PICTURED and self._listed is not None else []
        self._show_pages(whole_pages if self._is_pdf else [])
        return sorted(figures, key=lambda figure: figure.page)

    def _lacks_a_picture(self, page: int, figures: list[ShownFigure]) -> bool:
        """Where figures were not looked for: whether a page's pictures are too few, so that its drawing is one."""
        captioned = sum(one.page == page and one.kind in _PICTURED for one in self._captions)
        held = sum(one.page == page and bool(one.image) for one in figures)
        return self._listed is None and held < max(captioned, 1)

    def _is_left(self, key: str) -> bool:
        return key not in self._seen and self._row(key).get("role", "figure") in _SHOWN_ROLES

    def _show_pages(self, figures: list[ShownFigure]) -> None:
        """For figures whose boxes are not known."""
        regions: list[Region] = [(figure.page, None) for figure in figures]
        self._images.draw(regions)
        for figure, region in zip(figures, regions, strict=True):
            figure.image = self._images.drawn.get(region)
            figure.is_whole_page, figure.needs_source = figure.image is not None, figure.image is None
