"""summaries.json, and each block's status, which is derived and never stored."""

import contextlib
from typing import Literal

from msgspec import Struct

from cat.entry import narrative, sidecars
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.section_file import source_hash
from cat.entry.sidecars import SUMMARIES
from cat.entry.structure import NO_TEXT, UNREAD
from cat.errors import DamagedFileError

Status = Literal["unreadable", "empty", "not-summarised", "rejected", "stale", "confirmed", "draft"]
BACKLOG = ("not-summarised", "stale", "rejected")


class Block(Struct):
    section: SectionInfo
    block: str
    text: str
    source_hash: str
    status: Status
    narrative: Json | None


class Summaries:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.records = sidecars.holders(SUMMARIES, sidecars.load(entry, SUMMARIES))

    def blocks(self) -> list[Block]:
        return [self.of(section) for section in self.entry.sections]

    def of(self, section: SectionInfo) -> Block:
        block, stored = self.entry.prose_block(section), self.entry.text(section)
        text = (stored or "").strip()
        digest, record = source_hash(text), self.records.get(block, {})
        leading = narrative.leading(record.get("narrative"))
        status: Status
        if stored is None:
            status = "unreadable"
        elif text in ("", NO_TEXT, UNREAD):
            status = "empty"
        elif leading is None:
            status = "not-summarised"
        elif leading["state"] != "rejected" and record["source_hash"] != digest:
            status = "stale"
        else:
            status = leading["state"]
        return Block(section, block, text, digest, status, leading)

    def add(self, block: Block, draft: Json) -> None:
        """What the block had before is kept, as superseded."""
        before = self.records.get(block.block)
        superseded = {"superseded": [*before.get("superseded", []), version(before)]} if before else {}
        self.place(block.section, {"source_hash": block.source_hash, "narrative": [draft], **superseded})

    def place(self, section: SectionInfo, record: Json) -> None:
        where = {"block": self.entry.prose_block(section), "source": section.path}
        self.records[where["block"]] = where | record | where

    def save(self) -> None:
        records = [self.records[block] for block in sorted(self.records)]
        content = {"$schema": "folio-block-summaries/v1", "entry": self.entry.slug, "summaries": records}
        sidecars.save(self.entry, SUMMARIES, content)


def tidy(entry: Entry) -> None:
    """Make what a merge has left valid JSON again, for other tools. Hold the lock."""
    with contextlib.suppress(DamagedFileError):
        if content := sidecars.load(entry, SUMMARIES):
            with contextlib.suppress(DamagedFileError):
                if entry.json(SUMMARIES) == content:
                    return
            sidecars.save(entry, SUMMARIES, content)


def version(record: Json) -> Json:
    """A record without its place or its history."""
    return {"source_hash": record["source_hash"], "narrative": narrative.written(record["narrative"])}
