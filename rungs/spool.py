"""Sections kept on disk, for a source whose text need not fit in memory."""

import os
from array import array
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import overload

from msgspec import Struct, msgpack

from rungs.document.blocks import AnyBlock, Table
from rungs.reading import Section


class _Stored(Struct, array_like=True):
    title: str
    blocks: list[AnyBlock]
    level: int
    number: str | None


class SpooledSections(Sequence[Section]):
    """For sections under headings, without places. Each look-up makes a new copy."""

    def __init__(self, folder: Path) -> None:
        self._file = TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115  # It lives as long as this object.
        self._ends = array("Q", [0])
        self._decoder = msgpack.Decoder(_Stored)
        self._with_tables: dict[int, Section] = {}
        """These stay in memory, since the writer gives each table its id in place."""

    def append(self, section: Section) -> None:
        stored = b""
        if any(isinstance(block, Table) for block in section.blocks):
            self._with_tables[len(self)] = section
        else:
            stored = msgpack.encode(_Stored(section.title, section.blocks, section.level, section.number))
            self._file.write(stored)
        self._ends.append(self._ends[-1] + len(stored))

    def __len__(self) -> int:
        return len(self._ends) - 1

    @overload
    def __getitem__(self, index: int) -> Section: ...
    @overload
    def __getitem__(self, index: slice) -> list[Section]: ...
    def __getitem__(self, index: int | slice) -> Section | list[Section]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        index = range(len(self))[index]
        if section := self._with_tables.get(index):
            return section
        start, end = self._ends[index : index + 2]
        stored = self._decoder.decode(os.pread(self._file.fileno(), end - start, start))
        section = Section(stored.title, [], level=stored.level, number=stored.number)
        section.blocks = stored.blocks
        return section
