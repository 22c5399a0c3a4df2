"""From pages as they were drawn to pages as they are read."""

from rungs.pdf.layout.columns import put_in_order
from rungs.pdf.layout.furniture import strip_furniture
from rungs.pdf.layout.typography import body_size
from rungs.pdf.page import Page
from rungs.pdf.prose.hyphens import Spelling
from rungs.pdf.tables import join_tables, take_lone_rows


def lay_out(pages: list[Page]) -> Spelling:
    """Returns the spelling of what is left as their body, which is costly to learn twice."""
    strip_furniture(pages, body_size(pages))
    take_lone_rows(pages)
    for page in pages:
        put_in_order(page)
    spelling = Spelling(pages)
    join_tables(pages, spelling)
    return spelling
