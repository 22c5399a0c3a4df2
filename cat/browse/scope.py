"""What one call may look at: which libraries and entries, and whether withheld text is among it."""

from collections.abc import Iterator, Sequence

from cat.browse.texts import one_at_a_time
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.status import Status, Statuses
from rungs.limits import Limits


class Scope:
    def __init__(
        self, libraries: Sequence[Library], limits: Limits, entries: Sequence[Entry] = (), with_withheld: bool = True
    ) -> None:
        """Without `entries`, every entry of the libraries is in it."""
        self.libraries, self.limits, self.entries, self.with_withheld = libraries, limits, entries, with_withheld
        self._statuses: dict[Library, Statuses] = {}
        self._known: dict[str, Status] = {}

    def status(self, library: Library, entry: Entry) -> Status:
        if entry.folder not in self._known:
            if library not in self._statuses:
                self._statuses[library] = Statuses(library)
            self._known[entry.folder] = self._statuses[library].of(entry)
        return self._known[entry.folder]

    def shows(self, library: Library, entry: Entry) -> bool:
        return self.with_withheld or not self.status(library, entry).withheld

    def walk(self) -> Iterator[tuple[Library, Entry]]:
        """Withheld entries too."""
        for library in self.libraries:
            named = [entry for entry in self.entries if entry.path.is_relative_to(library.path)]
            yield from ((library, entry) for entry in (named if self.entries else one_at_a_time(library)))
