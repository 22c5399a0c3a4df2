"""What a page's own styles keep from its reader. Where a script, a state or a linked sheet may show it, it stays."""

import re
from collections.abc import Iterator
from functools import cached_property

from turbohtml import Document, Element, Text
from turbohtml.cssom import StyleSheet

from rungs.document.blocks import Doubt
from rungs.office.ledger import HIDDEN, Ledger
from rungs.office.redaction import WHITE, colour, redacted

Settings = dict[str, str]

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_SIMPLE = re.compile(r"[a-zA-Z\d]*(?:[.#][a-zA-Z_][\w-]*)+")
_STATE = re.compile(r"(?<!\\)::?[\w-]+(?:\((?:[^()]|\([^()]*\))*\))?|\[[^\[\]]*\]")
_NAME = re.compile(r"[.#]((?:[\w-]|\\.)+)")
_WORD = re.compile(r"[\w-]+")
_OPENS = re.compile(r"\btabs?(?![a-km-z])|pane|collaps|accordion|fold|expand|toggle|spoiler|more|slide|note|ltx_", re.I)
"""In the class or id of a part that a click opens."""
_POINTERS = ("aria-controls", "href", "data-target", "data-bs-target", "data-tab", "onclick")
_CLEAR = re.compile(r"transparent|(?:rgb|hsl)a?\((?:[^,]*,[^,]*,[^,]*,|[^/]*/) ?0*\.?0+%?\)|#\w{6}00|#\w{3}0")
_ZERO = re.compile(r"0*\.?0+%?")
_UNPAINTED = ("none", "transparent", "inherit", "initial", "unset", "static", "visible", "normal", "light")
_PAINTS = ("background", "text-shadow", "box-shadow", "-webkit-text", "-webkit-background", "position", "filter")
"""The beginnings of the properties that give text a ground or an outline, or may move it on to one."""
_MOVES = ("animation", "transition")
_LAYERED = re.compile(
    r"position ?: ?(?:absolute|fixed)|margin[\w-]* ?:[^;}]*-\.?\d|grid-(?:area|row)|color-scheme", re.I
)
"""Declarations by which a neighbour, or the browser, may paint the ground of any text."""
_GROUNDS = 'meta[name="color-scheme"], :is(col, colgroup):is([bgcolor], [style], [class]), [fillcolor]'
_ELSEWHERE = 'link[rel~="stylesheet" i], script[src]'
_INKED = '[style*="color" i], [style*="opacity" i], font[color]'
_DOUBT = Doubt("hidden-text", "Text that the page's style sheet hides was left out.")
_KEPT = Doubt("hidden-text", "Text that the page's style sheet hides was kept, as a linked file may show it.")


def drop_unseen(page: Document, body: Element, ledger: Ledger, on_demand: str) -> None:
    """To be called while the page still has its scripts and styles. What matches `on_demand` is never dropped."""
    styles = _Styles(page, body)
    hidden = styles.hidden(on_demand)
    if not styles.are_complete:
        ledger.doubts += [_KEPT] if _KEPT not in ledger.doubts and any(one.text.strip() for one in hidden) else []
        return
    for element in hidden:
        if element.text.strip():
            ledger.left_out.add(HIDDEN)
            ledger.doubts += [] if _DOUBT in ledger.doubts else [_DOUBT]
        element.extract()
    for node in list(styles.colourless()):
        node.replace_with(Text(redacted(node.data, WHITE, ledger)))


def _settings(declarations: str) -> Settings:
    pairs = (declaration.partition(":") for declaration in declarations.lower().split(";"))
    return {key.strip(): stated.partition("!")[0].strip() for key, found, stated in pairs if found}


def _inline(element: Element) -> Settings:
    old = {"color": "color", "bgcolor": "background-color", "background": "background-image"}
    stated = {key: found.lower() for name, key in old.items() if (found := element.attr(name))}
    return stated | _settings(element.attr("style") or "")


def _hides(settings: Settings) -> bool:
    return settings.get("display") == "none" or settings.get("visibility") == "hidden"


def _shows(settings: Settings, hiding: Settings) -> bool:
    if hiding.get("display") == "none":
        return settings.get("display", "none") != "none"
    return settings.get("visibility") == "visible" or any(key.startswith(_MOVES) for key in settings)


def _is_faint(settings: Settings) -> bool:
    ink = settings.get("color", "")
    return colour(ink) == WHITE or bool(_CLEAR.fullmatch(ink) or _ZERO.fullmatch(settings.get("opacity", "")))


def _paints(settings: Settings) -> bool:
    return any(
        key.startswith(_PAINTS) and stated not in _UNPAINTED and colour(stated) != WHITE
        for key, stated in settings.items()
    )


def _names(element: Element) -> list[str]:
    return f"{element.attr('id') or ''} {element.attr('class') or ''}".split()


def _chain(element: Element) -> list[Element]:
    return [element, *[above for above in element.ancestors if isinstance(above, Element)]]


class _Styles:
    def __init__(self, page: Document, body: Element) -> None:
        self._page, self._body = page, body
        sheets = page.select("style")
        self._css = _COMMENT.sub("", "\n".join([sheet.text for sheet in sheets]))
        self.are_complete = "@import" not in self._css and page.select_one(_ELSEWHERE) is None
        on_screen = [
            sheet.text
            for sheet in sheets
            if (sheet.attr("media") or "all") in ("all", "screen") and sheet.closest("noscript, template") is None
        ]
        self._certain = [
            (selector, settings)
            for sheet in on_screen
            for rule in StyleSheet(_COMMENT.sub("", sheet)).rules
            for selector in map(str.strip, rule.selector_text.split(","))
            if _SIMPLE.fullmatch(selector) and "(" not in rule.selector_text
            if _hides(settings := _settings(rule.style.text)) or _is_faint(settings)
        ]
        """The rules that hide or whiten whatever has a class or id."""
        self._found: dict[tuple[str, ...], list[tuple[str, Settings]]] = {}

    @cached_property
    def _rules(self) -> dict[str, list[tuple[str, Settings]]]:
        """Every rule, under any condition, by each class and id of the element that it styles, or else by its tag."""
        rules: dict[str, list[tuple[str, Settings]]] = {}
        for piece in self._css.split("}"):
            head, _, declarations = piece.rpartition("{")
            settings = _settings(declarations)
            for selector in _STATE.sub(":", re.split("[{;]", head)[-1]).split(","):
                subject = re.split(r"[\s>+~]", selector.strip())[-1]
                names = [name.replace("\\", "") for name in _NAME.findall(subject)]
                for key in names or [f"<{subject.strip(':*').lower()}"]:
                    rules.setdefault(key, []).append((selector.strip(), settings))
        return rules

    def _possible(self, element: Element) -> list[tuple[str, Settings]]:
        """The rules that may style the element, in some state or on some screen."""
        keys = (*_names(element), f"<{element.tag}", "<")
        if keys not in self._found:
            self._found[keys] = [rule for key in keys for rule in self._rules.get(key, ())]
        return self._found[keys]

    @cached_property
    def _has_scripts(self) -> bool:
        return self._page.select_one('script:not([type*="json"])') is not None

    @cached_property
    def _pointed_at(self) -> set[str]:
        """The words in scripts and controls, among which is the class or id of whatever they open."""
        texts = [script.text for script in self._page.select('script:not([type*="json"])')]
        for key in _POINTERS:
            controls = self._body.select('[href^="#"]' if key == "href" else f"[{key}]")
            texts += [control.attr(key) or "" for control in controls]
        return set(_WORD.findall(" ".join(texts)))

    @cached_property
    def _is_bare(self) -> bool:
        """Whether only what encloses a text can lie behind it."""
        declarations = [self._css, *[one.attr("style") or "" for one in self._body.select("[style]")]]
        return not _LAYERED.search(";".join(declarations)) and self._page.select_one(_GROUNDS) is None

    def hidden(self, on_demand: str) -> list[Element]:
        found = []
        for selector, hiding in self._certain:
            elements = self._body.select(f"{selector}:not({on_demand}, style, script)") if _hides(hiding) else []
            # Where one of a kind is shown, as the open tab is, the others wait their turn.
            if not any(self._is_overruled(element, hiding) for element in elements):
                found += [element for element in elements if not self._opens(element)]
        return found

    def _is_overruled(self, element: Element, hiding: Settings) -> bool:
        # A bare tag's rule is weaker than one for a class.
        stronger = [settings for selector, settings in self._possible(element) if not selector.strip("*").isalnum()]
        if hiding.get("display") != "none":  # Unlike display, visibility can be turned on again further in.
            for inner in element.select("*"):
                stronger += [_inline(inner), *[settings for _, settings in self._possible(inner)]]
        return any(_shows(settings, hiding) for settings in (_inline(element), *stronger))

    def _opens(self, element: Element) -> bool:
        names = _names(element)
        around = [name for above in _chain(element)[1:2] if above.tag != "body" for name in _names(above)]
        if _OPENS.search(" ".join(names + around)) or not self._pointed_at.isdisjoint(names):
            return True
        # A page that waits for its script.
        return self._has_scripts and element.select_one("h1, h2, article") is not None

    def colourless(self) -> Iterator[Text]:
        """Text that is transparent, or white on white."""
        faint = [element for element in self._body.select(_INKED) if _is_faint(_inline(element))]
        for selector, settings in self._certain:
            faint += self._body.select(selector) if _is_faint(settings) else []
        seen: set[Element] = set()
        for top in faint:
            for element in [] if top in seen else [top, *top.select(":not(style, script)")]:
                seen.add(element)
                own = [node for node in element if isinstance(node, Text) and node.data.strip()]
                if own and self._is_unseen(element):
                    yield from own

    def _is_unseen(self, element: Element) -> bool:
        chain = _chain(element)
        styles = [[_inline(one), *[settings for _, settings in self._possible(one)]] for one in chain]
        every = [settings for own in styles for settings in own]
        if any(key.startswith(_MOVES) for settings in every for key in settings):
            return False
        # Scripts fade things in.
        if not self._has_scripts and any(_all_are(own, "opacity", _ZERO) for own in styles):
            return True
        for one, own in zip(chain, styles, strict=True):
            if inks := [
                settings["color"] for settings in (own[:1] if "color" in own[0] else own) if "color" in settings
            ]:
                if all(map(_CLEAR.fullmatch, inks)):
                    # Gradient lettering, and the words laid over a picture of a page, are transparent too.
                    effects = [{k: v for k, v in s.items() if "clip" in k or k[:4] != "back"} for s in every]
                    return not any(map(_paints, effects))
                return all(colour(ink) == WHITE for ink in inks) and not any(map(_paints, every)) and self._is_bare
            if one.tag in ("a", "mark", "button"):  # The browser gives these an ink of their own.
                break
        return False


def _all_are(styles: list[Settings], key: str, pattern: re.Pattern[str]) -> bool:
    stated = [settings[key] for settings in styles if key in settings]
    return bool(stated) and all(map(pattern.fullmatch, stated))
