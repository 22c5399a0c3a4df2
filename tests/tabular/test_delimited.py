import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rungs import routing, tabular
from rungs.limits import Limits
from rungs.refusal import RefusalError
from rungs.request import Request
from rungs.tabular.records import Dialect, records

PLAIN = "item,price,sold\nbolt,1.5,10\nnut,2,20\n"
HEADERS = ["item", "price", "sold"]


@pytest.fixture
def saved(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "stock.csv").write_bytes(text.encode(encoding))
        return tmp_path / "stock.csv"

    return write


def rows_of(path):
    request = Request(path, path.parent)
    return {name: list(rows) for name, rows in tabular.rows(request, routing.route(request))}


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        *(PLAIN.replace(",", separator) for separator in ("\t", ";", "|", ", ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",\n", "\n \n")),
        "item;price;sold\nbolt;1,5;10\nnut;2,0;20\n",
        '"item","price","sold"\n"bolt, ""M6""\nzinc","1,5",10\nnut,2,20',
        'item,price,sold\n"a \\"big\\" bolt, zinc",1,10\nnut,2,20\n',
        'item,price,sold\n6" bolt,1,10\n"nut" M6,2,20\n',
        "sep=;\n" + PLAIN.replace(",", ";"),
        "Stock report\n\n" + PLAIN,
        "Stock report,,\n,,\n" + PLAIN + ",,\n,,\n",
        "Exported by,Ada\nDate,2024-01-02\n\n" + PLAIN,
        "# Made on Monday, by hand, in pencil\n# Version 2\n" + PLAIN,
        "Part,,Figures\n" + PLAIN,
        "item,price,sold\nbolt,1.5\nnut,2,20\n",
        PLAIN + "\x1a",
    ],
)
def test_a_table_is_the_same_however_it_was_saved(read, saved, text):
    [sheet] = read(saved(text)).facts.sheets
    assert (sheet.name, sheet.headers, sheet.rows, sheet.columns) == ("stock", HEADERS, 3, 3)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("prénom,année\nZoé,2\n", name) for name in ("utf-8", "utf-8-sig", "utf-32", "utf-16-le", "cp1252")),
        ("\ufeffprénom,année\nZoé,2\n", "utf-16-le"),
        ("\ufeffprénom,année\nZoé,2\n", "utf-16-be"),
        ("имя,город\nИван,Москва\n", "cp1251"),
        ("名前,年齢\n佐藤,30\n", "cp932"),
        ("姓名,年龄\n张三,30\n", "gbk"),
    ],
)
def test_encodings(saved, text, encoding):
    assert rows_of(saved(text, encoding)) == {"stock": [line.split(",") for line in text.lstrip("\ufeff").split()]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_on_the_last_line(saved, encoding):
    path = saved(PLAIN + "washer,3,30\n" * 30_000 + "écrou à tête,4,40\n", encoding)
    assert rows_of(path)["stock"][-1] == ["écrou à tête", "4", "40"]


def test_a_guessed_encoding_is_named(read, saved):
    assert "windows-1251" in read(saved("имя,город\nИван,Москва\n", "cp1251")).note


def test_an_unclosed_quote_does_not_swallow_the_rows_after_it(read, saved):
    path = saved('title\tyear\n"Weird\t1999\nPlain\t2000\n"Odd\t2001\nLast\t2002\n')
    assert [row[0] for row in rows_of(path)["stock"]] == ["title", '"Weird', "Plain", '"Odd', "Last"]
    assert [unread.where for unread in read(path).unread] == ["line 2 and 1 more"]


def test_ragged_rows_keep_every_cell(read, saved):
    path = saved("a,b,c\n1,27,,too long\n,too short\n0,mixed,17\n")
    [sheet] = read(path).facts.sheets
    assert (sheet.headers, sheet.rows, sheet.columns) == (["a", "b", "c"], 4, 4)
    assert rows_of(path)["stock"][1:3] == [["1", "27", "", "too long"], ["", "too short", "", ""]]


@pytest.mark.parametrize(
    "text",
    [
        'id,shape\n1,"{""type"": ""Point"", ""at"": [1, 2]}"\n2,"{""type"": ""Point"", ""at"": [3, 4]}"\n',
        "<TICKER>,<CLOSE>\nABC,1.5\nDEF,2.5\n",
        "id,What did you think of the talk and of the room that it was held in?\n1,Fine.\n2,Too long.\n",
        "id,text\n1," + "x" * 200_000 + "\n2,y\n",
        "Price (net),Mass [kg]\n1,2\n3,4\n",
        "dose,mean (n = 5)\n1,2\n3,4\n",
    ],
    ids=["json", "angles", "question", "long", "brackets", "equation"],
)
def test_cells_may_look_like_code_or_prose(read, saved, text):
    [sheet] = read(saved(text)).facts.sheets
    assert (sheet.headers, sheet.rows) == (text.split("\n")[0].split(","), 3)


def test_a_table_without_a_header_gets_no_invented_one(read, saved):
    path = saved("bolt,1.5\nnut,2\n")
    reading = read(path)
    assert (reading.facts.sheets[0].headers, reading.facts.sheets[0].rows) == ([], 2)
    assert "no row names the columns" in reading.note
    assert rows_of(path)["stock"] == [["", ""], ["bolt", "1.5"], ["nut", "2"]]


def test_too_many_cells_are_refused(read, saved):
    with pytest.raises(RefusalError, match="sheet_cells"):
        read(saved(PLAIN), limits=Limits(sheet_cells=8))


@given(st.lists(st.lists(st.text('a,;"\n\r\t'), min_size=2, max_size=4), max_size=6), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_is_read_back(rows, delimiter):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows(rows)
    text.seek(0)
    assert list(records(text, Dialect(delimiter), [])) == rows
