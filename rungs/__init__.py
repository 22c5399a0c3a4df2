"""Bytes in, one typed Reading out. Nothing here knows of libraries, terminals or JSON-LD."""

# Before MuPDF, which loads the system's C++ library: conda-forge's SQLite needs its own newer one, and the first wins.
import sqlite3  # noqa: F401

READER_VERSION = 2
"""Raise this when any rung would read the same bytes differently, so that ingesting them again is not "unchanged"."""
