"""What a code cell showed when it was last run: text, tables, formulas and plots."""

import re
from base64 import b64decode
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from rungs import decoding
from rungs.document.blocks import AnyBlock, Code, Doubt, Formula, Paragraph, Table, Verbatim
from rungs.notebook.json_stream import JsonStream
from rungs.office.blocks import Blocks, arranged
from rungs.office.equations import from_tex
from rungs.office.ledger import Ledger

OUTPUT = "output"
"""The language of a Code block that was printed rather than typed."""

_HEAD_LINES, _TAIL_LINES = 40, 10
"""Of a long output. Its end is kept because a log or a traceback concludes there."""
_LONGEST_LINE = 500
_MOST_ROWS = 100
_LONGEST_MARKUP = 2**20
"""Characters of HTML, Markdown or LaTeX. More than this is a script or a data dump."""
_IMAGES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp", "image/svg+xml": "svg"}
_MARKUP = ("text/latex", "text/markdown", "text/html")
_VERSION_3 = {"png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg+xml", "text": "text/plain"} | {
    kind: f"text/{kind}" for kind in ("html", "latex", "markdown")
}
_OBJECT_NAME = re.compile(r"\[?<[\w.]+[^\n]*(?: at 0x[0-9a-fA-F]+| object| size \d+x\d+ with \d+ Axes)>\]?")
"""What Python prints for an object that has no text to show."""
_SCRIPTED = "interactive outputs, which need a browser"


class Printed:
    """The first and last lines of text that may be too long to hold."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._open = ""
        self._cut = 0

    def add(self, pieces: Iterable[str]) -> "Printed":
        for piece in pieces:
            *ended, last = (self._open + piece).split("\n")
            self._open = _shortened(last)
            self._lines += ended
            if (excess := len(self._lines) - _HEAD_LINES - _TAIL_LINES) > 0:
                del self._lines[_HEAD_LINES : _HEAD_LINES + excess]
                self._cut += excess
            self._lines = list(map(_shortened, self._lines))
        return self

    def block(self) -> Code:
        lines = [decoding.plain(line).rstrip() for line in (*self._lines, self._open)]
        long = any(len(line) > _LONGEST_LINE for line in lines)
        lines = [line[:_LONGEST_LINE] + " [… line cut]" if len(line) > _LONGEST_LINE else line for line in lines]
        if self._cut:
            lines.insert(_HEAD_LINES, f"[… {self._cut:,} lines cut …]")
        doubts = [Doubt("text", "A long output was cut.")] if self._cut or long else []
        return Code("\n".join(lines).strip("\n"), OUTPUT, doubts=doubts)


def _shortened(line: str) -> str:
    # Twice as long as is kept, since colour codes take room.
    return line[line.rfind("\r", 0, len(line.rstrip("\r"))) + 1 :][: 2 * _LONGEST_LINE]


def read_outputs(stream: JsonStream, ledger: Ledger) -> Blocks:
    found: list[AnyBlock | Printed] = []
    for _ in stream.items():
        ledger.request.heartbeat()
        # A stream is stored in as many outputs as it was flushed in.
        printed = found[-1] if found and isinstance(found[-1], Printed) else Printed()
        output = _Output(ledger, printed)
        output.read(stream)
        if not output.is_stream:
            found += output.blocks()
        elif found[-1:] != [printed]:
            found.append(printed)
    blocks = (one.block() if isinstance(one, Printed) else one for one in found)
    return [block for block in blocks if block.text or not isinstance(block, Code)]


class _Output:
    def __init__(self, ledger: Ledger, printed: Printed) -> None:
        self.is_stream = False
        self._ledger = ledger
        self._printed = printed
        self._fields: dict[str, str] = {}
        self._figure: Blocks = []
        self._plain = Printed()

    def read(self, stream: JsonStream) -> None:
        for key in stream.members():
            if key == "data":
                for kind in stream.members():
                    self._form(kind, stream)
            elif key in ("output_type", "ename", "evalue"):
                self._fields[key] = str(stream.scalar())
            elif key == "traceback" and stream.peek() == "[":
                self._plain.add(piece for _ in stream.items() for piece in (*stream.text(), "\n"))
            elif key == "text" and self._fields.get("output_type", "stream") == "stream":
                self.is_stream = True
                self._printed.add(stream.text())
            elif key in _VERSION_3:
                self._form(_VERSION_3[key], stream)
            else:
                stream.skip()

    def _form(self, kind: str, stream: JsonStream) -> None:
        if kind in _IMAGES and not self._figure:
            self._figure = picture(kind, stream, self._ledger)
        elif kind in _MARKUP:
            self._fields[kind] = _bounded(stream.text())
        elif kind == "text/plain":
            self._plain.add(stream.text())
        else:
            stream.skip()
            if re.search("widget|plotly|vega|bokeh|javascript", kind):
                self._ledger.left_out.add(_SCRIPTED)

    def blocks(self) -> Blocks:
        """The one form that says most. They are all renderings of one value."""
        if self._figure:
            return self._figure
        source, markdown, markup = (decoding.plain(self._fields.get(kind, "")).strip() for kind in _MARKUP)
        if source.startswith(("$", r"\[", r"\begin{align", r"\begin{equation")) and "$" not in from_tex(source):
            return [Formula(from_tex(source))]
        if markup and (shown := list(self._web(markup))):
            return shown
        if markdown:
            return [Verbatim(markdown)]
        plain = self._plain.block()
        if "ename" in self._fields and not plain.text:
            return [Printed().add([f"{self._fields['ename']}: {self._fields.get('evalue', '')}"]).block()]
        return [] if _OBJECT_NAME.fullmatch(plain.text) else [plain]

    def _web(self, markup: str) -> Iterator[AnyBlock]:
        from rungs.office.blocks import aside
        from rungs.prose import html

        if "<script" in markup and "<table" not in markup:
            self._ledger.left_out.add(_SCRIPTED)
        for block in arranged(aside(html.page_blocks(html.parse(markup), self._ledger))):
            if isinstance(block, Table) and len(rows := block.text.split("\n")) > _MOST_ROWS:
                spans = [span for span in block.spans if span.row + span.rows <= _MOST_ROWS]
                doubts = [Doubt("table", "A long table of output was cut.")]
                yield replace(block, text="\n".join(rows[:_MOST_ROWS]), spans=spans, doubts=doubts)
                yield Paragraph(f"[… {len(rows) - _MOST_ROWS:,} rows cut …]")
            else:
                yield block


def _bounded(pieces: Iterator[str]) -> str:
    """Empty if it is too long, so that the output's plain text stands in for it."""
    whole = ""
    for piece in pieces:
        whole += piece if len(whole) <= _LONGEST_MARKUP else ""
    return whole if len(whole) <= _LONGEST_MARKUP else ""


def picture(kind: str, stream: JsonStream, ledger: Ledger) -> Blocks:
    text = "".join(stream.text())
    if kind not in _IMAGES:
        return []
    try:
        data = text.encode() if text.lstrip().startswith("<") else b64decode(text + "==")
    except ValueError:
        ledger.miss("picture", "its bytes cannot be decoded")
        return []
    return [ledger.picture(f"output.{_IMAGES[kind]}", data)] if data else []
