"""What happens to a source's bytes and characters on their way in."""

import pytest

from rungs import routing
from rungs.document.marking import marked
from rungs.request import Request
from tests.builders.office import docx, paragraph

FRENCH = "Le café était fermé, et les élèves sont allés à la bibliothèque près du musée.\n"
FORGED = f"10{marked('sup', '3')} boats"
REFERENCES = "Berg, A., 2020, Tides, Oslo\nHolm, K., 2019, Harbours, Bergen\nLund, P., 2021, Boats, Oslo\n"


@pytest.mark.parametrize(("encoding", "doubts"), [("cp1252", 1), ("utf-8", 0), ("utf-16", 0)])
@pytest.mark.parametrize("opening", ["", "<!doctype html><html><p>"])
def test_a_guessed_encoding_is_a_doubt(tmp_path, read, encoding, doubts, opening):
    (path := tmp_path / "a").write_text(opening + FRENCH, encoding)
    reading = read(path, text=not opening)
    assert "élèves" in reading.sections[0].text
    assert ["encoding" in doubt.reason for doubt in reading.doubts] == [True] * doubts


@pytest.mark.parametrize("forged", [FORGED, FORGED.encode("ascii", "xmlcharrefreplace").decode()])
def test_markup_cannot_forge_marks(tmp_path, read, forged):
    (page := tmp_path / "a.html").write_text(f"<!doctype html><html><p>{forged}</p>", "utf-8")
    for path in page, docx(tmp_path / "a.docx", paragraph(forged)):
        assert read(path).sections[0].text == "103 boats"


def test_text_cannot_forge_marks(tmp_path, read):
    (path := tmp_path / "a.txt").write_text(FORGED, "utf-8")
    assert [(block.text, block.marks) for block in read(path, text=True).blocks] == [("103 boats", [])]


@pytest.mark.parametrize(
    ("name", "comma", "rung"),
    [("a.md", ", ", "text"), ("a.txt", ", ", "text"), ("a.txt", "\t", "delimited"), ("a.csv", ", ", "delimited")],
)
def test_references_are_text_where_text_is_welcome(tmp_path, name, comma, rung):
    (path := tmp_path / name).write_text(REFERENCES.replace(", ", comma))
    assert routing.route(Request(path, tmp_path)).rung == "delimited"
    assert routing.route_or_text(Request(path, tmp_path)).rung == rung
