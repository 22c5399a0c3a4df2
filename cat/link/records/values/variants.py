"""The numbers and model codes in a phrase, by which one member of a series is told from the next."""

import re
from collections import Counter
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import Hamming

from cat.link.records.values import normal

MODEL_CODE = re.compile(r"\b(?=\w{5})[a-z]+\d\w+|\b\d+[a-z]+\d\w+")
ROMAN = {numeral: str(value) for value, numeral in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"], 1)}
NUMERAL = re.compile(rf"\b(part|vol|volume|book|mark|mk|phase|type) ({'|'.join(ROMAN)})\b")
NUMBERS_BETWEEN_WORDS = re.compile(r"(?<![a-z])([a-z]*) ?(\d[\d ]*)(?=([a-z]*))")
YEAR = re.compile(r"(?:19|20)\d\d")
STOCK_NUMBER = 5  # Digits. A shop's own number for an item stands anywhere in its name.


def numbers(text: str) -> str:
    return " ".join(sorted(normal.NUMBER.findall(text) + [ROMAN[numeral] for _, numeral in NUMERAL.findall(text)]))


def numbers_conflict(one: str, other: str) -> bool:
    ours, theirs = Counter(numbers(one).split()), Counter(numbers(other).split())
    return not (ours <= theirs or theirs <= ours)


def model_code(text: str) -> str:
    return max(MODEL_CODE.findall(text), key=len, default="")


def share_a_code(one: str, other: str) -> bool:
    """Whether a model number of one is in the other, even if spaces break it there."""
    return any(
        re.search(rf"\b{' ?'.join(code)}\b", text)
        for coded, text in ((one, other), (other, one))
        for code in MODEL_CODE.findall(coded)
        if code in text.replace(" ", "")
    )


def codes_conflict(one: str, other: str) -> bool:
    pairs = product(MODEL_CODE.findall(one), MODEL_CODE.findall(other))
    return not any(ours in theirs or theirs in ours for ours, theirs in pairs)


def are_siblings(one: str, other: str) -> bool:
    """Whether each has its own number in one place, as `8 GB` and `16GB` do, or their codes differ in one letter."""
    ours, theirs = Counter(numbers(one).split()), Counter(numbers(other).split())
    if _places(one, ours - theirs) & _places(other, theirs - ours):
        return True
    pairs = product(MODEL_CODE.findall(one), MODEL_CODE.findall(other))
    return any(len(code) == len(rival) and Hamming.distance(code, rival) == 1 for code, rival in pairs)


def _places(text: str, chosen: Counter[str]) -> set[str]:
    return {place for number, place in _placed_numbers(text) if number in chosen}


@lru_cache(50_000)
def _placed_numbers(text: str) -> list[tuple[str, str]]:
    """Each number with the word before it, with the word after it, and as a year if it may be one."""
    placed = []
    in_digits = NUMERAL.sub(lambda found: f"{found[1]} {ROMAN[found[2]]}", text)
    for before, run, after in NUMBERS_BETWEEN_WORDS.findall(in_digits):
        for number in run.split():
            length = len(number) * (len(number) >= STOCK_NUMBER)
            places = before and f"{before} {length}", after and f"{length} {after}", YEAR.fullmatch(number) and "year"
            placed += [(number, place) for place in places if place]
    return placed
