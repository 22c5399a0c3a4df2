"""Walk the drafts with a person: each under its source, and one key for each decision, which is saved at once."""

import shutil
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from cat.api.reviewer import Reviewer, Waiting
from cat.cli import keys
from cat.cli.keys import SKIP, STOP, UNDO
from cat.cli.terminal import tell
from cat.cli.viewing import draw, open_picture
from cat.cli.wrapping import wrapped
from cat.entry import narrative
from cat.entry.entry import Json
from cat.entry.narrative import REASONS
from cat.errors import CatError

CONFIRM, MORE = "17"
REJECT = dict(zip("23456", REASONS, strict=True))
FEWEST_LINES = 4


class _Step(NamedTuple):
    positions: list[int]
    decided: list[Json]
    """Empty if they were skipped."""


class ReviewSession:
    def __init__(self, reviewer: Reviewer, items: list[Waiting]) -> None:
        self._reviewer, self._items = reviewer, items
        self._history: list[_Step] = []
        self._done: set[int] = set()
        self._stale: set[int] = set()

    def run(self) -> Counter[str]:
        """How many were confirmed, rejected, skipped and passed over as stale."""
        while self._step():
            pass
        outcomes = Counter({"stale": len(self._stale)})
        for positions, decided in self._history:
            outcomes[narrative.standing(decided[0]) if decided else "skipped"] += len(positions)
        return outcomes

    def _is_open(self, position: int) -> bool:
        if position in self._done or position in self._stale:
            return False
        if stale := self._items[position].is_stale():
            self._stale.add(position)
        return not stale

    def _step(self) -> bool:
        position = next(filter(self._is_open, range(len(self._items))), None)
        if position is None:
            key = keys.ask(f"\nThat was the last.  {UNDO} Undo  {STOP} Finish", UNDO + STOP) if self._history else STOP
        else:
            shown = self._items[position].key()
            key = self._ask(position)
            if key == MORE:
                self._more(position)
            elif key == SKIP:
                self._note([position], [])
            elif key not in (UNDO, STOP):
                self._decide([position], [shown], REJECT.get(key))
        if key == UNDO:
            self._undo()
        return key != STOP

    def _ask(self, position: int) -> str:
        item = self._items[position]
        offered = {CONFIRM: "Confirm", **{key: f"Reject: {reason}" for key, reason in REJECT.items()}}
        offered |= {MORE: "More", SKIP: "Skip"} | ({UNDO: "Undo"} if self._history else {}) | {STOP: "Stop"}
        draft = [f"Draft by {item.author}:", *wrapped(item.narrative["text"], "    "), ""]
        source, taken = wrapped(item.source(), "  | "), 2 + len(draft) + len(keys.rows(offered))
        room = FEWEST_LINES if item.is_picture else max(shutil.get_terminal_size().lines - taken - 2, FEWEST_LINES)
        source = source[:room] + ([f"  ({len(source) - room} more lines)"] if source[room:] else [])
        tell(f"\n[{position + 1}/{len(self._items)}] {item.entry.slug}: {item.label}")
        try:
            if picture := item.picture():
                draw(self._reviewer, [self._reviewer.views.file(picture)], taken + len(source))
        except CatError as error:
            tell(str(error))
        tell("\n".join(source + draft))
        return keys.pick(offered)

    def _more(self, position: int) -> None:
        item, everything = self._items[position], range(len(self._items))
        rest = [at for at in everything if self._items[at].entry is item.entry and self._is_open(at)]
        words = item.narrative["text"]
        same = [at for at in everything if self._items[at].narrative["text"] == words and self._is_open(at)]
        actions: dict[str, Callable[[], None]] = {
            "Open the picture" if item.is_picture else "Show the whole source": lambda: self._look(item),
            "Skip this document": lambda: self._note(rest, []),
            f"Confirm, unseen, all {len(rest):,} left in this document": lambda: self._in_bulk(
                rest, "rest-of-document"
            ),
        }
        if same[1:]:
            actions[f"Confirm, unseen, all {len(same):,} in these words"] = lambda: self._in_bulk(same, "same-words")
        if (choice := keys.choose("More:", list(actions), stop="Back")) is not None:
            list(actions.values())[choice]()

    def _look(self, item: Waiting) -> None:
        if picture := item.picture():
            open_picture(self._reviewer, picture)
        else:
            keys.ask("\n".join([*wrapped(item.source(), "  | "), f"{STOP} Back"]), STOP)

    def _in_bulk(self, positions: list[int], how: str) -> None:
        self._decide(positions, [self._items[at].key() for at in positions], None, how if positions[1:] else None)

    def _decide(self, positions: list[int], shown: list[str], reason: str | None, in_bulk: str | None = None) -> None:
        try:
            decided = self._reviewer.decide([self._items[at] for at in positions], shown, reason, in_bulk)
        except CatError as error:
            tell(str(error))
            self._note(positions[:1], [])
        else:
            tell(f"{narrative.standing(decided[0]).capitalize()}.")
            self._note(positions, decided)

    def _note(self, positions: list[int], decided: list[Json]) -> None:
        self._history.append(_Step(positions, decided))
        self._done.update(positions)

    def _undo(self) -> None:
        positions, decided = self._history[-1]
        try:
            if decided:
                self._reviewer.undo([self._items[at] for at in positions], decided)
        except CatError as error:
            tell(str(error))
            return
        self._history.pop()
        self._done.difference_update(positions)
        tell("Undone.")
