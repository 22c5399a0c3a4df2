"""The files that a run writes for an analyst."""

import csv

import pytest

from cat.api import Cat
from cat.errors import CatError
from cat.link.review import ReviewSession
from cat.workspace import Workspace

CUSTOMERS = """customer_id,name,email,city,born
1001,Ilse Marrowby,ilse@q.example,Leeds,1900-01-01
1002,Tomas Quell,tq@q.example,York,1971-03-04
1003,Omar Lindqvist,ol@q.example,=Hull,1988-12-30
1004,Ilse Marrowby,ilse@q.example,Leeds West,1980-02-03
"""
INVOICES = """invoice_no,bill_to,billing_email,amount
9001,"Quell, Tomas",,80.00
9002,I. Marrowby,ilse@q.example,15.00
9003,Omar Lindquist,,44.00
9004,Nadia Fenwick,nf@q.example,12.00
"""


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}


@pytest.fixture
def cat(tmp_path):
    (tmp_path / "list.csv").write_text(CUSTOMERS)
    (tmp_path / "billing.csv").write_text(INVOICES)
    return Cat(tmp_path)


def accept_all(root):
    session = ReviewSession(Workspace(root).library(None), "ann")
    session.decide(session.waiting(), "accepted")


def test_rows_keep_their_values_and_invoices_name_their_customers(cat, tmp_path):
    report = cat.link_records("list.csv", "billing.csv", rows="rows.csv")
    rows = read(tmp_path / "rows.csv")
    assert [rows[str(number)]["refers_to"] for number in range(9001, 9005)] == ["1002", "1001", "1003", ""]
    assert (rows["1004"]["entity"], rows["1004"]["city"], rows["1003"]["city"]) == ("1001", "Leeds West", "'=Hull")
    assert (float(rows["1004"]["confidence"]), rows["1002"]["confidence"]) == (report.proposals[0].confidence, "")
    accept_all(tmp_path)
    cat.link_records("list.csv", "billing.csv", rows="rows.csv")
    assert read(tmp_path / "rows.csv")["1004"]["confidence"] == "1.0000"


def test_a_merged_record_says_where_each_value_came_from(cat, tmp_path):
    cat.link_records("list.csv", merged="merged.csv")
    merged = read(tmp_path / "merged.csv")
    assert list(merged) == ["1001", "1002", "1003"]
    wanted = {"records": "1001; 1004", "born": "1980-02-03", "born from": "1004", "born others": ""}
    wanted |= {"city": "Leeds West", "city from": "1004", "city others": "Leeds", "name from": "1001"}
    assert wanted.items() <= merged["1001"].items()


def test_each_table_may_be_given_its_id_and_a_row_without_one_has_its_number(cat, tmp_path):
    (tmp_path / "plain.csv").write_text("name,email\nZed Zane,z@q.example\nAl Ash,a@q.example\nZed Zane,z@q.example\n")
    cat.link_records("plain.csv", out="out.csv")
    assert [tuple(row.values()) for row in read(tmp_path / "out.csv").values()] == [("1", "1"), ("2", "2"), ("3", "1")]
    cat.link_records("list.csv", "billing.csv", id_column=["list=born", "bill_to"], out="out.csv")
    assert {"1971-03-04", "Omar Lindquist"} < set(read(tmp_path / "out.csv"))


def test_a_decision_made_before_the_id_column_was_known_still_holds(cat, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("cat.link.records.reading.ids._likely_column", lambda *_: None)
        assert cat.link_records("list.csv").proposals[0].left.key.startswith("list/row-")
        accept_all(tmp_path)
    assert cat.link_records("list.csv", rows="rows.csv").proposals == []
    assert read(tmp_path / "rows.csv")["1004"]["confidence"] == "1.0000"


def test_two_outputs_may_not_be_one_file(cat):
    with pytest.raises(CatError, match="--merged"):
        cat.link_records("list.csv", out="one.csv", merged="one.csv")
