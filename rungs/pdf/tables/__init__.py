"""Tables on PDF pages: found page by page, then joined across pages."""

from rungs.pdf.tables.check_boxes import read_check_boxes
from rungs.pdf.tables.finding import find_tables
from rungs.pdf.tables.joining import join_tables, take_lone_rows

__all__ = ["find_tables", "join_tables", "read_check_boxes", "take_lone_rows"]
