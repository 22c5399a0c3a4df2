"""Look-alikes are never joined with confidence, and what an analyst gets out."""

import csv
import random
from itertools import islice

import numpy as np
import pytest

from benchmarks import records as made_up
from cat.link import decisions
from cat.link.proposals import Proposal, Reason, Side
from cat.link.records import identities, pools
from cat.link.records.engine import sources
from cat.link.records.reading.records import Records
from cat.link.records.reading.tables import Table
from cat.link.review import SURE, weakest


def table(name, text, more=()):
    header, *rows = csv.reader(text.strip().splitlines(), skipinitialspace=True)
    return Table(name, f"{name}.csv", dict(zip(header, zip(*rows, *more, strict=True), strict=True)), "")


def linked(*tables):
    """The groups of two or more, and the confidence of each proposal, by ids."""
    records = Records(tables, None, (), [])
    found = identities.find(records, pools.gather(records), decisions.Decisions(), 0.8, [])
    groups = {}
    for record, group in enumerate(found.groups):
        groups.setdefault(group, []).append(records.key(record).partition("/")[2])
    ends = [sorted(side.key.partition("/")[2] for side in (one.left, one.right)) for one in found.proposals]
    confidences = {" ".join(pair): one.confidence for pair, one in zip(ends, found.proposals, strict=True)}
    return {" ".join(sorted(group)) for group in groups.values() if len(group) > 1}, confidences


def crowd(count):
    """Other people, every third entered twice."""
    chance = random.Random(1)
    people = [
        [*person, f"555-{chance.randrange(100, 999)}-{chance.randrange(1000, 9999)}"]
        for person in islice(made_up.people(chance), count)
    ]
    return [[f"z{number}", *person] for number, person in enumerate(people + people[::3])]


def among_people(text, count):
    groups, confidences = linked(
        table("people", "id,given,family,born,street,town,email,phone\n" + text.strip(), crowd(count))
    )
    return {group for group in groups if not group.startswith("z")}, confidences


HOME = "14 Quarry Rd, Dayton, , 937-410-2231"
FILLERS = ", , none@none.com, 000-000-0000"


@pytest.mark.parametrize("count", [0, 300])
@pytest.mark.parametrize(
    "text",
    [
        f"a, Robert, Tillery Sr., , {HOME}\nb, Robert, Tillery Jr., , {HOME}",
        f"a, Henry II, Voskamp, , {HOME}\nb, Henry, Voskamp III, , {HOME}",
        f"a, Will, Harkness, , {HOME}\nb, Will, Harkness Jr, , {HOME}",
        f"a, Luc, Morel père, , {HOME}\nb, Luc, Morel fils, , {HOME}",
        f"a, Jens, Dahl sen., , {HOME}\nb, Jens, Dahl jun., , {HOME}",
        f"a, Rui, Pinto, , {HOME}\nb, Rui, Pinto Filho, , {HOME}",
        f"a, Consumidor, Final, , {HOME}\nb, Consumidor, Final, , {HOME}",
        f"a, Mario, Conti, , {HOME}\nb, Maria, Conti, , {HOME}",
        f"a, Juan Carlos, Rey, , {HOME}\nb, Juan Pablo, Rey, , {HOME}",
        f"a, Mr J, Dahl, , {HOME}\nb, Mrs J, Dahl, , {HOME}",
        f"a, Robert, Tillery, 1951-04-02, {HOME}\nb, Robert, Tillery, 1979-09-17, {HOME}",
        f"a, No, Name, , {HOME}\nb, No, Name, , {HOME}",
        f"a, Walk-in, Customer, 1900-01-01, {HOME}\nb, Walk-in, Customer, 1900-01-01, {HOME}",
        f"a, Ann, Smith, 1900-01-01, {FILLERS}\nb, Bo, Smith, 01/01/1900, {FILLERS}",
    ],
)
def test_different_people_who_share_much_are_not_joined(text, count):
    assert among_people(text, count)[0] == set()


def test_a_record_with_no_suffix_is_no_bridge_between_father_and_son():
    rest = "14 Quarry Rd, Dayton, rt@home.example, 937-410-2231"
    text = "\n".join(
        f"{key}, Robert, Tillery {suffix}, , {rest}" for key, suffix in zip("abc", ["Sr", "Jr", ""], strict=True)
    )
    assert among_people(text, 300)[0] in ({"a c"}, {"b c"})


@pytest.mark.parametrize("other", [", Tillery, 1951-04-02", "R, Tillery, 1951-04-02", "Robert, Tillery, 1979-09-17"])
def test_no_one_is_sure_without_the_whole_name_or_with_another_birthday(other):
    rest = "14 Quarry Rd, Dayton, rt@home.example, 937-410-2231"
    assert 0.1 < among_people(f"a, Robert, Tillery, 1951-04-02, {rest}\nb, {other}, {rest}", 300)[1]["a b"] < SURE


def test_a_name_and_a_town_are_not_enough_to_be_sure():
    rows = "".join(f"{key}, Ann Lowe, Leeds\n" for key in "ab") + "".join(
        f"z{n}, {' '.join(one[:2])}, {('Leeds', 'York')[n % 2]}\n"
        for n, one in enumerate(islice(made_up.people(random.Random(3)), 60))
    )
    assert linked(table("people", "id, name, town\n" + rows))[1]["a b"] < SURE


def test_couples_stay_apart_under_headers_in_any_language():
    pairs = ["Zofia Marek", "Ayse Kenji", "Chidi Amara", "Ravi Sunita", "Hamid Noemi", "Haruka Dario"]
    families = ["Nowak", "Kaya", "Eze", "Rao", "Azadi", "Mori"]
    rows = [
        [given, family, f"{number + 1} Quay Street", f"020 7946 0{number}{number}7"]
        for number, (pair, family) in enumerate(zip(pairs, families, strict=True))
        for given in pair.split()
    ]
    assert [
        len(group.split()) for group in linked(table("list", "Όνομα, Επώνυμο, Οδός, Κινητό", [*rows, rows[0]]))[0]
    ] == [2]


@pytest.mark.parametrize(
    "choices",
    [
        *("UK 8|UK 8.5", "32/32|32/34", "AA|AAA", "HB|2B", "Large|X-Large", "+1.5|-1.5", "C++|C#"),
        *("Fund|Fund II", "Fund One|Fund Two", "XIII|XIV", "Holdings|Trading", "Onshore|Offshore", "AG|SA"),
        *("XXI|XXII", "Erste|Zweite", "Nord|Süd", "Topco|Bidco", "salted|unsalted", "with lid|without lid"),
    ],
)
def test_members_of_a_series_stay_apart_though_they_share_a_site(choices):
    one, other = choices.split("|")
    rest = "www.tarn.example, 9 Mill Lane"
    rows = f"a, Tarn Alpine {one}, {rest}\nb, Tarn Alpine {other}, {rest}\nc, TARN ALPINE {one}, {rest}"
    assert linked(table("things", "id, name, site, address\n" + rows))[0] == {"a c"}


def test_a_column_of_quantities_tells_products_apart():
    rows = "a, Tarn Wood Glue, 250 g, 4.50\nb, Tarn Wood Glue, 500 g, 4.50\nc, TARN WOOD GLUE, 0.25 kg, 4.50"
    assert linked(table("things", "id, name, contents, price\n" + rows))[0] == {"a c"}


def test_issues_of_a_column_are_not_one_paper():
    words = made_up.people(random.Random(2))
    others = [
        [f"z{n}", " ".join(next(words)[:2] + next(words)[:2]), f"Author {n}", str(1990 + n % 9)] for n in range(80)
    ]
    issues = [[f"e{n}", "Notes from the Editor", "Ilse Quint", str(1990 + n // 2)] for n in range(8)]
    groups, confidences = linked(table("papers", "id, title, author, year", others + issues))
    assert all(len(group.split()) <= 2 for group in groups if group.startswith("e"))
    assert all(confidence < SURE for pair, confidence in confidences.items() if pair.startswith("e"))


FIRMS = """id, name, vat, address, phone
a, Orvel Trading Ltd, GB123456789, 4 Quay Street, 020 7946 0100
b, Orvel Trading Limited, GB123456780, 4 Quay Street, 020 7946 0100
c, Tarn Growth Fund I LP, , 9 Mill Lane, 020 7946 0222
d, Tarn Growth Fund II LP, , 9 Mill Lane, 020 7946 0222
e, Tarn Growth Fund 2 L.P., , 9 Mill Ln, 020 7946 0222
f, Brisk Holdings North Ltd, , 1 Dock Road, 020 7946 0333
g, Brisk Holdings South Ltd, , 1 Dock Road, 020 7946 0333
h, Quill & Marsh Ltd, GB555000111, 7 High Street, 020 7946 0444
i, Quill and Marsh, GB 555 0001 11, 7 High St, 020 7946 0444
"""
SHIRTS = """id, name, size, colour, price
a, Trailon Merino Shirt, M, Blue, 39.00
b, Trailon Merino Shirt, L, Blue, 39.00
c, Trailon Merino Shirt, M, Teal, 39.00
d, Trailon Merino Shirt, Large, Blue, 39.00
e, Norvik Rain Jacket, M, Red, 89.00
"""
GOODS = """id, title, brand, price
a, Norvik Cordless Drill CD-180 18V, Norvik, 89.99
b, NORVIK CD180 18 V cordless drill, Norvik, 87.50
c, Norvik Cordless Drill CD-120 12V, Norvik, 59.99
d, Pellix Phone 12 128GB Black, Pellix, 699
e, Pellix Phone 12 (128 GB) - Black, Pellix, 689
f, Pellix Phone 12 Pro 128GB Black, Pellix, 899
g, Aquafont Still Water 1.5 L, Aquafont, 0.89
h, Aquafont Still Water 1500 ml, Aquafont, 0.89
i, Aquafont Sparkling Water 1.5 L, Aquafont, 0.89
j, Trailon Merino Shirt Men Size M, Trailon, 39.00
k, Trailon Merino Shirt Women Size M, Trailon, 39.00
l, Trailon Merino Shirt Men Size L, Trailon, 39.00
"""


@pytest.mark.parametrize(
    ("text", "groups"), [(FIRMS, {"d e", "h i"}), (SHIRTS, {"b d"}), (GOODS, {"a b", "d e", "g h"})]
)
def test_things_are_joined_however_spelt_and_their_siblings_are_not(text, groups):
    assert linked(table("things", text))[0] == groups


def test_a_few_firms_with_hundreds_of_spellings_are_found():
    chance = random.Random(2)
    words = made_up.Words(chance, 100_000)
    firms = [f"{words.pick()} {words.pick()} Industries" for _ in range(8)]
    truth = chance.choices(range(8), [40, 20, 10, 5, 5, 3, 2, 1], k=600)
    spelt = [made_up.mistyped(chance, firms[firm]) if chance.random() < 0.4 else firms[firm] for firm in truth]
    rows = [[str(row), name, words.pick()] for row, name in enumerate(spelt)]
    groups = [list(map(int, group.split())) for group in linked(table("patents", "id,company,topic", rows))[0]]
    assert all(len({truth[row] for row in group}) == 1 for group in groups)
    assert sum(len(group) * (len(group) - 1) / 2 for group in groups) > 0.9 * made_up.pairs(truth)


def test_two_lists_that_each_hold_a_thing_once_are_matched_one_to_one():
    words = made_up.Words(random.Random(3), 100_000)
    names = [f"{words.pick()} {words.pick()} Works" for _ in range(20)]
    ours = [[f"a{row}", name] for row, name in enumerate([*names, names[0] + " Holdings"])]
    theirs = [[f"b{row}", name] for row, name in enumerate(names)]
    groups, _ = linked(table("ours", "id,company", ours), table("theirs", "id,company", theirs))
    assert groups == {f"a{row} b{row}" for row in range(20)}


PEOPLE = [("Tuula", "Virtanen"), ("Aino", "Korhonen"), ("Eino", "Laine"), ("Veikko", "Niemi"), ("Sirpa", "Heino")]
KNOWN = list(zip(["Maria", "Pierre", "Katrin", "John", "Carmen"], [family for _, family in PEOPLE], strict=True))


@pytest.mark.parametrize(
    ("header", "people", "mailed"),
    [
        ("Nombre,Apellidos", PEOPLE, False),
        ("Prénom,Nom", PEOPLE, False),
        ("Vorname,Name", PEOPLE[:2], False),
        ("Etunimi,Sukunimi", PEOPLE, True),
        ("x,y", KNOWN, False),
    ],
)
def test_both_parts_of_a_name_are_found_under_any_header(header, people, mailed):
    rows = [[given, family, f"{given}.{family}@a.example" if mailed else ""] for given, family in people]
    (sheet,) = Records([table("list", header + ",z", rows)], None, (), []).sheets
    assert [sheet.roles[column] for column in header.split(",")] == ["name:given", "name:family"]


@pytest.mark.parametrize(
    ("header", "values", "is_id"),
    [
        ("customer_id", "7 3", True),
        ("Kundennummer", "7 3", True),
        ("N° client", "7 3", True),
        ("Asiakas", "K5 K1 K9 K2 K7", True),
        ("zip code", "10115 20095", False),
        ("age", "31 7 54 12 40", False),
        ("customer_id", "7 7", False),
    ],
)
def test_a_unique_first_column_is_the_id(header, values, is_id):
    rows = [[value, "Ann Lowe"] for value in values.split()]
    assert Records([table("export", f"{header},name", rows)], None, (), []).sheets[0].id_column == (
        header if is_id else None
    )


def test_the_preview_of_a_band_shows_the_pair_with_most_against_it():
    def proposal(bits):
        return Proposal("SAME_AS", Side("a", "a"), Side("b", "b"), 0.9999, [Reason("email", "different", bits)])

    lowest = [Proposal("SAME_AS", Side("c", "c"), Side("d", "d"), SURE, [])] * 10
    assert proposal(-6) in weakest([*map(proposal, [0] * 20 + [-6] + [0] * 20), *lowest])


def test_a_list_of_bare_names_joins_spellings_of_one_firm():
    words = made_up.Words(random.Random(4), 100_000)
    others = [[f"z{row}", f"{words.pick()} {words.pick()} Ltd"] for row in range(300)]
    text = "id,company\na,Ricor Co. Ltd\nb,RICOR\nc,The Ricor Company\nd,Tarn Film GmbH\ne,Tarn Film Inc."
    assert linked(table("firms", text, others))[0] == {"a b c"}


def test_households_stay_apart_with_no_birthdays_to_show_them():
    everyone, rows = made_up.people(random.Random(5)), []
    for home, (_, family, _, street, town, _) in enumerate(islice(everyone, 80)):
        for given in {person[0] for person in islice(everyone, 3)}:
            rows += [[f"{home}{given}{copy}", given, family, street, town] for copy in "12"]
    groups = linked(table("census", "id,given,family,street,town", rows))[0]
    assert sum(len(group.split()) == 2 for group in groups) > 0.95 * len(rows) / 2


def test_two_shops_lists_in_one_file_are_told_apart_by_their_style():
    words = made_up.Words(random.Random(6), 100_000)
    names = [f"{words.pick()} {words.pick()}" for _ in range(150)]
    rows = [[name.upper(), "12.00"] for name in names] + [[f"{name} (boxed)", ""] for name in names]
    left = np.arange(150)
    found = sources.find(np.zeros(300, dtype=int), rows.__getitem__, left, left + 150).of_record
    assert sorted([set(found[:150]), set(found[150:])], key=min) == [{0}, {1}]
    assert not sources.find(np.zeros(300, dtype=int), rows.__getitem__, left[::2], left[1::2]).of_record.any()


@pytest.mark.parametrize(
    "text",
    [
        "id,name\na,John Smith\nb,John Smith\nc,Mary Jones\nd,Peter Brown",
        "id,name,email\na,John Smith,\nb,John Smith,\nc,Mary Jones,mj@example.org\nd,Peter Brown,pb@example.org",
        "id,company\na,Tarn Film GmbH\nb,Tarn Film GmbH & Co. KG\nc,Ricor AG\nd,Osk Bau GmbH",
        "id,company,city\na,Tarnfeld Maschinenbau AG,Ulm\nb,Tarnfeld Maschinenbau AG & Co KGaA,Ulm\nc,Ricor AG,Kiel",
    ],
)
def test_bare_namesakes_and_a_firm_with_its_partnership_are_not_grouped(text):
    groups, confidences = linked(table("list", text))
    assert not groups
    assert "John" not in text or 0 < confidences["a b"] < 0.8


@pytest.mark.parametrize(
    ("header", "name"),
    [("f1,f2", "{},{}"), ("Naam,Rufname", "{1},{0}"), ("Nom,Prénom usuel", "{1},{0}"), ("Ad Soyad", "{} {}")],
)
def test_couples_stay_apart_whatever_their_columns_are_called(header, name):
    couples = ["Kofi Ife", "Sipho Zola", "Yuriy Yuliya", "Jean Jeanne", "Femi Nia", "Julio Julia"] * 2
    families = ["Osei", "Moyo", "Banda", "Kamau", "Nkosi"] * 3
    rows = [
        f"{name.format(given, family)},{number + 1} Quay Street,6{number:02}44{number:02}17"
        for number, (couple, family) in enumerate(zip(couples, families, strict=False))
        for given in couple.split()
    ]
    groups, _ = linked(table("list", "\n".join([f"{header},f3,f4", *rows, rows[0]])))
    assert [len(group.split()) for group in groups] == [2]


@pytest.mark.parametrize("names", ["Orr IV|Orr V", "Pike I|Pike II", "Ulm d. Ä.|Ulm d. J.", "A. Sayer|B. Sayer"])
def test_a_shared_mailbox_does_not_join_a_father_and_son(names):
    rest = "8 Elm St, 937-555-2855, home@example.org"
    one, other = names.split("|")
    rows = f"a, John {one}, {rest}\nb, John {other}, {rest}\nc, John {one}, {rest}"
    assert linked(table("people", "id, name, address, phone, email\n" + rows))[0] == {"a c"}


@pytest.mark.parametrize("header", ["Tax ID", "Handelsregister", "Company Reg"])
def test_firms_with_different_numbers_stay_apart(header):
    rows = "a, Alder Ltd, 1 Mill Road, 123456789\nb, Alder Ltd, 1 Mill Road, 987654321"
    assert not linked(table("firms", f"id, name, address, {header}\n{rows}"))[0]


def test_a_product_entered_twice_has_two_stock_codes():
    rows = 'A1, Mako Monitor 27" QHD, 210.00\nB7, Mako Monitor 27 inch QHD, 210.00\nC4, Lido Rice 1kg, 2.10'
    assert linked(table("shop", f"sku, title, price\n{rows}"))[0] == {"A1 B7"}
    assert not linked(table("shop", "sku, title, price\nTS10-M, Polo Shirt, 19.00\nTS10-XL, Polo Shirt, 19.00"))[0]


def test_a_word_that_many_products_have_is_no_model_number():
    things = [" ".join(person[:2]) for person in islice(made_up.people(random.Random(5)), 60)]
    rows = [[f"z{number}", f"{thing} Shop24"] for number, thing in enumerate(dict.fromkeys(things))]
    text = "id, title\na, Garmin mount 010-10979-00 Shop24\nb, Suction cup kit Garmin 0101097900"
    assert linked(table("offers", text, rows))[0] == {"a b"}


def test_an_album_in_the_title_does_not_make_its_songs_alike():
    album = "Harbour Lights and Winter Orchards"
    rows = f"a, Tide - {album}, \nb, Tide, {album}\nc, Ferry ({album}), {album}\nd, Gulls - {album}, "
    assert linked(table("songs", f"id, title, album\n{rows}"))[0] == {"a b"}


@pytest.mark.parametrize(
    "text",
    [
        f"a, J, Kemp, 1960-04-14, {HOME}\nb, J, Kemp, 1963-09-21, {HOME}",
        f"a, , Moss, 1960-04-04, {HOME}\nb, , Moss, 1962-08-11, {HOME}",
        "a, John, Smith, 1971-05-11, , , desk7@shop.example, 937-555-0101\n"
        "b, Mary, Wu, 1971-05-11, , , desk7@shop.example, 937-555-0101",
    ],
)
def test_where_names_are_entered_with_care_another_is_no_slip(text):
    assert not among_people(text, 300)[0]


def test_an_initial_with_another_middle_initial_is_a_relative():
    rest = "Palmer, 233 Cash Road, Dayton, 937-555-0101"
    rows = f"a, A, J, {rest}\nb, A, C, {rest}\nc, A, J, {rest}"
    assert linked(table("people", f"id, first, middle, last, street, town, phone\n{rows}"))[0] == {"a c"}


@pytest.mark.parametrize(("count", "joined"), [(3, 0), (15, 15)])
def test_letters_added_to_a_code_part_two_things_unless_that_is_common(count, joined):
    things = [" ".join(person[:2]) for person in islice(made_up.people(random.Random(6)), count)]
    rows = [
        [f"{number}{end}", f"{thing} lamp 40W", f"LM{number * 7919 + 100000}{end}", f"{number * 7 + 10}.50"]
        for number, thing in enumerate(things)
        for end in ("", "bk")
    ]
    assert len(linked(table("lamps", "id, title, upc, price", rows))[0]) == joined
