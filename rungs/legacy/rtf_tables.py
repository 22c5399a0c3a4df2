"""The groups of an RTF file that define or hold something, rather than being its text."""

import re

from msgspec import Struct

from rungs.legacy.officeart import bitmap_file
from rungs.legacy.rtf_scanner import BINARY, CLOSE, OPEN, TEXT, Scanner
from rungs.legacy.wordml import ListLevel, WordDocument

_PICTURE_FORMATS = {
    "pngblip": "png",
    "jpegblip": "jpg",
    "emfblip": "emf",
    "wmetafile": "wmf",
    "macpict": "pict",
    "dibitmap": "bmp",
    "wbitmap": "bin",
}
_NOT_HEX = re.compile("[^0-9a-fA-F]+")
_NOT_CHOSEN = 25


class _Entry(Struct):
    numbers: dict[str, int] = {}
    text: str = ""


def read_styles(scanner: Scanner, document: WordDocument) -> dict[int, int]:
    """Returns the outline level of each style that has one."""
    levels: dict[int, int] = {}
    entry = _Entry()
    for word, value, text in scanner.group():
        entry.numbers[word] = value or 0
        entry.text += text
        if entry.text.endswith(";") or (word == CLOSE and ";" in entry.text):
            numbers = entry.numbers
            if not numbers.keys() & {"cs", "ts", "ds"}:
                style = numbers.get("s", 0)
                document.add_style(style, entry.text.partition(";")[0].strip(), numbers.get("sbasedon"))
                levels |= {style: numbers["outlinelevel"]} if "outlinelevel" in numbers else {}
            entry = _Entry()
    return levels


def read_lists(scanner: Scanner, document: WordDocument) -> None:
    levels: list[ListLevel] = []
    for word, value, _ in scanner.group():
        if word == "list":
            levels = []
        elif word == "listlevel":
            levels.append(_level(scanner))
        elif word == "listid":
            document.define_list(value or 0, dict(enumerate(levels)))


def _level(scanner: Scanner) -> ListLevel:
    level = ListLevel()
    for word, value, _ in scanner.group():
        if word == "levelnfc":
            level.form = value or 0
        elif word == "levelstartat":
            level.start = value or 0
        elif word == "leveltext":
            level.text = scanner.text_of_group()[1:].removesuffix(";")
    return level


def read_list_uses(scanner: Scanner, document: WordDocument) -> None:
    definition = 0
    for word, value, _ in scanner.group():
        if word == "listid":
            definition = value or 0
        elif word == "ls":
            document.add_list(value or 0, definition, {})


def read_info(scanner: Scanner) -> dict[str, str]:
    found = {}
    for word, _, _ in scanner.group():
        if word == "title":
            found["title"] = scanner.text_of_group()
    return found


def read_picture(scanner: Scanner) -> tuple[tuple[str, bytes] | None, str]:
    """Its extension and bytes, and its alt text."""
    extension, digits, data, alt, name = "", [], b"", "", ""
    depth = scanner.depth
    for word, _, text in scanner.group():
        if word == "sn":
            name = scanner.text_of_group()
        elif word == "sv" and name == "wzDescription":
            alt = scanner.text_of_group()
        elif scanner.depth > depth or word in (OPEN, CLOSE):
            continue
        elif word == TEXT:
            digits.append(_NOT_HEX.sub("", text))
        elif word == BINARY:
            data = text.encode("latin-1")
        else:
            extension = _PICTURE_FORMATS.get(word, extension)
    hexadecimal = "".join(digits)
    data = data or bytes.fromhex(hexadecimal[: len(hexadecimal) // 2 * 2])
    if not (extension and data):
        return None, alt
    return (extension, bitmap_file(data) if extension == "bmp" else data), alt


def read_form_value(scanner: Scanner) -> str:
    """What a check box or a menu shows."""
    numbers, choices = {}, []
    for word, value, _ in scanner.group():
        numbers[word] = value or 0
        if word == "ffl":
            choices.append(scanner.text_of_group())
    chosen = numbers.get("ffres", _NOT_CHOSEN)
    chosen = numbers.get("ffdefres", 0) if chosen == _NOT_CHOSEN else chosen
    if numbers.get("fftype") == 1:
        return "☒" if chosen else "☐"
    return dict(enumerate(choices)).get(chosen, "")
