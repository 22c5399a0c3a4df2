import pytest

from rungs.limits import Limits
from rungs.refusal import RefusalError
from tests.builders.office import docx, odf, paragraph, patch, put

MAIN = "word/document.xml"


@pytest.fixture
def path(tmp_path):
    return docx(tmp_path / "a.docx", paragraph("words"))


def test_entities_are_never_expanded(path, tmp_path, read):
    (tmp_path / "private.txt").write_text("private")
    declaration = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    patch(patch(path, MAIN, "<w:document", declaration + "<w:document"), MAIN, "words", "&e;")
    with pytest.raises(RefusalError, match="entities"):
        read(path)


@pytest.mark.parametrize("depth", [300, 5000])
def test_depth_is_limited(tmp_path, read, depth):
    with pytest.raises(RefusalError, match="xml depth"):
        read(docx(tmp_path / "a.docx", "<w:sdt>" * depth + "</w:sdt>" * depth))


def test_the_depth_limit_can_be_raised(tmp_path, read):
    path = docx(tmp_path / "a.docx", "<w:sdt>" * 300 + paragraph("deep") + "</w:sdt>" * 300)
    assert read(path, Limits(xml_depth=400)).sections[0].text == "deep"


def test_expansion_is_limited(path, read):
    with pytest.raises(RefusalError, match="expansion ratio"):
        read(put(path, MAIN, b" " * 40_000_000))


def test_broken_xml_is_refused_not_read_in_part(path, read):
    with pytest.raises(RefusalError, match=r"damaged \(word/document.xml"):
        read(patch(path, MAIN, "</w:body>", ""))


def test_a_corrupt_member_is_refused(path, read):
    data = bytearray(path.read_bytes())
    data[data.index(MAIN.encode()) + 60] ^= 0xFF
    path.write_bytes(data)
    with pytest.raises(RefusalError, match="damaged"):
        read(path)


def test_an_encrypted_file_is_refused(tmp_path, read):
    manifest = '<m:manifest xmlns:m="urn:m"><m:file-entry><m:encryption-data/></m:file-entry></m:manifest>'
    with pytest.raises(RefusalError, match="password"):
        read(put(odf(tmp_path / "a.odt", "text", ""), "META-INF/manifest.xml", manifest))
