import pymupdf
import pytest

from tests.builders.scans import saved, write

SUBJECTS = ["anchors", "buoys", "cables", "davits", "engines", "flags", "gulls", "hulls"]


def numbered(footers, tree=None):
    document = pymupdf.open()
    for footer, subject in zip(footers, SUBJECTS, strict=False):
        page = document.new_page()
        write(page, [f"This page of the handbook is about {subject} and their care."] * 3, top=200)
        write(page, [footer], top=810, left=280)
    if tree:
        document.xref_set_key(document.pdf_catalog(), "PageLabels", tree)
    return document


def labels_of(reading):
    return [label.label for label in reading.facts.labels]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "<</Kids[<</Limits[0 0]/Nums[0<</S/r>>]>><</Limits[2 2]/Nums[2<</S/D>>]>>]>>",
            ["i", "ii", "1", "2", "3", "4"],
        ),
        ("<</Nums[0<</S/A/St 26>>]>>", ["Z", "AA", "BB"]),
        ("<</Nums[0<</P(Cover)>>1<</S/D/P<FEFF0416002D>>>]>>", ["Cover", "Ж-1", "Ж-2"]),
        ("<</Nums[1<</S/R/St 4>>]>>", [None, "IV", "V"]),
    ],
)
def test_declared_labels(read, tmp_path, tree, expected):
    assert labels_of(read(saved(numbered([""] * len(expected), tree), tmp_path))) == expected


def test_an_unreadable_label_tree_is_noted_and_printed_numbers_are_used(read, tmp_path):
    reading = read(saved(numbered(["7", "8", "9"], "<</Kids[(nonsense)]>>"), tmp_path))
    assert labels_of(reading) == ["7", "8", "9"]
    assert [(unread.where, unread.coverage) for unread in reading.unread] == [("page labels", None)]


@pytest.mark.parametrize("form", ["{}", "- {} -", "Page {} of 40", "{} / 40", "Handbook 2019 | {}", "{} Handbook 2019"])
def test_printed_numbers(read, tmp_path, form):
    reading = read(saved(numbered([form.format(number) for number in range(11, 15)]), tmp_path))
    assert labels_of(reading) == ["11", "12", "13", "14"]


def test_unnumbered_pages_are_counted_only_within_a_run(read, tmp_path):
    reading = read(saved(numbered(["", "", "ii", "iii", "1", "2", "", "4"]), tmp_path))
    assert labels_of(reading) == [None, "i", "ii", "iii", "1", "2", "3", "4"]
    assert [label.physical for label in reading.facts.labels if label.source == "interpolated"] == [2, 7]


def test_the_printed_number_wins_and_the_conflict_is_recorded(read, tmp_path):
    reading = read(saved(numbered(["21", "22", "23"], "<</Nums[0<</S/D>>]>>"), tmp_path))
    assert labels_of(reading) == ["21", "22", "23"]
    assert reading.facts.diagnostics.page_label_conflicts.count == 3


def test_a_number_that_does_not_count_the_pages_is_no_label(read, tmp_path):
    assert labels_of(read(saved(numbered(["Handbook, edition 2"] * 4), tmp_path))) == []
