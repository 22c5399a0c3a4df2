"""What the walks through pictures, titles and licences share: going on, undoing and saving."""

import contextlib
import signal
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from cat.cli.keys import SKIP, STOP, UNDO, ask
from cat.cli.terminal import tell
from cat.errors import CatError

UNDOABLE = 10
"""Keys. An answer is saved once it is further back than this, and the rest when the walk ends, however it ends."""

State = TypeVar("State")
Save = Callable[[], dict[str, int]]
"""Records an answer, and says how many things it left in which state."""


class Walk(ABC, Generic[State]):
    def __init__(self, state: State) -> None:
        self.state = state
        """What is still to be asked. It is replaced and never changed, so that undoing is putting it back."""
        self._unsaved: deque[tuple[State, Save]] = deque()
        self._outcomes: Counter[str] = Counter()
        self._stopped = False

    @abstractmethod
    def ask_next(self) -> bool:
        """False if there is nothing left to ask."""

    def run(self, last_chance: bool = True) -> Counter[str]:
        # A closed window or a dropped connection then ends the walk as a failed read, and its answers are saved.
        with _ignoring(signal.SIGHUP):
            try:
                while not self._stopped and (self.ask_next() or (last_chance and self._undo_last())):
                    self._save(UNDOABLE)
            finally:
                with _ignoring(signal.SIGINT):
                    self._save(0)
        return self._outcomes

    def answered(self, state: State, save: Save = dict) -> None:
        self._unsaved.append((self.state, save))
        self.state = state

    def common_keys(self) -> dict[str, str]:
        return {SKIP: "Skip"} | ({UNDO: "Undo"} if self._unsaved else {}) | {STOP: "Stop"}

    def undo_or_stop(self, key: str) -> None:
        if key == UNDO:
            self.state, _ = self._unsaved.pop()
            tell("Undone.")
        self._stopped = key == STOP

    def _undo_last(self) -> bool:
        if self._unsaved:
            self.undo_or_stop(ask(f"\nThat was the last.  {UNDO} Undo  {STOP} Finish", UNDO + STOP))
            return True
        return False

    def _save(self, kept: int) -> None:
        problems = []
        while len(self._unsaved) > kept:
            try:
                self._outcomes.update(self._unsaved[0][1]())
            except CatError as error:
                problems.append(f"Not saved: {error}")
            # Only now, so that Ctrl-C in the middle of saving has it saved again.
            self._unsaved.popleft()
        for problem in problems:
            tell(problem)


@contextlib.contextmanager
def _ignoring(number: signal.Signals) -> Iterator[None]:
    before = signal.signal(number, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(number, before)
