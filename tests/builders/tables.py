"""Tables in the ways that people set them, as ReportLab lays them out."""

from reportlab.lib import colors
from reportlab.lib.pagesizes import letter
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from tests.builders.pdf import BOLD, prose

ALL = (0, 0), (-1, -1)
HEADER = (0, 0), (-1, 0)
BOLD_HEADER = ("FONT", *HEADER, BOLD)
FIGURES_RIGHT = ("ALIGN", (1, 0), (-1, -1), "RIGHT")
TOP_ALIGNED = ("VALIGN", *ALL, "TOP")


def _line(command, start, end):
    return command, start, end, 0.5, colors.black


STYLES = {
    "grid": [_line("GRID", *ALL)],
    "no outer border": [_line("INNERGRID", *ALL)],
    "columns ruled": [_line("BOX", *ALL), _line("LINEBEFORE", *ALL), _line("LINEBELOW", *HEADER)],
    "rows ruled": [_line("LINEABOVE", *HEADER), _line("LINEBELOW", *ALL)],
    "three rules": [_line("LINEABOVE", *HEADER), _line("LINEBELOW", *HEADER), _line("LINEBELOW", (0, -1), (-1, -1))],
    "one rule": [_line("LINEBELOW", *HEADER), BOLD_HEADER],
    "frame": [_line("BOX", *ALL), BOLD_HEADER],
    "striped": [("ROWBACKGROUNDS", *ALL, [colors.lightgrey, colors.white]), BOLD_HEADER],
    "unruled": [BOLD_HEADER],
}

HARVEST = [
    ["Parish", "Wheat", "Barley", "Share"],
    ["North End", "1,204", "310", "41.5%"],
    ["Mill Lane", "877", "95", "26.6%"],
    ["Old Harbour", "64", "1,020", "29.7%"],
    ["Estuary", "12", "68", "2.2%"],
]


def table(rows, style, *commands, **options):
    return Table(rows, style=[*STYLES[style], *commands], **options)


def paragraph(text, style="Normal"):
    return Paragraph(text, getSampleStyleSheet()[style])


def document(path, *parts):
    """The parts between two paragraphs of prose."""
    story = [paragraph(prose(4)), Spacer(1, 18), *parts, Spacer(1, 18), paragraph(prose(4, seed=4))]
    SimpleDocTemplate(str(path), pagesize=letter, invariant=True).build(story)
    return path


def set_at(pdf, rows, columns, step=14, **style):
    """Text alone, each cell starting at its column."""
    for row in rows:
        for x, cell in zip(columns, row, strict=False):
            pdf.at(x, pdf.y, cell, **style)
        pdf.skip(step)
    return pdf
