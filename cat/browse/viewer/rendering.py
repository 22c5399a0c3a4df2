"""The templates, the files that every page shares, and the addresses of an entry's pages."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

import jinja2
import msgspec
from markupsafe import Markup
from msgspec.structs import replace

from cat.browse.viewer.formulas import with_formulas
from cat.browse.viewer.publishing import ENTRIES
from cat.entry.locations import Location
from cat.wording import count, short

HOME = "index.html"
_HERE = Path(__file__).parent
_WEB_ADDRESS = re.compile(r"https?://\S+", re.I)


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(template).render(values).encode(errors="replace")


def macro(name: str, *values: object) -> str:
    """One of the pieces in parts.html."""
    return str(getattr(_environment().get_template("parts.html").module, name)(*values))


def static_files() -> dict[str, Path]:
    return {f"assets/{path.name}": path for path in sorted((_HERE / "static").glob("[!.]*"))}


def folder_of(name: str) -> str:
    return f"{ENTRIES}/{name}"


def script(function: str, *values: object) -> bytes:
    """Data for a page. One that was opened from disk may load a script, but may not fetch."""
    return b"%b(%b);\n" % (function.encode(), msgspec.json.encode(values)[1:-1])


def within(location: Location | None) -> str:
    """A place, without the path of a source that the page names already."""
    return str(replace(location, source=None)) if location else ""


def web_address(address: str | None) -> str | None:
    """None unless following it can only open a web page."""
    return address if address and _WEB_ADDRESS.fullmatch(address) else None


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        auto_reload=False,
        # Compiling the templates would be a third of a build in which little has changed.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="cat-site-%s.cache"),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": count,
        "short": short,
        "typeset": lambda title: Markup(with_formulas(title)),
        "within": within,
        "web_address": web_address,
        "folder": lambda name: quote(folder_of(name)),
    }
    return environment
