"""The Python API: what the commands do, without their printing. docs/api.md describes it.

Each area is one module. Its methods import what they use when called, so that a command starts quickly.
"""

from cat.api.browse import Browse
from cat.api.convert import convert, convert_files
from cat.api.export import Export
from cat.api.ingest import Ingest
from cat.api.link import Link
from cat.api.review import Review
from cat.api.site import Site
from cat.errors import CatError

__all__ = ["Cat", "CatError", "convert", "convert_files"]


class Cat(Ingest, Browse, Export, Site, Review, Link):
    """A workspace. Paths are relative to `root`. Without `library`, every declared one is covered."""
