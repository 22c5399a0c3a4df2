"""Member names in an encoding that the archive does not state."""

from rungs import decoding
from rungs.facts import Member

# Zip tools on Windows write names in the DOS code page; those on Unix, in the locale's.
_NAME_ENCODINGS = ("utf-8", *decoding.EAST_ASIAN, "cp437", "cp850", "cp866", "cp1251", "cp1252")


def name_encoding(names: list[bytes]) -> str | None:
    """Judged on all the names together, since one alone is little to go by."""
    foreign = [name for name in names if not name.isascii()]
    return decoding.encoding_of(b"\n".join(foreign), _NAME_ENCODINGS) if foreign else None


def set_name(member: Member, stored: bytes, encoding: str | None) -> None:
    """The stored bytes are kept beside any name that is a guess."""
    member.path = stored.decode(encoding or "ascii", "backslashreplace")
    if not stored.isascii():
        member.path_encoding, member.path_bytes = encoding or "unknown", stored.hex()
