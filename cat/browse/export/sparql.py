"""SPARQL over the graph that an export would hold. Nothing in a query can reach the network."""

import re
from collections.abc import Sequence

from oxrdflib import OxigraphStore
from pyoxigraph import Store
from rdflib.query import Result

from cat.browse.export.graph import prefixes, quads
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import CatError

_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00([46][1-9a-fA-F]|[57][0-9aA])")


def query(libraries: Sequence[Library], text: str, notes: list[str]) -> Result:
    """The default graph is the union of every entry's graph and the links'. FROM only chooses among those."""
    try:
        _check(text)
        store = Store()
        store.extend(quads([(library, Withheld(library)) for library in libraries], notes))
        # Asking for the union would override a FROM clause.
        default_graph = "" if _syntax_error(text, without="from") else "__UNION__"
        result = OxigraphStore(store=store).query(text, prefixes(), {}, default_graph)
        len(result)  # Answers come lazily, and so would their errors.
    except (RuntimeError, ValueError) as error:
        raise CatError(f"the query could not be answered: {error}") from None
    return result


def _check(text: str) -> None:
    if not (error := _syntax_error(text)):
        return
    if re.search(r"(?<![\w?$:/#\"'])service\s*(silent\s*)?([<?$]|\w*:)", _unescaped(text), re.I):
        raise CatError("SERVICE is not allowed, since a query never leaves this machine; remove it")
    raise CatError(f"the query is not a SELECT, ASK, CONSTRUCT or DESCRIBE in SPARQL: {error[:200]}")


def _syntax_error(text: str, without: str = "service") -> str | None:
    """The engine's own parser says whether a query uses a keyword: misspelt everywhere, the word is harmless in a
    string, name or comment, and an error where it was the keyword. SERVICE, which calls a server, always is."""
    misspelt = re.sub(f"service|{without}", lambda word: f"{word[0][:-1]}x", _unescaped(text), flags=re.I)
    try:
        Store().query(misspelt, prefixes=prefixes())
    except SyntaxError as error:
        return " ".join(str(error).split())
    return None


def _unescaped(text: str) -> str:
    return _ESCAPED_LETTER.sub(lambda found: chr(int(found[1], 16)), text)
