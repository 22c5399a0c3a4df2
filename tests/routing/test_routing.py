import json
import subprocess
import sys

import pytest

from rungs import routing
from rungs.limits import Limits
from rungs.refusal import RefusalError, UnrecognisedError
from rungs.request import Options, Request
from tests.builders.archives import tar_of, zip_of
from tests.builders.sheets import compound_file, ods, xls

PDF = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<<>>\nendobj\n"
OOXML = "application/vnd.openxmlformats-officedocument."


def route(path, **options):
    return routing.route(Request(path, path.parent, Options(**options)))


@pytest.fixture
def file(tmp_path):
    def write(data, name="no-extension"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("data", "rung"),
    [
        (PDF, "pdf"),
        (b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\n\r\n" + PDF, "pdf"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"MM\0*\0\0\0\x08", "image"),
        ("<!-- saved -->\n<!DOCTYPE html><p>Hi", "html"),
        ("<html><body>Hi</body></html>".encode("utf-16"), "html"),
        ("<h1>Title</h1>\n<p>A fragment.</p>\n", "html"),
        (json.dumps({"cells": [], "nbformat": 4}), "notebook"),
        ("a,b\n1,2\n", "delimited"),
    ],
)
def test_the_bytes_choose_the_rung_whatever_the_name(file, data, rung):
    assert route(file(data, "misleading.doc")).rung == rung


@pytest.mark.parametrize(
    ("main_part", "rung"),
    [
        (OOXML + "presentationml.slideshow", "pptx"),
        (OOXML + "presentationml.template", "pptx"),
        ("application/vnd.ms-powerpoint.presentation.macroEnabled", "pptx"),
        (OOXML + "wordprocessingml.document", "docx"),
        ("application/vnd.ms-word.document.macroEnabled", "docx"),
        ("application/vnd.ms-excel.sheet.macroEnabled", "workbook"),
    ],
)
def test_a_zip_is_what_it_declares(tmp_path, main_part, rung):
    types = f'<Types><Default ContentType="{OOXML}spreadsheetml.sheet"/><Override ContentType="{main_part}.main+xml"/>'
    found = route(zip_of(tmp_path / "x.zip", {"[Content_Types].xml": types}))
    assert found == routing.Route(rung, main_part, "zip-package")


def test_a_package_that_no_rung_reads_is_still_an_archive(tmp_path):
    drawing = zip_of(tmp_path / "x.odg", {"mimetype": "application/vnd.oasis.opendocument.graphics"})
    assert route(drawing) == routing.Route("archive", "application/zip", "magic-bytes")


def test_an_archive_that_starts_with_a_pdf_is_an_archive(tmp_path):
    assert route(zip_of(tmp_path / "a.pdf", {"x.pdf": PDF}, method=0)).rung == "archive"
    assert route(tar_of(tmp_path / "b.pdf", {"%PDF-1.4": PDF})).rung == "archive"


def test_a_zip_behind_a_self_extracting_stub_is_an_archive(tmp_path, file, read):
    packed = zip_of(tmp_path / "x.zip", {"a.txt": b"a"}).read_bytes()
    assert [member.path for member in read(file(b"MZ" + bytes(900) + packed)).facts.members] == ["a.txt"]


@pytest.mark.parametrize(
    "text",
    [
        "Every PDF starts with %PDF-1.7 and a line of binary.\n",
        "<!-- badges -->\n[![CI](ci.svg)](ci)\n\n# Tool\n",
        '<div align="center">\n<img src="logo.png">\n</div>\n\n# Tool\n\n<p>Bye</p>\n',
        "| a | b |\n|---|---|\n| 1 | 2 |\n",
        "# Data\n\n```\na,b\n1,2\n3,4\n5,6\n```\n",
        "Dear Ada, thank you for the letter.\nIt came today, and I read it twice.\nYours truly, Charles.\n",
        "The river rose, and the town\nwas cut off for days, until the\narmy came with boats, food and\n",
        "- apples, red\n- pears, green\n- plums, blue\n",
        '{"a": 1, "b": 2}\n{"a": 3, "b": 4}\n',
        '{"cells": [1, 2], "rows": 3}',
        "[\n[1,2],\n[3,4],\n[5,6]\n]\n",
        "plot(a,b)\nplot(c,d)\nplot(e,f)\n",
        "int a = 1;\nint b = 2;\n",
        "all:\n\tcc -o a a.c\n\tstrip a\n",
        "2024-01-02 10:00:00,123 INFO started\n2024-01-02 10:00:01,456 INFO done\n",
        "name\nAda\nAlan\n",
    ],
)
def test_other_text_asks_for_the_flag(file, text):
    with pytest.raises(UnrecognisedError, match="add --text"):
        route(file(text, "x.csv"))


@pytest.mark.parametrize("text", ["<html><p>Hi</p></html>", "a,b\n1,2\n"])
def test_the_text_flag_wins(file, text):
    assert route(file(text), text=True) == routing.Route("text", "text/plain", "content")


@pytest.mark.parametrize("data", [bytes(range(256)), b"GIF89a\1\0\1\0", b"Rar!\x1a\x07\0"])
def test_an_unknown_type_does_not_suggest_the_text_flag(file, data):
    with pytest.raises(UnrecognisedError) as refusal:
        route(file(data))
    assert "--text" not in str(refusal.value)


def test_an_error_page_under_a_pdf_name_is_a_failed_download(file):
    with pytest.raises(RefusalError, match="failed download"):
        route(file("<html><title>403</title></html>", "paper.PDF"))


def test_compound_files_are_told_apart_by_their_streams(tmp_path):
    assert route(compound_file(tmp_path / "old.xls", "WordDocument")).rung == "doc"
    assert route(compound_file(tmp_path / "old.xls", "PowerPoint Document")).rung == "ppt"
    with pytest.raises(RefusalError, match="password-protected"):
        route(compound_file(tmp_path / "old.xls", "EncryptedPackage"))


def test_a_legacy_workbook_is_read_under_any_name_unless_cut_short(tmp_path, file):
    book = xls(tmp_path / "book.doc", {"S": [["a"]]})
    assert route(book).rung == "workbook"
    with pytest.raises(RefusalError, match="damaged or truncated"):
        route(file(book.read_bytes()[:600]))


def test_a_locked_open_document_says_so(tmp_path):
    with pytest.raises(RefusalError, match="password-protected"):
        route(ods(tmp_path / "x.ods", {}, manifest="<manifest:encryption-data/>"))


def test_an_empty_or_oversized_file_says_so(file, read):
    with pytest.raises(RefusalError, match="empty"):
        route(file(b""), text=True)
    with pytest.raises(RefusalError, match="file_bytes"):
        read(file(PDF), limits=Limits(file_bytes=10))


def test_routing_a_pdf_imports_no_reader(file):
    script = (
        "import sys, pathlib; from rungs import routing, request; path = pathlib.Path(sys.argv[1]);"
        "routing.route(request.Request(path, path)); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, file(PDF)], text=True).split()
    assert "rungs.sniff" in loaded
    assert not {"pymupdf", "chardet", "olefile", "lxml", "rungs.pdf"} & set(loaded)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xlsx", "<!DOCTYPE html><title>Sign in</title>"), ("a.pdf", '<?xml version="1.0"?><Error>Denied</Error>')],
)
def test_any_text_under_a_binary_formats_name_is_a_failed_download(read, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(RefusalError, match="failed download"):
        read(tmp_path / name)
