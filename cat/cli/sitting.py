"""Walk the queue with a person: each draft under its source, and one key for each decision."""

import shutil
import textwrap
from collections import Counter
from functools import partial

from cat.cli.keys import ask
from cat.cli.terminal import tell
from cat.cli.viewing import open_picture
from cat.entry import narrative
from cat.entry.entry import Json
from cat.entry.narrative import REASONS
from cat.entry.pictures import Pictures
from cat.errors import CatError
from cat.review import decisions, images
from cat.review.documents import Document
from cat.review.queue import Waiting
from cat.review.views import Views
from rungs.document.characters import one_line

CONFIRM, LOOK, SKIP, UNDO, STOP = "17890"
REJECT = dict(zip("23456", REASONS, strict=True))
OTHER_LINES = 16
"""What the heading, the draft and the keys take of the screen. The source gets the rest."""
WIDEST = 100


class Sitting:
    def __init__(self, items: list[Waiting], by: Json, views: Views) -> None:
        self._items, self._by, self._views = items, by, views
        self._history: list[tuple[int, Json | None]] = []
        """The position of each draft that was dealt with, and how it was decided; None if it was skipped."""
        self._position = 0
        self._stale: set[int] = set()

    def run(self) -> Counter[str]:
        """How many were confirmed, rejected, skipped and passed over as stale."""
        while self._step():
            pass
        outcomes = [decided["state"] if decided else "skipped" for _, decided in self._history]
        return Counter(outcomes + ["stale"] * len(self._stale))

    def _step(self) -> bool:
        while self._position < len(self._items) and self._items[self._position].is_stale():
            self._stale.add(self._position)
            self._position += 1
        if self._position == len(self._items):
            key = ask(f"\nThat was the last.  {UNDO} Undo  {STOP} Finish", UNDO + STOP) if self._history else STOP
            identity = ""
        else:
            identity = self._items[self._position].key()
            key = self._ask(self._items[self._position])
        if key == UNDO:
            self._undo()
        elif key != STOP:
            self._history.append((self._position, None if key == SKIP else self._decide(key, identity)))
            self._position += 1
        return key != STOP

    def _ask(self, item: Waiting) -> str:
        source = wrapped(_source(item), "  | ")
        room = max(shutil.get_terminal_size().lines - OTHER_LINES, 4)
        tell(f"\n[{self._position + 1}/{len(self._items)}] {item.entry.slug}: {item.label}")
        tell("\n".join(source[:room] + ([f"  ({len(source) - room} more lines)"] if source[room:] else [])))
        keys = {LOOK: "Open the picture" if item.is_picture else "Whole source", SKIP: "Skip"}
        keys |= ({UNDO: "Undo"} if self._history else {}) | {STOP: "Stop"}
        lines = [f"\nDraft by {author(item.narrative)}:", *wrapped(item.narrative["text"], "    "), ""]
        lines += [f"{CONFIRM} Confirm", *(f"{key} Reject: {reason}" for key, reason in REJECT.items())]
        lines.append("  ".join(f"{key} {action}" for key, action in keys.items()))
        while (key := ask("\n".join(lines), "".join([CONFIRM, *REJECT, *keys]))) == LOOK:
            if item.is_picture:
                self._open(item)
            else:
                tell("\n".join(source))
        return key

    def _open(self, item: Waiting) -> None:
        try:
            open_picture(self._views.file(Document(item.library, item.entry), Pictures(item.entry), item.place))
        except CatError as error:
            tell(str(error))

    def _decide(self, key: str, identity: str) -> Json | None:
        confirm, reject = partial(narrative.confirm, by=self._by), partial(narrative.reject, by=self._by)
        decision = confirm if key == CONFIRM else partial(reject, reason=REJECT[key])
        try:
            (decided,) = decisions.decide([self._items[self._position]], [identity], decision)
        except CatError as error:
            tell(str(error))
            return None
        tell(f"{decided['state'].capitalize()}.")
        return decided

    def _undo(self) -> None:
        position, decided = self._history[-1]
        try:
            if decided:
                decisions.undo(self._items[position], decided)
        except CatError as error:
            tell(str(error))
            return
        self._history.pop()
        self._position = position
        tell("Undone.")


def _source(item: Waiting) -> str:
    if item.kind == "summary":
        section = item.section()
        return f"{section.heading if section else ''}\n{item.source_text()}"
    if item.kind == "dataset":
        sheets = item.holder.get("sheets", [])
        return "\n".join(f"{sheet['name']}: {', '.join(sheet['headers'])}" for sheet in sheets)
    pictures = Pictures(item.entry)
    if item.place not in pictures.rows:
        return "(no longer in the entry)"
    place = f"Page {pictures.page(item.place)}, taken for: {item.holder.get('role', 'figure')}"
    return "\n".join([place, *images.captions(pictures, item.place)])


def author(one: Json) -> str:
    return one_line(str(one["drafted_by"].get("model") or one["drafted_by"]["id"]))


def wrapped(text: str, indent: str) -> list[str]:
    """Every line is indented, so that nothing in a draft or a document can pass for a number or a key."""
    width = max(min(shutil.get_terminal_size().columns, WIDEST) - len(indent), 20)
    return [indent + line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, width)]
