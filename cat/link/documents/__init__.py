"""Link each mention of an identifier to the document that defines it."""

from cat.link.documents.run import link_documents, refresh

__all__ = ["link_documents", "refresh"]
