"""Word and PowerPoint 97 files, and RTF."""

import struct

import pytest

from rungs.legacy.compound import open_compound
from rungs.refusal import RefusalError
from tests.builders import legacy, scans
from tests.builders.compound import compound
from tests.builders.legacy import paragraph, row, table_shape, text_shape

FONTS = r"{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset204 Arial;}{\f3\fcharset128 MS Mincho;}}"


@pytest.fixture
def rtf(tmp_path, read):
    def reading(body, head=FONTS, end="}"):
        (tmp_path / "a.rtf").write_bytes(rf"{{\rtf1\ansi{head}\f0 {body}{end}".encode("latin-1"))
        return read(tmp_path / "a.rtf")

    return reading


def outline(reading):
    return [(section.level, section.number, section.title) for section in reading.sections]


def test_a_doc_keeps_its_headings_numbers_notes_and_tables(tmp_path, read):
    body = [
        paragraph("Zölle 🌊", style=1, properties=legacy.NUMBERED),
        paragraph('Salt is taxed.\2 See \x13 HYPERLINK "https://example.org/" \x14the list\x15.'),
        paragraph("Rates", style=2),
        *row(["Cargo", "Low", "High"], [0, 1000, 2000, 3000]),
        *row(["Any other", "9"], [0, 2000, 3000]),
        paragraph("\fDues", style=1, properties=legacy.NUMBERED),
    ]
    reading = read(legacy.doc(tmp_path / "a.doc", body, ["Since 1820."]))
    assert outline(reading) == [(1, "Art. 3", "Zölle 🌊"), (2, None, "Rates"), (1, "Art. 4", "Dues")]
    text = reading.sections[0].text
    assert "taxed.[^1] See the list." in text and "[^1]: Since 1820." in text and "HYPERLINK" not in text
    assert [cells[-1] for cells in reading.tables[0].rows] == ["High", "9"]


def test_a_doc_gives_the_values_that_word_shows(tmp_path, read):
    runs = (
        "50 ",
        ("m", legacy.SYMBOL_FONT),
        "g in 10",
        ("3", legacy.RAISED),
        (" x", legacy.HIDDEN),
        (" y", legacy.DELETED),
    )
    reading = read(legacy.doc(tmp_path / "a.doc", [paragraph(*runs)]))
    assert reading.sections[0].text == "50 μg in 10<sup>3</sup>" and "hidden text" in reading.note


def test_word_95_gives_its_bare_text_and_says_so(tmp_path, read):
    text = "Привет\rмир\r".encode("cp1251")
    header = struct.pack("<4H16xI24xI", 0xA5DC, 0x68, 0, 0x419, 0x300, len(text))
    reading = read(compound(tmp_path / "a.doc", {"WordDocument": header.ljust(0x300, b"\0") + text}))
    assert reading.sections[0].text == "Привет\n\nмир" and "bare text" in reading.unread[0].why


@pytest.mark.parametrize(
    ("words", "encoding", "doubts"),
    [("Компания предлагает оптом со склада в Москве", "cp1251", 1), ("Été à Noël, déjà créé", "cp1252", 0)],
)
def test_a_western_word_95_may_hold_another_alphabet(tmp_path, read, words, encoding, doubts):
    text = f"{words}\r".encode(encoding)
    header = struct.pack("<4H16xI24xI", 0xA5DC, 0x68, 0, 0x409, 0x300, len(text))
    reading = read(compound(tmp_path / "a.doc", {"WordDocument": header.ljust(0x300, b"\0") + text}))
    assert (reading.sections[0].text, len(reading.doubts)) == (words, doubts)


def test_a_locked_or_cut_doc_is_refused(tmp_path, read):
    with pytest.raises(RefusalError, match="password-protected"):
        read(legacy.doc(tmp_path / "a.doc", [paragraph("Secret")], flags=0x100))
    whole = legacy.doc(tmp_path / "b.doc", [paragraph("Text")])
    whole.write_bytes(whole.read_bytes()[:1500])
    with pytest.raises(RefusalError, match="damaged"):
        read(whole)


def test_a_ppt_gives_each_slide_as_last_saved_with_its_notes(tmp_path, read):
    slides = [
        [text_shape(0, "Tides"), text_shape(1, "High\rArea in m2", 500, raised_from=14)],
        [table_shape([["Cargo", "Toll"], ["Salt", "4"]])],
    ]
    reading = read(legacy.ppt(tmp_path / "a.ppt", slides, {1: "Say why."}, superseded=[text_shape(0, "Draft")]))
    assert [section.title for section in reading.sections] == ["Tides", "Slide 2"] and reading.language == "fr-FR"
    assert reading.sections[0].text == "- High\n- Area in m<sup>2</sup>"
    assert reading.tables[0].rows == [["Cargo", "Toll"], ["Salt", "4"]] and "Say why." in reading.sections[1].text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"50 {\f1 m}g {\f1 \'a3} 10{\super 3}{\v  x}{\deleted  y}", "50 μg ≤ 10<sup>3</sup>"),
        (r"caf\'e9 {\f2 \'e4\'e0} {\f3 \'83e\'83X\'83g \'95\\}", "café да テスト 表"),
        (r"{\uc2\u26085\'93\'fa}\u-10180?\u-8438? {\uc0\u233 t}\u233\'e9", "日🌊 été"),
        (
            r'{\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt}}m {\*\unknown {a\}b}}{\upr{?}{\*\ud{\u937?}}}',
            "μm Ω",
        ),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}} Paid", "☒ Paid"),
        (r"{\listtext (a)\tab}One\par\pard Two", "(a) One"),
        (r"A{\super\chftn}{\footnote\pard{\super\chftn} Note.} b", "A[^1] b\n\n[^1]: Note."),
        (r"{\*\objdata\bin2 }}}Kept}\par too", "Kept\n\ntoo"),
        (r"See {\mmath{\*\moMath{\mf{\mnum{\mr a}}{\mden{\mr b}}}}{\mmathPict x}} here", r"$\frac{a}{b}$"),
    ],
)
def test_rtf_text(rtf, body, text):
    assert text in rtf(body).sections[0].text


def test_rtf_follows_the_documents_code_page(rtf):
    reading = rtf(r"{\info{\title \'a3\'f3d\'9f}}\'bf\'f3\'b3w", r"\ansicpg1250{\fonttbl{\f0\fcharset0 Arial;}}")
    assert (reading.title, reading.sections[0].text) == ("Łódź", "żółw")


def test_rtf_double_byte_text_in_an_associated_font(rtf):
    assert rtf(r"{\dbch \'93\'fa}\'e9", r"\ansicpg932" + FONTS.replace("f0", r"f0\fcharset0")).sections[0].text == "日é"


def test_rtf_headings_tables_and_pictures(rtf):
    styles = r"{\stylesheet{Normal;}{\s1 heading 1;}{\s7\outlinelevel1 Clause;}{\*\cs1 Other;}}"
    lists = r"{\*\listtable{\list{\listlevel\levelnfc1\levelstartat4{\leveltext\'02\'00.;}}\listid9}}"
    lists += r"{\*\listoverridetable{\listoverride\listid9\ls1}}"
    png = scans.encoded(scans.photograph(8, 8), "PNG")
    reading = rtf(
        r"\s1\ls1 Tolls\par\pard\s7 Rates\par\pard"
        r"\trowd\cellx1000\cellx2000\intbl Cargo\cell Toll\cell\row\intbl Salt\cell 4\cell\row\pard"
        rf"{{\*\shppict{{\pict\pngblip {png.hex()}}}}}{{\nonshppict{{\pict\wmetafile8 00}}}}\par",
        FONTS + styles + lists,
    )
    assert outline(reading) == [(1, "IV", "Tolls"), (2, None, "Rates")]
    assert reading.tables[0].rows == [["Cargo", "Toll"], ["Salt", "4"]]
    assert [image.stored.read_bytes() for image in reading.images] == [png]


def test_rtf_that_is_cut_short_says_so(rtf):
    reading = rtf(r"One\par Tw", end="")
    assert reading.sections[0].text == "One\n\nTw" and "cut short" in reading.unread[0].why


def test_a_name_under_a_black_highlight_is_left_out(tmp_path, read, rtf):
    colours = r"{\colortbl;\red0\green0\blue0;\red255\green255\blue0;}"
    from_rtf = rtf(r"Sold to {\highlight1 Odile} in {\highlight2 May}.\par", FONTS + colours)
    black, yellow = (struct.pack("<HB", 0x2A0C, number) for number in (1, 7))
    body = [paragraph("Sold to ", ("Odile", black), " in ", ("May", yellow), ".")]
    for reading in from_rtf, read(legacy.doc(tmp_path / "a.doc", body)):
        assert reading.sections[0].text == "Sold to █ in May."


def test_a_title_ends_at_its_first_zero(tmp_path):
    title = "План 4\0Paul\0".encode("utf-16-le")
    section = struct.pack("<10I", 0, 2, 1, 24, 2, 32, 2, 1200, 0x1F, len(title) // 2) + title
    path = compound(tmp_path / "a.doc", {"\x05SummaryInformation": struct.pack("<44xI", 48) + section})
    with open_compound(path) as opened:
        assert opened.summary() == {"title": "План 4"}
