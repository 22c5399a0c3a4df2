"""Tables that a program printed in a typewriter face."""

from tests.builders.pdf import MONO, Pdf, prose

HEADINGS = ["concordant", "discordant", "tied.x"]
ROWS = [["[1,]", "357", "161", "0"], ["[2,]", "728", "361", "13"], ["[3,]", "275", "65", "1"], ["[4,]", "24", "2", "0"]]


def test_headings_one_space_apart_each_head_their_own_figures(tmp_path, read):
    pdf = Pdf(tmp_path / "output.pdf").paragraph(prose(4)).skip(12).lines(" ".join(HEADINGS), x=100, font=MONO)
    for row in ROWS:
        for end, figure in zip((94, 160, 226, 268), row, strict=True):
            pdf.at(end - 6 * len(figure), pdf.y, figure, font=MONO)
        pdf.skip(12)
    (table,) = [block for block in read(pdf.skip(12).paragraph(prose(4)).save()).blocks if block.kind == "table"]
    assert [line.split("\t") for line in table.text.splitlines()] == [["", *HEADINGS], *ROWS]
