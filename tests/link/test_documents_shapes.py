"""Collections of many shapes in one library, where none may disturb another."""

from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cat.link.documents import clauses, codes
from tests.builders import tender
from tests.builders.citing import COLLECTIONS
from tests.workspace import Workspace


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("shapes"))
    tender.ingest_texts(ws, {name: text for files, _ in COLLECTIONS.values() for name, text in files.items()})
    return ws.json("link:documents")


@pytest.mark.parametrize("name", COLLECTIONS)
def test_a_collection_gets_its_links_and_no_others(report, name):
    files, wanted = COLLECTIONS[name]
    slugs = {PurePath(file).stem.lower() for file in files}
    assert {link for link in tender.between(report) if link[0] in slugs} == wanted


def test_what_is_in_doubt_goes_to_review(report):
    assert tender.between(report, "review") == {
        ("build", "req~gate.closes~1", "wishes", "req~gate.closes~2"),
        ("joiner", "883412", "stock", "883412"),
        ("visitor", "G-2", "garden", "G-2"),
    }


@pytest.mark.parametrize(
    "text", ["2031-01-14", "14.01.2031", "on 3 May 2031", "P 114 kW", "230V", "1234.50", "Table 3", "400x250mm", "21st"]
)
def test_values_and_dates_are_no_codes(text):
    assert list(codes.find(text)) == []


def test_a_key_keeps_numbers_apart():
    assert len({codes.key(text) for text in ("S 1.1", "S 11", "S 1.10", "S 1.01", "S 1.1a")}) == 5


@given(st.text("AbS§ 019.-_~\\\n/:()[]–", max_size=40))
def test_every_span_lies_in_its_text(text):
    for start, end, spellings in codes.find(text):
        assert all(spelling.key in codes.key(text[start:end]) for spelling in spellings)
    for start, end, mark in clauses.cited(text):
        assert mark.text == " ".join(text[start:end].split())


def test_a_report_cites_its_standard_by_table_bare_number_and_undated_name(ws):
    headings = "4.1 Materials", "4.2 Ground clearance", "5.1 Measuring", "5.2 Load"
    standard = "# Swings\n\nDocument no.: NKS 4410:2021\n" + "".join(f"\n## {one}\n\nText.\n" for one in headings)
    report = (
        "# Findings\n\n| Clause | Subject | Verdict |\n|-|-|-|\n"
        "| 4.1 | Materials | Pass |\n| 4.2 | Clearance | Fail |\n\n"
        "Measured according to 5.1 of NKS 4410.\n\n"
        "It wore, as in 5.2 years of use. NKS 4410:2009, clause 5.2 asked less.\n"
    )
    tender.ingest_texts(ws, {"swings.md": standard, "findings.md": report})
    spans = {span for _, span, *_ in tender.between(ws.json("link:documents"))}
    assert spans == {"4.1", "4.2", "5.1", "NKS 4410"}


def test_codes_that_open_titles_are_numbers_only_in_a_series(ws):
    texts = {
        "wire.md": "# OMX-10: Frames\n\nKeys are in OMX-20, and hashed with SHA-256.\n",
        "keys.md": "# OMX-20: Keys\n\nThey protect OMX-10.\n",
        "study.md": "# SHA-256: a study\n\nIt is fast.\n",
    }
    tender.ingest_texts(ws, texts)
    assert {span for _, span, *_ in tender.between(ws.json("link:documents"))} == {"OMX-10", "OMX-20"}
