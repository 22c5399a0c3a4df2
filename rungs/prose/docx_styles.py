"""What Word's styles and numbering definitions make of a paragraph."""

import re

from msgspec import Struct

from rungs.numerals import Counters, numeral
from rungs.office import paragraph_styles
from rungs.office.blocks import Look
from rungs.office.paragraph_styles import Role
from rungs.office.redaction import WHITE
from rungs.office.xml import Element, attribute, child, children, integer, is_true, listed, name, value

_BODY_TEXT = 9
"""The outline level that says: not a heading."""
EFFECTS = frozenset(["outline", "shadow", "emboss", "imprint", "glow", "textOutline", "textFill"])
"""With any of these, a run shows in more than its colour."""
_RUN_SETTINGS = frozenset(
    ["rStyle", "vertAlign", "vanish", "strike", "dstrike", "b", "sz", "u", "i", "color", "highlight", *EFFECTS]
)
_NOT_PLAIN = frozenset(["vertAlign", "vanish", "strike", "dstrike", "highlight", "shd", "textFill"])
_LEVEL_NUMBER = re.compile(r"%([1-9])")
_NUMERALS = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalZero": "01",
    "russianLower": "а",
    "russianUpper": "А",
    "decimalEnclosedCircle": "①",
    "decimalEnclosedCircleChinese": "①",
    **dict.fromkeys(
        ["chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand"], "一"
    ),
}


class RunFormat(Struct):
    settings: dict[str, str]
    look: Look
    is_plain: bool
    """Nothing in it can hide or mark the text, as with nearly every run."""

    @classmethod
    def of(cls, settings: dict[str, str]) -> "RunFormat":
        bold, italic = is_true(settings.get("b", "")), is_true(settings.get("i", ""))
        look = Look(bold, integer(settings.get("sz", "")) / 2, settings.get("u", "none") != "none", italic)
        return cls(settings, look, _NOT_PLAIN.isdisjoint(settings) and settings.get("color", "").lower() != WHITE)


class Style(Struct):
    level: int | None
    """As a heading."""
    role: Role
    list_id: str
    list_level: str
    lineage: list[str]
    run: dict[str, str]
    alignment: str
    plain_run: RunFormat
    """Of a run in such a paragraph that states nothing of its own."""


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._elements = {attribute(style, "styleId"): style for style in children(root, "style")}
        self._resolved: dict[str, Style] = {}
        self._formats: dict[tuple[object, ...], RunFormat] = {}
        self._default_run = _run_settings(child(root, "docDefaults/rPrDefault/rPr"))
        defaults = (key for key, style in self._elements.items() if is_true(attribute(style, "default")))
        self.default = next((key for key in defaults if attribute(self._elements[key], "type") == "paragraph"), "")
        self.language = value(root, "docDefaults/rPrDefault/rPr/lang")

    def __getitem__(self, identifier: str) -> Style:
        if identifier not in self._resolved:
            self._resolved[identifier] = self._resolve(identifier)
        return self._resolved[identifier]

    def run_format(self, paragraph: Style, properties: Element) -> RunFormat:
        """Most runs of a document are set in one of a few ways."""
        key = (id(paragraph), *[(setting.tag, *setting.items()) for setting in listed(properties)])
        if (found := self._formats.get(key)) is None:
            own = _run_settings(properties)
            settings = paragraph.plain_run.settings | self[own.get("rStyle", "")].run | own
            found = self._formats[key] = RunFormat.of(settings)
        return found

    def definitions(self, identifier: str) -> list[Element | None]:
        """Of a style and those that it is based on."""
        return [self._elements.get(key) for key in self[identifier].lineage]

    def _resolve(self, identifier: str) -> Style:
        lineage: dict[str, Element | None] = {}
        while identifier and identifier not in lineage:
            lineage[identifier] = self._elements.get(identifier)
            identifier = value(lineage[identifier], "basedOn")
        names = [value(style, "name", key) for key, style in lineage.items()]
        styles = list(lineage.values())

        def inherited(path: str) -> str:
            return next(filter(None, (value(style, path) for style in styles)), "")

        run = {
            key: setting for style in reversed(styles) for key, setting in _run_settings(child(style, "rPr")).items()
        }
        list_id, list_level = inherited("pPr/numPr/numId"), inherited("pPr/numPr/ilvl")
        level, role = _heading_level(names, styles), paragraph_styles.role(names)
        plain_run = RunFormat.of(self._default_run | run)
        return Style(level, role, list_id, list_level, list(lineage), run, inherited("pPr/jc"), plain_run)


def _heading_level(names: list[str], styles: list[Element | None]) -> int | None:
    for style_name, style in zip(names, styles, strict=True):
        if level := paragraph_styles.heading_level(style_name):
            return level
        if stated := value(style, "pPr/outlineLvl"):
            return outline_level(stated)
    return None


def outline_level(stated: str) -> int | None:
    level = integer(stated, _BODY_TEXT)
    return level + 1 if 0 <= level < _BODY_TEXT else None


def _run_settings(properties: Element | None) -> dict[str, str]:
    """The run properties that change what the text says, or make it stand out. A switch with no value is on."""
    settings = {}
    for element in children(properties):
        stated = {str(key).rpartition("}")[2]: str(setting) for key, setting in element.items()}
        if (kind := name(element)) in _RUN_SETTINGS:
            settings[kind] = stated.get("val", "1")
        elif kind == "shd":
            settings[kind] = stated.get("color" if stated.get("val") == "solid" else "fill", "")
        elif kind == "rFonts":
            # A theme's font overrides the one that is named beside it.
            fonts = {key: stated.get(key + "Theme") or stated.get(key) for key in ("ascii", "hAnsi")}
            settings |= {key: font for key, font in fonts.items() if font}
    return settings


class _Level(Struct):
    start: int = 1
    form: str = "bullet"
    text: str = ""
    legal: bool = False
    style: str = ""
    restarts_after: int = _BODY_TEXT
    """It starts again after any level up to this one, counted from 1; so after none if 0."""


class _List(Struct):
    levels: dict[int, _Level]
    counters: Counters
    restarts: dict[int, int]
    """Start values that apply the first time that the list is used at a level."""


class Numbering:
    """Counts through the lists as Word does: lists with one abstract definition share their running numbers."""

    def __init__(self, root: Element | None) -> None:
        abstracts = {attribute(entry, "abstractNumId"): entry for entry in children(root, "abstractNum")}
        by_style = {value(entry, "styleLink"): key for key, entry in abstracts.items() if value(entry, "styleLink")}
        self._abstracts = abstracts
        self._linked = {key: by_style.get(value(entry, "numStyleLink"), key) for key, entry in abstracts.items()}
        self._counters = {key: Counters() for key in abstracts}
        self._definitions = {attribute(entry, "numId"): entry for entry in children(root, "num")}
        self._lists: dict[str, _List | None] = {}

    def _list(self, definition: Element | None) -> _List | None:
        key = self._linked.get(value(definition, "abstractNumId"))
        if key is None:
            return None
        overrides = {integer(attribute(entry, "ilvl")): entry for entry in children(definition, "lvlOverride")}
        elements = {integer(attribute(entry, "ilvl")): entry for entry in children(self._abstracts[key], "lvl")}
        elements |= {depth: level for depth, entry in overrides.items() for level in children(entry, "lvl")}
        restarts = {
            depth: integer(start) for depth, entry in overrides.items() if (start := value(entry, "startOverride"))
        }
        return _List({depth: _level(entry) for depth, entry in elements.items()}, self._counters[key], restarts)

    def next_marker(self, properties: Element | None, style: Style) -> tuple[str | None, int]:
        """A paragraph's bullet or number, None if it is in no list, and its depth."""
        own = child(properties, "numPr")
        list_id = value(own, "numId", style.list_id)
        if list_id not in self._lists:
            self._lists[list_id] = self._list(self._definitions.get(list_id))
        if (found := self._lists[list_id]) is None:
            return None, 0
        of_style = (depth for key in style.lineage for depth, level in found.levels.items() if level.style == key)
        depth = integer(value(own, "ilvl", style.list_level), next(of_style, 0))
        level = found.levels.get(depth, _Level())
        restart = found.restarts.pop(depth, None)
        for above in found.levels.keys() & range(min(depth, _BODY_TEXT)):
            found.counters.current.setdefault(above, found.levels[above].start)
        running = found.counters.current.items()
        going_on = {at: count for at, count in running if at > depth >= found.levels.get(at, level).restarts_after}
        found.counters.advance(depth, level.start if restart is None else restart, restart is not None)
        found.counters.current |= going_on
        if level.form == "bullet":
            return "-" if level.text.strip() or depth not in found.levels else "", depth
        return _LEVEL_NUMBER.sub(lambda slot: _numeral(found, int(slot[1]) - 1, level.legal), level.text).strip(), depth


def _level(element: Element) -> _Level:
    legal = child(element, "isLgl") is not None and is_true(value(element, "isLgl", "1"))
    form = value(element, "numFmt", "decimal")
    start, restarts_after = integer(value(element, "start")), integer(value(element, "lvlRestart"), _BODY_TEXT)
    return _Level(start, form, value(element, "lvlText"), legal, value(element, "pStyle"), restarts_after)


def _numeral(numbered: _List, depth: int, legal: bool) -> str:
    level = numbered.levels.get(depth, _Level())
    if level.form in ("none", "bullet"):
        return ""
    return numeral(numbered.counters.current.get(depth, level.start), "1" if legal else _NUMERALS.get(level.form, "1"))
