"""Write the sample PDFs in uploads/. The garden and its equipment are fiction. The technical note needs pdflatex."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from reportlab.graphics.shapes import Drawing, Line, Rect, String
from reportlab.lib import colors
from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, KeepTogether, Paragraph, SimpleDocTemplate, Table

UPLOADS = Path(__file__).parent.parent / "uploads"
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=15, spaceAfter=8)
ITEM = ParagraphStyle("item", BODY, leftIndent=14, spaceAfter=3)
CAPTION = ParagraphStyle("caption", BODY, fontName="Times-Italic", fontSize=10, spaceBefore=8, keepWithNext=1)
TITLE = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=24, leading=30, spaceAfter=18)
HEADINGS = {
    level: ParagraphStyle(
        f"heading{level}", TITLE, fontSize=size, leading=size + 4, spaceBefore=size, spaceAfter=6, keepWithNext=1
    )
    for level, size in ((1, 16), (2, 12.5))
}

HANDBOOK = """
How the roof of one potting shed waters twelve raised beds, and what to do when it does not.
# 1 The system
Rain runs from the shed roof through a leaf screen and a first-flush diverter into two linked tanks. A small pump \
lifts it to a header barrel, from which it falls by gravity to the drip lines. Nothing is connected to the mains, and \
none of the water is fit to drink.
## 1.1 Catchment
The roof covers 48 square metres. One millimetre of rain on one square metre is one litre, and about a fifth is lost \
to splash, wind and the diverter, so a shower of 10 mm adds roughly 380 litres to the tanks.
FIGURE
## 1.2 Storage
Each tank holds 1,500 litres and stands on a bed of compacted sand. They are joined at the base, so they fill and \
empty together. Keep both lids shut: light grows algae, and open water breeds mosquitoes.
# 2 Watering
Water in the early morning, when the least is lost to the air. A long soak twice a week drives roots deeper than a \
sprinkle every day, and a bed under mulch needs about a third less than bare soil.
## 2.1 How much each bed needs
Table 1 gives the weekly need of one bed in a dry summer week. Take off whatever the rain gauge has caught since the \
last watering, at four litres for each millimetre.
TABLE Table 1. Weekly water for one bed in dry weather|Crop,Litres,Waterings,Minutes each|Salad leaves,100,4,25\
|Tomatoes,120,3,40|Beans,80,2,40|Onions,50,1,50|Herbs,30,1,30
## 2.2 In a drought
When the tanks fall below a quarter, stop watering the onions and herbs, which will recover, and keep what is left \
for seedlings and anything in flower. Full tanks carry all twelve beds for a little over three weeks.
# 3 Upkeep
Most faults begin as dirt. Ten minutes with a brush each month prevents nearly all of them, and the rest are frost.
## 3.1 Every month
Do these in order, from the roof down, so that what you dislodge is caught by the next step.
- Brush the leaf screen and rinse it.
- Drain the first-flush diverter.
- Lift the float switch by hand, and listen for the pump to stop.
- Open the end of each drip line until it runs clear.
## 3.2 Before the first frost
Drain the header barrel and the drip lines, and bring the pump indoors. The tanks may stay two thirds full, which \
leaves ice room to spread. Turn the downpipe to the soakaway until spring.
"""

MANUAL = """
For the submersible pump that feeds the header barrel. This file has no bookmarks.
# 1 Safety
The pump runs on 24 volts from the supply in the shed. Unplug the supply before you put a hand in either tank, and \
never lift the pump by its cable. Two people should be present whenever a tank lid is off.
# 2 Installation
Allow an hour. You will need a flat screwdriver, two hose clips and four metres of rope that will not rot in water.
## 2.1 Placing the pump
Hang the pump so that its inlet is a hand's width above the floor of the tank. Any lower and it draws up silt; any \
higher and the last two hundred litres cannot be reached.
## 2.2 Setting the float switch
The float switch in the header barrel stops the pump when the barrel is full. Shorten its tether until the pump stops \
with the water 50 mm below the overflow, then fill the barrel twice to see that it repeats.
# 3 Finding faults
Work down Table 1 and stop at the first row that fits. If none does, take the pump out and run it in a bucket.
TABLE Table 1. Faults and their remedies|What you see,Likely cause,Remedy|No sound,Blown fuse,Fit a 5 A fuse\
|Hums but no flow,Air in the hose,Tilt the pump|Weak flow,Blocked inlet,Rinse the strainer\
|Never stops,Float is caught,Free the tether
## 3.1 Cleaning the impeller
Twist the strainer a quarter turn and pull it off. Pick out grit and root hairs with a matchstick, then turn the \
impeller with a finger: it should move in even steps, with no scraping.
## 3.2 Replacing the seal
A seal lasts about three seasons. Wet the new one before you press it home, with the lip facing the impeller, and do \
not grease it, since grease swells the rubber.
# 4 Storage
Run the pump for a minute in clean water, shake it dry, and keep it where it cannot freeze. Coil the cable loosely, \
and look along it for cracks before the pump goes back in.
"""

NOTE = r"""
\documentclass[a4paper,twocolumn]{article}
\usepackage{amsmath,booktabs}
\pdfinfo{/Title (Sizing the Delivery Hose)}
\pdftrailerid{}
\title{Sizing the Delivery Hose}
\author{Technical note 1}
\date{}
\begin{document}
\maketitle

\section{Purpose}
The pump lifts water from the tanks to a header barrel, 2.5 metres above them and 20 metres away. It can raise water by
4 metres in all, which leaves 1.5 metres to overcome friction in the hose. This note finds the narrowest hose that
will do.

\section{Method}
The flow is turbulent in every case below, and the hose is taken to be smooth and straight. Clips and bends are left
out, since together they cost less than one more metre of hose.

\subsection{Friction loss}
Water at speed $v$ in a hose of bore $D$ loses the head
\begin{equation}
h_f = f \frac{L}{D} \frac{v^2}{2g}
\end{equation}
over a length $L$. Halving the bore multiplies the loss by about 27.

\subsection{The factor for a smooth hose}
The Blasius correlation gives $f = 0.316\,R^{-1/4}$, where $R = vD/\nu$ is the Reynolds number. It holds from the onset
of turbulence up to $R = 10^5$, far beyond anything that a garden pump can reach.

\newpage
\section{Results}
Table~1 compares the three common sizes at a flow of 12 litres a minute, with the water at 20 degrees Celsius.

\begin{table}[h]
\centering
\caption{Loss in 20 metres of hose}
\medskip
\begin{tabular}{rrr}
\toprule
Bore (mm) & Speed (m/s) & Loss (m) \\
\midrule
13 & 1.51 & 4.76 \\
19 & 0.71 & 0.78 \\
25 & 0.41 & 0.21 \\
\bottomrule
\end{tabular}
\end{table}

\section{Recommendation}
Use the 19~mm hose. It loses 0.78 metres of head, about half of what the pump can spare. The 13~mm hose would not
deliver the full flow, and the 25~mm hose costs more while gaining little.

Measure the flow again each spring, by timing how long the pump takes to fill a bucket. Algae narrow the bore, and a
film of one millimetre raises the loss by more than two thirds.
\end{document}
"""


class Bookmark(Flowable):
    keepWithNext = 1  # noqa: N815  (ReportLab's name)

    def __init__(self, title: str, level: int) -> None:
        super().__init__()
        self.title, self.level = title, level

    def draw(self) -> None:
        self.canv.bookmarkHorizontal(self.title, 0, 0)
        self.canv.addOutlineEntry(self.title, self.title, self.level - 1)


def figure() -> Flowable:
    drawing = Drawing(290, 50)
    for position, name in enumerate(("Roof", "Diverter", "Tanks", "Barrel", "Beds")):
        left = position * 59
        drawing.add(Rect(left, 8, 48, 30, rx=5, ry=5, fillColor=colors.lightcyan))
        drawing.add(String(left + 24, 20, name, textAnchor="middle", fontName="Helvetica", fontSize=9))
        if position:
            drawing.add(Line(left - 11, 23, left, 23))
    caption = ParagraphStyle("below", CAPTION, keepWithNext=0)
    return KeepTogether([drawing, Paragraph("Figure 1. The path of the water", caption)])


def flowables(text: str, bookmarks: bool) -> list[Flowable]:
    story: list[Flowable] = []
    for line in text.strip().splitlines():
        mark, _, rest = line.partition(" ")
        if mark.startswith("#"):
            story += [Bookmark(rest, len(mark))] if bookmarks else []
            story.append(Paragraph(rest, HEADINGS[len(mark)]))
        elif mark == "TABLE":
            caption, *rows = rest.split("|")
            style = [("GRID", (0, 0), (-1, -1), 0.5, colors.grey), ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 10)]
            story += [Paragraph(caption, CAPTION), Table([row.split(",") for row in rows], style=style, spaceAfter=10)]
        elif mark == "-":
            story.append(Paragraph(rest, ITEM, bulletText="•"))
        else:
            story.append(figure() if mark == "FIGURE" else Paragraph(line, BODY))
    return story


def write(name: str, title: str, text: str, bookmarks: bool) -> None:
    def foot(canvas: Canvas, document: SimpleDocTemplate) -> None:
        canvas.setFont("Helvetica", 8)
        canvas.drawString(56, 30, title)
        canvas.drawRightString(A5[0] - 56, 30, str(document.page))

    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), 50)
    document = SimpleDocTemplate(str(UPLOADS / name), pagesize=A5, title=title, author="", invariant=1, **margins)
    document.build([Paragraph(title, TITLE), *flowables(text, bookmarks)], onFirstPage=foot, onLaterPages=foot)


def typeset(name: str, source: str) -> None:
    with TemporaryDirectory() as folder:
        Path(folder, "note.tex").write_text(source, encoding="utf-8")
        # A fixed date, so that the same text gives the same bytes.
        environment = os.environ | {"SOURCE_DATE_EPOCH": "946684800"}
        subprocess.run(["pdflatex", "-interaction=batchmode", "note.tex"], cwd=folder, env=environment, check=True)
        shutil.copyfile(Path(folder, "note.pdf"), UPLOADS / name)


if __name__ == "__main__":
    write("rainwater-handbook.pdf", "Rainwater Handbook", HANDBOOK, bookmarks=True)
    write("pump-manual.pdf", "Garden Pump Manual", MANUAL, bookmarks=False)
    typeset("hose-note.pdf", NOTE)
