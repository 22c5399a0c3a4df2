"""A page as table finding sees it, built without a PDF so that every distance is exact. Letters are half an em wide."""

import re

from rungs.pdf.page import Line, Page
from rungs.pdf.tables import find_tables, read_check_boxes

COLUMNS = (100, 200, 260, 320)
HEADER = ["Parish", "Wheat", "Oats", "Rye"]
BODY = [["North End", "14", "31", "45"], ["Mill Lane", "87", "95", "26"], ["Estuary", "12", "68", "22"]]


class Sheet:
    """Lines are drawn in the order that they are put. A line's y is its middle."""

    def __init__(self, number=1):
        self.page = Page(number, 612, 792)
        self._words = []

    def put(self, x, y, text, size=10, space=0.25, **style):
        end = x
        for part in re.findall(r"\S+| ", text):
            start, end = end, end + size * (space if part == " " else len(part) / 2)
            if part != " ":
                self._words.append((start, y - 0.55 * size, end, y + 0.55 * size, part))
        self.page.lines.append(Line(text, x, y - 0.55 * size, end, y + 0.55 * size, size, "Serif", **style))
        return self

    def rows(self, rows, y=300, step=14, columns=COLUMNS, **style):
        for index, row in enumerate(rows):
            for x, text in zip(columns, row, strict=False):
                if text:
                    self.put(x, y + index * step, text, **style)
        return self

    def table(self, y=300, step=14, body=BODY, columns=COLUMNS):
        return self.rows([HEADER], y, columns=columns, bold=True).rows(body, y + step, step, columns)

    def box(self, x0, y0, x1, y1, fill=None):
        self.page.drawings.append((x0, y0, x1, y1))
        self.page.fills.append(fill)
        return self

    def rules(self, ys, x0=95, x1=360, thickness=0.5):
        for y in ys:
            self.box(x0, y - thickness / 2, x1, y + thickness / 2, 0)
        return self

    def grid(self, xs, ys, thickness=0.5):
        for x in xs:
            self.box(x - thickness / 2, ys[0], x + thickness / 2, ys[-1], 0)
        return self.rules(ys, xs[0], xs[-1], thickness)

    def read(self):
        read_check_boxes(self.page, lambda: self._words)
        find_tables(self.page, lambda: self._words)
        return self.page

    def cells(self):
        return [table.rows for table in self.read().tables]
