"""SPARQL over the graph that an export would hold. Nothing in a query can reach the network."""

import re
from collections.abc import Sequence

from oxrdflib import OxigraphStore
from pyoxigraph import Store
from rdflib import Dataset
from rdflib.query import Result

from cat.browse.export.graph import prefixes, quads
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import CatError

_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00([46][1-9a-fA-F]|[57][0-9aA])")
_SERVICE = re.compile("(?<=servic)e", re.I)


def query(libraries: Sequence[Library], text: str, notes: list[str]) -> Result:
    """The default graph is the union of every entry's graph and the links'. FROM only chooses among those."""
    _check(text)
    store = Store()
    store.extend(quads([(library, Withheld(library)) for library in libraries], notes))
    try:
        result = Dataset(OxigraphStore(store=store), default_union=True).query(text, initNs=prefixes())
        len(result)  # Answers come lazily, and so would their errors.
    except (RuntimeError, OSError, ValueError) as error:
        raise CatError(f"the query could not be answered: {error}") from None
    return result


def _check(text: str) -> None:
    """SERVICE would call another server. Misspell the word wherever it stands, and the engine's own parser says
    whether any of them was the keyword: in a string, name or comment the slip is harmless."""
    plain = _ESCAPED_LETTER.sub(lambda found: chr(int(found[1], 16)), text)
    try:
        Store().query(_SERVICE.sub("x", plain), prefixes=prefixes())
    except SyntaxError as error:
        if re.search(r"(?<![\w?$:/#\"'])service\b", plain, re.I):
            raise CatError("SERVICE is not allowed, since a query never leaves this machine; remove it") from None
        where = " ".join(str(error).split())
        raise CatError(f"the query is not a SELECT, ASK, CONSTRUCT or DESCRIBE in SPARQL: {where[:200]}") from None
    except (RuntimeError, ValueError) as error:
        raise CatError(f"the query could not be answered: {error}") from None
