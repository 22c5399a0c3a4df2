"""What must be said of an entry wherever it is shown: whether it is withheld, out of date or gone."""

from msgspec import Struct

from cat.entry import identity
from cat.entry.entry import Entry
from cat.entry.identity import SourceState
from cat.entry.library import Library
from cat.entry.sources import Sources, displayed
from cat.entry.withheld import Withheld
from cat.errors import DamagedFileError

_LABELS = {"out-of-date": ["out of date"], "gone": ["source gone"]}


class Status(Struct, frozen=True, gc=False):
    withheld: bool = False
    source: SourceState = "current"
    file: str | None = None
    """The source's path with its folders, where that is known."""

    @property
    def labels(self) -> list[str]:
        # With no path on record, the source may only be in a folder that was not looked in.
        is_unplaced = self.source == "gone" and not self.file
        return ["withheld"] * self.withheld + (["source not found"] if is_unplaced else _LABELS.get(self.source, []))


class Statuses:
    """A library as it is now. Make one for each command, and do not keep its answers."""

    def __init__(self, library: Library) -> None:
        self.withheld, self._sources = Withheld(library), Sources(library)

    def of(self, entry: Entry) -> Status:
        try:
            document = identity.stored(entry)
        except DamagedFileError:
            document = None
        if document is None:
            return Status(self.withheld.covers(entry))
        file = displayed(document.path) if document.path else None
        return Status(self.withheld.covers(entry), self._sources.state(entry, document), file)
