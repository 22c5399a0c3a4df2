"""TeX's Type 3 fonts, which say neither their true size nor what their codes mean."""

import pytest

from rungs.document.blocks import Code, Paragraph
from rungs.pdf.text.fonts import pictured
from tests.builders.pdf import Pdf, edited

AS_DINGBATS = b"""/CIDInit /ProcSet findresource begin 12 dict begin begincmap
1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <61> <70> <275b> endbfrange
endcmap CMapName currentdict /CMap defineresource pop end end"""


@pytest.fixture
def section_of(read, tmp_path):
    def typeset(*lines, size=10, dot=0.012, typewriter=False, false_map=False):
        names = [f"a{code}" for code in range(256)]
        used = {ord(character) for character in "abcdefghijklmnopqrstuvwxyz".join(["", *lines])}
        widths = " ".join(str((code in used) * (42 if typewriter else 38 + code % 9)) for code in range(256))

        def write(document):
            glyph, font, contents = (document.get_new_xref() for _ in range(3))
            for stream in (glyph, contents):
                document.update_object(stream, "<<>>")
            document.update_stream(glyph, b"42 0 0 -18 38 58 d1 0 -18 38 76 re f")
            document.update_object(
                font,
                f"<</Type/Font/Subtype/Type3/Name/F9/FontMatrix[{dot} 0 0 {dot} 0 0]/FontBBox[0 -18 38 58]/FirstChar 0"
                f"/LastChar 255/Widths[{widths}]/Encoding<</Differences[0/{'/'.join(names)}]>>"
                f"/CharProcs<<{''.join(f'/{name} {glyph} 0 R' for name in names)}>>>>",
            )
            if false_map:
                document.update_object(cmap := document.get_new_xref(), "<<>>")
                document.update_stream(cmap, AS_DINGBATS)
                document.xref_set_key(font, "ToUnicode", f"{cmap} 0 R")
            space = f" {round(-28_000 * dot)} "
            rows = [space.join(f"<{word.encode('latin-1').hex()}>" for word in line.split(" ")) for line in lines]
            shown = "".join(f"[{row}] TJ 0 -12 Td " for row in rows)
            document.update_stream(contents, f"BT /F9 {size} Tf 72 700 Td {shown} ET".encode())
            document.xref_set_key(document[0].xref, "Resources", f"<</Font<</F9 {font} 0 R>>>>")
            document[0].set_contents(contents)

        return read(edited(Pdf(tmp_path / "bitmap.pdf").page().save(), write)).sections[0]

    return typeset


@pytest.fixture
def text_of(section_of):
    return lambda *lines, **font: section_of(*lines, **font).text


def test_a_font_measured_in_printer_dots_reads_as_text(text_of):
    lines = ["papers that were set with bitmap fonts give", "their sizes in dots and not in points at all"]
    assert text_of(*lines, size=0.12, dot=1) == " ".join(lines)


def test_t1_ligatures_quotes_and_dashes_are_read(text_of):
    coded = "the \x1crst \x10di\x1berent\x11 o\x1ece of 1990\x152000 was gro\xff"
    assert text_of(coded) == "the first “different” office of 1990–2000 was groß"


def test_ot1_ligatures_are_read(text_of):
    assert text_of("the \x0crst di\x0berent o\x0ece of the year") == "the first different office of the year"
    assert text_of("they \x0cght and take \x0dight in the \x0celd") == "they fight and take flight in the field"


def test_a_code_outside_prose_is_shown_as_unknown():
    assert pictured("x \x15 1", "F9") == "x \ufffd 1"


def test_a_map_that_takes_letters_for_dingbats_is_passed_over(text_of):
    assert text_of("the model of the random effects", false_map=True) == "the model of the random effects"


@pytest.mark.parametrize(("typewriter", "kind"), [(True, Code), (False, Paragraph)])
def test_letters_of_one_width_are_a_typewriters(section_of, typewriter, kind):
    lines = ["fit <- model(time, status, weights)", "print(summary(fit), digits)", "quit(save)"]
    assert {type(block) for block in section_of(*lines, typewriter=typewriter).blocks} == {kind}


def test_the_strokes_of_a_diagram_are_no_letters():
    assert pictured("HHj", "LINE10") == "\ufffd" * 3
