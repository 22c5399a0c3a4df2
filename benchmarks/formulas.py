"""Measure how well formulas are rebuilt, on pages typeset here in many fonts.

usage: python -m benchmarks.formulas [--pages N] [--seed N] [--verbose]

Needs pdflatex and lualatex (Debian: texlive-latex-recommended, texlive-fonts-recommended, texlive-luatex, lmodern and
fonts-texgyre-math). The formulas are drawn at random from a small grammar, so the key is exact. Two formulas are the
same if they differ only in spaces, braces around one symbol and the sizes of delimiters.

exact: the share of the key's formulas that are in the output.   invented: others, for each formula in the key.
flagged: the doubts recorded, for each formula that was missed.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.measure import heading, row
from rungs import latex, routing
from rungs.request import Request

FONTS = {
    "Computer Modern": ("pdflatex", ""),
    "Computer Modern as bitmaps": ("pdflatex", r"\pdfmapfile{}"),
    "Times (mathptmx)": ("pdflatex", r"\usepackage{mathptmx}"),
    "Times (txfonts)": ("pdflatex", r"\usepackage{txfonts}"),
    "Palatino (mathpazo)": ("pdflatex", r"\usepackage{mathpazo}"),
    "Latin Modern Math": ("lualatex", r"\usepackage{unicode-math}"),
    "Pagella Math": ("lualatex", r"\usepackage{unicode-math}\setmathfont{texgyrepagella-math.otf}"),
}
FORMULAS_PER_PAGE = 12
_WORDS = re.findall(r"\w+", "the result follows from this method since every other case shows that we have both terms")
_LETTERS = [*"abcfgkmnpqstuxyzABFNPT", *map(latex.symbol, "αβγδθλμπρστωΓΔΩℝ𝒜")]
_SHAPES = (
    "{L}",
    "{D}{L}",
    "{L}_{{{S}}}",
    "{L}^{{{S}}}",
    "{L}_{{{S}}}^{{{S}}}",
    "{L}'({L})",
    r"\hat{{{L}}}",
    r"\bar{{{L}}}",
    r"\log {L}",
    r"\|{L}\|",
)
_NESTING = (
    r"\frac{{{E}}}{{{E}}}",
    r"\sqrt{{{E}}}",
    r"\left({E}\right)^{{{D}}}",
    r"\sum_{{k=1}}^{{n}} {E}",
    r"\int_{{0}}^{{\infty}} {E}",
    r"\lim_{{t\to 0}} {E}",
    r"{L}({E})",
)
_DISPLAYED = (
    r"\begin{{bmatrix}} {T} & {T} \\ {T} & {T} \end{{bmatrix}}",
    r"\begin{{cases}} {T} & \text{{if }} {L} > 0 \\ {T} & \text{{otherwise}} \end{{cases}}",
    r"\binom{{{L}}}{{{L}}}",
)


class _Grammar(dict[str, str]):
    """Fills a shape: L is a letter, D a digit, S a script, T a term and E an expression."""

    def __init__(self, chance: random.Random, depth: int) -> None:
        self._chance, self._depth = chance, depth

    def __missing__(self, part: str) -> str:
        choice = self._chance.choice
        if part == "E":
            return choice([" + ", " - ", r" \cdot "]).join([self["T"] for _ in range(choice([1, 1, 2]))])
        if part == "T":
            shape = choice(_SHAPES + _NESTING if self._depth else _SHAPES)
            return shape.format_map(_Grammar(self._chance, max(self._depth - 1, 0)))
        return choice({"L": _LETTERS, "D": [*"23456789"], "S": ["i", "2", "n+1", "ij", r"\alpha"]}[part]) + " "


def typeset(folder: Path, engine: str, preamble: str, pages: int, seed: int) -> tuple[Path, list[str]]:
    """The PDF and its formulas."""
    chance, key, body = random.Random(seed), [], ""
    for count in range(pages * FORMULAS_PER_PAGE):
        is_displayed = chance.random() < 0.4
        right = chance.choice(_DISPLAYED) if is_displayed and chance.random() < 0.25 else "{E}"
        relation = chance.choice(["=", r"\leq", r"\approx", r"\neq", r"\in"])
        key.append(f"{{T}} {relation} {right}".format_map(_Grammar(chance, 1 + is_displayed)))
        body += " ".join(chance.choices(_WORDS, k=chance.randint(6, 24)))
        body += f"\n\\[{key[-1]}\\]\n" if is_displayed else f" ${key[-1]}$ "
        if (count + 1) % FORMULAS_PER_PAGE == 0:
            body += "as required.\\newpage\n"
    source = (
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}{preamble}\begin{{document}}{body}\end{{document}}"
    )
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    subprocess.run([engine, "-interaction=batchmode", "paper.tex"], cwd=folder, check=True, capture_output=True)
    return folder / "paper.pdf", key


def comparable(formula: str) -> str:
    formula = re.sub(r"\\(?:left|right|q?quad)(?![a-z])|\\[, ](?<!\\\\ )", " ", formula).replace(r"\overline", r"\bar")
    tokens = " ".join(re.findall(r"\\[A-Za-z]+|\\.|\S", formula))
    return re.sub(r"\{ (\S+) \}", r"\1", tokens)


def read(path: Path) -> tuple[list[str], int]:
    """Its formulas, and how many doubts it has."""
    request = Request(path, path.parent)
    reading = routing.read(request, routing.route(request))
    blocks = [block for section in reading.sections for block in section.blocks]
    found = [block.text for block in blocks if block.kind == "formula"]
    found += [block.text[mark.start : mark.end] for block in blocks for mark in block.marks if mark.kind == "math"]
    return found, len(reading.doubts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=10, help="for each font")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="list what was missed and what was invented")
    arguments = parser.parse_args()
    heading("Formulas", "Font", "formulas", "exact", "invented", "flagged")
    for offset, (font, (engine, preamble)) in enumerate(FONTS.items()):
        with tempfile.TemporaryDirectory() as folder:
            path, key = typeset(Path(folder), engine, preamble, arguments.pages, 100 * arguments.seed + offset)
            found, doubts = read(path)
        wanted, given = Counter(map(comparable, key)), Counter(map(comparable, found))
        missed, invented = wanted - given, given - wanted
        row(font, len(key), 1 - missed.total() / len(key), invented.total() / len(key), doubts / (missed.total() or 1))
        if arguments.verbose:
            print(*[f"  missed   {each}" for each in missed], *[f"  invented {each}" for each in invented], sep="\n")


if __name__ == "__main__":
    main()
