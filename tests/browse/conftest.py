import pytest

from tests.builders.libraries import notes
from tests.builders.pdf import Pdf, edited, prose
from tests.builders.sheets import xlsx
from tests.workspace import Workspace

FACTS = """# Facts

## Numbers

The port handled 6,779,511 tonnes, a change of -5%. The lamp draws 40 mW. It can't float.
A well-known ﬁeld covers 10<sup>3</sup> acres and “rests” in Søren’s care.<sup>12</sup> Nobody disputes it.
The fee is ~~40 pounds~~ 50 pounds. The vessel is non-compliant.

## Physics

Let $\\alpha$ be small.

$$\\sum_i \\varepsilon_i = \\infty \\tag{3.2}$$

Equation (3.2) is used later.
"""


@pytest.fixture(scope="session")
def almanac(tmp_path_factory):
    """A book whose PDF pages 3 to 6 are printed 1 to 4, a workbook and a note. Copy it before changing it."""
    ws = Workspace(tmp_path_factory.mktemp("almanac"))
    pdf = Pdf(ws / "almanac.pdf")
    pdf.canvas.setTitle("Tide Almanac")
    pdf.canvas.setAuthor("Ada O'Neil & Sons")
    pdf.heading("Contents", level=1)
    pdf.lines(
        *(f"{name} {'. ' * 30}{page}" for page, name in enumerate(["Beacons", "Sluices", "Tolls", "Nets", "Ice"]))
    )
    pdf.page().paragraph("Ada O'Neil & Sons. " + prose(4, 50)).page()
    pdf.heading("1 Beacons", level=1).paragraph(prose(4) + " Beacon P-10 is red, and Table 1 lists its dues.")
    pdf.y = 690
    pdf.paragraph(prose(2, 30) + " The keeper of the light trims the wick and then he walks along the outer").page()
    pdf.paragraph("breakwater before dawn. " + prose(3, 9) + " P-10 is lit at dusk. " + prose(2) + " P-10 is tall.")
    pdf.page().paragraph(prose(3, 20)).paragraph("Table 1: Harbour dues")
    pdf.table([["Cargo", "Due"], ["Salt", "4"], ["=Wool", "7"], ["Tar", "9"]])
    pdf.page().heading("2 Sluices", level=1).paragraph(prose(4, 40) + " The sluices open at noon.").save()
    labels = [{"startpage": 0, "style": "r", "firstpagenum": 1}, {"startpage": 2, "style": "D", "firstpagenum": 1}]
    edited(ws / "almanac.pdf", lambda document: document.set_page_labels(labels))
    stock = [["Part", "Name", "Count"], *([f"KT-{n}", f"Shackle {n}", n] for n in range(1000, 1200))]
    xlsx(ws / "stores.xlsx", {"Crew": [["Name", "Age"], ["Ines", 31], ["Omar", 44]], "Stock": stock})
    ws.ingest("almanac.pdf", "stores.xlsx", "--jobs", 1)
    notes(ws, facts=FACTS)
    return ws
