import pytest
from hypothesis import given
from hypothesis import strategies as st

from rungs.pdf.headings.folding import fold
from rungs.pdf.headings.numbering import read_number, split_title


@pytest.mark.parametrize(
    ("text", "division", "path"),
    [
        ("2.10.1 Dues", "", (2, 10, 1)),
        ("3.0 Dues", "", (3,)),
        ("B.2. Dues", "", (2, 2)),
        ("XIV. Dues", "", (14,)),
        ("(c) Dues", "", (3,)),
        ("Chapter Twelve: Dues", "chapter", (12,)),
        ("PART IV—DUES", "part", (4,)),
        ("Item 1A. Dues", "article", (1,)),
        ("Anhang C Gebühren", "appendix", (3,)),
        ("Глава 2. Сборы", "chapter", (2,)),
        ("3. fejezet", "chapter", (3,)),
        ("第二十三条 港务费", "article", (23,)),
        ("（二）费率", "", (2,)),
    ],
)
def test_numbers_are_read(text, division, path):
    number = read_number(text)
    assert (number.division, number.path) == (division, path)


@pytest.mark.parametrize("text", ["A New Quay", "2024 in review", "3D charts", "Part of the fleet", "Article 5 Dues"])
def test_what_is_no_number_stays_in_the_title(text):
    assert split_title(text) == (None, text)


@given(st.lists(st.sampled_from([*"1IAb.)( -第章一²٣", "Part ", "Chapter ", "Dues", "one"]), max_size=8).map("".join))
def test_splitting_a_title_loses_no_letter_or_digit(text):
    number, title = split_title(text)
    assert fold(f"{number or ''}{title}") == fold(text)
