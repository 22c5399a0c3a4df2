"""Blocks as HTML."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import html

from cat.browse.viewer.formulas import displayed_formula, inline_formula
from cat.browse.viewer.markup import inline
from cat.browse.viewer.tables import table_html
from cat.browse.viewer.withholding import notice
from rungs.document.blocks import CellSpan, Origin, Table
from rungs.document.reader import read_markdown
from rungs.document.stretches import read_stretches

TAGS = {"div", "table", "thead", "tbody", "tr", "th", "td", "em", "strong", "code", "sup", "sub", "s", "span", "i"}
ATTRIBUTES = {"class", "tabindex", "role", "aria-label", "scope", "title", "data-latex"}
SCRAPS = [
    *("<script>", "</script>", '<img src=x onerror="a()">', "<!--", "[a](javascript:b)", "![a](//x/y)", "<http://x>"),
    *("\n", "\n\n", "    ", "> ", "- ", "1. ", "# ", "```", "`", "*", "**", "\\", "&lt;", '"', "é", "词", "word "),
    *(
        "| a | b |\n| - | - |\n",
        "|",
        "[^1]",
        "[^1]: ",
        "[1]",
        "[",
        "]",
        "](",
        ")",
        "<sup>",
        "</sup>",
        "~~",
        "$",
        "$x<y$",
    ),
]
LATEX = ["\\text{", "}", "<img src=x>", "\\ref{", "\\eqref{a}", "\\href{//x}{", '"', "\\color{", "\\tag{", "&", "x"]


def shown(markdown):
    (block,) = read_markdown(markdown)
    return inline(block.text, block.marks)


def elements(markup):
    return list(html.fromstring(f"<div>{markup}</div>").iter())


@given(st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join), st.integers(0, 80))
def test_no_text_brings_a_tag_or_an_address_of_its_own(text, offset):
    for block in read_markdown(text):
        inserts = [(min(offset, len(block.text)), "<i></i>")]
        is_table = isinstance(block, Table)
        found = elements(table_html(block, text, inserts) if is_table else inline(block.text, block.marks, inserts))
        for element in (one for one in found if not one.xpath("ancestor-or-self::math")):
            assert element.tag in TAGS
            assert set(element.attrib) <= ATTRIBUTES
        assert [element.tag for element in found].count("i") == 1


@given(st.lists(st.sampled_from(LATEX), max_size=8).map("".join))
@example("\\text{<img src=x>}")
@example("\\eqref {a}")
def test_no_formula_brings_a_tag_or_an_address_of_its_own(latex):
    for element in elements(displayed_formula(latex)):
        assert element.tag in TAGS or element.tag.startswith("m")
        assert not {"href", "src", "id"} & set(element.attrib)


def test_marks_nest_and_a_link_shows_its_words_and_address():
    assert shown("**10<sup>3</sup>** ~~\\$40~~") == "<strong>10<sup>3</sup></strong> <s>$40</s>"
    assert html.fromstring(shown("See [the tides](https://example.org).")).text_content() == (
        "See the tides (https://example.org)."
    )


def test_a_page_can_turn_within_a_paragraph():
    assert inline("Déjà vu, 又一次 again.", inserts=[(9, "<hr>")]) == "Déjà vu, <hr>又一次 again."


def test_a_formula_keeps_its_own_number_and_is_given_no_other():
    numbered = html.fromstring(displayed_formula("\\frac{a}{b} \\tag{3.1}"))
    assert [one.text for one in numbered.xpath("//mfrac/*")] == ["a", "b"]
    assert numbered.xpath("//*[@class='number']/text()") == ["(3.1)"]
    assert html.fromstring(displayed_formula("\\begin{align}a&=b\\label{x}\\end{align}")).text_content() == "a=b"


@pytest.mark.parametrize("latex", ["\\unknown{x}", "\\sqrt" * 30_000 + " x"], ids=["unknown", "deep"])
def test_a_formula_that_cannot_be_typeset_is_shown_as_written(latex):
    assert html.fromstring(inline_formula(latex)).findtext("code") == latex


def test_every_header_row_is_a_header_and_a_currency_sign_joins_its_figure():
    rows = [
        ["", "Year", "", ""],
        ["", "2023", "", "Note"],
        ["Sales", "$", "1,200", "Up"],
        ["Costs", "", "(30)", "Flat"],
    ]
    table = Table.of(rows, header_rows=2, spans=[CellSpan(0, 1, 1, 3), CellSpan(1, 1, 1, 2)])
    shown = html.fromstring(table_html(table, "Accounts"))
    assert [(one.text, one.get("colspan")) for one in shown.xpath("//thead//th")] == [
        *[("Year", "3"), ("2023", "2"), ("Note", None)]
    ]
    assert shown.xpath("//tbody/tr/th[@scope='row']/text()") == ["Sales", "Costs"]
    assert [(one.text, one.get("colspan")) for one in shown.xpath("//td[@class='figure']")] == [
        *[("$ 1,200", "2"), ("(30)", None)]
    ]


def test_a_long_text_read_in_stretches_gives_the_same_blocks_on_the_same_lines():
    text = (
        "Salt and\nwool.\n\n- a\n    - b\n- c\n\n```\nx\n\ny\n```\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n> Ibid.\n\n" * 9
    )
    for size in range(40, 90):
        stretches = list(read_stretches(text, [Origin(0, None, 5)], size))
        assert len(stretches) > 5
        assert [block for blocks in stretches for block in blocks] == read_markdown(text, [Origin(0, None, 5)])


@pytest.mark.parametrize(("opening", "line"), [("```\n", "# x\n"), ("| a |\n| - |\n", "| x |\n"), ("", "x\n")])
def test_a_block_longer_than_a_stretch_goes_on_as_its_own_kind(opening, line):
    blocks = [block for blocks in read_stretches(opening + line * 100, [], 50) for block in blocks]
    assert len(blocks) > 1
    assert {block.kind for block in blocks} == {read_markdown(opening + line)[0].kind}
    assert sum(block.text.count("x") for block in blocks) == 100


@pytest.mark.parametrize(
    ("record", "link"),
    [
        ({"page": "/items/1", "uri": "https://example.org/1"}, "/items/1"),
        ({"page": "//example.net/1", "uri": "https://example.org/1"}, "https://example.org/1"),
        ({"uri": "javascript:a()"}, None),
        ({"id": "10665/1"}, None),
    ],
)
def test_a_record_is_linked_by_its_page_then_its_address_and_never_by_a_guess(record, link):
    withheld = notice([{"path": "a/", "reason": "No licence.", "record": record}])
    assert (withheld.record, withheld.line) == (link, "Withheld — No licence.")
