"""What a glyph's name, or a private-use code, says that it is."""

import re

from pymupdf import mupdf

from rungs.latex import SYMBOLS

NEGATION, MAPS_FROM, LEFT_HOOK, RIGHT_HOOK = "\u0338", "\ue000", "\ue001", "\ue002"
BRACE_TIP_UP, BRACE_TIP_DOWN, BRACE_MIDDLE, RADICAL_PIECE = "\ue003", "\ue004", "\ue005", "\ue006"
"""Parts of signs that Unicode has no character for. They never reach the output."""
SURROGATES = range(0xD800, 0xE000)
DOUBLE_BAR_PIECE = "\ue007"


def _table(entries: str) -> dict[str, str]:
    return {entry[1:]: entry[0] for entry in entries.split()}


# Many fonts name a glyph after its LaTeX command.
_TEX_NAMES = {command[1:]: sign for sign, command in SYMBOLS.items() if command[1:].isalpha() and len(command) > 2}
del _TEX_NAMES["oslash"]  # In a font that is ø.
_TEX_NAMES |= _table(
    "ϵepsilon1 εepsilon ϕphi φphi1 ϑtheta1 ϖpi1 ϱrho1 ςsigma1 ϰkappa1 ℓlscript ℘weierstrass \u20d7vector ′prime "
    "⋅periodcentered ⋅dotmath ∗asteriskmath ⋄diamondmath ∓minusplus ⊖circleminus ⊘circledivide ⊙circledot "
    "◯circlecopyrt ∘openbullet ∙bullet ≍equivasymptotic ⪯precedesequal ⪰followsequal ≪lessmuch ≫greatermuch "
    "≺precedes ≻follows ≃similarequal ≅simequal ↗arrownortheast ↘arrowsoutheast ↖arrownorthwest ↙arrowsouthwest "
    "∋owner ▽triangleinv ℜRfractur ℑIfractur ⊤latticetop ⊥perpendicular ⊎unionmulti ⊢turnstileleft ⊣turnstileright "
    "⌊floorleft ⌋floorright ⌈ceilingleft ⌉ceilingright ⟨angbracketleft ⟩angbracketright ⟨angleleft ⟩angleright "
    "|bar ‖bardbl ↕arrowbothv ⇕arrowdblbothv ≀wreathproduct ∐coproduct ⊔unionsq ⊓intersectionsq ⊑subsetsqequal "
    "⊒supersetsqequal ⌣slurbelow ⌢slurabove ↼arrowlefttophalf ↽arrowleftbothalf ⇀arrowrighttophalf ↼harpoonleftup "
    "⇁arrowrightbothalf ⇀harpoonrightup ▷triangleright ◁triangleleft ≜defines ≧greaterdblequal ≦lessdblequal "
    "⩾greaterorequalslant ⩽lessorequalslant ≲lessorsimilar ≳greaterorsimilar ≶lessorgreater ⇌harpoonleftright "
    "⇋harpoonrightleft ∖integerdivide ⋉multicloseleft ⋊multicloseright ℏplanckover2pi1 ℏplanckover2pi ∉nelement "
    "≠nequal ≇notapproxequal ⊊subsetnoteql ⊊subsetornotdbleql ⊈notsubseteql ∤notbar ∦notparallel ≁notsimilar "
    "∄notexistential ■squaresolid ⊠squaremultiply ⊞squareplus ⊨satisfies ⊩forces ⇝squiggleright ↠dblarrowheadright "
    "⇉dblarrowright ⊴triangleleftequal ⊵trianglerightequal ≼precedesorcurly ≽followsorcurly ✓check ⊏squareimage "
    "⊐squareoriginal ↾harpoonupright ≔colonequal ∮contintegral ˆhat ˜tilde √radicallow ⟦dblbracketleft "
    "⟧dblbracketright ıdotlessi ȷdotlessj ⎛parenlefttp ⎜parenleftex ⎝parenleftbt ⎞parenrighttp ⎟parenrightex "
    "⎠parenrightbt ⎡bracketlefttp ⎢bracketleftex ⎣bracketleftbt ⎤bracketrighttp ⎥bracketrightex ⎦bracketrightbt "
    "⎧bracelefttp ⎨braceleftmid ⎩braceleftbt ⎫bracerighttp ⎬bracerightmid ⎭bracerightbt ⎪braceex ⏐vextendsingle "
    "⏐barex ⏐arrowvertex ⎷radicalbt ⌠integraltp ⎮integralex ⌡integralbt"
) | {
    "negationslash": NEGATION,
    "mapsto": MAPS_FROM,
    "mapstochar": MAPS_FROM,
    "arrowhookleft": LEFT_HOOK,
    "arrowhookright": RIGHT_HOOK,
    "radicalvertex": RADICAL_PIECE,
    "radicaltp": RADICAL_PIECE,
    "vextenddouble": DOUBLE_BAR_PIECE,
    "bardblex": DOUBLE_BAR_PIECE,
    "bracehext": BRACE_MIDDLE,
    "bracehtipupleft": BRACE_TIP_UP,
    "bracehtipupright": BRACE_TIP_UP,
    "bracehtipdownleft": BRACE_TIP_DOWN,
    "bracehtipdownright": BRACE_TIP_DOWN,
}
_SIZE = re.compile(r"(?<=.{3})(?:[bB]igg?\d*|text|display|wide(?:r|st|\d)?)$")
_LARGE = dict(zip("∪∩⊎⊔∨∧⊕⊗⊙", "⋃⋂⨄⨆⋁⋀⨁⨂⨀", strict=True))
_LETTER = re.compile(r"([A-Za-z])(bbb|cal|scr|frak)")
_LETTER_ALPHABETS = {"bbb": "mathbb", "cal": "mathcal", "scr": "mathcal", "frak": "mathfrak"}
_BRACE_PARTS = {"uni23DF.lt": BRACE_TIP_UP, "uni23DE.lt": BRACE_TIP_DOWN}
_STIX_CALLIGRAPHIC = range(0xE22D, 0xE247)

ADOBE_PIECES = dict(zip(map(chr, range(0xF8E6, 0xF8FF)), "⏐⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True)) | dict(
    zip(map(chr, range(0xF0E6, 0xF0FF)), "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\ufffd⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True)
)
"""The Symbol font's pieces, under Adobe's private codes and under those that Windows gives them."""


_CAMBRIA_RUNS = {
    0x0723: "𝐴𝐵𝐶𝐷𝐸𝐹𝐺𝐻𝐼𝐽𝐾𝐿𝑀𝑁𝑂𝑃𝑄𝑅𝑆𝑇𝑈𝑉𝑊𝑋𝑌𝑍𝑎𝑏𝑐𝑑𝑒𝑓𝑔ℎ𝑖𝑗𝑘𝑙𝑚𝑛𝑜𝑝𝑞𝑟𝑠𝑡𝑢𝑣𝑤𝑥𝑦𝑧",
    0x07D9: "αβγδεζηθικλμνξοπρσςτυφχψω∂ϵ",
    0x0B34: "0123456789+−=",
    0x0BBA: "𝐴𝐵𝐶𝐷𝐸𝐹𝐺𝐻𝐼𝐽𝐾𝐿𝑀𝑁𝑂𝑃𝑄𝑅𝑆𝑇𝑈𝑉𝑊𝑋𝑌𝑍𝑎𝑏𝑐𝑑𝑒𝑓𝑔ℎ𝑖𝑗𝑘𝑙𝑚𝑛𝑜𝑝𝑞𝑟𝑠𝑡𝑢𝑣𝑤𝑥𝑦𝑧",
    0x0D45: "+−±×",
    0x0D4C: "=",
    0x123A: "(){}[]",
}
CAMBRIA = {start + index: sign for start, signs in _CAMBRIA_RUNS.items() for index, sign in enumerate(signs)}
"""Cambria Math's commonest glyphs by their numbers, which is all that a printer driver keeps of them."""


def named(name: str) -> tuple[str, str | None]:
    """The character, or "" if the name says nothing, and the alphabet if the name gives one."""
    if name.startswith(("uni23DE.", "uni23DF.")) and "size" not in name:
        return _BRACE_PARTS.get(name, BRACE_MIDDLE), None
    stem = name.partition(".")[0]
    if letter := _LETTER.fullmatch(stem):
        return letter[1], _LETTER_ALPHABETS[letter[2]]
    bare = _SIZE.sub("", stem)
    sign = _TEX_NAMES.get(bare) or _standard(bare)
    if sign and ord(sign) in _STIX_CALLIGRAPHIC:
        return chr(ord("A") + _STIX_CALLIGRAPHIC.index(ord(sign))), "mathcal"
    return (sign if bare == stem else _LARGE.get(sign, sign)), None


def _standard(name: str) -> str:
    """By Adobe's glyph list, or as uni2207 or u1D434."""
    if code := re.fullmatch(r"(?:uni|u)([0-9A-F]{4,5})", name):
        return chr(int(code[1], 16)) if int(code[1], 16) not in SURROGATES else ""
    value = mupdf.fz_unicode_from_glyph_name_strict(name)
    return chr(value) if value > 0 else ""
