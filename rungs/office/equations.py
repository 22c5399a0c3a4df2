"""Office Math and MathML as LaTeX. Symbols stay Unicode, as their author typed them."""

import re
import unicodedata
from collections.abc import Iterable

from rungs.document.marking import marked
from rungs.office.xml import Element, attribute, child, children, descendants, name, text_of, value

_OMML_FORMS = {
    "f": r"\frac{<num>}{<den>}",
    "sSup": "<e>^{<sup>}",
    "sSub": "<e>_{<sub>}",
    "sSubSup": "<e>_{<sub>}^{<sup>}",
    "sPre": "{}_{<sub>}^{<sup>}<e>",
    "rad": r"\sqrt[<deg>]{<e>}",
    "func": "<fName> <e>",
    "limLow": "<e>_{<lim>}",
    "limUpp": "<e>^{<lim>}",
    "bar": r"\overline{<e>}",
}
_MATHML_FORMS = {
    "mfrac": r"\frac{<0>}{<1>}",
    "msup": "<0>^{<1>}",
    "msub": "<0>_{<1>}",
    "msubsup": "<0>_{<1>}^{<2>}",
    "mroot": r"\sqrt[<1>]{<0>}",
    "munder": "<0>_{<1>}",
    "mover": r"\overset{<1>}{<0>}",
    "munderover": "<0>_{<1>}^{<2>}",
    "semantics": "<0>",
}
_ACCENTS = {
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0305": "bar",
    "\u0307": "dot",
    "\u0308": "ddot",
    "\u20d7": "vec",
}
_SLOT = re.compile(r"<(\w+)>")
_EMPTY_SLOT = re.compile(r"[_^]\{\}|(?<=\\sqrt)\[\]")
_MATH_ITALIC = re.compile("[\U0001d434-\U0001d467\U0001d6e2-\U0001d71b\u210e]")
_INVISIBLE_OPERATOR = re.compile("[\u2061-\u2064]")


def from_omml(equation: Element) -> str:
    return _delimited(_omml(equation))


def from_mathml(equation: Element) -> str:
    sources = (note for note in descendants(equation, "annotation") if note.get("encoding") == "application/x-tex")
    return _delimited(text_of(next(sources, None)) or _mathml(equation))


def _delimited(latex: str) -> str:
    latex = _MATH_ITALIC.sub(lambda found: unicodedata.normalize("NFKC", found[0]), latex)
    latex = " ".join(_INVISIBLE_OPERATOR.sub(" ", _EMPTY_SLOT.sub("", latex)).split())
    return marked("math", latex) if latex else ""


def _matrix(rows: Iterable[Iterable[str]]) -> str:
    return r"\begin{matrix}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{matrix}"


def _escaped(text: str) -> str:
    return re.sub(r"[{}%#$]", r"\\\g<0>", text)


def _omml(element: Element | None) -> str:
    if element is None or (kind := name(element)) in ("del", "moveFrom"):
        return ""
    if kind == "f" and value(element, "fPr/type") == "noBar":
        return _matrix([[_omml(child(element, "num"))], [_omml(child(element, "den"))]])
    if kind in _OMML_FORMS:
        return _SLOT.sub(lambda slot: _omml(child(element, slot[1])), _OMML_FORMS[kind])
    match kind:
        case "t":
            return _escaped(element.text or "")
        case "nary":
            lower, upper, operand = (_omml(child(element, slot)) for slot in ("sub", "sup", "e"))
            return f"{value(element, 'naryPr/chr', '∫')}_{{{lower}}}^{{{upper}}} {operand}"
        case "d":
            inside = value(element, "dPr/sepChr", "|").join(map(_omml, children(element, "e")))
            return _escaped(value(element, "dPr/begChr", "(")) + inside + _escaped(value(element, "dPr/endChr", ")"))
        case "acc":
            accent = value(element, "accPr/chr", "\u0302")
            command = _ACCENTS.get(accent, f"overset{{{accent}}}")
            return f"\\{command}{{{_omml(child(element, 'e'))}}}"
        case "m":
            return _matrix(map(_omml, children(row, "e")) for row in children(element, "mr"))
        case "eqArr":
            return _matrix([_omml(row)] for row in children(element, "e"))
    return "".join(map(_omml, element))


def _mathml(element: Element) -> str:
    kind = name(element)
    if kind == "mtable":
        return _matrix(map(_mathml, row) for row in element)
    if kind == "mphantom":
        return ""
    parts = [_mathml(part) for part in element]
    if kind in _MATHML_FORMS:
        parts += [""] * 3
        return _SLOT.sub(lambda slot: parts[int(slot[1])], _MATHML_FORMS[kind])
    if kind == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    if kind == "mfenced":
        return _escaped(attribute(element, "open", "(")) + ",".join(parts) + _escaped(attribute(element, "close", ")"))
    token = _escaped((element.text or "").strip())
    return (f" {token} " if kind == "mtext" else token) + "".join(parts)
