"""Formulas that a page leaves to MathJax, KaTeX or a picture, each turned into one <math> element."""

import re

from turbohtml import Document, Element, Text

TEX = "data-tex"
"""The attribute that holds a formula's source."""
UNREAD = "data-unread"

_MATHJAX_2_OUTPUT = (
    ".MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_SVG_Display, .MathJax_CHTML, .MJXc-display"
)
_RENDERED = f"mjx-container, .katex, .mwe-math-element, :is({_MATHJAX_2_OUTPUT}):not(.MathJax_Preview)"
_PICTURED = (
    "img:is(.latex, .math, .tex, .mwe-math-fallback-image-inline, .mwe-math-fallback-image-display), .math > img"
)
_MARKED = ".math, .arithmatex, .math-container, .mathjax, .math-tex"
_NEVER_TYPESET = "pre, code, kbd, samp, textarea, script, style, math, .tex2jax_ignore:not(:has(.math))"
_LOADS_TYPESETTER = re.compile("mathjax|katex", re.I)
_ALLOWS_DOLLARS = re.compile(r"""\[\s*["']\$["']\s*,\s*["']\$["']\s*\]|left["']?:\s*["']\$["']""")
_DELIMITED = (
    r"\$\$(?P<dollars>[^$]+)\$\$|\\\[(?P<brackets>(?:(?!\\\[).)+?)\\\]|\\\((?P<inline>(?:(?!\\\().)+?)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|eqnarray|multline)\*?)\}.+?\\end\{(?P=name)\})"
)
_SINGLE_DOLLARS = r"|(?<!\\)\$(?P<dollar>[^$]+)\$"


def gather(page: Document, body: Element) -> None:
    """To be called before scripts and hidden elements are removed."""
    scripts = body.select('script[type^="math/" i]')
    if scripts:
        body.remove(_MATHJAX_2_OUTPUT)
    for script in scripts:
        _from_script(script)
    for rendered in reversed(body.select(_RENDERED)):
        _from_rendering(rendered)
    for picture in body.select(_PICTURED):
        if source := picture.attr("alt"):
            picture.replace_with(_math(source))
    loaders = " ".join(f"{script.attr('src')} {script.text}" for script in page.select("script"))
    dollars = _SINGLE_DOLLARS if _ALLOWS_DOLLARS.search(loaders) else ""
    if _LOADS_TYPESETTER.search(loaders):
        _from_delimiters(body, re.compile(_DELIMITED + dollars, re.S))
    for marked in body.select(_MARKED):
        _from_delimiters(marked, re.compile(_DELIMITED + _SINGLE_DOLLARS, re.S))


def _math(source: str, displayed: bool = False, key: str = TEX) -> Element:
    element = Element("math", {key: source, "display": "block" if displayed else "inline"})
    element.append(Text(source))
    return element


def _from_script(script: Element) -> None:
    kind = (script.attr("type") or "").lower()
    source = re.sub(r"%?\s*<!\[CDATA\[|%?\s*\]\]>", "", script.text)
    if kind.startswith("math/mml"):
        script.insert_adjacent_html("beforebegin", source)
    else:
        script.replace_with(_math(source, "mode=display" in kind, TEX if kind.startswith("math/tex") else UNREAD))


def _from_rendering(rendered: Element) -> None:
    """The glyphs of a typeset formula run together as text, so only its MathML or source is of use."""
    displayed = rendered.attr("display") == "true" or rendered.closest(".katex-display, .MathJax_Display") is not None
    holder = rendered if rendered.attr("data-latex") else rendered.select_one("[data-latex]")
    if (math := rendered.select_one("math")) is not None:
        rendered.replace_with(math.extract())
    elif holder is not None:
        rendered.replace_with(_math(holder.attr("data-latex") or "", displayed))
    elif rendered.select_one("img[alt]") is None:
        rendered.replace_with(_math(rendered.text, displayed, UNREAD))


def _from_delimiters(root: Element, pattern: re.Pattern[str]) -> None:
    for node in [node for node in root.descendants if isinstance(node, Text) and pattern.search(node.data)]:
        if isinstance(node.parent, Element) and node.parent.closest(_NEVER_TYPESET) is None:
            done = 0
            for found in pattern.finditer(node.data):
                node.insert_before(Text(node.data[done : found.start()]))
                kind = found.lastgroup or ""
                node.insert_before(_math(found[kind], kind not in ("inline", "dollar")))
                done = found.end()
            node.replace_with(Text(node.data[done:]))
