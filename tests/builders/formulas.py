"""A very small typesetter, with TeX's proportions and the standard fonts Times and Symbol."""

from dataclasses import dataclass, field

from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.builders.pdf import LEFT, WIDTH, Pdf, prose

ROMAN, ITALIC, SYMBOL = "Times-Roman", "Times-Italic", "Symbol"
SIZE, SCRIPT = 10, 0.7
PIECES = {"(": "\uf8eb\uf8ed", ")": "\uf8f6\uf8f8", "[": "\uf8ee\uf8f0", "]": "\uf8f9\uf8fb", "{": "\uf8f1\uf8f2\uf8f3"}


@dataclass
class Box:
    """Glyphs as (x, rise, text, size, font) and rules as (x0, x1, rise), in ems."""

    width: float = 0
    glyphs: list = field(default_factory=list)
    rules: list = field(default_factory=list)

    def put(self, other, x, rise=0, scale=1):
        other = row(other) if isinstance(other, str) else other
        self.glyphs += [
            (x + a * scale, rise + b * scale, text, size * scale, font) for a, b, text, size, font in other.glyphs
        ]
        self.rules += [(x + a * scale, x + b * scale, rise + c * scale) for a, b, c in other.rules]
        self.width = max(self.width, x + other.width * scale)
        return self


def glyphs(text, font=ROMAN, size=1):
    return Box(stringWidth(text, font, size), [(0, 0, text, size, font)])


def row(*parts):
    """In a string, letters are variables, signs come from Symbol, and a space is that beside a relation."""
    box = Box()
    for part in parts:
        for item in part if isinstance(part, str) else [part]:
            if item == " ":
                box.width += 0.25
            elif isinstance(item, str):
                font = SYMBOL if not item.isascii() or item in "=+<>" else ITALIC if item.isalpha() else ROMAN
                box.put(glyphs(item, font), box.width)
            else:
                box.put(item, box.width)
    return box


def scripts(base, sub=None, sup=None):
    box = row(base)
    end = box.width
    for script, rise in ((sup, 0.38), (sub, -0.22)):
        if script:
            box.put(script, end, rise, SCRIPT)
    return box


def fraction(above, below):
    above, below = row(above), row(below)
    width = max(above.width, below.width)
    box = Box(width + 0.24, rules=[(0.12, width + 0.12, 0.25)])
    return box.put(above, 0.12 + (width - above.width) / 2, 0.68).put(below, 0.12 + (width - below.width) / 2, -0.69)


def root(inside):
    box = row("√", inside)
    box.rules.append((glyphs("√", SYMBOL).width - 0.03, box.width, 0.9))
    return box


def barred(base):
    box = row(base)
    box.rules.append((0, box.width, 0.62))
    return box


def accented(mark, letter):
    box = row(letter)
    return box.put(glyphs(mark), (box.width - glyphs(mark).width) / 2 + 0.05)


def limits(sign, below, above):
    box = Box(1.6).put(glyphs(sign, SYMBOL, 1.5), 0.27, -0.23)
    for limit, rise in ((row(above), 1.15), (row(below), -1.1)):
        box.put(limit, 0.8 - SCRIPT * limit.width / 2, rise, SCRIPT)
    return box


def grid(opening, rows, closing=None):
    """Two rows, between delimiters made of pieces."""

    def fence(sign):
        pieces = PIECES[sign]
        for index, piece in enumerate(pieces):
            box.glyphs.append((box.width, -0.07 + 0.95 * ((len(pieces) - 1) / 2 - index), piece, 1, SYMBOL))
        box.width += 0.55

    box = Box()
    fence(opening)
    start, step = box.width, max(row(cell).width for cells in rows for cell in cells[:-1]) + 1
    for cells, rise in zip(rows, (0.6, -0.6), strict=True):
        for column, cell in enumerate(cells):
            box.put(cell, start + column * step, rise)
    if closing:
        fence(closing)
    return box


class Paper(Pdf):
    def draw(self, box, x):
        for left, rise, text, size, font in box.glyphs:
            self.at(x + left * SIZE, self.y - rise * SIZE, text, size * SIZE, font)
        for x0, x1, rise in box.rules:
            self.canvas.rect(x + x0 * SIZE, self.height - self.y + rise * SIZE - 0.2, (x1 - x0) * SIZE, 0.4, 0, 1)
        return x + box.width * SIZE

    def text(self, seed=0):
        return self.paragraph(prose(4, seed), characters=118, font=ROMAN)

    def sentence(self, *parts, font=ROMAN):
        """One line of prose, given as strings, and formulas, given as boxes."""
        x = LEFT
        for part in parts:
            x = self.at(x, self.y, part, SIZE, font) if isinstance(part, str) else self.draw(part, x)
        self.y += 1.2 * SIZE
        return self

    def display(self, *parts, number=None, x=None, step=35):
        box = row(*parts)
        self.draw(box, x or (WIDTH - box.width * SIZE) / 2)
        if number:
            self.at(WIDTH - LEFT - 30, self.y, f"({number})", SIZE, ROMAN)
        self.y += step
        return self
