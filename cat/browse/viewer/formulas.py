"""LaTeX as MathML, which browsers typeset with no script and no download."""

import re
from functools import cache
from html import escape

from math_core import LatexError, LatexToMathML

LONGEST = 4000
"""Characters. The converter recurses, and nesting many times deeper than this allows would overflow its stack."""

_TAG = re.compile(r"\\tag(\*?)\s*\{([^{}\\]*)\}")
# Left to itself the converter would number these from 1, which is not what the source prints.
_NUMBERED = re.compile(r"(\\(?:begin|end)\{(?:equation|align|alignat|gather|multline|eqnarray))\}")
_UNPRINTED = re.compile(r"\\(?:label\{[^{}]*\}|nonumber\b|notag\b|smash\[[tb]\]|smash\b)")
_IN_A_TITLE = re.compile(r"\$(?=[^$]*[\\^_]|[a-zA-Z]\$)([^$\s](?:[^$]*[^$\s])?)\$(?!\w)")
_SYNONYMS = {
    # The number that a label stands for is not known.
    "eqref": r"\text{[#1]}",
    "ref": r"\text{[#1]}",
    "mbox": r"\text{#1}",
    "hbox": r"\text{#1}",
    "dotsc": r"\ldots",
    "dotsb": r"\cdots",
    "smallsetminus": r"\setminus",
    "varpropto": r"\propto",
}


def inline_formula(latex: str) -> str:
    return f'<span class="math" data-latex="{escape(latex)}">{_mathml(latex, False)}</span>'


def with_formulas(title: str) -> str:
    """A title is plain text that keeps a formula between dollar signs. Two prices are no formula."""
    pieces = _IN_A_TITLE.split(title)
    return "".join(inline_formula(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces))


def displayed_formula(latex: str) -> str:
    """Its number stands beside it, and stays in view if the formula has to scroll."""
    body, number = latex, ""
    if len(tags := _TAG.findall(latex)) == 1:
        ((bare, label),) = tags
        body, number = _TAG.sub("", latex), f'<span class="number">{escape(label if bare else f"({label})")}</span>'
    return f'<div class="math" data-latex="{escape(latex)}"><div>{_mathml(body, True)}</div>{number}</div>'


def _mathml(latex: str, displayed: bool) -> str:
    """What the converter does not know is shown as its LaTeX, never as a guess."""
    if len(latex) <= LONGEST:
        printed = _UNPRINTED.sub("", _NUMBERED.sub(r"\1*}", latex))
        try:
            return _converter().convert_with_local_state(printed, displaystyle=displayed)
        except LatexError:
            pass
    return f'<code title="LaTeX that could not be typeset">{escape(latex)}</code>'


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros=_SYNONYMS, allow_unreliable_rendering=True, fancy_error=False)
