"""Pictures that nobody has described yet, placed or drawn, in staged and promoted entries."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from cat.entry import narrative
from cat.entry.entry import Json
from cat.errors import CatError
from cat.review.documents import Document
from cat.review.views import Views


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
    for picture in document.undescribed():
        try:
            file = views.file(picture)
        except CatError as error:
            passed_over(f"{picture.name}: {error}")
            continue
        yield Task(
            entry=document.entry.slug,
            image=picture.id,
            source_hash=picture.identity,
            staged=document.staged is not None,
            file=file,
            shows="image" if picture.figure or picture.stored_file else "page",
            page=picture.page,
            title=document.entry.title,
            captions=picture.captions,
            labels=picture.pictures.lettering(picture.id),
            rejected=narrative.rejection(picture.row.get("narrative")),
        )
