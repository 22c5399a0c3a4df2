"""List numbers as a reader sees them. A style is named by its first numeral: 1, 01, a, A, i, I and so on."""

_ROMAN = dict(m=1000, cm=900, d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408
_ALPHABETS = {"a": "abcdefghijklmnopqrstuvwxyz", "а": "абвгдежзиклмнопрстуфхцчшщыэюя", "α": "αβγδεζηθικλμνξοπρστυφχψω"}
_HAN_DIGITS = " 一二三四五六七八九"
_LARGEST_IN_LETTERS = 3999


def numeral(number: int, style: str, doubled: bool = True) -> str:
    """After z, word processors go on aa, bb, cc (`doubled`), and browsers aa, ab, ac."""
    if not 0 < number <= _LARGEST_IN_LETTERS:
        return str(number)
    if style != style.lower():
        return numeral(number, style.lower(), doubled).upper()
    if style == "i":
        return _roman(number)
    if alphabet := _ALPHABETS.get(style):
        rounds, place = divmod(number - 1, len(alphabet))
        before = alphabet[place] * rounds if doubled or not rounds else numeral(rounds, style, doubled)
        return before + alphabet[place]
    if style == "①" and number <= 20:
        return chr(ord(style) + number - 1)
    if style == "一" and number < 100:
        tens, units = divmod(number, 10)
        return (_HAN_DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + _HAN_DIGITS[units]).strip()
    return f"{number:02}" if style == "01" else str(number)


def _roman(number: int) -> str:
    letters = ""
    for letter, worth in _ROMAN.items():
        times, number = divmod(number, worth)
        letters += letter * times
    return letters


class Counters:
    """The running numbers of one multi-level list."""

    def __init__(self) -> None:
        self.current: dict[int, int] = {}

    def advance(self, level: int, start: int, restart: bool = False) -> int:
        number = start if restart or level not in self.current else self.current[level] + 1
        self.current = {above: count for above, count in self.current.items() if above < level} | {level: number}
        return number
