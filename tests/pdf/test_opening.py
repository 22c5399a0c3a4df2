import pymupdf
import pytest

from rungs.limits import Limits
from rungs.refusal import RefusalError
from tests.builders.pdf import Pdf, edited, prose


@pytest.fixture
def report(tmp_path):
    pdf = Pdf(tmp_path / "report.pdf")
    for page in range(4):
        pdf.paragraph(prose(12, seed=12 * page)).page()
    return pdf.save()


def encrypted(path, user_password):
    return edited(path, str, encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="owner", user_pw=user_password)


def test_an_empty_user_password_is_simply_read(read, report):
    assert read(encrypted(report, "")).sections[0].text == prose(12)


def test_a_password_is_refused_by_name_and_nothing_is_stored(ws, report):
    result = ws.run("ingest", encrypted(report, "secret"), "--promote", code=1)
    said = " ".join((result.stdout + result.stderr).split())
    assert "report.pdf" in said
    assert "protected by a password" in said
    assert not list(ws.root.glob("*/report"))


@pytest.mark.parametrize("share", [0.02, 0.5, 0.8])
def test_a_truncated_file_is_refused(read, report, share):
    data = report.read_bytes()
    report.write_bytes(data[: int(share * len(data))])
    with pytest.raises(RefusalError, match="truncated"):
        read(report)


def test_a_whole_file_with_a_broken_index_and_a_web_page_after_it_is_read(read, report):
    report.write_bytes(report.read_bytes().replace(b"startxref\n", b"startxref\n9") + b"<html>" + b" " * 9000)
    assert len(read(report).sections) == 4


def test_a_file_with_no_pages_is_refused(read, report):
    def empty(document):
        pages = int(document.xref_get_key(document.pdf_catalog(), "Pages")[1].split()[0])
        document.xref_set_key(pages, "Kids", "[]")

    report.write_bytes(edited(report, empty).read_bytes().replace(b"/Count 4", b"/Count 0"))
    with pytest.raises(RefusalError, match="no pages"):
        read(report)


def test_too_many_pages_are_refused(read, report):
    with pytest.raises(RefusalError, match=r"limit on pages \(4, limit 3\)"):
        read(report, Limits(pages=3))


@pytest.mark.parametrize("damage", ["stream", "missing"])
def test_a_damaged_page_is_reported_and_the_others_are_read(read, report, damage):
    def break_page(document):
        if damage == "missing":
            document.xref_set_key(document[1].xref, "Contents", "9999 0 R")
        else:
            stream = document[1].get_contents()[0]
            document.update_stream(stream, b"\x78\x9c" + bytes(range(255, 55, -1)), compress=False)
            document.xref_set_key(stream, "Filter", "/FlateDecode")

    reading = read(edited(report, break_page))
    assert [unread.where for unread in reading.unread] == ["page 2"]
    assert [bool(section.text) for section in reading.sections] == [True, False, True, True]


def test_a_page_of_many_paths_and_pictures_keeps_its_text(read, tmp_path):
    pdf = Pdf(tmp_path / "map.pdf").paragraph(prose(8))
    pdf.at(72, 720, "Figure 1. Every well in the district.")

    def scatter(document):
        page = document[0]
        page.insert_image((70, 300, 72, 302), pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 2, 2, b"\0\1\2\3", False))
        name = page.get_images()[0][7]
        paths = [f"{72 + n % 200 * 2.3} {100 + n // 200 * 4} 1.5 2 re S" for n in range(20_000)]
        pictures = [f"q 2 0 0 2 {72 + n % 50 * 9} {100 + n // 50 * 9} cm /{name} Do Q" for n in range(2000)]
        document.update_stream(page.get_contents()[-1], "\n".join(paths + pictures).encode())

    reading = read(edited(pdf.save(), scatter))
    assert [block.text for block in reading.blocks] == [prose(8), "", "Figure 1. Every well in the district."]
    assert not reading.tables
