"""Everything that we print. Reports go to stdout, messages to stderr, and a document's text stays text."""

import contextlib
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from cat.files import shown

# Controls, the overrides that reorder a line on screen, and the bytes of file names that are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def say(text: str = "") -> None:
    sys.stdout.buffer.write(printable(text).encode(sys.stdout.encoding, "replace") + b"\n")
    if sys.stdout.line_buffering:
        sys.stdout.buffer.flush()


def tell(text: str) -> None:
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def say_json(value: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(value, enc_hook=shown), indent=2).decode()
    sys.stdout.buffer.write(_RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n")


def command_line(*arguments: object) -> str:
    """A call of ours that can be pasted, spelt the way that this run reached us."""
    script = Path(sys.argv[0])
    if script.name == "__main__.py":
        program = [sys.executable, "-m", "cat"]
    else:
        on_path = shutil.which(script.name)
        program = [script.name if on_path and script.samefile(on_path) else sys.argv[0]]
    return shlex.join([*program, *map(str, arguments)])


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of (done, total). It draws nothing without a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
