"""The text rung: Markdown divided at its own headings, and anything else kept whole."""

import hashlib
import os
import re
from pathlib import Path

from rungs import decoding, sniff
from rungs.commonmark import Outline, outline
from rungs.document.blocks import Code, Origin, Verbatim
from rungs.facts import Text, TextFile
from rungs.reading import Lines, Reading, Section
from rungs.refusal import RefusalError
from rungs.request import Request, as_text

_NOTE = (
    "Markdown is divided at its own headings, outside code; any other text is one section, fenced as it is. "
    "Nothing is rendered: HTML, shortcodes and JSX stay as written."
)
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd", ".rmd", ".qmd")
_FENCED = re.compile(r"^(```|~~~).*?^\1", re.M | re.S)
_CODE_LINE = re.compile(
    r"""[{};\\]$|^[\w.\[\]"'-]+\s*[-+:]?=|^[a-z_][\w.-]*:(?:\s|$)|\w\(.*\):?$|^\S+$|\s--?\w|\$[\w{(]"""
)
_MARKDOWN_ONLY = re.compile(r"^```|\[[^\]\n]+\]\([^)\s]*[./#][^)\s]*\)", re.M)
_OPENS_AS_CODE = re.compile(r"#!|<\?xml|<!doctype|<html", re.I)


def read(request: Request) -> Reading:
    return read_files(request, request.path.parent, [Path(request.path.name)], [])


def read_files(request: Request, base: Path, files: list[Path], images: list[Path]) -> Reading:
    """Several files as one source, in the order given. Images are recorded by digest, and never sectioned."""
    listed: list[TextFile] = []
    sections: list[Section] = []
    reading = Reading(Text(listed), sections, note=_NOTE)
    for path in files:
        try:
            sections += _add_file(reading, listed, *_load(request, base, path))
        except RefusalError as error:
            raise error if len(files) == 1 else RefusalError(f"{path}: {error}") from None
    for path in images:
        name, data = _load(request, base, path)
        listed.append(TextFile(name, hashlib.sha256(data).hexdigest(), len(data), None, "image"))
        reading.images_undetermined = "Its images are recorded by digest and were not looked at."
    if not reading.sections:
        raise RefusalError("it holds no text, only white space; check that it is the file you meant")
    return reading


def _load(request: Request, base: Path, path: Path) -> tuple[str, bytes]:
    """A file's name under `base`, and its bytes."""
    name = Path(os.path.relpath(base / path, base))
    if name.parts[:1] == ("..",):
        raise RefusalError(f"{path} is outside {base}; give a --base that holds every file")
    request.limits.check("file_bytes", (base / path).stat().st_size)
    request.heartbeat()
    return as_text(name.as_posix()), (base / path).read_bytes()


def _add_file(reading: Reading, listed: list[TextFile], name: str, data: bytes) -> list[Section]:
    if (mimetype := sniff.magic(data[: sniff.HEAD_BYTES])) not in (None, sniff.HTML, sniff.RTF):
        raise RefusalError(f"it is binary ({mimetype}), not text; ingest it without --text")
    text, doubts = decoding.decode_with_doubts(data)
    text = decoding.plain(text)
    reading.doubts += doubts
    lines = text.removesuffix("\n").split("\n") if text else []
    found = outline(text) if _may_be_markdown(name, text) else Outline()
    divided = bool(found.headings) and (_is_named_markdown(name) or _reads_as_markdown(lines, found))
    if divided:
        reading.title = reading.title if listed else found.title
    if found.has_images and (divided or _is_named_markdown(name)):
        reading.images_undetermined = "The text refers to images, which were not looked at."
    digest = hashlib.sha256(data).hexdigest()
    listed.append(TextFile(name, digest, len(data), len(lines), "markdown" if divided else "verbatim"))
    if divided:
        return list(_divide(name, lines, found))
    return [_verbatim(name, lines)] if text.strip() else []


def is_rather_text(path: Path) -> bool:
    """Of a file that could be read as a table: a list of references has as many commas on each line."""
    if path.suffix.lower() != ".txt":
        return _is_named_markdown(path.name)
    from rungs.tabular.dialect import is_spaced

    sample = sniff.read_head(path, sniff.SAMPLE_BYTES).replace(b"\0", b"").decode("latin-1")
    return sample.count(",") > max(map(sample.count, "\t;|")) and is_spaced(sample, ",")


def _is_named_markdown(name: str) -> bool:
    """All text is valid Markdown, so bytes alone cannot always tell a heading from a script's comment."""
    return name.lower().endswith(_MARKDOWN_SUFFIXES)


def _may_be_markdown(name: str, text: str) -> bool:
    return _is_named_markdown(name) or (bool(re.search(r"^[#=-]", text, re.M)) and not _OPENS_AS_CODE.match(text))


def _reads_as_markdown(lines: list[str], found: Outline) -> bool:
    """Plain text underlines its titles too, and many languages start a comment with #."""
    text = "\n".join(lines)
    hashed = [heading for heading in found.headings if not heading.underlined and re.search(r"\w", heading.title)]
    following = ["".join(lines[heading.line + 1 : heading.line + 2]).strip() for heading in hashed]
    in_runs = sum(line == "#" or line.startswith("# ") for line in following) * 4 > len(hashed)
    body = [line for line in _FENCED.sub("", text).split("\n") if line[:1].isalpha()]
    code = sum(bool(_CODE_LINE.search(line)) and not re.search(r"[^\W\d][.!?。]$", line) for line in body)
    if in_runs or code * 3 > len(body):
        return False
    nested = len({heading.level for heading in hashed}) > 1
    spaced = bool(hashed and body) and not any(following)
    return nested or spaced or bool(_MARKDOWN_ONLY.search(text))


def _divide(name: str, lines: list[str], found: Outline) -> list[Section]:
    starts = [(0, 1, found.stated_title or name), *((head.line, head.level, head.title) for head in found.headings)]
    ends = [*(heading.line for heading in found.headings), len(lines)]
    sections = []
    for (start, level, title), end in zip(starts, ends, strict=True):
        filled = [index for index in range(start, end) if lines[index].strip()]
        if filled:
            place = Lines(name, start + 1, end if end < len(lines) else filled[-1] + 1)
            text = "\n".join(lines[start:end]).strip()
            sections.append(
                Section(title, [Verbatim(text, origins=[Origin(0, None, filled[0] + 1)])], place, level=level)
            )
    return sections


def _verbatim(name: str, lines: list[str]) -> Section:
    content = "\n".join(lines).rstrip()
    code = Code(content, "xml" if content.lstrip().startswith("<") else "text", origins=[Origin(0, None, 1)])
    place = Lines(name, 1, content.count("\n") + 1)
    return Section(name, [code], place, unit="file")
