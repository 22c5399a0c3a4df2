"""Safe XML parsing, and look-up by local name.

Namespaces are ignored on purpose: strict and transitional OOXML spell the same vocabulary under different ones.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from operator import itemgetter
from typing import TypeAlias, cast

from lxml import etree

from rungs.document.marking import may_hold_delimiters, without_delimiters
from rungs.limits import Limits
from rungs.refusal import RefusalError

Element: TypeAlias = etree._Element

PARSER_DEPTH = 2048
"""Where libxml2 itself gives up."""
_CALLS_A_LEVEL = 4
_FEW = 5
"""Among so few children, a look at each costs less than setting up lxml's search."""
listed = cast(Callable[[Element], list[Element]], itemgetter(slice(None)))
"""An element's children, in half the time that its iterator takes."""


class DamagedError(RefusalError):
    """One part of a file cannot be read. The file is refused only if it cannot do without that part."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"it is damaged ({self.cause}); fetch it again, or open it in its own program and save a new copy"


def parse(data: bytes, part: str, limits: Limits) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in str(error):
            limits.check("xml_depth", PARSER_DEPTH)
        raise DamagedError(f"{part} is not well-formed XML") from error
    _refuse_entities(root, part)
    check_depth(root, limits)
    if may_hold_delimiters(data, root.getroottree().docinfo.encoding or ""):
        _drop_delimiters(root)
    return root


def _drop_delimiters(root: Element) -> None:
    for element in root.iter("*"):
        element.text = element.text and without_delimiters(element.text)
        element.tail = element.tail and without_delimiters(element.tail)
        for key, stated in element.items():
            element.set(key, without_delimiters(str(stated)))


def _refuse_entities(root: Element, part: str) -> None:
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is None:
        return
    if declarations.entities():  # type: ignore[attr-defined]
        raise RefusalError(
            f"{part} declares XML entities, which are never expanded; "
            "if you trust the file, open it in its own program and save a new copy"
        )
    etree.strip_tags(root, etree.Entity)


def check_depth(root: Element, limits: Limits) -> None:
    if _deeper_than(min(limits.xml_depth, PARSER_DEPTH))(root):
        limits.check("xml_depth", limits.xml_depth + 1)


@contextmanager
def room_to_nest(limits: Limits) -> Iterator[None]:
    """Readers recurse, and Python's usual stack would run out before the limit on depth is reached."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + _CALLS_A_LEVEL * min(limits.xml_depth, PARSER_DEPTH))
    try:
        yield
    except RecursionError as error:
        raise RefusalError("its content is nested too deeply to read; flatten its groups and tables") from error
    finally:
        sys.setrecursionlimit(usual)


@cache
def _deeper_than(depth: int) -> etree.XPath:
    return etree.XPath(f"boolean(self::*{'/*' * depth})")


@lru_cache(maxsize=4096)
def _local(qualified: str) -> str:
    return qualified.rpartition("}")[2]


@cache
def _steps(path: str) -> list[str]:
    return path.split("/")


def name(element: Element) -> str:
    return _local(element.tag)


def child(element: Element | None, path: str) -> Element | None:
    """Follow the first child of each name in a path such as "pPr/numPr"."""
    if element is None:
        return None
    for step in _steps(path):
        for found in listed(element) if len(element) < _FEW else element.iterchildren("{*}" + step):
            if _local(found.tag) == step:
                element = found
                break
        else:
            return None
    return element


def children(element: Element | None, local: str = "*") -> Iterator[Element]:
    return iter(()) if element is None else element.iterchildren("{*}" + local)


def descendants(element: Element | None, *names: str) -> Iterator[Element]:
    return iter(()) if element is None else element.iter(*["{*}" + local for local in names])


def descendant(element: Element | None, *names: str) -> Element | None:
    return next(descendants(element, *names), None)


def attribute(element: Element | None, local: str, default: str = "") -> str:
    if element is not None:
        for key, found in element.items():
            if _local(key) == local:
                return cast(str, found)
    return default


def value(element: Element | None, path: str, default: str = "") -> str:
    """The `val` attribute at the end of a path, which is how OOXML states most properties."""
    return attribute(child(element, path), "val", default)


def integer(text: str, default: int = 0) -> int:
    try:
        return int(text) if len(text) < 20 else default
    except ValueError:
        return default


def is_true(text: str) -> bool:
    return text in ("1", "true", "on")


def text_of(element: Element | None) -> str:
    return "" if element is None else "".join(cast(Iterator[str], element.itertext()))
