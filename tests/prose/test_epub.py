import pytest

from rungs.refusal import RefusalError
from tests.builders.office import epub, members_of, outline, png, put, write_package


def test_chapters_run_on_in_spine_order(tmp_path, read):
    chapters = {
        "z.xhtml": "<h1>Un</h1><p>é<a id='x'/>a<br/>b</p>",
        "a.xhtml": "<p><![CDATA[suite]]></p><h2>Deux</h2><img src='i/a%20b.png'/>",
    }
    reading = read(put(epub(tmp_path / "a.epub", chapters), "OPS/i/a b.png", png()))
    assert outline(reading) == [(1, "Un", "éa\nb\n\nsuite"), (2, "Deux", "![](#)")]
    assert (reading.title, reading.language, reading.images[0].placements[0].page) == ("A Book", "fr", 2)


def test_the_contents_head_a_chapter_that_has_no_headings(tmp_path, read):
    point = "<navPoint><navLabel><text>{}</text></navLabel><content src='{}'/>{}</navPoint>".format
    contents = point("One", "1.xhtml", point("Inner", "1.xhtml#in", "")) + point("Listed", "2.xhtml", "")
    chapters = {"1.xhtml": "<p>a</p><p id='in'>b</p>", "2.xhtml": "<h1>Own</h1>"}
    assert outline(read(epub(tmp_path / "a.epub", chapters, contents))) == [
        (1, "One", "a"),
        (2, "Inner", "b"),
        (1, "Own", ""),
    ]


def test_drm_is_refused_but_a_scrambled_font_is_not(tmp_path, read):
    path = epub(tmp_path / "a.epub", {"1.xhtml": "<p>free</p>"})
    encrypted = "<encryption><CipherReference URI='OPS/{}'/></encryption>".format
    assert read(put(path, "META-INF/encryption.xml", encrypted("font.otf"))).sections[0].text == "free"
    with pytest.raises(RefusalError, match="DRM"):
        read(put(path, "META-INF/encryption.xml", encrypted("1.xhtml")))


def test_missing_parts_are_reported_and_never_sought_on_disk(tmp_path, read):
    (tmp_path / "outside.png").write_bytes(png())
    path = epub(tmp_path / "a.epub", {"1.xhtml": "<p>a</p><img src='../../outside.png'/>", "2.xhtml": ""})
    members = members_of(path)
    del members["OPS/2.xhtml"]
    reading = read(write_package(path, members))
    assert (reading.images, [unread.where for unread in reading.unread]) == (
        [],
        ["OPS/2.xhtml", "OPS/1.xhtml, picture"],
    )
