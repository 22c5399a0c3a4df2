"""Pictures that nobody has described yet, placed or drawn, in staged and promoted entries."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from cat.entry import bindings, images, narrative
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
    for picture_id in undescribed(pictures):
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
            shows="image" if stored_file(pictures, picture_id) else "page",
            page=pictures.page(picture_id),
            title=document.entry.title,
            captions=captions(pictures, picture_id),
            labels=[label["text"] for label in pictures.drawings.get(picture_id, {}).get("labels", [])],
            rejected=narrative.rejection(pictures.rows[picture_id].get("narrative")),
        )


def undescribed(pictures: Pictures) -> list[str]:
    """Not those that the source only links to, which leave nothing to look at."""
    linked = record.linked if (record := pictures.entry.record) else []
    return [key for key in images.undescribed(pictures.rows.values()) if key not in linked]


def captions(pictures: Pictures, picture_id: str) -> list[str]:
    """Those on its page. Which of them is its own is not known."""
    if picture_id in pictures.drawings:
        return list(pictures.drawings[picture_id]["captionCandidates"])
    return [
        f"{figure['kind'].capitalize()} {figure['number']}. {figure['title']}"
        for figure in pictures.entry.structure.get("figures") or []
        if figure["page"] == pictures.page(picture_id) and figure["kind"] != "table"
    ]
