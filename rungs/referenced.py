"""A source that may be recorded but not copied: only the outline that its author embedded."""

from msgspec import Struct

from rungs import routing
from rungs.document.characters import one_line
from rungs.request import Request


class OutlineEntry(Struct):
    level: int
    title: str
    page: int | None


def outline(request: Request, route: routing.Route | None) -> list[OutlineEntry]:
    if route is None or route.rung in ("image", "workbook", "delimited", "archive"):
        return []
    if route.rung == "pdf":
        from rungs.pdf.source.opening import open_pdf

        with open_pdf(request.path, request.limits) as document:
            bookmarks = document.get_toc()
        return [OutlineEntry(level, one_line(title), page if page > 0 else None) for level, title, page in bookmarks]
    return [
        OutlineEntry(
            section.level, f"{section.number or ''} {section.title}".strip(), getattr(section.place, "number", None)
        )
        for section in routing.read(request, route).sections
        if section.unit in ("heading", "slide")
    ]
