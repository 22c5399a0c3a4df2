"""Walk a library's sections, telling the source's own words from the notes and titles that ingest added."""

import re
from collections.abc import Iterator

from cat.entry.entry import FRONT_MATTER, UNTITLED, Entry, SectionInfo
from cat.entry.library import Library
from rungs.document.blocks import AnyBlock, Heading

# A sheet's row may begin `# |`, and that is a cell.
_MARKED_HEADING = re.compile(r"#{1,6} (?!\|)(.+?)(?: #+)?")
_PLACEHOLDER = re.compile(r"\s*[*_][(\[][^\n]*[)\]][*_]\s*")


def one_at_a_time(library: Library) -> Iterator[Entry]:
    """An Entry keeps what it has parsed, so a walk through a large library must let go of each."""
    return (Entry(entry.path) for entry in library.entries())


def source_text(entry: Entry, section: SectionInfo) -> str:
    """Empty where the source had nothing, or the section's file is missing."""
    text = entry.text(section) or ""
    return "" if section.id.startswith("page-") and _PLACEHOLDER.fullmatch(text) else text


def missing_text(entry: Entry) -> str | None:
    """What to tell the user, if there are sections whose file is not there."""
    missing = sum(not entry.has(section.path) for section in entry.sections)
    return f"the text of {missing} of its sections is missing; restore it from git or ingest again" if missing else None


def holds_heading(section: SectionInfo, blocks: list[AnyBlock]) -> bool:
    """The section of a text file or notebook keeps its heading as its first block."""
    return (
        (section.file is not None or section.cell_start is not None) and bool(blocks) and isinstance(blocks[0], Heading)
    )


def without_heading_marks(line: str) -> str:
    return found[1] if (found := _MARKED_HEADING.fullmatch(line)) else line


def own_heading(section: SectionInfo) -> str:
    """Empty where the title is one that ingest made up, such as "Page 3"."""
    made_up = section.id.startswith("page-") or section.id in UNTITLED
    return "" if made_up or section.title == f"Slide {section.number}" else section.heading


def with_paths(entry: Entry) -> Iterator[tuple[SectionInfo, list[str]]]:
    """Each section with the headings from the top of the tree down to its own."""
    above: list[SectionInfo] = []
    for section in entry.sections:
        while above and (above[-1].level >= section.level or not may_hold(above[-1], section)):
            above.pop()
        above.append(section)
        yield section, [held.heading for held in above]


def may_hold(parent: SectionInfo, child: SectionInfo) -> bool:
    """Front matter is no heading's parent, and one file's heading is not over another file's."""
    return parent.id != FRONT_MATTER and parent.file == child.file
