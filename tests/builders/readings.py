from msgspec.structs import replace

from cat.entry.locations import TITLE_OFFSET
from rungs.document.writer import write


def origins_of(section):
    """As an entry stores them: the heading's, then the text's with offsets into its Markdown."""
    return [replace(origin, offset=TITLE_OFFSET) for origin in section.title_origins] + write(section.blocks).origins
