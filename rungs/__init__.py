"""Bytes in, one typed Reading out. Nothing here knows of libraries, terminals or JSON-LD."""

READER_VERSION = 1
"""Raise this when any rung would read the same bytes differently, so that ingesting them again is not "unchanged"."""
