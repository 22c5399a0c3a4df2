from base64 import b64encode

import pytest

from rungs.limits import Limits
from rungs.refusal import RefusalError
from tests.builders.office import outline, png


@pytest.fixture
def page(tmp_path, read):
    def read_page(markup, encoding="utf-8"):
        (tmp_path / "page.html").write_bytes(f"<!DOCTYPE html>{markup}".encode(encoding))
        return read(tmp_path / "page.html")

    return read_page


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>a\n  <b>b</b>c<br>d<div>e</div>f", "a bc\nd\n\ne\n\nf"),
        ("<title>t</title><main>a</main></body></html><p>late", "a\n\nlate"),
        ("<script>x()</script><style>p{}</style><nav>menu</nav><p hidden>no</p><!-- no -->yes", "yes"),
        ("<ol start=3><li>a<ul><li>b</ul><li value=9><p>c<p>d</ol>", "3. a\n    - b\n9. c\n\n    d"),
        ("<ol type=a reversed><li>x<li>y</ol>", "- b. x\n- a. y"),
        (
            "<pre><code class=language-py>if a:\n  ```</code></pre><pre>b</pre>",
            "````py\nif a:\n  ```\n````\n\n```\nb\n```",
        ),
        ("<blockquote><p>said</blockquote>after", "> said\n\nafter"),
        ("10<sup>3</sup> <del>old</del>", "10<sup>3</sup> <s>old</s>"),
        ("<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>", r"$$\frac{a}{2}$$"),
        ("<a href='javascript:x()'>a</a> <a href='#top'>b</a> <a href='/c'>c</a>", "a b c\n\nLinks:\n\n- [c](/c)"),
        ("<input type=checkbox checked>done<input type=password value=secret>", "☒ done"),
        ("one<br> <br>two", "one\n\ntwo"),
        ("<a href=/card><div>Card</div></a>", "Card\n\nLinks:\n\n- [Card](/card)"),
        ("<table><tr><td>a<td><td>b<tr><td><tr><td>1<td><td>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        ("<font>x" * 600, "x" * 600),
    ],
    ids=lambda value: value[:20],
)
def test_text(page, markup, text):
    assert page(markup).sections[0].text == text


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ("", "utf-8", "Größe"),
        ("", "cp1252", "Größe café, 5 €"),
        ("", "utf-16", "Größe"),
        ("<meta charset=koi8-r>", "koi8-r", "да"),
    ],
)
def test_encodings(page, declaration, encoding, text):
    assert page(f"{declaration}<p>{text}", encoding).sections[0].text == text


def test_headings_split_even_inside_a_layout_table(page):
    reading = page(
        "<html lang=de><title>Site</title><table><tr><td>menu<td><h1>A<br>B<a class=headerlink href=#a>¶</a></h1>one"
        "<div role=heading aria-level=3>C</div><h2>D<p>two</table>"
    )
    assert outline(reading) == [(1, "Front matter", "menu"), (1, "A B", "one"), (3, "C", ""), (2, "D", "two")]
    assert (reading.title, reading.language, reading.tables) == ("Site", "de", [])


def test_spans_keep_cells_under_their_headers(page):
    [table] = page(
        "<table><caption>Counts</caption><tr><th colspan=2>A<th>B<tr><td rowspan=2>1<td>2<td>3<tr><td>4<td>5</table>"
    ).tables
    assert (table.caption, table.rows) == ("Counts", [["A", "", "B"], ["1", "2", "3"], ["", "4", "5"]])


def test_only_a_pages_own_bytes_are_read(page, tmp_path):
    (tmp_path / "beside.png").write_bytes(png("blue"))
    inline = b64encode(png()).decode()
    reading = page(
        f'<img src="beside.png" alt="Beside"><img alt="" src="data:image/png;base64,{inline}"><iframe src=b.html>'
    )
    beside, embedded = reading.images
    assert (beside.stored, beside.alt) == (None, "Beside")
    assert (embedded.stored.read_bytes(), embedded.extension, embedded.decorative) == (png(), "png", True)
    assert [unread.where for unread in reading.unread] == ["iframe b.html"]


@pytest.mark.parametrize("opening", ["<div>", "<table><tr><th>", "<ul><li>", "<h1><a>"])
def test_nesting_past_the_limit_is_refused(page, opening):
    with pytest.raises(RefusalError, match="xml_depth"):
        page((opening + "<div>") * 400)


@pytest.mark.parametrize("opening", ["<div>", "<table><tr><th>", "<ul><li>"])
def test_raising_the_limit_on_nesting_lets_the_page_in(tmp_path, read, opening):
    (tmp_path / "deep.html").write_text(f"<!DOCTYPE html>{opening * 450}innermost")
    assert "innermost" in read(tmp_path / "deep.html", limits=Limits(xml_depth=2000)).sections[0].text


def test_spans_that_would_fill_the_memory_are_refused(page):
    with pytest.raises(RefusalError, match="expansion_ratio"):
        page("<table>" + "<tr><td colspan=1000 rowspan=1000>x" * 300)
