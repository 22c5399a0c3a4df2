"""Office Math, MathML and authors' own TeX as LaTeX, in the spelling that every format shares."""

import re
from collections.abc import Callable, Iterable

from rungs import latex
from rungs.office.xml import Element, attribute, child, children, descendants, is_true, name, text_of, value

_OMML_ALPHABETS = {
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
    "sans-serif": "mathsf",
    "monospace": "mathtt",
}
_ALPHABETS = _OMML_ALPHABETS | {"b": "mathbf", "bold": "mathbf", "bi": "boldsymbol", "bold-italic": "boldsymbol"}
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{": "cases"}
_MATRIX = re.compile(r"\\begin\{(?:matrix|aligned)\}((?:(?!\\begin).)*)\\end\{\w+\}")
_STACK = re.compile(r"\{(.*)\\atop (.*)\}")
_TALL = re.compile(r"\\(?:frac|begin|sum|prod|int|binom)")
_HAS_SCRIPT = re.compile(r"(?:[_^](?:\w|\{(?:[^{}]|\{[^{}]*\})*\})|')$")
_FUNCTION_OR_SYMBOL = re.compile(rf"(?<![A-Za-z])({'|'.join(sorted(latex.FUNCTIONS, reverse=True))})(?![A-Za-z])|(.)")
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text|script)style\b(.*)\}")
_DOCUMENT = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.S)
_DELIMITED = re.compile(
    r"\$\$(.*)\$\$|\$([^$]*)\$|\\\[(.*)\\\]|\\\((.*)\\\)|\\begin\{(?:equation|displaymath)\*?\}(.*)\\end\{\w+\*?\}"
)
_UNSEEN_TEX = re.compile(r"\\label\{[^{}]*\}|\\(?:nonumber|notag)\b|^\s*\\displaystyle\b")
_BEFORE_ARGUMENT = re.compile(r"(\\[A-Za-z]+) (?=\{)")
_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n")
_OUTER_ENVIRONMENTS = {"align": "aligned", "eqnarray": "aligned", "gather": "gathered", "multline": "gathered"}
_ENVIRONMENT = re.compile(rf"(\\(?:begin|end))\{{({'|'.join(_OUTER_ENVIRONMENTS)})\*?\}}")
_EQUATION_NUMBER = re.compile(r"\\#\(([\w.-]+)\)$")
"""Word sets what follows a # in an equation at the right margin."""


def from_tex(source: str) -> str:
    """As its author wrote it, without the wrappers that only say how to set it."""
    if whole := _DOCUMENT.search(source):
        source = whole[1]
    source = " ".join(_TEX_COMMENT.sub(" ", source).split())
    while found := _DELIMITED.fullmatch(source) or _STYLE_WRAPPER.fullmatch(source):
        if not _is_balanced(inner := found[found.lastindex or 0]):
            break
        source = inner.strip()
    source = _ENVIRONMENT.sub(lambda found: f"{found[1]}{{{_OUTER_ENVIRONMENTS[found[2]]}}}", source)
    return _BEFORE_ARGUMENT.sub(r"\1", _UNSEEN_TEX.sub("", source)).strip()


def _is_balanced(source: str) -> bool:
    depth = 0
    for brace in re.findall(r"\\.|[{}]", source):
        if (depth := depth + (brace == "{") - (brace == "}")) < 0:
            return False
    return depth == 0


def from_omml(equation: Element) -> str:
    return _EQUATION_NUMBER.sub(r"\\tag{\1}", _omml(equation).strip())


def from_mathml(equation: Element) -> str:
    notes = descendants(equation, "annotation")
    source = next((text_of(note) for note in notes if note.get("encoding") in ("application/x-tex", "TeX")), "")
    return from_tex(source) or _mathml(equation).strip()


def _symbols(text: str) -> str:
    found = _FUNCTION_OR_SYMBOL.findall(" ".join(text.split()))
    return latex.joined(latex.function(word) if word else latex.symbols(one.strip()) for word, one in found)


def _scripted(base: str, sub: str = "", sup: str = "") -> str:
    if sup and not sup.strip("'"):
        return latex.scripted(base, sub) + sup
    # A second script on one base is an error in TeX.
    grouped = f"{{{base}}}" if not base or _HAS_SCRIPT.search(base) else base
    return latex.scripted(grouped, sub, sup.replace(r"^\circ", r"\circ")) if sub or sup else base


def _limits(base: str, under: str = "", over: str = "") -> str:
    if base.lstrip("\\") in latex.FUNCTIONS or base in latex.LARGE_OPERATORS.values() or "brace{" in base[:12]:
        return latex.scripted(base, under, over)
    base = rf"\underset{{{under}}}{{{base}}}" if under else base
    return rf"\overset{{{over}}}{{{base}}}" if over else base


def _accented(mark: str, base: str, below: bool = False) -> str:
    if below and mark in "¯‾\u0305_\u0332":
        return latex.accented("_", base)
    if mark in latex.ACCENTS and (not below or mark == "⏟"):
        return latex.accented(mark, base)
    return _limits(base, under=_symbols(mark)) if below else _limits(base, over=_symbols(mark))


def _root(radicand: str, degree: str = "") -> str:
    return rf"\sqrt[{degree}]{{{radicand}}}" if degree else rf"\sqrt{{{radicand}}}"


def _fraction(above: str, below: str, has_bar: bool) -> str:
    return rf"\frac{{{above}}}{{{below}}}" if has_bar else rf"{{{above}\atop {below}}}"


def _matrix(rows: Iterable[Iterable[str]], kind: str = "matrix") -> str:
    return rf"\begin{{{kind}}}" + r" \\ ".join(map(" & ".join, rows)) + rf"\end{{{kind}}}"


def _fenced(opening: str, inside: str, closing: str) -> str:
    if (kind := _MATRICES.get(opening + closing)) and (matrix := _MATRIX.fullmatch(inside)):
        return _matrix([[matrix[1]]], kind)
    if opening + closing == "()" and (stack := _STACK.fullmatch(inside)) and all(map(_is_balanced, stack.groups())):
        return rf"\binom{{{stack[1]}}}{{{stack[2]}}}"
    left, right = latex.symbols(opening), latex.symbols(closing)
    if _TALL.search(inside):
        left, right = rf"\left{left or '.'}", rf"\right{right or '.'}"
    return latex.joined([left, inside, right])


def _omml(element: Element | None) -> str:
    if element is None or (kind := name(element)) in ("del", "moveFrom") or kind.endswith("Pr"):
        return ""
    if kind == "r":
        return _omml_run(element)
    if form := _OMML.get(kind):
        return form(element, lambda slot: _omml(child(element, slot)))
    return latex.joined(map(_omml, element))


def _omml_run(run: Element) -> str:
    text = "".join(map(text_of, children(run, "t")))
    settings = {name(one): attribute(one, "val", "1") for group in children(run, "rPr") for one in group}
    if is_true(settings.get("nor", "")):
        return latex.text(text) if text else ""
    if settings.get("sty") == "p" and re.fullmatch(r"[A-Za-z ]{2,}", text) and text.strip() not in latex.FUNCTIONS:
        return latex.text(text) if " " in text else latex.styled(text, "mathrm")
    alphabet = _ALPHABETS.get(settings.get("scr") or settings.get("sty", ""), "")
    spelled = _symbols(text)
    return latex.styled(spelled, alphabet) if any(map(str.isalpha, text)) else spelled


def _omml_delimited(element: Element, _: object) -> str:
    separator = latex.symbols(value(element, "dPr/sepChr", "|"))
    parts = [piece for part in children(element, "e") for piece in (separator, _omml(part))]
    return _fenced(value(element, "dPr/begChr", "("), latex.joined(parts[1:]), value(element, "dPr/endChr", ")"))


def _omml_lines(element: Element, _: object) -> str:
    """In an array of equations, & marks the point of alignment."""
    lines = [_omml(line).replace(r"\&", "&") for line in children(element, "e")]
    return lines[0] if len(lines) == 1 else _matrix(([line] for line in lines), "aligned")


_OMML: dict[str, Callable[[Element, Callable[[str], str]], str]] = {
    "f": lambda it, part: _fraction(part("num"), part("den"), value(it, "fPr/type") != "noBar"),
    **dict.fromkeys(["sSub", "sSup", "sSubSup"], lambda _, part: _scripted(part("e"), part("sub"), part("sup"))),
    "sPre": lambda _, part: latex.joined([latex.scripted("{}", part("sub"), part("sup")), part("e")]),
    "rad": lambda _, part: _root(part("e"), part("deg")),
    "limLow": lambda _, part: _limits(part("e"), under=part("lim")),
    "limUpp": lambda _, part: _limits(part("e"), over=part("lim")),
    "bar": lambda it, part: _accented("¯", part("e"), value(it, "barPr/pos", "bot") == "bot"),
    "acc": lambda it, part: _accented(value(it, "accPr/chr", "\u0302"), part("e")),
    "groupChr": lambda it, part: _accented(
        value(it, "groupChrPr/chr", "⏟"), part("e"), value(it, "groupChrPr/pos", "bot") == "bot"
    ),
    "borderBox": lambda _, part: rf"\boxed{{{part('e')}}}",
    "nary": lambda it, part: latex.joined(
        [latex.scripted(latex.symbols(value(it, "naryPr/chr", "∫")), part("sub"), part("sup")), part("e")]
    ),
    "d": _omml_delimited,
    "m": lambda it, _: _matrix(map(_omml, children(row, "e")) for row in children(it, "mr")),
    "eqArr": _omml_lines,
    "phant": lambda it, part: part("e") if is_true(value(it, "phantPr/show", "1")) else "",
}


def _mathml(element: Element) -> str:
    kind = name(element)
    if kind in ("mi", "mn", "mo", "mtext", "ms"):
        return _mathml_token(element, kind)
    if kind in ("mphantom", "annotation", "annotation-xml"):
        return ""
    if kind == "mtable":
        return _mathml_table(element)
    if kind in ("mover", "munder") and len(element) == 2 and len(mark := text_of(element[1]).strip()) == 1:
        base = _mathml(element[0])
        if mark in latex.ACCENTS and base not in latex.LARGE_OPERATORS.values():
            return _accented(mark, base, kind == "munder")
    parts = [_mathml(part) for part in element]
    if form := _MATHML.get(kind):
        return form(element, parts + [""] * (3 - len(parts)))
    return _mathml_row(element, parts)


def _mathml_token(token: Element, kind: str) -> str:
    text = text_of(token)
    if kind in ("mtext", "ms"):
        return latex.text(re.sub(r"\s+", " ", text)) if text.strip() else ""
    text = text.strip()
    alphabet = _ALPHABETS.get(attribute(token, "mathvariant"), "")
    is_upright = len(text) > 1 or attribute(token, "mathvariant") == "normal"
    if text.isascii() and text.isalpha() and not alphabet and is_upright:
        return latex.function(text) if text in latex.FUNCTIONS else latex.styled(text, "mathrm")
    return latex.styled(_symbols(text), alphabet) if text else ""


def _mathml_row(row: Element, parts: list[str]) -> str:
    """Brackets around a matrix or a fraction are written as operators at the row's ends."""
    signs = [text_of(part).strip() if name(part) == "mo" else None for part in row]
    if len(parts) == 2 and signs[0] == "{" and name(row[1]) == "mtable":
        return _fenced("{", parts[1], "")
    if len(parts) > 2 and signs[0] in (*latex.OPENING, "|", "‖") and signs[-1] in (*latex.CLOSING, "|", "‖", ""):
        inner = {sign for sign in signs[1:-1] if sign}
        if not inner & {signs[0], signs[-1]}:
            return _fenced(signs[0] or "", latex.joined(parts[1:-1]), signs[-1] or "")
    return latex.joined([_symbols(row.text or ""), *parts])


def _mathml_table(table: Element) -> str:
    rows = [[_mathml(cell) for cell in row] for row in table]
    if len(rows) == 1 and name(table[0]) == "mlabeledtr" and rows[0]:
        return latex.joined(rows[0][1:]) + rf"\tag{{{text_of(table[0][0]).strip().strip('()')}}}"
    rows = [cells[1:] if name(row) == "mlabeledtr" else cells for row, cells in zip(table, rows, strict=True)]
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    return _matrix(rows, "aligned" if attribute(table, "columnalign").startswith("right left") else "matrix")


def _mathml_fenced(element: Element, parts: list[str]) -> str:
    separator = latex.symbols(attribute(element, "separators", ",").strip()[:1])
    inside = latex.joined([piece for part in parts[: len(element)] for piece in (separator, part)][1:])
    return _fenced(attribute(element, "open", "("), inside, attribute(element, "close", ")"))


def _mathml_multiscripts(element: Element, parts: list[str]) -> str:
    cut = next((index for index, part in enumerate(element) if name(part) == "mprescripts"), len(element))
    after, before = parts[1:cut], parts[cut + 1 : len(element)]
    lead = latex.scripted("{}", latex.joined(before[::2]), latex.joined(before[1::2])) if any(before) else ""
    return latex.joined([lead, _scripted(parts[0], latex.joined(after[::2]), latex.joined(after[1::2]))])


_MATHML: dict[str, Callable[[Element, list[str]], str]] = {
    "mfrac": lambda it, parts: _fraction(
        parts[0], parts[1], not re.fullmatch(r"0(\.0*)?[a-z]*", attribute(it, "linethickness"))
    ),
    "msub": lambda _, parts: _scripted(parts[0], parts[1]),
    "msup": lambda _, parts: _scripted(parts[0], sup=parts[1]),
    "msubsup": lambda _, parts: _scripted(*parts[:3]),
    "munder": lambda _, parts: _limits(parts[0], parts[1]),
    "mover": lambda _, parts: _limits(parts[0], over=parts[1]),
    "munderover": lambda _, parts: _limits(*parts[:3]),
    "mroot": lambda _, parts: _root(parts[0], parts[1]),
    "msqrt": lambda _, parts: _root(latex.joined(parts)),
    "mfenced": _mathml_fenced,
    "mmultiscripts": _mathml_multiscripts,
    **dict.fromkeys(["semantics", "maction"], lambda _, parts: parts[0]),
}
