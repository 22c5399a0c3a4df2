import pymupdf
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pymupdf import mupdf

from rungs import latex
from rungs.document.marking import plain_text
from rungs.pdf.math import glyphs as device
from rungs.pdf.math import names, reading
from tests.builders.formulas import (
    ITALIC,
    ROMAN,
    SYMBOL,
    Box,
    Paper,
    accented,
    barred,
    fraction,
    glyphs,
    grid,
    limits,
    root,
    row,
    scripts,
)
from tests.builders.pdf import LEFT, edited


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path / "paper.pdf").text().skip(12)


def blocks(reading):
    return [block for section in reading.sections for block in section.blocks]


def displayed(reading):
    return [block.text for block in blocks(reading) if block.kind == "formula"]


def text(reading):
    return "\n".join([plain_text(block) for block in blocks(reading)])


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (row(scripts("x", "i", "2"), " + ", scripts("e", sup="−λt")), r"x_i^2 + e^{-\lambda t}"),
        (row(scripts("x", sup=scripts("a", "k"))), "x^{a_k}"),
        (row("f′(x)"), "f'(x)"),
        (row(scripts("x", sup="2"), "°"), r"x^2{}^\circ"),
        (fraction("a + b", "2π"), r"\frac{a + b}{2\pi}"),
        (fraction("1", root("2n")), r"\frac{1}{\sqrt{2n}}"),
        (row("x − ", barred("x"), " + ", accented("ˆ", "u")), r"x - \bar{x} + \hat{u}"),
        (row(limits("∑", "i=1", "n"), " ", scripts("p", "i")), r"\sum_{i=1}^n p_i"),
        (row(glyphs("sin"), "(ωt)"), r"\sin(\omega t)"),
        (grid("[", ["ab", "cd"], "]"), r"\begin{bmatrix} a & b \\ c & d \end{bmatrix}"),
        (
            grid("{", [["1", row(glyphs("if"), " x > 0")], ["0", glyphs("otherwise")]]),
            r"\begin{cases} 1 & \text{if }x > 0 \\ 0 & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_a_displayed_formula_is_rebuilt_with_its_number(paper, read, formula, expected):
    reading = read(paper.display("y = ", formula, number="2.1").text(5).save())
    assert displayed(reading) == [f"y = {expected} \\tag{{2.1}}"]
    assert not reading.doubts
    assert not reading.tables


def test_lines_aligned_at_a_relation_are_one_formula(paper, read):
    paper.display("y = (a + b)c", x=250, step=15).display("= ac + bc", x=250 + 10 * row("y ").width)
    assert displayed(read(paper.text(5).save())) == [r"\begin{aligned} y &= (a + b)c \\ &= ac + bc \end{aligned}"]


def test_a_formula_in_a_sentence_leaves_the_words_and_punctuation_outside(paper, read):
    paper.sentence("The depth (with ", row(scripts("d", "k"), " = 64"), ") grows for every ", row("n"), ", as shown.")
    assert "The depth (with $d_k = 64$) grows for every $n$, as shown." in text(read(paper.save()))


def test_a_formula_broken_across_lines_is_whole(paper, read):
    paper.sentence("The survey of the northern road and all the winter stores gives ", row("α = β +"))
    paper.sentence(row("2γ"), " in every season.")
    assert r"$\alpha = \beta + 2\gamma$" in text(read(paper.save()))


def test_a_stop_after_a_formula_follows_it_closely(paper, read):
    paper.sentence("The survey of the northern road and all the winter stores gives ", row("α = β +"))
    paper.sentence(row("2γ"), ", and then ", row("α = λ").put(Box(0.15), 2.25), ", in every season.")
    assert r"$\alpha = \beta + 2\gamma$, and then $\alpha = \lambda$, in every" in text(read(paper.save()))


def test_a_fractions_bar_is_found_on_a_page_drawn_at_ten_times_its_size(paper, read):
    formula = row("α = ", fraction("1", "2π"))
    ((x0, x1, rise),), formula.rules = formula.rules, []
    y = 10 * (paper.height - paper.y + 10 * rise)
    bar = f"q 0.1 0 0 0.1 0 0 cm 3.98 w {2500 + 100 * x0} {y} m {2500 + 100 * x1} {y} l S Q ".encode()

    def draw_first(document):
        (contents,) = document[0].get_contents()
        document.update_stream(contents, bar + document.xref_stream(contents))

    path = edited(paper.display(formula, x=250).text(5).save(), draw_first)
    assert displayed(read(path)) == [r"\alpha = \frac{1}{2\pi}"]


def test_the_lines_beside_a_drop_cap_are_not_its_scripts(paper, read):
    paper.at(LEFT, paper.y + 12, "T", 30, ROMAN)
    for words, formula in ("he survey of the northern road gives ", "α = β"), ("in the winter, and then ", "γ = 2λ"):
        paper.draw(row(formula), paper.at(LEFT + 20, paper.y, words, 10, ROMAN))
        paper.skip(12)
    written = " ".join(text(read(paper.text(3).save())).split())
    assert r"The survey of the northern road gives $\alpha = \beta$ in the winter, and then $\gamma = 2" in written


def test_a_sentence_goes_on_overleaf_with_a_formula(paper, read):
    paper.heading("Tides", level=1).text(2).heading("Dues", level=1)
    full = (
        "and the survey records the northern road and the winter stores of the harbour in every season of the year by"
    )
    paper.lines(full, full, full, font=ROMAN).page()
    paper.sentence(row("α = β"), ". The harbour shelters the winter stores.", font="Helvetica")
    assert r"the year by $\alpha = \beta$. The" in text(read(paper.save()))


def test_an_article_in_an_italic_sentence_is_no_variable(paper, read):
    paper.sentence("Let there be a ", row("λ = 1"), " such that all is well.", font=ITALIC)
    assert r"Let there be a $\lambda = 1$ such" in text(read(paper.save()))


def test_a_notes_mark_after_a_formula_is_no_exponent(paper, read):
    paper.sentence("The harbour is known to have ", row("α = ", scripts("β", sup="7")), " in every season.")
    paper.skip(500).at(LEFT, paper.y - 3, "7", 5.5, ROMAN)
    paper.at(LEFT + 4, paper.y, "As the older charter records.", 8, ROMAN)
    reading = read(paper.save())
    assert r"$\alpha = \beta$" in text(reading)
    assert [block.label for block in blocks(reading) if block.kind == "footnote"] == ["7"]


def test_a_tables_rule_is_no_fraction_bar_and_its_cells_hold_formulas(paper, read):
    top = paper.y
    for cells in [
        [glyphs("Name"), glyphs("Rate")],
        [row("α = 1"), glyphs("0.25")],
        [scripts("β", "2"), glyphs("0.75")],
    ]:
        paper.draw(cells[0], 200)
        paper.draw(cells[1], 260)
        paper.skip(14)
    for y in (top - 10, top + 4, top + 32):
        paper.canvas.rect(198, paper.height - y, 82, 0.4, 0, 1)
    (table,) = read(paper.skip(20).text(5).save()).tables
    assert table.rows == [["Name", "Rate"], [r"$\alpha = 1$", "0.25"], [r"$\beta_2$", "0.75"]]


def test_a_bookmark_finds_a_heading_that_holds_a_formula(paper, read):
    paper.bookmark("The case of α = 0", y=paper.y - 10)
    paper.sentence("The case of ", row("α = 0"), font="Times-Bold").skip(8).text(5)
    paper.heading("Other cases", level=1).text(9)
    section = read(paper.save()).sections[1]
    assert section.title == "The case of α = 0"
    assert section.blocks[0].text.startswith("The furnace")


def test_a_radical_drawn_with_lines_is_a_root(paper, read):
    x, y = paper.draw(row("y = "), 280), paper.height - paper.y
    end = paper.draw(row("a + b"), x + 7)
    path = paper.canvas.beginPath()
    path.moveTo(x, y + 3)
    for point in [(x + 3, y - 2), (x + 6, y + 9), (end, y + 9)]:
        path.lineTo(*point)
    paper.canvas.setLineWidth(0.4)
    paper.canvas.drawPath(path)
    assert displayed(read(paper.skip(30).text(5).save())) == [r"y = \sqrt{a + b}"]


def test_a_formula_with_a_rule_left_over_is_marked_as_not_read(paper, read):
    struck = row("y = α + βx + γ")
    struck.rules.append((1.5, 3.5, 0.05))
    reading = read(paper.display(struck).text(5).save())
    assert "[formula not read: y = α + βx + γ]" in text(reading).splitlines()
    assert not displayed(reading)
    assert [(doubt.kind, doubt.page, bool(doubt.box)) for doubt in reading.doubts] == [("formula", 1, True)]


def test_hidden_text_does_not_reach_a_formula(paper, read):
    x = paper.draw(row("α = 1"), LEFT)
    paper.canvas.setFillGray(1)
    paper.draw(row(" + 987654"), x)
    assert "987654" not in text(read(paper.save()))


def test_units_prices_and_italic_words_are_no_formulas(paper, read):
    paper.sentence(
        "It draws 5 ",
        glyphs("μ", SYMBOL),
        "A ",
        glyphs("≈", SYMBOL),
        " 2 mA from a 10 k",
        glyphs("Ω", SYMBOL),
        " load.",
    )
    paper.sentence(
        "TNF-",
        glyphs("α", SYMBOL),
        " costs US 5 ",
        glyphs("in vitro", ITALIC),
        ", see item ",
        glyphs("b", ITALIC),
        " below.",
    )
    assert "$" not in text(read(paper.save()))


def test_a_page_without_mathematics_is_not_read_glyph_by_glyph(paper, read, monkeypatch):
    monkeypatch.delattr(reading, "read_glyph_by_glyph")
    paper.sentence(glyphs("•", SYMBOL), " Keep it at 5 ", glyphs("±", SYMBOL), " 1 degrees.")
    assert "5 ± 1 degrees" in text(read(paper.save()))


def with_font(paper, name, font, characters, claimed, producer=""):
    """A sentence with signs in an embedded font that has been given another name, and lies about them."""

    def write(document):
        document.set_metadata({"producer": producer})
        page = document[0]
        page.insert_font("signs", fontbuffer=font.buffer)
        x = LEFT
        for before, sign in zip(["We find that ", " ", " "], characters, strict=True):
            page.insert_text((x, paper.y), before, fontname="tiro", fontsize=10)
            x += pymupdf.get_text_length(before, "tiro", 10)
            page.insert_text((x, paper.y), sign, fontname="signs", fontsize=10)
            x += font.text_length(sign, 10)
        page.insert_text((x, paper.y), " holds in every season.", fontname="tiro", fontsize=10)
        (xref,) = [entry[0] for entry in page.get_fonts() if entry[4] == "signs"]
        descendant = int(document.xref_get_key(xref, "DescendantFonts")[1].strip("[]").split()[0])
        for owner in (xref, descendant):
            document.xref_set_key(owner, "BaseFont", f"/{name}")
        descriptor = int(document.xref_get_key(descendant, "FontDescriptor")[1].split()[0])
        document.xref_set_key(descriptor, "FontName", f"/{name}")
        pairs = [
            f"<{font.has_glyph(ord(sign)):04x}> <{ord(lie):04x}>" for sign, lie in zip(characters, claimed, strict=True)
        ]
        cmap = "begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange "
        cmap += f"3 beginbfchar {chr(10).join(['', *pairs])} endbfchar endcmap"
        document.update_stream(int(document.xref_get_key(xref, "ToUnicode")[1].split()[0]), cmap.encode())

    return edited(paper.save(), write)


def test_a_publishers_font_that_lies_is_read_by_its_shapes(paper, read):
    reading = read(with_font(paper, "AdvP123", pymupdf.Font("symb"), "λ≤π", "l#p"))
    assert r"We find that $\lambda \leq \pi$ holds" in text(reading)


@pytest.mark.parametrize(("claimed", "producer"), [("   ", "Microsoft® Word 2010"), ('!"#', "Quartz PDFContext")])
def test_an_equation_whose_glyphs_word_did_not_name_is_read_by_its_shapes(paper, read, claimed, producer):
    reading = read(with_font(paper, "CambriaMath", pymupdf.Font("symb"), "λ≤π", claimed, producer))
    assert r"We find that $\lambda \leq \pi$ holds" in text(reading)


def test_a_framed_number_has_no_bars(paper, read):
    paper.sentence("We find that ", row("α = β"), " in every season.").skip(20).at(LEFT + 1, paper.y, "2.0", 10, ROMAN)
    foot = paper.height - paper.y - 2
    for x, y, width, height in (0, 0, 15, 0.4), (0, 11, 15, 0.4), (0, 0, 0.4, 11), (14.6, 0, 0.4, 11):
        paper.canvas.rect(LEFT + x, foot + y, width, height, 0, 1)
    assert "2.0" in text(read(paper.skip(30).text(3).save())).splitlines()


def test_a_glyph_like_none_that_is_known_is_unknown_and_a_doubt(paper, read):
    reading = read(with_font(paper, "AdvP123", pymupdf.Font("cjk"), "龍鬱龜", "\ue100\ue101\ue102"))
    assert "We find that \ufffd \ufffd \ufffd holds" in text(reading)
    assert [doubt.kind for doubt in reading.doubts] == ["glyph"]


def test_a_line_of_plain_prose_is_not_taken_apart(paper, read, monkeypatch):
    find, seen = reading.find_formulas, []

    def watched(placed, drawn):
        seen.extend(glyph.text for glyph, *_ in placed)
        return find(placed, drawn)

    monkeypatch.setattr(reading, "find_formulas", watched)
    paper.sentence("The stores (all 12 of them) were counted.")
    paper.sentence("Each of them then holds ", row("α = β"), " sacks.")
    paper.sentence("The whole count took about log(2) days.")
    assert r"holds $\alpha = \beta$ sacks. The whole count took about $\log(2)$ days." in text(read(paper.save()))
    assert "The stores (all 12 of them) were counted." in seen


def test_a_number_that_ends_a_broken_formula_is_not_left_in_the_prose(paper, read):
    paper.sentence("The survey of the northern road and all the winter stores gives ", row("α = β +"))
    paper.sentence("25 in every season of the year.")
    assert r"$\alpha = \beta + 25$ in every" in text(read(paper.save()))


def test_a_fraction_of_phrases_keeps_their_spaces(paper, read):
    paper.display("α = ", fraction(glyphs("Sacks that were sold"), glyphs("Sacks that were ever stored")))
    expected = r"\alpha = \frac{\text{Sacks that were sold}}{\text{Sacks that were ever stored}}"
    assert displayed(read(paper.text(5).save())) == [expected]


def test_glyphs_are_copied_as_the_bindings_would_give_them(paper, read, monkeypatch):
    copy, compared = device._copied, []

    def checked(span):
        *head, items = copied = copy(span)
        last, trm = mupdf.FzTextSpan(span).items(span.len - 1), span.trm
        compared.append(head == [int(span.font.this), (trm.a, trm.b, trm.c, trm.d), span.wmode])
        compared.append(items[-1] == (last.x, last.y, last.adv, last.gid, last.ucs, last.cid))
        return copied

    monkeypatch.setattr(device, "_copied", checked)
    read(paper.display("α = β").save())
    assert compared
    assert all(compared)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("summationdisplay", ("∑", None)),
        ("uniontext", ("⋃", None)),
        ("parenleftbig4", ("(", None)),
        ("integral.size1sl", ("∫", None)),
        ("Rbbb", ("R", "mathbb")),
        ("u1D434", ("𝐴", None)),
        ("oslash", ("ø", None)),
        ("H11005", ("", None)),
    ],
)
def test_glyph_names(name, expected):
    assert names.named(name) == expected


def test_spelling():
    assert latex.symbols("αx≤ℝ𝐯𝜙") == r"\alpha x\leq\mathbb{R}\mathbf{v}\phi"
    assert [latex.accented("^", base) for base in ("x", "xy")] == [r"\hat{x}", r"\widehat{xy}"]


_PLACES = st.floats(0, 8).map(lambda value: round(value, 1))
_HEIGHTS = st.sampled_from([-1.2, -0.6, -0.2, 0, 0, 0, 0.25, 0.4, 0.7, 1.2])


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            _PLACES, _HEIGHTS, st.sampled_from("αβ=+(){}|∑√′12→\uf8eb\uf8ed\uf8f1"), st.sampled_from([0.7, 1, 1.6])
        ),
        max_size=25,
    ),
    st.lists(st.tuples(_PLACES, _PLACES, _HEIGHTS), max_size=4),
)
def test_any_heap_of_signs_gives_balanced_latex_and_keeps_the_prose(read, tmp_path_factory, signs, rules):
    paper = Paper(tmp_path_factory.mktemp("heap") / "heap.pdf").text().skip(20)
    paper.draw(Box(8, [(*sign, SYMBOL) for sign in signs], [(min(a, b), max(a, b), y) for a, b, y in rules]), 260)
    reading = read(paper.skip(40).text(5).save())
    assert text(reading).count("season") == 8
    for formula in displayed(reading):
        bare = formula.replace(r"\{", "").replace(r"\}", "")
        assert bare.count("{") == bare.count("}")


@pytest.mark.parametrize("shift", [0, 0.3, 0.6])
def test_an_operator_takes_no_limit_from_the_scripts_of_another_line(paper, read, shift):
    paper.sentence("The first is ", Box(shift), row(scripts("∑", "k"), " x"), " for every boat that enters.")
    paper.sentence("The first is ", row(glyphs("max"), " α"), " for every boat that leaves.").skip(-1)
    paper.sentence("The first is ", Box(shift), row(scripts("∏", sup="n"), " y"), " for every boat that stays.")
    found = text(read(paper.text(3).save()))
    assert all(formula in found for formula in (r"$\sum_k x$", r"$\max \alpha$", r"$\prod^n y$"))


@pytest.mark.parametrize("font", ["Times-Bold", ITALIC])
def test_a_unit_in_a_bold_or_italic_line_is_no_formula(paper, read, font):
    unit = scripts(glyphs("m", font), sup=glyphs("2", font))
    paper.sentence("Floor area in ", unit, " for each warehouse", font=font).display("y = ", fraction("a", "π"))
    assert "Floor area in m² for each" in text(read(paper.text(3).save()))


def test_the_underline_of_a_superscript_is_no_underscore(paper, read):
    linked = scripts(glyphs("metre"), sup="2")
    linked.rules.append((glyphs("metre").width, linked.width, -0.03))
    paper.sentence("The rent is by the ", linked, " of floor.").display("y = ", fraction("a", "π"))
    assert "by the metre² of floor" in text(read(paper.text(3).save()))


def test_a_number_stays_with_its_formula_among_short_lines(tmp_path, read):
    paper = Paper(tmp_path / "paper.pdf")
    full = "The dues of every boat are worked out in the same way, whatever it carries and however long it stays."
    margin = paper.at(LEFT, paper.y, full, 10, ROMAN)
    paper.skip(150)
    for _ in range(6):
        paper.sentence("The rate for each boat of the northern fleet follows:")
    paper.skip(14).at(margin - 10 * glyphs("(7)").width, paper.y, "(7)", 10, ROMAN)
    paper.display("y = ", fraction("a", "π"), x=LEFT + 100)
    assert displayed(read(paper.save())) == [r"y = \frac{a}{\pi} \tag{7}"]
