"""The one LaTeX spelling of each mathematical character, whichever format it came from. KaTeX accepts them all."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache


def _commands(table: str) -> dict[str, str]:
    return {entry[0]: "\\" + entry[1:] for entry in table.split()}


GREEK = _commands(
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa ϰvarkappa λlambda μmu "
    "νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ϝdigamma ΓGamma "
    "ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
RELATIONS = {"=": "=", "<": "<", ">": ">", "≔": ":=", "≕": "=:"} | _commands(
    "≤leq ≥geq ≠neq ≡equiv ≈approx ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ⋘lll ⋙ggg ≺prec ≻succ ⪯preceq ⪰succeq "
    "≼preccurlyeq ≽succcurlyeq ⩽leqslant ⩾geqslant ≦leqq ≧geqq ≲lesssim ≳gtrsim ⪅lessapprox ⪆gtrapprox ≶lessgtr "
    "≷gtrless ≍asymp ≐doteq ≜triangleq ≊approxeq ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊊subsetneq "
    "⊋supsetneq ⊈nsubseteq ⊉nsupseteq ⊏sqsubset ⊐sqsupset ⊑sqsubseteq ⊒sqsupseteq ⋐Subset ⊢vdash ⊣dashv ⊨models "
    "⊩Vdash ⊬nvdash ⊭nvDash ⟂perp ∣mid ∤nmid ∥parallel ∦nparallel ≮nless ≯ngtr ≰nleq ≱ngeq ≁nsim ≇ncong ⋈bowtie "
    "⌣smile ⌢frown ⊲vartriangleleft ⊳vartriangleright ⊴trianglelefteq ⊵trianglerighteq ∴therefore ∵because →to "
    "←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ⟶longrightarrow ⟵longleftarrow "
    "⟷longleftrightarrow ⟹Longrightarrow ⟸Longleftarrow ⟺Longleftrightarrow ↦mapsto ⟼longmapsto ↪hookrightarrow "
    "↩hookleftarrow ↑uparrow ↓downarrow ↕updownarrow ⇑Uparrow ⇓Downarrow ⇕Updownarrow ↗nearrow ↘searrow ↖nwarrow "
    "↙swarrow ⇀rightharpoonup ⇁rightharpoondown ↼leftharpoonup ↽leftharpoondown ⇌rightleftharpoons "
    "⇋leftrightharpoons ⇄rightleftarrows ⇆leftrightarrows ⇉rightrightarrows ↠twoheadrightarrow ↣rightarrowtail "
    "⇝rightsquigarrow ↛nrightarrow ⇏nRightarrow ↾upharpoonright ⊸multimap"
)
OPERATORS = {"+": "+", "−": "-", "∗": "*"} | _commands(
    "±pm ∓mp ×times ÷div ⋅cdot ∘circ ∙bullet ⋆star ⋄diamond ∩cap ∪cup ⊎uplus ⊓sqcap ⊔sqcup ∧wedge ∨vee ∖setminus "
    "⊕oplus ⊖ominus ⊗otimes ⊘oslash ⊙odot ⊞boxplus ⊟boxminus ⊠boxtimes ⊛circledast ⋉ltimes ⋊rtimes ≀wr ⨿amalg "
    "◁triangleleft ▷triangleright ∔dotplus ⊻veebar"
)
LARGE_OPERATORS = _commands(
    "∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ∯oiint ⋃bigcup ⋂bigcap ⨄biguplus ⨆bigsqcup ⋁bigvee ⋀bigwedge "
    "⨁bigoplus ⨂bigotimes ⨀bigodot"
)
OPENING = {"(": "(", "[": "["} | _commands("{{ ⟨langle ⌊lfloor ⌈lceil ⟦llbracket")
CLOSING = {")": ")", "]": "]"} | _commands("}} ⟩rangle ⌋rfloor ⌉rceil ⟧rrbracket")
_OTHERS = _commands(
    "∞infty ∂partial ∇nabla ∀forall ∃exists ∄nexists ¬neg ∅emptyset ℵaleph ℶbeth ℏhbar ℓell ℘wp ℜRe ℑIm ıimath ȷjmath "
    "⊤top ⊥bot ⊺intercal ∠angle ∡measuredangle △triangle ▽triangledown □square ■blacksquare ◊lozenge ◯bigcirc "
    "★bigstar ♭flat ♮natural ♯sharp ♣clubsuit ♢diamondsuit ♡heartsuit ♠spadesuit †dagger ‡ddagger …ldots ⋯cdots "
    "⋮vdots ⋱ddots √surd ∁complement ℧mho ðeth ✓checkmark §S ¶P £pounds ‖| \\backslash ## $$ %% && __"
) | {"′": "'", "″": "''", "‴": "'''", "°": r"^\circ", "^": r"\wedge", "≢": r"\not\equiv", "⊄": r"\not\subset"}
SYMBOLS = GREEK | RELATIONS | OPERATORS | LARGE_OPERATORS | OPENING | CLOSING | _OTHERS
"""Each character that LaTeX does not write as itself."""

LOOKALIKES = str.maketrans(
    "\xb5\u2126\u2206ϒ·•◦~∶\u2329\u232a\u3008\u3009⧵⁄∕ħ⌀∊‐–ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "μΩΔΥ⋅∙∘∼:⟨⟩⟨⟩∖//ℏ∅∈−−ABEZHIKMNOPTXo"
)
"""Characters that stand for another in a formula."""

ACCENTS = {
    mark: "\\" + name
    for name, marks in {
        "hat": "\u0302^ˆ",
        "tilde": "\u0303~˜",
        "bar": "\u0304\u0305¯ˉ‾",
        "dot": "\u0307˙",
        "ddot": "\u0308¨",
        "dddot": "\u20db",
        "check": "\u030cˇ",
        "breve": "\u0306˘",
        "acute": "\u0301´",
        "grave": "\u0300`",
        "mathring": "\u030a˚",
        "vec": "\u20d7\u20d1→",
        "overleftarrow": "\u20d6←",
        "overleftrightarrow": "\u20e1↔",
        "overbrace": "⏞",
        "underbrace": "⏟",
        "underline": "\u0332_",
    }.items()
    for mark in marks
}
_WIDE_ACCENTS = {r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline", r"\vec": r"\overrightarrow"}

FUNCTIONS = frozenset(
    re.findall(
        r"\w+",
        "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log "
        "max min Pr sec sin sinh sup tan tanh",
    )
)
"""The names that have a command of their own."""

_ALPHABETS = {
    "DOUBLE-STRUCK": "mathbb",
    "SCRIPT": "mathcal",
    "FRAKTUR": "mathfrak",
    "BLACK-LETTER": "mathfrak",
    "MONOSPACE": "mathtt",
    "SANS-SERIF": "mathsf",
    "BOLD ITALIC": "boldsymbol",
    "BOLD": "mathbf",
    "ITALIC": "",
    "PLANCK": "",
}
# Compatibility decomposition would turn these variant letters into the ordinary ones.
_VARIANT_GREEK = {"EPSILON": "ϵ", "THETA": "ϑ", "KAPPA": "ϰ", "PHI": "ϕ", "RHO": "ϱ", "PI": "ϖ"}
_COMMAND = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|[{}^_&]")
_CHARACTERS = {command: sign for sign, command in reversed(SYMBOLS.items()) if command.startswith("\\")} | {
    "\\" + name: name for name in FUNCTIONS
}
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_ONE_SYMBOL = re.compile(r"(?:\\[a-z]+\{)?(?:\\[A-Za-z]+|.)\}?")
_TEXT_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)


@cache
def unstyled(character: str) -> tuple[str, str | None]:
    """A letter of Unicode's mathematical alphabets as the plain letter and its alphabet: ℝ is R in "mathbb".

    The alphabet is "" for italic, which needs no command, and None for any other character.
    """
    if character in SYMBOLS or not ("\U0001d400" <= character <= "\U0001d7ff" or "ℂ" <= character <= "ⅉ"):
        return character, None
    name = unicodedata.name(character, "")
    alphabet = next((command for word, command in _ALPHABETS.items() if word in name), None)
    if alphabet is None:
        return character, None
    variant = _VARIANT_GREEK.get(name.split()[-2]) if name.endswith(" SYMBOL") else None
    return variant or unicodedata.normalize("NFKC", character), "" if "ⅅ" <= character <= "ⅉ" else alphabet


@cache
def symbol(character: str) -> str:
    """One character of a formula: α is \\alpha and ℝ is \\mathbb{R}."""
    letter, alphabet = unstyled(character)
    letter = letter.translate(LOOKALIKES)
    spelled = SYMBOLS.get(letter) or (letter if letter.isascii() else text(letter))
    return styled(spelled, alphabet or "")


def symbols(characters: str) -> str:
    return joined([symbol(character) for character in characters if not "\u2061" <= character <= "\u2064"])


def styled(latex: str, alphabet: str) -> str:
    if alphabet == "mathbf" and latex.startswith("\\") and latex[1:2].islower():
        alphabet = "boldsymbol"  # \mathbf leaves small Greek letters and signs as they are.
    return f"\\{alphabet}{{{latex}}}" if alphabet else latex


def accented(mark: str, base: str) -> str:
    """`mark` is a key of ACCENTS. Over more than one symbol it takes its wide form."""
    command = ACCENTS[mark]
    return f"{command if _ONE_SYMBOL.fullmatch(base) else _WIDE_ACCENTS.get(command, command)}{{{base}}}"


def function(name: str) -> str:
    return "\\" + name if name in FUNCTIONS else f"\\operatorname{{{name.translate(_TEXT_ESCAPES)}}}"


def text(words: str) -> str:
    return f"\\text{{{words.translate(_TEXT_ESCAPES)}}}"


def scripted(base: str, sub: str = "", sup: str = "") -> str:
    """The subscript comes first, and only a single letter or digit goes without braces."""
    for sign, script in (("_", sub), ("^", sup)):
        if script:
            base += sign + (script if len(script) == 1 and script.isalnum() else f"{{{script}}}")
    return base


def printed(formula: str) -> str:
    """The characters that it prints, without their arrangement: \\frac{\\alpha}{2} is α2."""
    return _COMMAND.sub(lambda found: _CHARACTERS.get(found[0], ""), formula)


def joined(parts: Iterable[str]) -> str:
    """With a space only where a command would run into a letter."""
    whole = ""
    for part in parts:
        whole += " " + part if part[:1].isalnum() and _ENDS_IN_COMMAND.search(whole[-24:]) else part
    return whole
