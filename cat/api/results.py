"""The types that the API returns, for annotations. Importing this loads all of them."""

from cat.browse.cite import Check, Place
from cat.browse.links import End, Reference
from cat.browse.listing import Listed
from cat.browse.reading import Excerpt, Text
from cat.browse.search import Hit, Results
from cat.browse.showing import Contents, Row, Section
from cat.convert.folder import Converted
from cat.link.documents.report import Report as DocumentLinks
from cat.link.records.run import Report as RecordLinks
from cat.link.records.run import TableReport as LinkedTable

__all__ = [
    "Check",
    "Contents",
    "Converted",
    "DocumentLinks",
    "End",
    "Excerpt",
    "Hit",
    "LinkedTable",
    "Listed",
    "Place",
    "RecordLinks",
    "Reference",
    "Results",
    "Row",
    "Section",
    "Text",
]
