"""Pictures that nobody has described yet, placed or drawn, in staged and promoted entries."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from cat.entry import bindings, narrative
from cat.entry.entry import Json
from cat.entry.pictures import Pictures
from cat.entry.successors import followed
from cat.entry.verdicts import Verdicts
from cat.errors import CatError
from cat.review.documents import Document
from cat.review.views import Views, stored_file


class Task(Struct, omit_defaults=True, kw_only=True):
    entry: str
    image: str
    source_hash: str
    staged: bool
    file: Path
    shows: str
    """`image`, or `page` where the file is the whole page that the picture is on."""
    page: int
    title: str
    captions: list[str]
    labels: list[str] = []
    rejected: Json | None = None


def tasks(document: Document, views: Views, passed_over: Callable[[str], None]) -> Iterator[Task]:
    """`passed_over` is told of each picture that there is no way to look at."""
    if document.entry.kind != "paged":
        return
    copies = [Pictures(entry) for entry in document.copies]
    pictures = copies[0]
    # A verdict that was written with an editor counts, though no ingest has laid it yet.
    verdicts = Verdicts(document.library)
    bindings.lay(pictures, verdicts, followed(bindings.bind(document.library, verdicts, copies), copies[1:], pictures))
    for picture_id in pictures.undescribed():
        try:
            file = views.file(document, pictures, picture_id)
        except CatError as error:
            passed_over(f"{document.entry.slug} {picture_id}: {error}")
            continue
        yield Task(
            entry=document.entry.slug,
            image=picture_id,
            source_hash=pictures.identity(picture_id),
            staged=document.staged is not None,
            file=file,
            shows="image" if picture_id in pictures.figures or stored_file(pictures, picture_id) else "page",
            page=pictures.page(picture_id),
            title=document.entry.title,
            captions=captions(pictures, picture_id),
            labels=pictures.lettering(picture_id),
            rejected=narrative.rejection(pictures.rows[picture_id].get("narrative")),
        )


def captions(pictures: Pictures, picture_id: str) -> list[str]:
    """Its own, or where its box is not known, all those on its page."""
    if figure := pictures.figures.get(picture_id):
        return [figure.caption] if figure.caption else []
    if picture_id in pictures.drawings:
        return list(pictures.drawings[picture_id]["captionCandidates"])
    return [
        f"{caption['kind'].capitalize()} {caption['number']}. {caption['title']}"
        for caption in pictures.entry.structure.get("figures") or []
        if caption["page"] == pictures.page(picture_id) and caption["kind"] != "table"
    ]
