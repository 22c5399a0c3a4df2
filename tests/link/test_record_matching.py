"""What the matcher learns without labels, on made-up records whose truth is known."""

import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import records as made_up
from cat.link.records.engine import blocking
from cat.link.records.engine.arrays import pack
from cat.link.records.engine.fields import Vocabulary
from cat.link.records.engine.matching import Given, match
from cat.link.records.values import kinds
from tests.builders.records import read_csv, write_csv
from tests.workspace import Workspace


def fields_of(rows, roles):
    given_names, family_names, *others = zip(*rows, strict=True)
    rest = (kinds.field(role, role, [column]) for role, column in zip(roles, others, strict=True))
    return [*kinds.name_fields(given_names, family_names), *rest]


def grouped(rows, roles=("context", "context", "context", "key:email"), apart=()):
    barred = pack(*np.array(apart, dtype=int).reshape(-1, 2).T)
    return matched(fields_of(rows, roles), barred).grouping.groups.tolist()


def matched(fields, barred):
    size = fields[0].codes.shape[1]
    return match(fields, Given(np.arange(size), barred, np.zeros(size, dtype=int), lambda _: []), gate_bits=2)


def f1(found, truth):
    return 2 * made_up.pairs(zip(found, truth, strict=True)) / (made_up.pairs(found) + made_up.pairs(truth))


def test_noisy_copies_are_found():
    truth, rows = zip(*islice(made_up.records(random.Random(2)), 1500), strict=True)
    assert f1(grouped(rows), truth) > 0.98


def test_columns_that_change_from_copy_to_copy_are_learned_to_mean_nothing():
    chance = random.Random(8)
    truth, rows = zip(*islice(made_up.records(chance), 600), strict=True)
    noisy = [row[:4] + chance.choices(["open", "won", "lost", "cold", "stalled", "new"], k=14) for row in rows]
    assert f1(grouped(noisy, ["context"] * 16), truth) > 0.95


def test_a_file_without_duplicates_gives_no_groups():
    assert grouped(list(islice(made_up.people(random.Random(3)), 1000))) == list(range(1000))


def test_a_household_is_not_one_person():
    chance, truth, rows = random.Random(4), [], []
    everyone = made_up.people(chance)
    for home, (_, family, _, street, town, _) in enumerate(islice(everyone, 200)):
        phone = str(chance.randrange(10**8, 10**9))
        for member, (first, _, born, *_) in enumerate(islice(everyone, 3)):
            for _ in range(chance.choice([1, 1, 2])):
                truth.append((home, member))
                rows.append([first, family, born, street, town, phone])
    assert f1(grouped(rows, ["context", "context", "context", "key:phone"]), truth) > 0.98


def test_a_rare_name_counts_for_more_than_a_common_one():
    rows = [person[:4] for person in islice(made_up.people(random.Random(5)), 400)]
    for row in rows[:100]:
        row[1] = "Smith"
    rows += [rows[0], rows[-1]]
    fields = fields_of(rows, ["context", "context"])
    found = matched(fields, np.empty(0, dtype=int))
    pairs = zip(found.pairs.left.tolist(), found.pairs.right.tolist(), strict=True)
    family_bits = dict(zip(pairs, found.bits[1], strict=True))
    assert family_bits[399, 401] > family_bits[0, 400] + 4


def test_more_copies_than_any_block_holds_are_still_one_group():
    people = list(islice(made_up.people(random.Random(6)), 2000))
    found = grouped(people + [people[0]] * 2 * blocking.STOP_KEY)
    assert Counter(found)[0] == 2 * blocking.STOP_KEY + 1


def test_records_kept_apart_are_not_joined_through_a_third():
    people = list(islice(made_up.people(random.Random(7)), 60))
    rows = [people[0], people[0], *people]
    assert grouped(rows)[:3] == [0, 0, 0]
    first, second, third = grouped(rows, apart=[(0, 1)])[:3]
    assert first != second
    assert third in (first, second)


@given(st.lists(st.from_regex(r"[abc1]{1,5}( [abc1]{1,5}){0,3}", fullmatch=True), min_size=2, unique=True))
def test_trigram_overlap_is_the_weighted_cosine(phrases):
    vocabulary = Vocabulary(phrases)
    sets = [
        {f" {word} "[at : at + 3] for word in text.split() for at in range(len(word))} for text in vocabulary.values
    ]

    def weight(triples):
        return sum(np.log1p(len(sets) / sum(triple in held for held in sets)) ** 2 for triple in triples)

    cosines = vocabulary.trigrams.cosine(np.zeros(len(sets), dtype=int), np.arange(len(sets)))
    expected = [weight(sets[0] & other) / (weight(sets[0]) * weight(other)) ** 0.5 for other in sets]
    assert np.allclose(cosines, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Emma", "1990-06-12", "emma@p.example"), ("Ella", "1990-06-12", "ella@p.example")),
        (("Paul", "1990-06-12", ""), ("Paula", "1990-06-12", "")),
        (("Omar", "1977-04-02", "home@p.example"), ("Aisha", "1980-01-15", "home@p.example")),
    ],
)
def test_twins_and_couples_in_a_small_file_stay_apart(one, other):
    rows = [[first, "Prior", born, "4 Quay Street", "Ely", email] for first, born, email in (one, one, other)]
    assert grouped(rows + list(islice(made_up.people(random.Random(9)), 20)))[:3] == [0, 0, 2]


def people_with_another_given_name(chance, others):
    """Of 600 people, each entered twice, those at `others` come a third time with one part of the name replaced."""
    everyone = made_up.people(chance)
    people = [person[:5] for person in islice(everyone, 600)]
    changed = [
        [*person[:part], next(everyone)[part], *person[part + 1 :]]
        for person, part in zip(people, others, strict=False)
    ]
    return [*people, *people, *changed]


def test_a_few_twins_in_a_large_file_stay_apart_even_beside_a_record_with_no_given_name():
    rows = people_with_another_given_name(random.Random(10), [0] * 20)
    found = grouped([*rows, ["", *rows[0][1:]]], ["context"] * 3)
    assert found[:600] == found[600:1200]
    assert not set(found[:600]) & set(found[1200:1220])


def test_given_names_that_are_replaced_no_more_than_family_names_are_mistakes():
    found = grouped(people_with_another_given_name(random.Random(10), [0, 1] * 20), ["context"] * 3)
    assert found[1200:] == found[:40]


def test_a_shared_key_outweighs_the_look_of_twins():
    rows = people_with_another_given_name(random.Random(10), [0] * 20)
    keyed = [[*row, str(7919 * (1000 + number % 600))] for number, row in enumerate(rows)]
    found = grouped(keyed, ["context"] * 3 + ["key:code"])
    assert found[1200:] == found[:20]


def test_in_a_file_of_households_a_record_with_no_given_name_and_its_own_birthday_joins_nobody():
    everyone, rows = made_up.people(random.Random(11)), []
    for number, (_, family, _, street, town, _) in enumerate(islice(everyone, 300)):
        for first, _, born, *_ in islice(everyone, 1 + (number % 4 == 1)):
            rows += [[first, family, born, street, town, str(7919 * (20_000 + number))]] * 2
    found = grouped([*rows, ["", rows[0][1], "2019-11-28", *rows[0][3:]]], ["context"] * 3 + ["key:phone"])
    assert found[0] == found[1] != found[-1]


@pytest.mark.parametrize(
    ("one", "other", "finding"),
    [
        ("Source coding, part I", "Source coding, part II", "another model, size or part"),
        ("Orvel SSD M.2 1 TB", "Orvel SSD M.2 2TB", "another model, size or part"),
        ("Orvel Stow drive 500GB", "Orvel Stow drive 1TB", "another model, size or part"),
        ("Orvel television KD40V", "Orvel television KD40W", "another model, size or part"),
        ("Harbour Lodge No. 1", "Harbour Lodge 2", "another model, size or part"),
        ("Orvel Growth Fund I", "Orvel Growth Fund II", "another model, size or part"),
        ("Orvel Merino Shirt Men's, Large", "Orvel Merino Shirt Women Large", "another model, size or part"),
        ("Orvel Highland Spring Water Still", "Orvel Highland Spring Water Fizzy", "alike but for a word"),
        ("Orvel Water 1.5 L", "Orvel Water 1,500ml", "the same"),
        ("Orvel Stow drive 1TB", "Orvel Stow drive 1000 gigabytes", "the same"),
        ("Orvel Whisk v2 900W", "Orvel Whisk 2.0 900 W", "the same"),
    ],
)
def test_a_number_in_the_same_place_tells_titles_apart(one, other, finding):
    field = kinds.field("name", "name", [(one, other)])
    (level,) = field.scale.grade(field, field.codes[0, :1], field.codes[0, 1:], np.array([[0], [1]]))
    assert field.scale.levels[level].label == finding


def grouped_by_command(tmp_path, header, rows):
    write_csv(tmp_path / "things.csv", [["id", *header], *([f"r{row}", *values] for row, values in enumerate(rows))])
    Workspace(tmp_path).run("link:records", "things.csv", "--out", "out.csv")
    return [entity for _, entity in read_csv(tmp_path / "out.csv")[1:]]


def test_a_catalogue_keeps_its_sizes_and_lines_apart_and_finds_its_few_copies(tmp_path):
    chance, truth, rows = random.Random(12), [], []
    words = made_up.Words(chance, 100_000)
    makers = [words.pick() for _ in range(20)]
    for line in sorted({words.pick() for _ in range(700)}):
        maker, kind = chance.choice(makers), chance.choice(["Flash Drive", "Memory Card", "Music Player", "Tablet"])
        price = chance.uniform(10, 900)
        for size in chance.sample([8, 16, 32, 64], chance.choice([1, 2, 3])):
            for unit in ["GB", " GB"][: 1 + (chance.random() < 0.2)]:
                truth.append((line, size))
                rows.append([f"{maker} {line} {kind} {size}{unit}", maker, kind, f"{price + size:.2f}"])
    assert f1(grouped_by_command(tmp_path, ["name", "maker", "kind", "price"], rows), truth) > 0.97


def test_two_shops_names_meet_at_the_model_number(tmp_path):
    words, rows = made_up.Words(random.Random(13), 100_000), []
    for number in range(30):
        maker, model = words.pick(), f"{words.pick()[:2].upper()}-{137 * (number + 9)}"
        rows += [[f"{maker} {words.pick()} {words.pick()} Black - {model}"], [f"{maker} {model} {words.pick()}"]]
    assert f1(grouped_by_command(tmp_path, ["name"], rows), [row // 2 for row in range(60)]) > 0.95
