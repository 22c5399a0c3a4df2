import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from cat.browse.viewer.markup import render
from cat.browse.viewer.withholding import notice

TAGS = {"div", "p", "blockquote", "pre", "table", "thead", "tr", "th", "td", "ul", "ol", "li", "hr"}
TAGS |= {"em", "strong", "code", "sup", "span"}
ATTRIBUTES = {"class", "dir", "tabindex", "role", "aria-label", "scope", "value"}
SCRAPS = [
    *("<script>", "</script>", '<img src=x onerror="a()">', "<!--", "[a](javascript:b)", "![a](//x/y)", "<http://x>"),
    *("\n", "\n\n", "    ", "> ", "- ", "1. ", "# ", "```", "`", "*", "**", "\\", "&lt;", '"', "é", "词", "word "),
    *("| a | b |\n| - | - |\n", "|", "[^1]", "[^1]: ", "[1]", "[1]: x", "[", "]", "](", ")", "---", "==="),
]


@given(st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join), st.booleans(), st.integers(0, 80))
def test_no_text_brings_a_tag_or_an_address_of_its_own(text, styled, offset):
    rendered = render(text, [(min(offset, len(text)), "<span></span>")], styled)
    for element in html.fromstring(f"<div>{rendered.html}</div>").iter():
        assert element.tag in TAGS
        assert set(element.attrib) <= ATTRIBUTES
    assert len(rendered.stretches) == 2


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 and __init__",
        "a[i](x) ![b](c)",
        r"\\host\*.txt",
        "`tick` &amp; <b>",
        "[1]: Ibid.",
        "<http://example.org>",
    ],
)
def test_a_printed_text_keeps_every_character(text):
    assert render(text, styled=False).stretches == [text]


def test_only_the_escapes_that_ingest_added_are_taken_out():
    assert render("\\# 1\n\n| a\\|b |\n| --- |", styled=False).stretches == ["# 1 a|b"]


def test_raised_and_lowered_words_are_shown_so_and_other_tags_stay_text():
    rendered = render('E<sub>max</sub> fell.<sup>[4]</sup> <sup id="a">b</sup> <sub>c', styled=False)
    assert [(one.tag, one.text) for one in html.fromstring(rendered.html)] == [("sub", "max"), ("sup", "[4]")]
    assert rendered.stretches == ['E_max fell.^[4] <sup id="a">b</sup> <sub>c']


def test_footnotes_and_list_numbers_stay_as_printed():
    rendered = render("Salt.[^3]\n\n2. one\n7. two\n\n[^3]: Ibid.")
    assert rendered.stretches == ["Salt. [3] one two [3] Ibid."]
    assert html.fromstring(rendered.html).xpath("//li/@value") == ["2", "7"]


def test_a_page_can_turn_within_a_paragraph():
    rendered = render("Déjà vu, 又一次 again.", [(9, "<hr>")])
    assert rendered.stretches == ["Déjà vu,", "又一次 again."]
    assert "vu, <hr>又" in rendered.html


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
