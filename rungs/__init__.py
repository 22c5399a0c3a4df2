"""Bytes in, one typed Reading out. Nothing here knows of libraries, terminals or JSON-LD."""
