"""An entry as one Markdown document, with its headings, and the pictures that it links to."""

from collections.abc import Iterable, Iterator
from urllib.parse import quote

from cat.browse.texts import holds_heading, own_heading, source_text, with_paths
from cat.entry.content import Content
from cat.entry.entry import Entry
from rungs.document.blocks import Figure
from rungs.document.whole import under_heading
from rungs.document.writer import markdown

STORED = "../images/"


def document(entry: Entry, pictures: set[str] | None = None) -> str:
    """With `pictures`, image links lead into a folder named after the entry, and their names are added to it."""
    content, parts = Content(entry), []
    for section, path in with_paths(entry):
        text = source_text(entry, section)
        blocks = content.blocks(section, text)
        if own_heading(section) and not holds_heading(section, blocks):
            parts.append(markdown(under_heading(section.heading, len(path), [], [])))
        for block in blocks if pictures is not None else ():
            addresses = [mark.target for mark in block.marks if mark.kind == "image"]
            for address in [block.address] if isinstance(block, Figure) else addresses:
                if address.startswith(STORED) and pictures is not None:
                    pictures.add(name := address.removeprefix(STORED))
                    text = text.replace(f"]({address})", f"]({quote(entry.slug)}/{name})")
        parts.append(text.strip("\n"))
    return "\n\n".join(filter(None, parts)) + "\n"


def files(entries: Iterable[Entry]) -> Iterator[tuple[str, bytes]]:
    for entry in entries:
        if entry.sections:
            pictures: set[str] = set()
            yield f"{entry.slug}.md", document(entry, pictures).encode()
            for name in sorted(pictures.intersection(entry.names("images"))):
                yield f"{entry.slug}/{name}", entry.read(f"images/{name}") or b""
