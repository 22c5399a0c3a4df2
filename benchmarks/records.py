"""Measure `cat link:records`: write a file of made-up people with known duplicates, link it, and score the result.

usage: python benchmarks/records.py 100000 [--keep FOLDER]
"""

import argparse
import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from datetime import date, timedelta
from itertools import accumulate, islice
from math import comb
from pathlib import Path

ROLES = {
    "given": "name:given",
    "family": "name:family",
    "born": "context",
    "street": "context",
    "town": "context",
    "email": "key:email",
}
SYLLABLES = [start + vowel + end for start in "bdfghklmnprstvw" for vowel in "aeiou" for end in ("", "", "n", "r", "l")]
COPIES = (1, 1, 1, 1, 1, 2, 2, 2, 3, 5)
TYPO, BLANK, REPLACED = 0.12, 0.08, 0.03


class Words:
    """Made-up words, a few of them common and most rare, as names are."""

    def __init__(self, chance: random.Random, count: int) -> None:
        self._chance = chance
        self._words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 3))).title() for _ in range(count)]
        self._weights = list(accumulate(1 / (rank + 10) for rank in range(count)))

    def pick(self) -> str:
        return self._chance.choices(self._words, cum_weights=self._weights)[0]


def mistyped(chance: random.Random, text: str) -> str:
    at = chance.randrange(len(text) - 1)
    wrong = chance.choice("0123456789" if text[at].isdigit() else "aeilnorst")
    return text[:at] + chance.choice([text[at + 1], wrong + text[at + 1], text[at + 1] + text[at]]) + text[at + 2 :]


def people(chance: random.Random) -> Iterator[list[str]]:
    givens, families, streets, towns, hosts = (Words(chance, count) for count in (2000, 50_000, 5000, 3000, 500))
    while True:
        given, family = givens.pick(), families.pick()
        born = date(1930, 1, 1) + timedelta(chance.randrange(27_000))
        street = f"{chance.randint(1, 300)} {streets.pick()} {chance.choice(['Road', 'Street', 'Lane'])}"
        email = f"{given[0]}.{family}{chance.randrange(100)}@{hosts.pick()}.example".lower()
        yield [given, family, str(born), street, towns.pick(), email]


def records(chance: random.Random) -> Iterator[tuple[int, list[str]]]:
    def entered(value: str, another: str) -> str:
        if chance.random() < BLANK:
            return ""
        value = another if chance.random() < REPLACED else value
        return mistyped(chance, value) if chance.random() < TYPO else value

    everyone = people(chance)
    for number, (person, stranger) in enumerate(zip(everyone, everyone, strict=True)):
        for _ in range(chance.choice(COPIES)):
            yield number, list(map(entered, person, stranger))


def write(folder: Path, count: int) -> dict[str, int]:
    """Write people.csv and fields.json, and return who each record is."""
    chance = random.Random(1)
    made = list(islice(records(chance), count))
    chance.shuffle(made)
    with (folder / "people.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", *ROLES], *([f"r{row}", *values] for row, (_, values) in enumerate(made))])
    (folder / "fields.json").write_text(json.dumps(ROLES), encoding="utf-8")
    return {f"r{row}": person for row, (person, _) in enumerate(made)}


def pairs(labels: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(labels).values())


def measure(folder: Path, count: int) -> dict[str, float]:
    truth = write(folder, count)
    command = ["link:records", "people.csv", "--id", "id", "--fields", "fields.json", "--out", "out.csv"]
    subprocess.run([sys.executable, "-m", "cat", *command], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    with (folder / "out.csv").open(encoding="utf-8", newline="") as file:
        found = {row["id"]: row["entity"] for row in csv.DictReader(file)}
    right = pairs((entity, truth[record]) for record, entity in found.items())
    return {
        "records": count,
        "pairwise_f1": round(2 * right / (pairs(found.values()) + pairs(truth.values())), 4),
        "cpu_seconds": round(used.ru_utime + used.ru_stime, 1),
        "peak_megabytes": used.ru_maxrss // 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("records", type=int)
    parser.add_argument("--keep", type=Path, help="work in this folder and leave the files, to give a peer the same")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        print(json.dumps(measure(folder, arguments.records)))


if __name__ == "__main__":
    main()
