"""A number as an Excel format code shows it. Dates are not handled here: they are always written as ISO 8601."""

import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    **dict.fromkeys([37, 38], "#,##0;(#,##0)"),
    **dict.fromkeys([39, 40], "#,##0.00;(#,##0.00)"),
}
"""ECMA-376 part 1, 18.8.30. The currency formats are left out, since their sign depends on the reader's locale."""

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|[eE][-+]|General|.', re.S | re.I)
_DIGITS = ("0", "#", "?")
_UNSUPPORTED = re.compile(r"[ymdhs/@]|general|\[(?:[<>=].*|[hms]+)\]", re.I)
"""Dates, fractions and conditions: the stored value is shown instead."""
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
"""Room for every digit of the largest float."""


@lru_cache(maxsize=1024)
def formatter(code: str) -> Callable[[float], str] | None:
    """None where the stored value is to be shown."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    parts = [part for part in parts[:3] if "@" not in part]
    if not parts or not any(token in _DIGITS for token in parts[0]):
        return None
    if any(_UNSUPPORTED.fullmatch(token) for part in parts for token in part):
        return None
    sections = [_Section(part) for part in parts]

    def show(number: float) -> str:
        if number < 0 and len(sections) > 1:
            text = sections[1].show(-number)
            # A format may mark negative numbers by colour alone, which text cannot show.
            return text if any(sign in text for sign in "-−(") else f"-{text}"
        if number == 0 and len(sections) > 2:
            return sections[2].show(0)
        return "-" * (number < 0) + sections[0].show(abs(number))

    return show


class _Section:
    def __init__(self, tokens: list[str]) -> None:
        exponent = next((index for index, token in enumerate(tokens) if token.upper() in ("E+", "E-")), len(tokens))
        self._exponent_digits = tokens[exponent:].count("0") if tokens[exponent:] else None
        tokens = tokens[:exponent]
        places = [index for index, token in enumerate(tokens) if token in _DIGITS] or [0]
        commas = [index for index, token in enumerate(tokens) if token == ","]
        self._grouped = any(places[0] < index < places[-1] for index in commas)
        self._shift = 2 * tokens.count("%") - 3 * sum(index > places[-1] for index in commas)
        tokens = [token for token in tokens if token != ","]
        point = tokens.index(".") if "." in tokens else len(tokens)
        self._whole, self._fraction = tokens[:point], tokens[point + 1 :]
        self._decimals = sum(token in _DIGITS for token in self._fraction)

    def show(self, number: float) -> str:
        exact = Decimal(f"{number:.15g}").scaleb(self._shift)
        if self._exponent_digits is not None:
            mantissa, _, power = f"{exact:.{self._decimals}E}".partition("E")
            return f"{mantissa}E{int(power) if exact else 0:+0{self._exponent_digits + 1}}"
        rounded = exact.quantize(Decimal(1).scaleb(-self._decimals), context=_EXACT)
        whole, _, fraction = f"{rounded:f}".partition(".")
        fraction = fraction.rstrip("0").ljust(self._fraction.count("0"), "0")
        digits = iter(fraction)
        right = "".join(next(digits, "") if token in _DIGITS else _literal(token) for token in self._fraction)
        return (self._left(whole.lstrip("0")) + "." * bool(fraction) + right).strip()

    def _left(self, whole: str) -> str:
        """Digits fill the places from the right, and the first place takes all that remain."""
        whole = whole.rjust(self._whole.count("0"), "0")
        places = sum(token in _DIGITS for token in self._whole)
        if self._grouped and whole:
            whole = f"{int(whole):0{len(whole) + (len(whole) - 1) // 3},}"
        pieces = []
        for token in reversed(self._whole):
            if token in _DIGITS:
                places -= 1
                keep = len(whole) - 1 if places else 0
                pieces.append(whole[keep:])
                whole = whole[:keep]
            else:
                pieces.append(_literal(token))
        return "".join(reversed(pieces)) + (whole if self._decimals else "")


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) == 1:
        return token
    return token[1:-1] if token[0] == '"' else token[1] if token[0] == "\\" else ""
