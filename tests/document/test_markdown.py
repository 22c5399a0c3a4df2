"""What the writer writes, the reader reads back: text stays text, and only real markup is escaped."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rungs.document.blocks import (
    CellSpan,
    Code,
    Doubt,
    Figure,
    Footnote,
    Formula,
    ListItem,
    Origin,
    Paragraph,
    Table,
)
from rungs.document.marking import marked, plain, plain_text
from rungs.document.reader import read_markdown
from rungs.document.writer import markdown, write
from rungs.reading import Section

SIGNS = [*"ab1é$*_~`<>&[]()!#|\\-+=.:^;", " ", " ", "amp;", "1.", "<b>", "[^1]", "$$", "---"]
words = st.lists(st.sampled_from(SIGNS), min_size=1, max_size=9).map(lambda signs: " ".join("".join(signs).split()))
words = words.filter(bool)
marks = st.one_of(
    st.builds(marked, st.sampled_from(["sup", "sub", "struck"]), words),
    st.builds(marked, st.just("math"), st.sampled_from(["x_i", r"a \| b", r"\frac{1}{2}", "|x|<y*z*"])),
    st.builds(marked, st.just("link"), words, st.just("https://example.org/a")),
    st.just(marked("note", target="7")),
)
line = st.lists(st.one_of(words, words, marks), min_size=1, max_size=4).map(lambda parts: " ".join(parts) + "x")
line = st.one_of(words, line.filter(lambda text: "\ufde0 " not in text.partition("\ufdd5")[2]))
text = st.lists(line, min_size=1, max_size=3).map("\n".join)
blocks = st.one_of(
    st.builds(Paragraph, text, st.booleans()),
    st.builds(ListItem, text, st.just(0), st.sampled_from(["-", "1.", "12)"])),
    st.builds(Code, words),
    st.builds(Figure, words, address=st.just("a.png")),
    st.builds(Table.of, st.lists(st.lists(line, min_size=2, max_size=2), min_size=2, max_size=3)),
)


def section(*blocks):
    return Section("", list(blocks))


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.lists(blocks, min_size=1, max_size=3))
def test_blocks_are_read_back_as_they_were_written(made):
    made = section(*made, Footnote("A note.", "7")).blocks
    found = read_markdown(markdown(made))
    assert [(block.kind, block.text, block.marks) for block in found] == [
        (block.kind, block.text, block.marks) for block in made
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "It costs $40 today and $50 tomorrow.",
        "See [1] and [2], or 3 * 4 * 5, if x < 5 & y > 2.",
        "Call read_file_now in C:\\Users, about ~5 times.",
        "Sales* rose in 2023. R&D did too.",
    ],
)
def test_an_ordinary_sentence_is_written_as_it_is_typed(sentence):
    assert markdown([Paragraph(sentence)]) == sentence
    assert [(block.text, block.marks) for block in read_markdown(sentence)] == [(sentence, [])]


def test_prices_stay_prices_beside_a_formula():
    found = section(Paragraph(f"{marked('struck', '$40')} or $30 for {marked('math', 'n^2')}, 10{marked('sup', '3')}"))
    assert found.text == r"<s>\$40</s> or \$30 for $n^2$, 10<sup>3</sup>"
    assert plain_text(found.blocks[0]) == "~~$40~~ or $30 for $n^2$, 10³"
    assert [(block.text, block.marks) for block in read_markdown("US$5/US$6")] == [("US$5/US$6", [])]


def test_a_script_is_never_run_into_its_base_in_plain_text():
    assert plain(f"x{marked('sup', 'a+b')} y{marked('sub', 'k')}{marked('note', target='1')}") == "x^(a+b) y_k"


def test_each_column_has_one_complete_heading_and_each_row_its_labels():
    rows = [["", "", "Six Months", ""], ["", "", "2023", "2022"], ["Sales", "East", "1", "2"], ["", "West", "3", "4"]]
    table = Table.of(rows, header_rows=2, spans=[CellSpan(0, 2, 1, 2), CellSpan(2, 0, 2, 1)])
    assert markdown([table]).splitlines() == [
        "|  |  | Six Months / 2023 | Six Months / 2022 |",
        "| --- | --- | --- | --- |",
        "| Sales | East | 1 | 2 |",
        "| Sales | West | 3 | 4 |",
    ]


def test_nested_lists_keep_their_depth_and_numbers():
    items = [ListItem("a"), ListItem("b", 1, "3."), ListItem("c", 2), ListItem("more", 1, ""), ListItem("d")]
    found = read_markdown(markdown(items))
    assert [(item.text, item.depth, item.marker) for item in found] == [
        (item.text, item.depth, item.marker) for item in items
    ]


def test_origins_come_back_at_the_same_words():
    lines = [f"é *a* {marked('sup', '2')} ", "<b> second ", "third"]
    origins = [Origin(len("".join(lines[:index])), 1, index + 1, (0, index, 9, 9)) for index in range(3)]
    rows = [Origin(0, 2, row, (0, row, 9, 9)) for row in (1, 2)]
    made = section(ListItem("".join(lines), origins=origins), Table.of([["a", "b"], ["c", "d"]], rows)).blocks
    written = write([*made, Formula("x=1", origins=[Origin(0, 3, 1, (1, 1, 2, 2))])])
    item, table, formula = read_markdown(written.text, written.origins)
    assert [item.text[origin.offset :][:3] for origin in item.origins] == ["é *", "<b>", "thi"]
    assert [(table.text[origin.offset], origin.line) for origin in table.origins] == [("a", 1), ("c", 2)]
    assert (formula.kind, formula.text, formula.origins[0].page) == ("formula", "x=1", 3)


def test_lines_of_a_source_file_are_counted_on():
    found = read_markdown("# T\n\none\ntwo\n\n| a |\n|---|\n| b |", [Origin(0, None, 10)])
    assert [[origin.line for origin in block.origins] for block in found] == [[10], [12, 13], [15, 17]]


def test_a_flag_stands_once_before_the_first_block_that_it_touches():
    doubts = [Doubt("order", "Columns may be interleaved.", 1, flag="order uncertain")]
    assert markdown([Paragraph("a", doubts=doubts), Paragraph("b", doubts=doubts)]) == "[order uncertain]\n\na\n\nb"
