"""Names for entries and sections that are safe as folders on any file system."""

import re
import unicodedata
from pathlib import PurePath

DOCUMENT_LIMIT = 60
QUALIFIED_LIMIT = 120
SECTION_LIMIT = 48
NAME_BYTES = 200
"""Well inside the 255 bytes that file systems allow, so that a suffix always fits."""

# Our own folder in a library, and the names that git cannot check out on Windows.
_RESERVED = re.compile(r"links|con|prn|aux|nul|(?:com|lpt)[1-9]")
_USABLE = re.compile(r"[\w-](?:[\w.-]*[\w-])?")


def unicode_slug(text: str, limit: int = SECTION_LIMIT) -> str:
    kept = re.sub(r"[^\w\s-]", "", unicodedata.normalize("NFC", text.lower())).strip()
    slug = unicodedata.normalize("NFC", re.sub(r"[\s_]+", "-", kept))[:limit]
    return slug.encode()[:NAME_BYTES].decode(errors="ignore").rstrip("-") or "section"


def ascii_slug(text: str, limit: int = SECTION_LIMIT) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")[:limit] or "section"


def document_slug(file_name: str) -> str:
    return slug_of_words(PurePath(file_name).stem)


def slug_of_words(words: str) -> str:
    slug = unicode_slug(words.replace("/", " "), DOCUMENT_LIMIT)
    return f"{slug}-document" if _RESERVED.fullmatch(slug) else slug


def slug_in_folders(slug: str, folders: list[str]) -> str:
    """With as many of its nearest folders' names as fit."""
    for name in reversed(folders):
        longer = f"{unicode_slug(name.replace('.', ' ').strip(' -_'))}-{slug}"
        if len(longer) > QUALIFIED_LIMIT or len(longer.encode()) > NAME_BYTES:
            break
        slug = longer
    return slug


def arxiv_slug(identifier: str, version: str | None) -> str:
    return f"arxiv-{identifier.replace('/', '-').lower()}{f'v{version}' if version else ''}"


def is_usable(slug: str) -> bool:
    """Whether a slug that the user chose can be an entry's folder."""
    if slug.endswith((".json", ".jsonld")):  # As the library's own files do.
        return False
    plain = _USABLE.fullmatch(slug) and not _RESERVED.fullmatch(slug.partition(".")[0])
    return bool(plain) and slug == slug.lower() and len(slug.encode()) <= NAME_BYTES


def folded(slug: str) -> str:
    """Equal for two slugs that a case-insensitive file system would take as one."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", slug).casefold())


def section_key(section_id: str) -> str:
    """The part of a section's id that names its nodes."""
    return numbered[0] if (numbered := re.match(r"sec-\d+", section_id)) else section_id
