import pytest

from tests.builders.office import outline
from tests.builders.web import jats


def test_an_article_from_its_authors_to_its_references(tmp_path, read):
    name = "<name><surname>Byron</surname><given-names>Ada</given-names></name>"
    meta = f"<contrib-group><contrib>{name}</contrib></contrib-group><abstract><p>Short.</p></abstract>"
    body = "<sec><label>1.</label><title>Ebb</title><p>Low&ndash;ish.</p><sec><title>Neap</title></sec></sec>"
    fields = "<article-title>Why?</article-title><source>Sea</source><volume>3</volume><fpage>4</fpage><lpage>9</lpage>"
    back = f"<ref-list><ref><label>1</label><element-citation>{name}{fields}</element-citation></ref></ref-list>"
    reading = read(jats(tmp_path / "a", body, meta, back))
    assert (reading.title, reading.language, reading.sections[2].number) == ("On tides", "en", "1")
    assert outline(reading) == [
        (1, "Front matter", "On tides\n\nAda Byron"),
        (1, "Abstract", "Short."),
        (1, "Ebb", "Low–ish."),
        (2, "Neap", ""),
        (1, "References", "1. Byron Ada. Why? Sea 3:4–9"),
    ]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>In 1820<xref ref-type='bibr'>1</xref> [<xref ref-type='bibr'>2</xref>]</p>", "In 1820<sup>1</sup> [2]"),
        ("<p>So<fn><label>a</label><p>Or not.</p></fn></p>", "So[^1]\n\n[^1]: Or not."),
        (
            "<disp-formula><label>(2)</label><tex-math>\\documentclass{minimal}\\begin{document}$$a=b$$"
            "\\end{document}</tex-math></disp-formula>",
            r"$$a=b\tag{2}$$",
        ),
        ("<p>So <inline-formula><inline-graphic/></inline-formula></p>", "So [formula not read]\n\n![](#)"),
        (
            "<p>See<fig><label>Fig 1</label><caption><p>A map.</p></caption><graphic xlink:href='a'/></fig> it.</p>",
            "See it.\n\n![](#)\n\nFig 1 A map.",
        ),
        (
            "<table-wrap><table><thead><tr><td>a</td><td>b</td></tr></thead><tr><td>1</td><td>2</td></tr></table>"
            "<table-wrap-foot><fn><p>Few.</p></fn></table-wrap-foot></table-wrap>",
            "| a | b |\n| --- | --- |\n| 1 | 2 |\n\nFew.",
        ),
        (
            "<list list-type='order'><list-item><p>a</p><list><list-item><p>b</p></list-item></list>"
            "</list-item></list>",
            "1. a\n    - b",
        ),
    ],
    ids=["citation", "note", "formula", "pictured formula", "figure", "table", "list"],
)
def test_content(tmp_path, read, body, text):
    assert read(jats(tmp_path / "a", f"<sec><title>S</title>{body}</sec>")).sections[1].text == text
