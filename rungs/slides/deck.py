"""A deck's Reading: a section for each slide, with its text, speaker notes and pictures."""

from typing import Literal

from rungs import markdown
from rungs.facts import Deck
from rungs.office import render
from rungs.office.blocks import Block, Picture
from rungs.office.ledger import Ledger
from rungs.office.pictures import authored_alt, distinct_images
from rungs.reading import TITLE_OFFSET, Box, Origin, Reading, Section, Slide
from rungs.refusal import RefusalError
from rungs.slides.accessibility import checks
from rungs.slides.slide import DeckContent, SlideContent

_DIVISION = (
    'One section for each slide, titled by its title placeholder or else "Slide N". Shapes are in their stored order. '
    "Text on a master or layout stands once, on the first slide that shows it."
)


def reading(kind: Literal["pptx", "odp"], deck: DeckContent, ledger: Ledger) -> Reading:
    if not deck.slides:
        raise RefusalError("it has no slides; if it is a template, ingest a deck made from it")
    numbered = list(enumerate(deck.slides, 1))
    _show_template_text(deck)
    placed = [
        (picture, number, _coverage(box, deck.size)) for number, slide in numbered for picture, box in slide.pictures()
    ]
    return Reading(
        Deck(kind, checks(deck), deck.docinfo),
        [_section(number, slide) for number, slide in numbered],
        title=deck.title(),
        language=next(iter(deck.run_languages)) if len(deck.run_languages) == 1 else deck.default_language,
        note=ledger.note(_DIVISION),
        images=distinct_images(placed),
        tables=[table for number, slide in numbered for table in render.tables(_blocks(slide), number - 1, [number])],
        unread=ledger.unread,
    )


def docinfo(metadata: dict[str, str], **keys: str) -> dict[str, str]:
    """The stated ones of a format's properties, under the names that a PDF gives them."""
    return {field: stated for field, key in keys.items() if (stated := markdown.one_line(metadata.get(key, "")))}


def _show_template_text(deck: DeckContent) -> None:
    """Once each, and not the palettes and instructions that designers park beside the slide."""
    shown = set()
    for slide in deck.slides:
        for shape in slide.template_shapes:
            if (text := render.body(shape.blocks)) not in shown and _coverage(shape.box, deck.size) != 0:
                shown.add(text)
                slide.shapes.append(shape)


def _blocks(slide: SlideContent) -> list[Block]:
    return [block for shape in slide.shapes for block in shape.blocks]


def _without_pictures(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Picture)]


def _section(number: int, slide: SlideContent) -> Section:
    pieces = [(render.body(_without_pictures(shape.blocks)), shape.box) for shape in slide.shapes]
    pieces += [(piece, None) for piece in render.endmatter(_blocks(slide))]
    if notes := render.render(_without_pictures(slide.notes)):
        pieces.append((f"## Speaker notes\n\n{notes}", None))
    if pictures := [_picture_line(picture) for picture, _ in slide.pictures()]:
        pieces.append(("## Images\n\n" + "\n".join(pictures), None))
    pieces = [(text, box) for text, box in pieces if text]
    origins = [Origin(TITLE_OFFSET, number, box=slide.title_box)] if slide.title else []
    offset = 0
    for text, box in pieces:
        origins.append(Origin(offset, number, box=box))
        offset += len(text) + len("\n\n")
    return Section(
        slide.title or f"Slide {number}",
        "\n\n".join(text for text, _ in pieces),
        Slide(number, bool(slide.title), slide.hidden),
        unit="slide",
        number=str(number),
        origins=origins,
    )


def _picture_line(picture: Picture) -> str:
    description = authored_alt(picture) or ("(decorative)" if picture.decorative else "(not described)")
    return markdown.list_item(markdown.one_line(f"{picture.media.rpartition('/')[2]}: {description}"))


def _coverage(box: Box | None, size: tuple[float, float]) -> float | None:
    width, height = size
    if box is None or width <= 0 or height <= 0:
        return None
    across, down = min(box[2], width) - max(box[0], 0), min(box[3], height) - max(box[1], 0)
    return round(max(across, 0) * max(down, 0) / (width * height), 4)
