"""Link each mention of an identifier to the document that defines it.

run.py takes the steps in order: scanning, defining, resolving and, with a model, advising.
"""

from cat.link.documents.run import link_documents, refresh

__all__ = ["link_documents", "refresh"]
