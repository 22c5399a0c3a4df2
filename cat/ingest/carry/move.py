"""One carrying of work into a new entry: what found no place, and what the user is to be told."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from cat.entry import set_aside
from cat.entry.entry import Entry
from cat.entry.images import IMAGES
from cat.entry.set_aside import SET_ASIDE, Item, SetAside
from cat.errors import ConflictError, DamagedFileError
from cat.wording import some

Loaded = TypeVar("Loaded")

DAMAGED = "it could not be read"
_MAY_QUOTE = (IMAGES, SET_ASIDE)
_NAMES = {"summary": "the summary of ", "description": "the description of ", "file": ""}


class Move:
    def __init__(self, entry: Entry, earlier: list[Entry]) -> None:
        """`earlier` is in order of authority."""
        self.entry, self.earlier = entry, earlier
        self.notes: list[str] = []
        self.displaced: list[Item] = []
        self.aside = SetAside(entry)
        for old in earlier:
            self.aside.extend(self.load(old, set_aside.read, SET_ASIDE) or [])

    def load(self, old: Entry, read: Callable[[Entry], Loaded], *names: str) -> Loaded | None:
        """Replacing is how a damaged entry is mended, so files that cannot be read are set aside whole."""
        try:
            return read(old)
        except ConflictError:
            raise
        except DamagedFileError:
            for name in names:
                if data := old.read(name):
                    self.displaced.append(set_aside.file_item(name, data, DAMAGED, verbatim=name in _MAY_QUOTE))
            return None

    def once_gone(self, kind: str) -> list[Item]:
        """Work whose text or picture went in an earlier edition and may be back, the latest first."""
        return [item for item in reversed(self.aside.items) if (item.kind, item.why) == (kind, set_aside.GONE)]

    def finish(self) -> list[str]:
        self.aside.extend(self.displaced)
        if self.entry.kind == "referenced" and (copies := [item for item in self.aside.items if item.verbatim]):
            self.aside.items = [item for item in self.aside.items if not item.verbatim]
            self.displaced = [item for item in self.displaced if not item.verbatim]
            names = some(sorted({item.was for item in copies}))
            self.notes.append(f"not kept, since a referenced entry holds nothing of the source's own: {names}")
        self.aside.save()
        places: dict[tuple[str, str], set[str]] = defaultdict(set)
        for item in self.displaced:
            places[item.kind, item.why].add(item.was)
        moved = [
            f"moved to {SET_ASIDE}: {_NAMES[kind]}{some(sorted(was))} ({why})" for (kind, why), was in places.items()
        ]
        return self.notes + moved
