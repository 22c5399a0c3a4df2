"""Tables that refer to things, told from tables that list the same things, and the ids of each."""

import json

import pytest

from cat.link.review import SURE
from tests.builders.records import groups_in, read_csv
from tests.workspace import Workspace

PRODUCTS = """sku,name,brand,price
P1,Acme Cordless Drill 18V,Acme,99
P4,Kingston DataTraveler 32GB USB Stick,Kingston,8.99
P10,Bosch Garden Hose 20m,Bosch,25
"""
PHONES = "P11,Apple iPhone 15,Apple,799\nP12,Apple iPhone 15 Pro,Apple,999\n"
ORDERS = "id,sku,qty\no1,P1,2\no2,P4,1\no3,P10,5\n"
NAMED = {
    "products": PRODUCTS,
    "books": "id,isbn,title\nb1,978-0-00-000001-1,Tides of the North\nb2,978-0-00-000002-8,A Winter Orchard\n",
    "customers": "id,name,email\nc1,Maria Quill,mq@q.example\nc2,Robert Reed,rr@r.example\n",
}


@pytest.fixture
def link(tmp_path):
    def run(*options, **tables):
        for name, text in tables.items():
            (tmp_path / f"{name}.csv").write_text(text)
        return Workspace(tmp_path).run("link:records", *(f"{name}.csv" for name in tables), "--out", "g.csv", *options)

    return run


@pytest.mark.parametrize(
    ("name", "text", "column", "target"),
    [
        ("orders", ORDERS, "sku", "products"),
        ("orders", "sku,qty\nP1,2\nP4,1\n", "sku", "products"),
        ("picks", ORDERS + "o4,P1,2\no5,X7,1\no6,X8,1\no7,X9,1\n", "sku", "products"),
        ("export", "order_no,sku,product_name\n7,P1,Acme Cordless Drill 18V\n8,P4,Kingston Stick\n", "sku", "products"),
        ("loans", "id,isbn,due\nl1,9780000000011,2024-05-01\nl2,9780000000028,2024-06-11\n", "isbn", "books"),
        ("invoices", "id,name,email,total\ni1,Maria Quill,mq@q.example,12.50\n", "email", "customers"),
        ("export", "Nummer,Kunde,Mail,Summe\n9001,Maria Quill,mq@q.example,12.50\n", "Mail", "customers"),
        ("q3", "Invoice #,name,email\n9001,Maria Quill,mq@q.example\n", "email", "customers"),
        ("calls", "id,customer_email,minutes\nk1,MQ@q.example,12\n", "customer_email", "customers"),
    ],
)
def test_a_record_is_not_the_thing_that_it_refers_to(link, name, text, column, target):
    report = json.loads(link("--json", **{name: text, target: NAMED[target]}).stdout)
    (table,) = (table for table in report["tables"] if table["name"] == name)
    assert (table["kind"], table["roles"][column], report["proposals"]) == (None, "ref", [])


@pytest.mark.parametrize(
    ("text", "options", "pair"),
    [
        ("sku,title\nP1,Acme Cordless Drill\n", (), {"products/P1", "shop/P1"}),
        ("sku,title\nP1,Acme Cordless Drill\n", ("--id", "sku"), {"products/P1", "shop/P1"}),
        ("sku,stock\nP1,40\n", (), {"products/P1", "shop/P1"}),
        ("id,sku,price\ns1,P1,99\n", (), {"P1", "s1"}),
        ("id,sku,description,stock\ns1,P1,Acme drill,40\n", (), {"P1", "s1"}),
        ("id,item,name,price\ns1,P1,Acme Cordless Drill 18V,99\n", (), {"P1", "s1"}),
    ],
)
def test_two_catalogues_list_the_same_things(link, tmp_path, text, options, pair):
    link(*options, products=PRODUCTS, shop=text)
    assert groups_in(tmp_path / "g.csv") == {frozenset(pair)}


def test_a_plain_address_is_a_records_own(link, tmp_path):
    link(customers=NAMED["customers"], subscribers="id,email,plan\ns1,mq@q.example,weekly\n")
    assert groups_in(tmp_path / "g.csv") == {frozenset(["c1", "s1"])}


def test_given_roles_stand_and_the_summary_says_what_was_matched_by(link, tmp_path):
    assert "orders: 3 records, not matched" in link(products=PRODUCTS, orders=ORDERS).stdout
    (tmp_path / "fields.json").write_text('{"orders": {"sku": "key:code"}}')
    said = link("--fields", "fields.json", products=PRODUCTS, orders=ORDERS).stdout
    assert "orders: 3 records, matched by key" in said
    assert frozenset(["o1", "P1"]) in groups_in(tmp_path / "g.csv")


@pytest.mark.parametrize("options", [(), ("--id", "sku")])
@pytest.mark.parametrize("more", ["", "o4,P1,1\n"])
def test_each_table_keeps_its_own_ids(link, tmp_path, options, more):
    link(*options, products=PRODUCTS, orders=ORDERS + more)
    wanted = [line.partition(",")[0] for text in (ORDERS + more, PRODUCTS) for line in text.splitlines()[1:]]
    assert read_csv(tmp_path / "g.csv")[1:] == [[name, name] for name in wanted]


def test_a_persons_code_is_an_id_only_when_asked_for(link, tmp_path):
    people = "passport,name\nX4410,Maria Quill\nK9027,Robert Reed\n"
    assert "--id" in link(people=people).stderr
    assert "X4410" not in (tmp_path / "g.csv").read_text()
    link("--id", "passport", people=people)
    assert "X4410" in (tmp_path / "g.csv").read_text()


def test_another_table_does_not_make_two_products_surer(link):
    def confidence(**others):
        proposals = json.loads(link("--json", products=PRODUCTS + PHONES, **others).stdout)["proposals"]
        return sum(one["confidence"] for one in proposals if one["right"]["key"] == "products/P12")

    alone = confidence()
    assert 0 < alone < SURE
    assert confidence(orders=ORDERS) == alone
    # This one is matched with the products, has no names, and is read before them.
    assert confidence(inventory="sku,stock\nP1,40\n") == pytest.approx(alone, abs=0.1)


@pytest.mark.parametrize("header", ["InvoiceNo,CustomerID,Total", "Beleg,Debitor,Brutto"])
def test_an_invoice_is_tied_by_a_customers_number(link, tmp_path, header):
    firms = "Debitor,company\n501,Alder Works Ltd\n502,Birch & Co\n"
    link("--rows", "r.csv", stamm=firms, export=f"{header}\nA1,502,10.00\nA2,501,12.00\nA3,502,9.00\n")
    tied = {record: target for record, _, _, target, *_ in read_csv(tmp_path / "r.csv")[1:] if target}
    assert tied == {"A1": "502", "A2": "501", "A3": "502"}
