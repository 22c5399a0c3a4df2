"""Pin a threshold between two built cases, so that moving it far fails a test that bears its name."""

import pytest

from rungs.pdf.page import Line, Page

PROSE = "and the wardens of the marsh went out to see the sea wall"


def pins(*modules, **cases):
    """Make a test of a function that builds a case from keyword arguments and says whether its rule applied.

    Each case is THRESHOLD=(argument, a value for which it applies, a value for which it does not[, other arguments]).
    """

    def make_test(applies):
        @pytest.mark.parametrize("name", cases)
        def test(name):
            assert any(hasattr(module, name) for module in modules)
            argument, inside, outside, *rest = cases[name]
            results = [bool(applies(**{argument: value}, **dict(*rest))) for value in (inside, outside)]
            assert results == [True, False], f"{argument}={inside!r} and {outside!r} gave {results}"

        return test

    return make_test


def line(text, y, x=72, size=10, width=None, font="Serif", **style):
    """Its foot is at `y`. Letters are half an em wide, unless the line's `width` is given."""
    return Line(text, x, y - size, x + (width or len(text) * size / 2), y, size, font, **style)


def paragraph(y, count=3, step=12, text=PROSE, **style):
    return [line(text, y + index * step, **style) for index in range(count)]


def page_of(*lines, number=1, **fields):
    """600 points wide and 1000 high, so that shares of it are easy to read."""
    return Page(number, 600, 1000, lines=list(lines), **fields)
