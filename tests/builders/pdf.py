"""Small PDFs, drawn with ReportLab. Coordinates are points from the top left, and y is the baseline."""

import textwrap

import pymupdf
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 612, 792
LEFT, TOP = 72, 100
REGULAR, BOLD, ITALIC, MONO = "Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Courier"

_SUBJECTS = ["survey", "harbour", "ledger", "orchard", "council", "furnace", "estuary"]
_VERBS = ["records", "shelters", "follows", "outlasts", "supplies"]
_OBJECTS = ["northern road", "winter stores", "older charter", "river trade", "market tolls", "parish mill"]


def prose(sentences, seed=0):
    """Plain sentences; the same one comes back only after 210."""
    return " ".join(
        f"The {_SUBJECTS[n % 7]} {_VERBS[n % 5]} the {_OBJECTS[n % 6]} in every season of the year."
        for n in range(seed, seed + sentences)
    )


class Pdf:
    """Text flows down from `y`; `canvas` is there for whatever else a test must draw."""

    def __init__(self, path, size=(WIDTH, HEIGHT), **canvas_options):
        self.path = path
        self.height = size[1]
        self.canvas = Canvas(str(path), pagesize=size, invariant=True, **canvas_options)
        self.y = TOP
        self._bookmarks = 0

    def at(self, x, y, text, size=10, font=REGULAR):
        """Draw one line, and return the x at which it ends."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self.height - y, text)
        return x + self.canvas.stringWidth(text, font, size)

    def lines(self, *texts, x=LEFT, size=10, font=REGULAR):
        for text in texts:
            self.at(x, self.y, text, size, font)
            self.y += 1.2 * size
        return self

    def paragraph(self, text, x=LEFT, characters=90, size=10, font=REGULAR):
        return self.lines(*textwrap.wrap(text, characters), x=x, size=size, font=font).skip(size)

    def heading(self, text, size=16, level=None):
        """With a `level`, from 1, it is bookmarked too."""
        self.skip(size)
        if level:
            self.bookmark(text, level, self.y - size)
        return self.lines(text, size=size, font=BOLD).skip(4)

    def bookmark(self, title, level=1, y=0):
        self._bookmarks += 1
        self.canvas.bookmarkHorizontalAbsolute(f"b{self._bookmarks}", self.height - y)
        self.canvas.addOutlineEntry(title, f"b{self._bookmarks}", level - 1)
        return self

    def table(self, rows, x=LEFT, column_width=120, row_height=18):
        """Fully ruled."""
        for row in rows:
            for index, cell in enumerate(row):
                self.canvas.rect(x + index * column_width, self.height - self.y - row_height, column_width, row_height)
                self.at(x + index * column_width + 4, self.y + 13, cell)
            self.y += row_height
        return self.skip(24)

    def skip(self, points):
        self.y += points
        return self

    def page(self):
        self.canvas.showPage()
        self.y = TOP
        return self

    def save(self):
        self.canvas.save()
        return self.path


def edited(path, change, **save_options):
    """Apply `change(document)` with PyMuPDF, for what ReportLab cannot write, and save over the file."""
    with pymupdf.open(path) as document:
        change(document)
        data = document.tobytes(**save_options)
    path.write_bytes(data)
    return path
