"""Sections and their texts, kept on disk once they grow large, for a source whose text need not fit in memory."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import overload

from msgspec import Struct, msgpack

from rungs.document.blocks import AnyBlock, Table
from rungs.reading import Section

IN_MEMORY_BYTES = 2**24
"""More than the text of any book."""


class _Records:
    def __init__(self, folder: Path) -> None:
        self._file = SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(folder))  # noqa: SIM115
        self._ends = array("Q", [0])

    def __del__(self) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: int) -> bytes:
        start = self._file.seek(self._ends[index])
        return self._file.read(self._ends[index + 1] - start)

    def append(self, data: bytes) -> None:
        self._ends.append(self._file.seek(self._ends[-1]) + self._file.write(data))


class SpooledTexts(Mapping[str, str]):
    def __init__(self, folder: Path) -> None:
        self._records = _Records(folder)
        self._indices: dict[str, int] = {}

    def __setitem__(self, key: str, text: str) -> None:
        self._indices[key] = len(self._records)
        self._records.append(text.encode())

    def __getitem__(self, key: str) -> str:
        return self._records[self._indices[key]].decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self._indices)

    def __len__(self) -> int:
        return len(self._indices)


class _Stored(Struct, array_like=True):
    title: str
    blocks: list[AnyBlock]
    level: int
    number: str | None


class SpooledSections(Sequence[Section]):
    """For sections under headings, without places. Each look-up makes a new copy."""

    def __init__(self, folder: Path, heartbeat: Callable[[], object]) -> None:
        self._records, self._heartbeat = _Records(folder), heartbeat
        self._decoder = msgpack.Decoder(_Stored)
        self._with_tables: dict[int, Section] = {}
        """These stay in memory, since the writer gives each table its id in place."""

    def append(self, section: Section) -> None:
        if any(isinstance(block, Table) for block in section.blocks):
            self._with_tables[len(self)] = section
            self._records.append(b"")
        else:
            self._records.append(msgpack.encode(_Stored(section.title, section.blocks, section.level, section.number)))

    def __len__(self) -> int:
        return len(self._records)

    @overload
    def __getitem__(self, index: int) -> Section: ...
    @overload
    def __getitem__(self, index: slice) -> list[Section]: ...
    def __getitem__(self, index: int | slice) -> Section | list[Section]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        # Writing out a few hundred thousand sections takes longer than a reader may stay silent.
        self._heartbeat()
        index = range(len(self))[index]
        if section := self._with_tables.get(index):
            return section
        stored = self._decoder.decode(self._records[index])
        section = Section(stored.title, [], level=stored.level, number=stored.number)
        section.blocks = stored.blocks
        return section
