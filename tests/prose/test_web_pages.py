import pytest

from tests.builders import web
from tests.builders.office import epub, outline, png

PROSE = "<p>The harbour office counts every boat that enters and every boat that leaves, at all hours.</p>"
STORY = "<h1>Gates</h1>" + PROSE * 4
MENU = "".join(f"<li><a href='/{n}'>Another page of this site, number {n}</a>" for n in range(12))


@pytest.fixture
def page(tmp_path, read):
    def read_page(markup, **options):
        (tmp_path / "page.html").write_text(f"<!DOCTYPE html>{markup}", "utf-8")
        return read(tmp_path / "page.html", **options)

    return read_page


def text(reading):
    return "\n\n".join(section.text for section in reading.sections)


@pytest.mark.parametrize(
    ("around", "named"),
    [
        ("<div id=cookieBar><h2>Privacy</h2><p>FURNITURE</div><main>{}</main>", "cookie notices"),
        ("<article>{}</article><aside><h2>Most read</h2>FURNITURE</aside>", "sidebars"),
        ("<div>{}</div><div class=site-footer>FURNITURE</div>", "footer"),
        (f"<div><ul>{MENU}<li><a href=/x>FURNITURE</a></ul></div><div>{{}}</div>", "navigation menus"),
        (f"<div>{{}}</div><div id=comments>{f'<div class=comment>FURNITURE{PROSE}</div>' * 30}</div>", "comments"),
        ("<div class='wrap with-sidebar sidebar-left'>{}<div class=share>FURNITURE</div></div>", "sharing"),
    ],
    ids=lambda value: value[:16],
)
def test_the_article_is_kept_and_the_rest_is_named(page, around, named):
    reading = page(around.format(STORY))
    assert outline(reading) == outline(page(STORY))
    assert named in reading.note
    assert "FURNITURE" in text(page(around.format(STORY), whole_page=True))


@pytest.mark.parametrize(
    "markup",
    [
        f"<div>{STORY}</div><div><h2>Annex</h2><p>KEPT</div>",
        f"<main>{STORY}<section id=cookies><h2>Cookies</h2><p>KEPT</section></main>",
        f"<main>{STORY}<aside>KEPT</aside></main>",
        f"<main>{STORY}<pre><span class=comment id=c>KEPT</span></pre></main>",
        f"<main>{STORY}{f'<div class=subscriber-only>KEPT{PROSE}</div>' * 6}</main>",
        f"<ul>{MENU}</ul><footer>KEPT</footer>",
    ],
    ids=["plain document", "section", "aside", "code", "paid text", "no article"],
)
def test_what_only_resembles_furniture_stays(page, markup):
    assert "KEPT" in text(page(markup))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("So <span class=MathJax>x2</span><script type=math/tex>x^2</script>.", "So $x^2$."),
        ("a<script type='math/tex; mode=display'>x\\label{q}</script>b", "a\n\n$$x$$\n\nb"),
        (r"<script src=mathjax.js></script>$5, \(a\) or $6", r"\$5, $a$ or \$6"),
        (r"So <span class='math inline'>\(a_i\)</span> but \(b\)", r"So $a_i$ but \\(b\\)"),
        ("So <mjx-container><mjx-c>x</mjx-c><math><mi>α</mi></math></mjx-container>", r"So $\alpha$"),
        ("So <img class=latex alt='a+b' src=f.png>", "So $a+b$"),
        ("So <mjx-container><svg></svg></mjx-container>", "So [formula not read]"),
        ("50 <font face=Symbol>m</font>g <span style='font-family:Wingdings'>ü</span>", "50 μg ✓"),
        ("<span style='font-family:Symbol'><span>m<span style='font:7pt Arial'>g</span></span></span>", "μg"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_formulas_and_symbols(page, markup, expected):
    reading = page(f"<p>{markup}")
    assert text(reading) == expected
    assert bool(reading.doubts) == ("not read" in text(reading))


def test_a_footnote_stands_with_the_text_that_cites_it(page):
    reading = page(
        "<h1>A</h1><p>In 1820<a class=footnote-ref href=#fn1><sup>1</sup></a>.<h1>B</h1>"
        "<ol class=footnotes><li id=fn1><p>Or later.<a href=#r class=footnote-back>↩</a></ol>"
    )
    assert outline(reading) == [(1, "A", "In 1820[^1].\n\n[^1]: Or later."), (1, "B", "")]


def test_a_books_note_marks_do_not_join_the_number_before_them(tmp_path, read):
    chapters = {
        "1.xhtml": "<p>In 1820<a epub:type='noteref' href='n.xhtml#a'>1</a> and 1830<a href='gone.xhtml#b'>2</a>.</p>",
        "n.xhtml": "<p id='a'><a href='1.xhtml#r'>1</a>. Or later.</p>",
    }
    assert text(read(epub(tmp_path / "a.epub", chapters))) == "In 1820[^1] and 1830<sup>2</sup>.\n\n[^1]: Or later."


def test_a_web_archive_gives_its_page_and_its_own_pictures(tmp_path, read):
    markup = "<h1>Мост</h1><p><a href='../b'>да</a><img src='p.png' alt='A square'>"
    reading = read(web.mhtml(tmp_path / "saved", markup, {"p.png": png()}, "koi8-r"))
    assert (reading.facts.format, reading.sections[0].title) == ("mhtml", "Мост")
    assert "[да](https://example.org/b)" in text(reading)
    assert reading.images[0].stored.read_bytes() == png()


def test_headings_of_several_rows_and_captions(page):
    [table] = page(
        "<table><caption>Catch</caption><tr><th rowspan=2>Port<th colspan=2>2024<tr><th>t<th>€<tr><th>A<td>1<td>2"
    ).tables
    assert (table.caption, table.joined.header_rows, len(table.joined.spans)) == ("Catch", 2, 2)


@pytest.mark.parametrize(
    ("box", "kept"),
    [
        ("<h2>BOX</h2><a href=/a>Gates of the north</a>", False),
        ("<h2>BOX</h2><p class=share>Pass it on", False),
        ("<h2>BOX</h2>", True),
        ("<h2>BOX</h2><p>Two eggs, a cup of flour and <a href=/a>salt</a>", True),
    ],
)
def test_a_heading_over_nothing_but_furniture_makes_no_section(page, box, kept):
    reading = page(f"<ul>{MENU}</ul><main><div>{STORY}</div><div>{box}</div></main>")
    assert ("BOX" in [section.title for section in reading.sections]) == kept
