import json
import random
import time
from functools import partial
from itertools import islice

import pytest

from benchmarks import records as made_up
from cat.errors import CatError
from cat.link.records.run import Settings, link_records
from cat.link.records.values import names, normal
from cat.link.review import SURE
from cat.workspace import Workspace
from rungs.limits import Limits
from tests.builders.records import groups_in, nodes_of, read_csv, write_csv

HEADER = ["id", "name", "email"]
PEOPLE = [HEADER, ["1", "Ann Quill", "ann@q.example"], ["2", "Quill, Ann", "ANN@q.example"], ["3", "Tom Reed", ""]]


@pytest.fixture
def link(tmp_path):
    def run(*files, fields=None, **settings):
        if fields is not None:
            (tmp_path / "fields.json").write_text(json.dumps(fields))
        chosen = Settings(**{"out": tmp_path / "out.csv", "fields": fields and tmp_path / "fields.json"} | settings)
        return link_records(Workspace(tmp_path).library(), files, chosen)

    return run


@pytest.mark.parametrize(
    ("form", "spellings"),
    [
        (normal.phone, ["+44 20 7946 0100", "(020) 7946-0100", "0044 2079460100", "2079460100.0"]),
        (normal.email, ["Ann <ANN@q.example>", "mailto:ann@q.example", " ann@q.example"]),
        (normal.web, ["https://www.Q.example/", "q.example"]),
        (normal.date, ["1980-03-25", "25/03/1980", "3/25/1980", "25 March 1980", "Mar 25, 1980", "1980-03-25T00:00"]),
        (normal.amount, ["$1,299.50", "1.299,5 €", "1299.5"]),
        (normal.words, ["H&#233;ctor O'Hara", "HECTOR  O’HARA", "He\u0301ctor OHara"]),
        (names.split, ["Dr. Ada van Dyke", "van Dyke, Ada", "Ada van Dyke, Jr."]),
    ],
)
def test_spellings_have_one_normal_form(form, spellings):
    assert len(set(map(form, spellings))) == 1
    assert form(spellings[0])


def test_fillers_are_no_value_but_names_like_them_are():
    assert [normal.words(text) for text in ("N/A", "NULL", "-", "Null", "Na")] == ["", "", "", "null", "na"]
    assert normal.phone("000-000-0000") == ""
    assert normal.phone("020 7946 0100 x12") != normal.phone("020 7946 0100 x13")


def test_formulas_stay_text_and_ordinary_ids_stay_as_they_are(link, tmp_path):
    ids = ["=1+1", "@SUM(A1)", "-2+3", "-7", "+4420", "007", "a-b"]
    link(write_csv(tmp_path / "p.csv", [HEADER, *([name, f"Person {name}", ""] for name in ids)]))
    written = [row[0] for row in read_csv(tmp_path / "out.csv")[1:]]
    assert written == ["'=1+1", "'@SUM(A1)", "'-2+3", "-7", "+4420", "007", "a-b"]


def test_ids_that_two_files_share_are_told_apart(link, tmp_path):
    link(write_csv(tmp_path / "a.csv", PEOPLE[:2]), write_csv(tmp_path / "b.csv", [HEADER, ["1", *PEOPLE[2][1:]]]))
    assert groups_in(tmp_path / "out.csv") == {frozenset(["a/1", "b/1"])}


def test_records_without_ids_are_known_by_their_values(link, tmp_path):
    keys = []
    for rows in (PEOPLE[1:], PEOPLE[:0:-1]):
        report = link(write_csv(tmp_path / "p.csv", [row[1:] for row in [HEADER, *rows]]))
        keys.append([(proposal.left.key, proposal.right.key) for proposal in report.proposals])
    assert keys[0] == keys[1] != []
    assert "no column gives the records' ids" in report.notes[0]


def test_a_single_column_is_a_table(link, tmp_path):
    rows = [["name"], ["Halcyon Gearworks"], ["Tidewater Kelp"], ["Halcyon Gearworks"]]
    assert len(link(write_csv(tmp_path / "p.csv", rows)).proposals) == 1


def test_namesakes_and_a_bare_switchboard_are_left_to_a_person(link, tmp_path):
    rows = [
        ["id", "name", "email", "phone", "company"],
        ["1", "Alex Brandt", "alex.brandt@north.example", "", "North Mills"],
        ["2", "Alex Brandt", "alex.brandt@south.example", "", "South Optics"],
        ["3", "Pat Lee", "", "", "Halcyon"],
        ["4", "Pat Lee", "", "", "Tidewater"],
        ["5", "Jane Gask", "", "020 7946 0100", "Quillmarsh"],
        ["6", "John Gask", "", "020 7946 0100", "Quillmarsh"],
        ["7", "", "", "020 7946 0100", ""],
        ["8", "Tobias Wren", "", "", "Fennwick"],
        ["9", "Wren, Toby", "", "", "Fennwick"],
    ]
    report = link(write_csv(tmp_path / "p.csv", rows))
    assert groups_in(tmp_path / "out.csv") == {frozenset("89")}
    assert ("p/3", "p/4") in [(proposal.left.key, proposal.right.key) for proposal in report.proposals]


def test_any_of_several_addresses_matches(link, tmp_path):
    items = [
        {"id": 1, "who": {"name": "Ann Quill"}, "emails": ["ann@home.example", "aq7@work.example"]},
        {"id": 2, "who": {"name": "A. Quill"}, "emails": ["aq7@work.example"]},
    ]
    (tmp_path / "p.jsonl").write_text("\n".join(map(json.dumps, items)))
    (proposal,) = link(tmp_path / "p.jsonl", fields={"name": "name", "emails": "key:email"}).proposals
    assert ("email", "the same") in [(reason.about, reason.finding) for reason in proposal.reasons]


def test_a_later_run_replaces_only_its_own_tables(link, tmp_path):
    link(write_csv(tmp_path / "a.csv", PEOPLE))
    link(write_csv(tmp_path / "b.csv", PEOPLE))
    link(write_csv(tmp_path / "a.csv", PEOPLE[:2]))
    records = {node["key"] for node in nodes_of(tmp_path / "library") if node.get("@type") == "Record"}
    assert records == {"a/1", "b/1", "b/2", "b/3"}


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [
        (PEOPLE, {"id_columns": ["ident"]}, "no column `ident`"),
        ([*PEOPLE, PEOPLE[1]], {"id_columns": ["id"]}, "2 records have `1` in `id`"),
        (PEOPLE, {"fields": {"emial": "key:email"}}, "did you mean `email`"),
        (PEOPLE, {"fields": {"email": "mail"}}, "`mail`, given for `email`, is not a role"),
        (PEOPLE, {"fields": {"other": {"name": "name"}}}, "gives no role to any column"),
        (PEOPLE, {"gate": 80}, "from 0.5 to 1"),
        ([], {}, "empty"),
    ],
)
def test_bad_input_is_refused_with_its_cause(link, tmp_path, rows, settings, cause):
    with pytest.raises(CatError, match=cause):
        link(write_csv(tmp_path / "p.csv", rows), **settings)
    assert not (tmp_path / "library").exists()


def test_out_never_replaces_an_input(link, tmp_path):
    source = write_csv(tmp_path / "p.csv", PEOPLE)
    with pytest.raises(CatError, match="an input"):
        link(source, out=source)
    assert read_csv(source) == PEOPLE


@pytest.mark.parametrize(
    ("text", "span", "meant"),
    [
        ("Ask Peggy Thornquist.", "Peggy Thornquist", "1"),
        ("Ask Dr. Thornqvist, Monday.", "Thornqvist", None),
        ("We have M. J. Thornquist's reply.", "M. J. Thornquist", "1"),
        ("spoke to margaret thornquist today", "margaret thornquist", "1"),
        ("Ring (020) 7946 0123.", "(020) 7946 0123", "2"),
        ("Ask Joost van der Veldt", "Joost van der Veldt", "2"),
        ("Ask Peter Thornquist.", "Peter Thornquist", None),
        ("Write to info@veldt.example.", "info@veldt.example", None),
    ],
)
def test_mentions_as_people_write_them(link, tmp_path, text, span, meant):
    people = [
        ["id", "name", "phone", "email"],
        ["1", "Margaret Thornquist", "", ""],
        ["2", "van der Veldt, Joost", "+44 20 7946 0123", "info@veldt.example"],
    ]
    link(write_csv(tmp_path / "p.csv", people), write_csv(tmp_path / "n.csv", [["id", "note"], ["1", text]]))
    (mention,) = (node for node in nodes_of(tmp_path / "library") if node.get("role") == "refers")
    assert (mention["span"], mention.get("linked_to")) == (span, meant and f"p/{meant}")


def test_a_parser_that_hangs_is_stopped(link, tmp_path, monkeypatch):
    monkeypatch.setattr("cat.link.records.reading.tables.partial", lambda *_: partial(time.sleep, 60))
    with pytest.raises(CatError, match=r"people\.csv: reading it made no progress"):
        link(write_csv(tmp_path / "people.csv", PEOPLE), limits=Limits(stalled_seconds=1))


def test_columns_under_other_headers_are_lined_up_by_their_words(link, tmp_path):
    one = [["id", "name", "address"], ["a1", "The Golden Lotus", "14 Canal St."], ["a2", "Salt & Ember", "3 Oak Ave."]]
    other = [["id", "Eatery", "Where"], ["b1", "Golden Lotus", "14 Canal Street"], ["b2", "Salt and Ember", "3 Oak Av"]]
    link(write_csv(tmp_path / "one.csv", one), write_csv(tmp_path / "other.csv", other))
    assert groups_in(tmp_path / "out.csv") == {frozenset(["a1", "b1"]), frozenset(["a2", "b2"])}


def test_a_twin_in_a_large_file_is_never_among_the_sure(link, tmp_path):
    people = list(islice(made_up.people(random.Random(1)), 200))
    rows = [[f"p{number}", *person] for number, person in enumerate(people + people[1:100])]
    header = ["id", "first", "last", "dob", "street", "city", "email"]
    report = link(write_csv(tmp_path / "people.csv", [header, *rows, ["twin", "Zebedee", *people[0][1:]]]))
    (twin,) = (one for one in report.proposals if one.right.key == "people/twin")
    assert twin.confidence < SURE
    assert report.sure == 99
