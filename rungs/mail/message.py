"""A message, as both MIME and Outlook's format hand it over."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from rungs.reading import Unread

DEEPEST_FORWARD = 20
"""Levels of messages within messages. A mail loop can make hundreds."""
ENCRYPTED = "it is encrypted; decrypt it in your mail program and save it again"


class Body(Struct):
    kind: Literal["plain", "html", "rtf"]
    text: str
    fallback: "list[Body]" = []
    """Another version, for when this one holds no text."""


class Attachment(Struct):
    name: str
    data: bytes | None
    """None where the message only points at the file."""
    content_id: str = ""


class Message(Struct):
    subject: str = ""
    headers: dict[str, str] = {}
    """The headers that a reader is shown, in order."""
    bodies: list[Body] = []
    """Read one after the other: an attachment may stand between two parts of the text."""
    attachments: list[Attachment] = []
    forwarded: "list[Message]" = []
    unread: list[Unread] = []
    deleted: bool = False
    attached_as: str = ""
    """Its name, where it is forwarded in another."""

    def take_parts(self, wrapped: "Message") -> None:
        """From a signed or packed form of this same message."""
        self.attachments += wrapped.attachments
        self.forwarded += wrapped.forwarded
        self.unread += wrapped.unread

    def thread(self, level: int = 1) -> Iterator[tuple[int, "Message"]]:
        """Itself and the messages within it, each with its depth."""
        yield level, self
        for inner in self.forwarded:
            yield from inner.thread(level + 1)
