"""PowerPoint decks, shows and templates."""

from collections.abc import Iterator

from rungs.document.blocks import (
    Paragraph,
)
from rungs.office import blocks, opc
from rungs.office.blocks import Blocks
from rungs.office.drawingml import Drawings
from rungs.office.ledger import Ledger
from rungs.office.opc import Part
from rungs.office.package import Package, open_package
from rungs.office.xml import (
    DamagedError,
    Element,
    attribute,
    child,
    children,
    descendant,
    descendants,
    integer,
    is_true,
    name,
    text_of,
)
from rungs.reading import Reading
from rungs.request import Request
from rungs.slides import deck
from rungs.slides.pptx_colours import Colours
from rungs.slides.pptx_layout import EMU_PER_POINT, TITLES, Frame, Template, leaves, placeholder_of, transform_of
from rungs.slides.slide import DeckContent, Shape, SlideContent

_MARGINS = {"hdr": "header", "ftr": "footer"}


def read(request: Request) -> Reading:
    with open_package(request) as package:
        return read_package(package)


def read_package(package: Package) -> Reading:
    ledger = Ledger(package.request)
    presentation = opc.main_part(package, "ppt/presentation.xml")
    root = presentation.root
    if name(root) != "presentation":
        raise DamagedError(f"{presentation.path} holds no presentation")
    properties = opc.core_properties(package, ledger)
    reader = _Slides(presentation, ledger)
    slides = reader.read()
    width, height = (integer(attribute(child(root, "sldSz"), side)) / EMU_PER_POINT for side in ("cx", "cy"))
    docinfo = deck.docinfo(properties, Title="title", Author="creator", CreationDate="created")
    language = attribute(child(root, "defaultTextStyle/defPPr/defRPr"), "lang") or properties.get("language")
    return deck.reading(
        "pptx", DeckContent(slides, (width, height), docinfo, reader.languages, language or None), ledger
    )


class _Slides:
    def __init__(self, presentation: Part, ledger: Ledger) -> None:
        self.languages: set[str] = set()
        self._presentation = presentation
        self._ledger = ledger
        self._templates: dict[str, Template] = {}
        self._templates_shown: set[str] = set()
        self._authors: dict[str, str] = {}

    def read(self) -> list[SlideContent]:
        listed = list(children(child(self._presentation.root, "sldIdLst"), "sldId"))
        self._ledger.request.limits.check("pages", len(listed))
        with self._ledger.attempt("comment authors"):
            for part in filter(None, map(self._presentation.related, ("commentAuthors", "authors"))):
                self._authors |= {attribute(author, "id"): attribute(author, "name") for author in part.root}
        slides = [SlideContent() for _ in listed]
        readable = 0
        for number, (entry, slide) in enumerate(zip(listed, slides, strict=True), 1):
            self._ledger.place = f"slide {number}"
            with self._ledger.attempt(""):
                self._fill(slide, self._presentation.follow(entry))
                readable += 1
        if slides and not readable:
            raise DamagedError("none of its slides can be read")
        return slides

    def _fill(self, slide: SlideContent, part: Part) -> None:
        slide.hidden = not is_true(attribute(part.root, "show", "1"))
        self.languages |= {language for run in descendants(part.root, "rPr") if (language := run.get("lang"))}
        layout = None
        with self._ledger.attempt("layout"):
            layout = self._template(part, "slideLayout")
        for kind, shape in self._shapes(part, layout):
            if kind in TITLES and not slide.title:
                shape.blocks = slide.take_title(shape.blocks, shape.box)
            if kind != "sldNum":
                slide.shapes.append(shape)
        background = descendant(child(part.root, "cSld/bg"), "blip")
        slide.shapes.append(Shape(Drawings(part, self._ledger).picture(background, None)))
        slide.template_shapes += self._template_text(part, layout)
        with self._ledger.attempt("comments"):
            slide.shapes.append(Shape(self._comments(part)))
        with self._ledger.attempt("speaker notes"):
            if notes := part.related("notesSlide"):
                self._add_notes(slide, notes)

    def _add_notes(self, slide: SlideContent, notes: Part) -> None:
        for kind, shape in self._shapes(notes, None):
            if kind in _MARGINS:
                slide.template_shapes.append(Shape(blocks.labelled(f"Notes page {_MARGINS[kind]}", shape.blocks)))
            elif kind not in ("sldImg", "sldNum", "dt"):
                slide.notes += shape.blocks

    def _template(self, below: Part, kind: str) -> Template | None:
        part = below.related(kind)
        if part is None:
            return None
        if part.path not in self._templates:
            master = self._template(part, "slideMaster") if kind == "slideLayout" else None
            self._templates[part.path] = Template(part, master)
        return self._templates[part.path]

    def _template_text(self, below: Part, template: Template | None) -> Iterator[Shape]:
        """Fixed text that a layout or master draws on the slide, the first time that it does."""
        while template and is_true(attribute(below.root, "showMasterSp", "1")):
            if template.part.path not in self._templates_shown:
                self._templates_shown.add(template.part.path)
                drawings = Drawings(template.part, self._ledger)
                for shape, frame in leaves(child(template.part.root, "cSld/spTree"), Frame()):
                    fields = [attribute(field, "type") for field in descendants(shape, "fld")]
                    if placeholder_of(shape) is None and "slidenum" not in fields:
                        yield Shape(drawings.text(child(shape, "txBody")), frame.box(transform_of(shape)))
                if descendant(template.part.root, "blip") is not None:
                    self._ledger.left_out.add("pictures on masters and layouts")
            below, template = template.part, template.master

    def _shapes(self, part: Part, layout: Template | None) -> Iterator[tuple[str, Shape]]:
        """Each shape with its placeholder type, or "" if it is not a placeholder."""
        drawings = Drawings(part, self._ledger, Colours(part, layout).hiding if layout else None)
        for element, frame in leaves(child(part.root, "cSld/spTree"), Frame()):
            placeholder = placeholder_of(element)
            ancestors, styles = [], []
            if layout and placeholder is not None:
                ancestors, styles = layout.ancestors(placeholder), layout.list_styles(placeholder)
            box = next(filter(None, (frame.box(transform_of(shape)) for shape in (element, *ancestors))), None)
            text = drawings.text(child(element, "txBody"), styles)
            kind = "" if placeholder is None else attribute(placeholder, "type", "obj")
            yield kind, Shape(text + self._graphics(element, drawings), box, loose=bool(text) and not kind)

    def _graphics(self, shape: Element, drawings: Drawings) -> Blocks:
        description = child(next(children(shape), None), "cNvPr")
        if name(shape) == "graphicFrame":
            return drawings.graphic(child(shape, "graphic/graphicData"), description)
        if name(shape) == "contentPart":
            self._ledger.miss("ink", "handwriting is not read")
        if descendant(shape, "videoFile", "audioFile", "wavAudioFile", "quickTimeFile") is not None:
            self._ledger.miss(f"recording {attribute(description, 'name')}", "sound and video are not read")
        link = blocks.link("", drawings.part.address(child(description, "hlinkClick")))
        fill = child(shape, "blipFill/blip" if name(shape) == "pic" else "spPr/blipFill/blip")
        return drawings.picture(fill, description) + link

    def _comments(self, slide: Part) -> Blocks:
        part = slide.related("comments")
        if part is None:
            return []
        found: Blocks = []
        for entry in descendants(part.root, "cm", "reply"):
            body = Drawings(part, self._ledger).text(child(entry, "txBody")) or [
                Paragraph(text_of(child(entry, "text")))
            ]
            found += blocks.comment(self._authors.get(attribute(entry, "authorId"), ""), body)
        return found
