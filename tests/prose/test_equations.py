import pytest
from lxml import etree

from rungs.office.equations import from_mathml, from_omml, from_tex


def r(text):
    return f"<r><t>{text}</t></r>"


@pytest.mark.parametrize(
    ("latex", "mathml", "omml"),
    [
        (r"\alpha x\leq2", "<mi>α</mi><mi>x</mi><mo>≤</mo><mn>2</mn>", r("α𝑥 ≤ 2")),
        (r"\sin x", "<mi>sin</mi><mo>\u2061</mo><mi>x</mi>", f"<func><fName>{r('sin')}</fName><e>{r('x')}</e></func>"),
        (
            r"\sum_i^{n+1}a",
            "<munderover><mo>∑</mo><mi>i</mi><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></munderover><mi>a</mi>",
            f"<nary><naryPr><chr val='∑'/></naryPr><sub>{r('i')}</sub><sup>{r('n+1')}</sup><e>{r('a')}</e></nary>",
        ),
        (
            r"\binom{n}{2}",
            "<mfenced><mfrac linethickness='0'><mi>n</mi><mn>2</mn></mfrac></mfenced>",
            f"<d><e><f><fPr><type val='noBar'/></fPr><num>{r('n')}</num><den>{r(2)}</den></f></e></d>",
        ),
        (
            r"\bar{x}",
            "<mover><mi>x</mi><mo>¯</mo></mover>",
            f"<acc><accPr><chr val='\u0305'/></accPr><e>{r('x')}</e></acc>",
        ),
        (
            r"\begin{pmatrix}a & b\end{pmatrix}",
            "<mo>(</mo><mtable><mtr><mtd><mi>a</mi></mtd><mtd><mi>b</mi></mtd></mtr></mtable><mo>)</mo>",
            f"<d><e><m><mr><e>{r('a')}</e><e>{r('b')}</e></mr></m></e></d>",
        ),
        (
            r"\mathbb{R}",
            "<mi mathvariant='double-struck'>R</mi>",
            "<r><rPr><scr val='double-struck'/></rPr><t>R</t></r>",
        ),
        ("f'", "<msup><mi>f</mi><mo>′</mo></msup>", f"<sSup><e>{r('f')}</e><sup>{r('′')}</sup></sSup>"),
    ],
)
def test_every_format_has_one_spelling(latex, mathml, omml):
    spelled = from_mathml(etree.XML(f"<math>{mathml}</math>")), from_omml(etree.XML(f"<oMath>{omml}</oMath>"))
    assert spelled[0] == spelled[1]
    assert spelled[0].replace(" ", "") == latex.replace(" ", "")


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        (r"{\displaystyle \mathbb {R} }", r"\mathbb{R}"),
        (r"{\displaystyle a}+{b}", r"{\displaystyle a}+{b}"),
        ("\\begin{align*}a&=b % why\n\\end{align*}", r"\begin{aligned}a&=b \end{aligned}"),
    ],
)
def test_an_authors_tex_loses_only_its_wrappers(source, latex):
    assert from_tex(source) == latex
