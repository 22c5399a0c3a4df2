"""The types that reading, searching, citing and linking return, for annotations. Importing this loads all of them."""

from cat.browse.cite import Check, Place
from cat.browse.links import End, Reference
from cat.browse.listing import Listed
from cat.browse.reading import Excerpt, Text
from cat.browse.search import Hit, Results
from cat.browse.showing import Contents, Row, Section
from cat.link.documents.report import Report as DocumentLinks

__all__ = [
    "Check",
    "Contents",
    "DocumentLinks",
    "End",
    "Excerpt",
    "Hit",
    "Listed",
    "Place",
    "Reference",
    "Results",
    "Row",
    "Section",
    "Text",
]
